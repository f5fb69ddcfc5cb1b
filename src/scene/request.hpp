// A caller's query, checked and put in the form that the pair tests take.
#pragma once

#include "collide/pair.hpp"

namespace sonde::detail {

// Each kind of request has the same few members, so that one pipeline serves them all:
// `check`, which must pass before one is made; `is_ordinary`, a quick test that spares most queries that check;
// `position`; `limit`; `walk`, over the trees; and `test`, of one target.

Error check_motion(const Vec3& direction, double max_distance);
Error check_limit(double max_distance);
Error check_solid(const Geometry& geometry, const Pose& pose, const Vec3& scale, Form& form);
dvec3 unit_of_any_length(const Vec3& direction);

inline double magnitude(const Vec3& v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z); }

inline bool is_ordinary_length(double length2) { return length2 >= 1e-200 && length2 <= 1e200; }

[[gnu::always_inline]] inline dvec3 unit_or_zero(const Vec3& direction) {
  const double length2 = dot(direction, direction);
  // Most directions are units to the precision of a float, for which a short series is as exact as a square root.
  if (const double excess = length2 - 1; std::abs(excess) < rough_unit) {
    return to_glm(direction) - to_glm(direction) * (excess * (0.5 - 0.375 * excess));
  }
  return is_ordinary_length(length2) ? to_glm(direction) / std::sqrt(length2) : unit_of_any_length(direction);
}

inline bool is_ordinary_motion(const Vec3& direction, double max_distance) {
  return is_ordinary_length(dot(direction, direction)) && max_distance >= 0;
}

[[gnu::always_inline]] inline bool is_ordinary_solid(const Geometry& geometry, const Pose& pose, const Vec3& scale,
                                                     Form& form) {
  const Quat& q = pose.rotation;
  return make_unscaled_form(geometry, form) && form.kind <= Kind::hull &&
         magnitude({scale.x - 1, scale.y - 1, scale.z - 1}) <= 0 && magnitude(pose.position) <= limits::max_position &&
         is_ordinary_length((q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w));
}

// A limit is widened by the most that `tidy` can add to a hit, so that one computed as the distance between two points
// reaches the second. Below 1e-9 that no longer shrinks with the distance.
inline constexpr double limit_slack = 6e-14;
inline double inclusive(double max_distance) { return max_distance + (max_distance + 1e-9) * limit_slack; }

struct RayRequest {
  RayQuery query;
  double limit;

  static bool is_ordinary(const Ray& ray, Form& /*unused*/) {
    return magnitude(ray.origin) <= limits::max_position && is_ordinary_motion(ray.direction, ray.max_distance);
  }
  static Error check(const Ray& ray, Form& /*unused*/) {
    return within(ray.origin, limits::max_position) ? check_motion(ray.direction, ray.max_distance)
                                                    : check_position("origin", ray.origin);
  }
  RayRequest(const Ray& ray, const Form& /*unused*/)
      : query{to_quad(to_glm(ray.direction)), to_glm(ray.origin), unit_or_zero(ray.direction), magnitude(ray.origin)},
        limit(inclusive(ray.max_distance)) {
    if (!(std::abs(dot(ray.direction, ray.direction) - 1) < rough_unit)) {
      query.rough_direction = to_quad(query.direction);
    }
  }

  [[nodiscard]] const dvec3& position() const { return query.origin; }
  void walk(const Forest& forest, const double& reach, ItemVisitor visit) const {
    kernels().cast_forest(forest, Path::of(to_quad(query.origin - forest.anchor), query.rough_direction, Quad{}), reach,
                          visit);
  }
  void test(const Posed& shape, const Search& search) const { cast(query, shape, search); }
};

// The box around a query, with its part of the touching tolerance.
inline Path path_of(const PlacedSolid& query, const dvec3& direction, const Forest& forest) {
  const RoughSolid& solid = query.rough;
  return Path::of(to_quad(query.position - forest.anchor) + solid.middle, to_quad(direction),
                  solid.extent + static_cast<float>(4 * touch_share + test_rounding) * solid.span);
}

struct SweepRequest {
  SolidQuery query;
  double limit;

