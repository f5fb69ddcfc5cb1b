// The distance between convex shapes, by trying the axis of every pair of features. Slow, and free of the engine's
// code and of its algorithms.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sonde/math.hpp"

namespace sonde::reference {

/// A line through `from`.
struct Edge {
  Vec3 from{};
  Vec3 along{};  ///< Unit.
};

/// The sum of a polytope, a ball and a disc; or a half space.
struct Convex {
  std::vector<Vec3> points{};
  std::vector<Edge> edges{};
  std::vector<Vec3> faces{};  ///< Unit normals, of either sign.
  double ball = 0;
  double disc = 0;          ///< Lies across the first edge.
  bool half_space = false;  ///< All that is behind the first face, through the first point.
  bool flat = false;        ///< Has no volume.

  /// The hull of a few points that span at least a plane.
  static Convex polytope(std::vector<Vec3> points);
  static Convex segment(const Vec3& centre, const Vec3& along, double half_length);

  /// The greatest `dot(p, n)` of any point p of the shape, for a unit `n`.
  [[nodiscard]] double height(const Vec3& n) const;
  /// A point that has that height. Of a half space, its first point.
  [[nodiscard]] Vec3 extreme(const Vec3& n) const;
};

/// A signed distance, and the direction in which the first shape gains distance fastest.
struct Gap {
  double distance = -unlimited;
  Vec3 normal{};
};

/// The room between `b` and `a`, moved by `shift`, along the unit `n`. Never more than their distance.
double gap_along(const Convex& a, const Vec3& shift, const Convex& b, const Vec3& n);

/// The distance from `b` to `a`, moved by `shift`, or minus the depth of their overlap.
Gap gap(const Convex& a, const Vec3& shift, const Convex& b);

/// The same for a point.
Gap gap(const Vec3& point, const Convex& b);

/// How far `a` goes from `shift` along the unit `direction` before its gap falls to `level`, if within `limit`.
std::optional<double> travel(const Convex& a, const Vec3& shift, const Vec3& direction, const Convex& b, double level,
                             double limit);

/// Some unit vector at right angles to the unit `v`.
Vec3 across(const Vec3& v);

}  // namespace sonde::reference
