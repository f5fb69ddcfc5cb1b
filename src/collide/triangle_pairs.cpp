#include "collide/triangle_pairs.hpp"

#include "collide/simplex.hpp"

namespace sonde::detail {
namespace {

// A triangle in a box's frame.
class BoxPair {
 public:
  BoxPair(const Convex& box, const dmat3& corners)
      : world_(corners),
        half_(glm::length(box.axes[0]), glm::length(box.axes[1]), glm::length(box.axes[2])),
        rotation_(box.axes[0] / half_.x, box.axes[1] / half_.y, box.axes[2] / half_.z),
        corners_((corners[0] - box.centre) * rotation_, (corners[1] - box.centre) * rotation_,
                 (corners[2] - box.centre) * rotation_) {}

  // A box with no thickness has no frame.
  [[nodiscard]] bool is_thicker_than(double length) const { return smallest(half_) > length; }

  [[nodiscard]] std::optional<Contact> first_contact(const dvec3& direction, double tolerance) const {
    const dvec3 motion = direction * rotation_;
    const double depth = sliding_depth(2 * extent(corners_) + 2 * largest(half_), tolerance);
    const BoxCast cast = kernels().box_triangle_cast(half_, corners_, motion, {tolerance / 2, depth});
    if (!cast.sinks || !is_thicker_than(depth)) {
      return cast.may_sink ? std::nullopt : std::optional(no_contact());
    }
    if (cast.axis.distance <= 0) {
      return Contact{cast.axis.distance, -direction, dvec3(0), depth};
    }
    return contact(cast.axis, motion * cast.axis.distance, depth);
  }

  [[nodiscard]] std::optional<Contact> separation(double least) const {
    const BoxAxis axis = kernels().box_triangle_gap(half_, corners_);
    if (axis.distance < least) {
      return Contact{axis.distance};
    }
    return contact(axis, unit(axis.normal) * -axis.distance);
  }

 private:
  // The weights of the triangle's corners at the point that faces the box across an axis.
  [[nodiscard]] dvec3 weights_facing(const BoxAxis& axis, const dvec3& centre) const {
    const dvec3& normal = axis.normal;
    const dvec3 tip = centre - dvec3(std::copysign(half_.x, normal.x), std::copysign(half_.y, normal.y),
                                     std::copysign(half_.z, normal.z));
    if (axis.number == 0) {
      const dvec3 shares = corner_shares(corners_, normal, tip);
      return shares / (shares.x + shares.y + shares.z);
    }
    dvec3 weights(0);
    if (axis.number < 4) {
      weights[farthest_corner(corners_, normal)] = 1;
      return weights;
    }
    const auto from = static_cast<int>(axis.number % 4);
    const int to = (from + 1) % 3;
    dvec3 along(0);
    along[static_cast<int>(axis.number / 4) - 1] = 1;
    const dvec3 across = glm::cross(along, normal);
    const double share = glm::dot(tip - corners_[from], across) / glm::dot(corners_[to] - corners_[from], across);
    weights[to] = std::clamp(share, 0.0, 1.0);
    weights[from] = 1 - weights[to];
    return weights;
  }

  // The axis proves that they meet no sooner. A point of both, with the box at `centre`, proves that they do.
  [[nodiscard]] std::optional<Contact> contact(const BoxAxis& axis, const dvec3& centre, double depth = 0) const {
    const dvec3 weights = weights_facing(axis, centre);
    const dvec3 past = absolute(corners_ * weights - centre) - half_;
    if (std::max({past.x, past.y, past.z}) <= 1e-14 * (extent(corners_) + largest(half_))) {
      return Contact{axis.distance, rotation_ * unit(axis.normal), world_ * weights, depth};
    }
    return std::nullopt;
  }

  const dmat3& world_;
  dvec3 half_;
  dmat3 rotation_;
  dmat3 corners_;
};

// The gap along `way`, times its length, from a segment about the origin to a triangle.
double gap_along(const dvec3& way, const dvec3& half_axis, const dmat3& corners) {
  const dvec3 depths = way * corners;
  return std::min({depths.x, depths.y, depths.z}) - std::abs(glm::dot(way, half_axis));
}

std::optional<Contact> first_contact_of_round(const Convex& query, const dmat3& world, const Heading& heading,
                                              double tolerance) {
  const dmat3 corners = heading.local(seen_from(query.centre, world));
  const dvec3 axis = query.kind == Kind::capsule ? heading.local(query.axes[1]) : dvec3(0);
  const double radius = query.radius;
  const RoundCast cast = kernels().round_triangle_cast(axis, radius, corners);
  if (cast.time == unlimited) {
    return no_contact();
  }
  // The line must go deeper than the tolerance into the ball that it enters, and nothing may stand out before that.
  const double excess = squared(radius) + cast.way.z * cast.time - gap_along(cast.way, axis, corners);
  if (squared(cast.way.z) > 2 * tolerance * radius &&
      excess <= 1e-12 * radius * (extent(corners) + largest(axis) + radius)) {
    return Contact{cast.time, heading.world(cast.way / -radius), query.centre + heading.world(cast.point)};
  }
  return std::nullopt;
}

std::optional<Contact> separation_of_capsule(const Convex& query, const dmat3& world) {
  const dmat3 corners = seen_from(query.centre, world);
  const dvec3& axis = query.axes[1];
  const SegmentGap gap = kernels().segment_triangle_gap(axis, corners);
  const double length = glm::length(gap.way);
  const double sense = gap.pierces ? -1 : 1;
  // Nothing may stand out of the planes through the two points.
  const double nearest = gap_along(gap.way * sense, axis, corners);
  const double size = extent(corners) + largest(axis);
  if (length > 1e-9 * size && std::abs(nearest - length * length * sense) <= 1e-13 * size * length) {
    return Contact{length * sense - query.radius, gap.way / (length * -sense), query.centre + gap.point};
  }
  return std::nullopt;
}

bool is_plain_box(const Convex& query) { return query.kind == Kind::box && query.radius == 0; }

}  // namespace

std::optional<Contact> quick_first_contact(const Convex& query, const dmat3& corners, const Heading& heading,
                                           double tolerance) {
  if (is_plain_box(query)) {
    const BoxPair pair(query, corners);
    return pair.is_thicker_than(4 * tolerance) ? pair.first_contact(heading.direction, tolerance) : std::nullopt;
  }
  if (query.kind <= Kind::capsule && query.radius > 4 * tolerance) {
    return first_contact_of_round(query, corners, heading, tolerance);
  }
  return std::nullopt;
}

std::optional<Contact> quick_separation(const Convex& query, const dmat3& corners, double least) {
  if (is_plain_box(query)) {
    const BoxPair pair(query, corners);
    return pair.is_thicker_than(1e-30) ? pair.separation(least) : std::nullopt;
  }
  if (query.kind == Kind::capsule) {
    return separation_of_capsule(query, corners);
  }
  if (query.kind == Kind::sphere) {
    const dmat3 near = seen_from(query.centre, corners);
    const Nearest nearest = nearest_on_triangle(near[0], near[1], near[2]);
    // Any closer, and the direction is mostly rounding.
    if (const double distance = glm::length(nearest.point); distance > 1e-9 * (extent(near) + query.radius)) {
      return Contact{distance - query.radius, nearest.point / -distance, corners * nearest.weights};
    }
  }
  return std::nullopt;
}

}  // namespace sonde::detail
