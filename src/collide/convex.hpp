// Convex shapes as the pair tests see them: a core, known by its support points, and a radius around it.
#pragma once

#include <cmath>
#include <optional>

#include "simd/kernels.hpp"

namespace sonde::detail {

dvec3 farthest_point(std::span<const dvec3> points, const dvec3& direction);

// The first of a triangle's corners that lies farthest in `direction`.
[[gnu::always_inline]] inline int farthest_corner(const dmat3& corners, const dvec3& direction) {
  const dvec3 heights = direction * corners;
  const int first = heights.y > heights.x ? 1 : 0;
  return heights.z > heights[first] ? 2 : first;
}

struct Convex {
  dmat3 axes{0};  // Turned and scaled. For a triangle, its corners.
  dvec3 centre{0};
  double radius = 0;
  const HullData* hull = nullptr;
  Kind kind = Kind::sphere;
  std::span<const dvec3> points{};  // Of a cloud.

  static Convex of(const Form& form, const dmat3& rotation, const dvec3& centre) {
    return {scaled(rotation, form.size), centre, form.is_rounded() ? form.size.x : 0,
            form.kind == Kind::hull ? &form.hull() : nullptr, form.kind};
  }
  static Convex point() { return {}; }
  static Convex triangle(const dmat3& corners) { return {.axes = corners, .kind = Kind::triangle}; }

  static Convex cloud(std::span<const dvec3> points) {
    return {.centre = points[0], .kind = Kind::cloud, .points = points};
  }

  // Some point near its middle.
  [[nodiscard]] dvec3 middle() const {
    if (kind == Kind::triangle) {
      return (axes[0] + axes[1] + axes[2]) * (1.0 / 3);
    }
    return hull != nullptr ? centre + axes * hull->centre : centre;
  }

  // A point of the core that lies farthest in `direction`.
  [[nodiscard, gnu::always_inline]] dvec3 support(const dvec3& direction) const {
    const auto toward = [&](int axis) { return axes[axis] * std::copysign(1.0, glm::dot(direction, axes[axis])); };
    switch (kind) {
      case Kind::sphere:
        return centre;
      case Kind::capsule:
        return centre + toward(1);
      case Kind::box:
        return centre + (toward(0) + toward(1) + toward(2));
      case Kind::hull:
        return centre + axes * hull->point(kernels().hull_support(*hull, direction * axes));
      case Kind::cylinder: {
        const dvec2 across(glm::dot(direction, axes[0]), glm::dot(direction, axes[2]));
        const double length = glm::length(across);
        const dvec3 rim = length > 1e-140 ? axes[0] * (across.x / length) + axes[2] * (across.y / length) : axes[0];
        return centre + (toward(1) + rim);
      }
      case Kind::cloud:
        return farthest_point(points, direction);
      default:
        return axes[farthest_corner(axes, direction)];
    }
  }

  // How far it reaches past the plane through `point`, along the unit `way`. Negative if it stops short.
  [[nodiscard, gnu::always_inline]] double reach(const dvec3& point, const dvec3& way) const {
    return glm::dot(way, support(way) - point) + radius;
  }
};

// How a query shape and its target lie to each other. The normal points from the target toward the query.
struct Contact {
  double distance = 0;  // For a cast, how far it went; otherwise the gap, or minus the depth.
  dvec3 normal{0, 1, 0};
  dvec3 point{0};    // On the target.
  double depth = 0;  // For a cast, how deep its line is known to go.
};

inline Contact no_contact() { return {.distance = unlimited}; }

// Over how deep a shape that starts touching can be, if it has gone `distance` along the surface but for rounding.
inline double sliding_depth(double distance, double tolerance) { return 3 * tolerance + parallel * distance; }

// A gap below this share of the shapes' size may be taken for none, since its direction is mostly rounding.
inline constexpr double contact_share = 1e-10;

// The gap between two shapes or, if they overlap, the least translation that parts them.
Contact separation(const Convex& query, const Convex& target);
// The same by the searches that take every pair, against which the quicker ways are tested.
Contact general_separation(const Convex& query, const Convex& target);

// Whether they overlap by more than `tolerance`.
bool overlaps(const Convex& query, const Convex& target, double tolerance);

// Their separation, unless they overlap by more than `tolerance`. It takes one search, where those two take two.
std::optional<Contact> separation_unless_sunk(const Convex& query, const Convex& target, double tolerance);

// A unit direction, and two more that make a right-handed frame with it.
struct Heading {
  dvec3 direction{0};
  dvec3 right{0};
  dvec3 up{0};

  static Heading along(const dvec3& direction) {
    const dvec3 right = perpendicular(direction);
    return {direction, right, glm::cross(direction, right)};
  }

  // To and from the frame in which the direction is z.
  [[nodiscard]] dvec3 local(const dvec3& v) const {
    return {glm::dot(right, v), glm::dot(up, v), glm::dot(direction, v)};
  }
  [[nodiscard]] dmat3 local(const dmat3& m) const { return {local(m[0]), local(m[1]), local(m[2])}; }
  [[nodiscard]] dvec3 world(const dvec3& v) const { return right * v.x + up * v.y + direction * v.z; }
};

// Where `query`, moving along the whole line of `heading`, first meets `target`. If that is not ahead of its start, the
// distance is only some value up to 0. Nothing if it would never be deeper in than `tolerance`, or is still farther off
// than that at `limit`.
std::optional<Contact> first_contact(const Convex& query, const Convex& target, const Heading& heading,
                                     double tolerance, double limit);
// The same by the search that takes every pair, against which the quicker ways are tested.
std::optional<Contact> general_first_contact(const Convex& query, const Convex& target, const Heading& heading,
                                             double tolerance, double limit);

}  // namespace sonde::detail
