// What the kernels for single pairs of shapes take and give.
#pragma once

#include <span>

#include "geometry/data.hpp"

namespace sonde::detail {

// One of the axes between a box and a triangle or another box.
struct BoxAxis {
  double distance = 0;
  dvec3 normal{0};  // Toward the box, of any length.
  // 1 to 3 are the box's axes. 0, and those from 16, are normals of the other shape.
  // 4 * (1 + i) + j is across the box's axis i and the other's axis j, or its edge from corner j.
  std::size_t number = 0;
};

struct BoxCast {
  BoxAxis axis{};  // The last along which they come to overlap, and when.
  bool may_sink;   // False if the box is sure not to go as deep as the first depth asked,
  bool sinks;      // and true if it is sure to go as deep as the second.
};

struct TurnedBox {
  dvec3 centre;
  dmat3 axes;  // As long as its half extents.
};

// The axis with the widest gap, or the least depth, between a polytope and another in its frame.
struct Parting {
  enum class Of : std::uint8_t { own_face, other_face, edges };

  double gap;
  dvec3 outward;  // Toward the other, of any length.
  Of of;
  dvec3 own_edge{0};
  dvec3 other_edge{0};
};

// Where a sphere or capsule that moves along z first meets a triangle, but for rounding.
struct RoundCast {
  double time;  // Unlimited for a miss.
  dvec3 way;    // From its axis to the point.
  dvec3 point;
};

// The shortest way from a segment to a triangle or, if it `pierces` that, the shortest move that parts them.
struct SegmentGap {
  dvec3 point;  // Of the triangle.
  dvec3 way;    // To there.
  bool pierces;
};

// The vertices of a polytope, and what turns and scales them.
struct PointSet {
  static constexpr std::size_t capacity = 128;  // A power of two.

  std::span<const Block<3>> blocks;
  dmat3 map;
};

// Three points of the Minkowski sum of two point sets, and which of the second set each comes from.
struct SumFace {
  dmat3 corners;
  std::array<int, 3> of_second;
};

enum class SumEntry : std::uint8_t { none, face, unknown };

}  // namespace sonde::detail
