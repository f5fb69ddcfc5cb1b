// A caller's query, checked and put in the form that the pair tests take.
#pragma once

#include "collide/pair.hpp"

namespace sonde::detail {

// Each kind of request has the same few members, so that one pipeline serves them all:
// `check`, which must pass before one is made; `position`; `limit`; `walk`, over the trees; and `test`, of one target.

Error check_motion(const Vec3& direction, double max_distance);
Error check_limit(double max_distance);
Error check_solid(const Geometry& geometry, const Pose& pose, const Vec3& scale, Form& form);
dvec3 unit_of_any_length(const Vec3& direction);

inline bool is_ordinary_length(double length2) { return length2 >= 1e-200 && length2 <= 1e200; }

[[gnu::always_inline]] inline dvec3 unit_or_zero(const Vec3& direction) {
  const double length2 = dot(direction, direction);
  // Most directions are units to the precision of a float, for which a short series is as exact as a square root.
  if (const double excess = length2 - 1; std::abs(excess) < 4e-6) {
    return to_glm(direction) - to_glm(direction) * (excess * (0.5 - 0.375 * excess));
  }
  return is_ordinary_length(length2) ? to_glm(direction) / std::sqrt(length2) : unit_of_any_length(direction);
}

// The checks that most calls pass, inline.
inline bool is_ordinary_motion(const Vec3& direction, double max_distance) {
  return is_ordinary_length(dot(direction, direction)) && max_distance >= 0;
}

// The same rounding as hits get, so that a limit computed as the distance between two points reaches the second.
inline double inclusive(double max_distance) {
  return max_distance < 1e13 ? std::max(max_distance, tidy(max_distance)) : max_distance;
}

struct RayRequest {
  RayQuery query;
  double limit;

  [[gnu::always_inline]] static Error check(const Ray& ray, Form& /*unused*/) {
    if (!within(ray.origin, limits::max_position)) {
      return check_position("origin", ray.origin);
    }
    return is_ordinary_motion(ray.direction, ray.max_distance) ? Error{}
                                                               : check_motion(ray.direction, ray.max_distance);
  }
  RayRequest(const Ray& ray, const Form& /*unused*/)
      : query{to_glm(ray.origin), unit_or_zero(ray.direction)}, limit(inclusive(ray.max_distance)) {}

  [[nodiscard]] const dvec3& position() const { return query.origin; }
  void walk(const Forest& forest, const double& reach, ItemVisitor visit) const {
    kernels().cast_forest(forest, {query.origin, query.direction, dvec3(0)}, reach, visit);
  }
  void test(const Target& target, const Search& search) const { cast(query, target, search); }
};

inline SolidQuery solid_query(const Form& form, const Pose& pose) {
  return {form, to_glm(pose.position), form.kind == Kind::sphere ? dmat3(1) : glm::mat3_cast(unit(pose.rotation))};
}

// The box around a query, with its part of the touching tolerance.
inline Path path_of(const SolidQuery& query) {
  const Extent box = turned_extent(query.form, query.rotation);
  return {query.position + box.centre, query.heading.direction, box.half + 4 * touch_share * query.size, 0,
          query.convex.radius};
}

struct SweepRequest {
  SolidQuery query;
  double limit;

  static Error check(const Sweep& sweep, Form& form) {
    return is_ordinary_motion(sweep.direction, sweep.max_distance) || !check_motion(sweep.direction, sweep.max_distance)
               ? check_solid(sweep.geometry, sweep.pose, sweep.scale, form)
               : check_motion(sweep.direction, sweep.max_distance);
  }
  SweepRequest(const Sweep& sweep, const Form& form)
      : query(solid_query(form, sweep.pose)), limit(inclusive(sweep.max_distance)) {
    query.heading = Heading::along(unit_or_zero(sweep.direction));
  }
  SweepRequest(const SolidQuery& solid, const dvec3& direction, double distance) : query(solid), limit(distance) {
    query.heading = Heading::along(direction);
  }

  [[nodiscard]] const dvec3& position() const { return query.position; }
  void walk(const Forest& forest, const double& reach, ItemVisitor visit) const {
    kernels().cast_forest(forest, path_of(query), reach, visit);
  }
  void test(const Target& target, const Search& search) const { cast(query, target, search); }
};

struct OverlapRequest {
  SolidQuery query;
  double limit = 0;

  static Error check(const Volume& volume, Form& form) {
    return check_solid(volume.geometry, volume.pose, volume.scale, form);
  }
  OverlapRequest(const Volume& volume, const Form& form) : query(solid_query(form, volume.pose)) {}
  explicit OverlapRequest(const SolidQuery& solid) : query(solid) {}

  [[nodiscard]] const dvec3& position() const { return query.position; }
  void walk(const Forest& forest, const double& /*reach*/, ItemVisitor visit) const {
    kernels().overlap_forest(forest, path_of(query), visit);
  }
  void test(const Target& target, const Search& search) const {
    if (overlaps(query, target)) {
      if (Hit hit; search.accepts(hit)) {
        search.report(hit);
      }
    }
  }
};

struct PointRequest {
  dvec3 point;
  double limit;

  static Error check(const Point& point, Form& /*unused*/) {
    return within(point.position, limits::max_position) ? check_limit(point.max_distance)
                                                        : check_position("position", point.position);
  }
  PointRequest(const Point& query, const Form& /*unused*/)
      : point(to_glm(query.position)), limit(inclusive(query.max_distance)) {}

  [[nodiscard]] const dvec3& position() const { return point; }
  void walk(const Forest& forest, const double& reach, ItemVisitor visit) const {
    kernels().near_forest(forest, {point, dvec3(1)}, reach, visit);
  }
  void test(const Target& target, const Search& search) const { nearest(point, target, search); }
};

// Checks a query and its filter, and returns what `answer` makes of the request, or what `fail` makes of the error.
template <class Request, class Query, class Fail, class Answer>
auto with_request(const Query& query, const Filter& filter, const Fail& fail, const Answer& answer)
    -> std::invoke_result_t<Answer, const Request&> {
  Form form;
  if (Error error = Request::check(query, form)) [[unlikely]] {
    return fail(std::move(error));
  }
  if (!filter.layers.stray().is_valid()) [[unlikely]] {
    return fail(check_layer(filter.layers.stray()));
  }
  return answer(Request(query, form));
}

}  // namespace sonde::detail