  static bool is_ordinary(const Sweep& sweep, Form& form) {
    return is_ordinary_motion(sweep.direction, sweep.max_distance) &&
           is_ordinary_solid(sweep.geometry, sweep.pose, sweep.scale, form);
  }
  static Error check(const Sweep& sweep, Form& form) {
    Error error = check_motion(sweep.direction, sweep.max_distance);
    return error ? error : check_solid(sweep.geometry, sweep.pose, sweep.scale, form);
  }
  [[gnu::always_inline]] SweepRequest(const Sweep& sweep, const Form& form)
      : query(form, to_glm(sweep.pose.position), sweep.pose.rotation, unit_or_zero(sweep.direction)),
        limit(inclusive(sweep.max_distance)) {}
  SweepRequest(const PlacedSolid& solid, const dvec3& direction, double distance)
      : query(solid, direction), limit(distance) {}

  [[nodiscard]] const dvec3& position() const { return query.position; }
  void walk(const Forest& forest, const double& reach, ItemVisitor visit) const {
    kernels().cast_forest(forest, path_of(query, query.heading.direction, forest), reach, visit);
  }
  void test(const Posed& shape, const Search& search) const { cast(query, Target(shape, position()), search); }
};

struct OverlapRequest {
  PlacedSolid query;
  double limit = 0;

  static bool is_ordinary(const Volume& volume, Form& form) {
    return is_ordinary_solid(volume.geometry, volume.pose, volume.scale, form);
  }
  static Error check(const Volume& volume, Form& form) {
    return check_solid(volume.geometry, volume.pose, volume.scale, form);
  }
  [[gnu::always_inline]] OverlapRequest(const Volume& volume, const Form& form)
      : query(form, to_glm(volume.pose.position), volume.pose.rotation) {}
  explicit OverlapRequest(const PlacedSolid& solid) : query(solid) {}

  [[nodiscard]] const dvec3& position() const { return query.position; }
  void walk(const Forest& forest, const double& /*reach*/, ItemVisitor visit) const {
    kernels().overlap_forest(forest, path_of(query, dvec3(0), forest), query.rough, visit);
  }
  void test(const Posed& shape, const Search& search) const {
    if (!overlaps(query, shape)) {
      return;
    }
    if (search.accept) {
      if (Hit hit; !search.accept(hit)) {
        return;
      }
    }
    search.report(bare_hit);
  }
};

struct PointRequest {
  dvec3 point;
  double limit;

  static bool is_ordinary(const Point& point, Form& /*unused*/) {
    return within(point.position, limits::max_position) && point.max_distance >= 0;
  }
  static Error check(const Point& point, Form& /*unused*/) {
    return within(point.position, limits::max_position) ? check_limit(point.max_distance)
                                                        : check_position("position", point.position);
  }
  PointRequest(const Point& query, const Form& /*unused*/)
      : point(to_glm(query.position)), limit(inclusive(query.max_distance)) {}

  [[nodiscard]] const dvec3& position() const { return point; }
  void walk(const Forest& forest, const double& reach, ItemVisitor visit) const {
    kernels().near_forest(forest, {point - forest.anchor, dvec3(1)}, reach, visit);
  }
  void test(const Posed& shape, const Search& search) const { nearest(point, Target(shape, point), search); }
};

// Checks a query and its filter, and returns what `answer` makes of the request, or what `fail` makes of the error.
template <class Request, class Query, class Fail, class Answer>
[[gnu::always_inline]] inline auto with_request(const Query& query, const Filter& filter, const Fail& fail,
                                                const Answer& answer) -> std::invoke_result_t<Answer, const Request&> {
  Form form;
  if (!Request::is_ordinary(query, form) || !filter.layers.stray().is_valid()) [[unlikely]] {
    Form checked;  // Another, so that the first can stay in registers.
    if (Error error = Request::check(query, checked)) {
      return fail(std::move(error));
    }
    form = checked;
    if (Error error = check_layer(filter.layers.stray())) {
      return fail(std::move(error));
    }
  }
  return answer(Request(query, form));
}

}  // namespace sonde::detail
