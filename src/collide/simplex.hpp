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

dvec3 sliver_normal(const dvec3& a, const dvec3& b, const dvec3& c);

// A normal of the triangle, counter-clockwise.
[[gnu::always_inline]] inline dvec3 face_normal(const dvec3& a, const dvec3& b, const dvec3& c) {
  const dvec3 normal = glm::cross(b - a, c - a);
  return squared(normal) > 1e-4 * squared(b - a) * squared(c - a) ? normal : sliver_normal(a, b, c);
}

// In proportion to the weights of a triangle's corners at a point of it. `normal` is the triangle's, of any length.
[[gnu::always_inline]] inline dvec3 corner_shares(const dmat3& corners, const dvec3& normal, const dvec3& point) {
  const auto share = [&](int from, int to) {
    return std::abs(glm::dot(normal, glm::cross(corners[from] - point, corners[to] - corners[from])));
  };
  return {share(1, 2), share(2, 0), share(0, 1)};
}

inline double extent(const dmat3& corners) {
  return largest(glm::max(glm::max(absolute(corners[0]), absolute(corners[1])), absolute(corners[2])));
}

inline dmat3 seen_from(const dvec3& origin, const dmat3& corners) { return corners - dmat3(origin, origin, origin); }

inline double cross(const dvec2& a, const dvec2& b) { return a.x * b.y - a.y * b.x; }

// Twice the areas of the triangles that the point at `around` makes with each edge, in the xy plane.
inline dvec3 areas_in_plane(const dvec3& a, const dvec3& b, const dvec3& c, const dvec2& around) {
  return {cross(dvec2(b) - around, dvec2(c - b)), cross(dvec2(c) - around, dvec2(a - c)),
          cross(dvec2(a) - around, dvec2(b - a))};
}

struct Nearest {
  dvec3 point;
  dvec3 weights;  // Of the corners; exactly 0 for those that play no part.
};

// The points nearest to the origin.
Nearest nearest_on_segment(const dvec3& a, const dvec3& b);
Nearest nearest_on_triangle(const dvec3& a, const dvec3& b, const dvec3& c);

// Moves `best` to a triangle's edge, which starts at its corner `first`, if that comes nearer.
[[gnu::always_inline]] inline void try_edge(Nearest& best, const dvec3& from, const dvec3& to, int first) {
  if (const Nearest edge = nearest_on_segment(from, to); squared(edge.point) < squared(best.point)) {
    best = {edge.point, dvec3(0)};
    best.weights[first] = edge.weights.x;
    best.weights[(first + 1) % 3] = edge.weights.y;
  }
}

struct Simplex {
  std::array<Corner, 4> corners;
  int size = 0;
};

// The normal between the nearest points of the cores, unless they meet. It never calls `least_way_out`.
std::optional<dvec3> parting_normal(const Difference& difference);

// The least way out for the origin, which is in the difference or all but touches it, from a simplex that reaches it.
// Stops early, with a depth that is only known to be larger than `enough`, as soon as that is sure.
Contact least_way_out(const Difference& difference, Simplex simplex, double enough);

}  // namespace sonde::detail
