// Points of the Minkowski difference of two cores, and the nearest point of a simplex of them to the origin.
#pragma once

#include <array>

#include "collide/convex.hpp"

namespace sonde::detail {

// The query overlaps the target's core where the origin lies in target - query.
struct Corner {
  dvec3 point;
  dvec3 on_target;
};

struct Difference {
  const Convex& query;
  const Convex& target;

  [[nodiscard, gnu::always_inline]] Corner support(const dvec3& direction) const {
    const dvec3 on_target = target.support(direction);
    return {on_target - query.support(-direction), on_target};
  }
  [[nodiscard]] double radius() const { return query.radius + target.radius; }
};

// A normal of the triangle, counter-clockwise. The two shorter edges give a sliver's more exactly.
inline dvec3 face_normal(const dvec3& a, const dvec3& b, const dvec3& c) {
  const dvec3 ab = b - a;
  const dvec3 bc = c - b;
  const dvec3 ca = a - c;
  const bool bc_longer = squared(bc) > squared(ca);
  if (squared(ab) >= std::max(squared(bc), squared(ca))) {
    return glm::cross(bc, ca);
  }
  return bc_longer ? glm::cross(ca, ab) : glm::cross(ab, bc);
}

struct Nearest {
  dvec3 point;
  dvec3 weights;  // Of the corners; exactly 0 for those that play no part.
};

// The points nearest to the origin.
Nearest nearest_on_segment(const dvec3& a, const dvec3& b);
Nearest nearest_on_triangle(const dvec3& a, const dvec3& b, const dvec3& c);

struct Simplex {
  std::array<Corner, 4> corners;
  int size = 0;
};

// The least way out for the origin, which is in the difference or all but touches it, from a simplex that reaches it.
// Stops early, with a depth that is only known to be larger than `enough`, as soon as that is sure.
Contact least_way_out(const Difference& difference, Simplex simplex, double enough);

}  // namespace sonde::detail
