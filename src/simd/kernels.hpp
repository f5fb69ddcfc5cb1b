// The vector code, compiled once for each instruction set.
//
// The walks only cull: they work in floats, may fuse operations, and err toward keeping a candidate. What is hit is
// decided by scalar code in doubles, so answers do not depend on the instruction set. The kernels for hulls and for
// single pairs do decide, so they use doubles and fuse nothing.
#pragma once

#include <atomic>
#include <span>

#include "base/quad.hpp"
#include "bvh/dynamic_tree.hpp"
#include "geometry/posed.hpp"
#include "geometry/rough_solid.hpp"
#include "simd/pair_types.hpp"

namespace sonde::detail {

// A motion counts as along a surface if the cosine with its normal is within this: the error of directions and
// rotations written with six decimals.
inline constexpr double parallel = 4e-6;

// Generous bounds on the relative error of one float operation, of a few, and of the dozen or so in a test.
inline constexpr double rounding = 1.3e-7;
inline constexpr auto path_rounding = static_cast<float>(4 * rounding);
inline constexpr double test_rounding = 6e-7;

// How far from 1 the squared length of a direction may be, for culling to take it as a unit.
inline constexpr double rough_unit = 4e-6;

struct RayQuery {
  Quad rough_direction;  // For culling, which need not wait for the unit.
  dvec3 origin;
  dvec3 direction;   // Unit, or zero.
  double magnitude;  // No less than any coordinate of the origin.
};

// A box that moves along a line, in the coordinates of the tree that it is tested against.
struct Path {
  Quad origin;     // Where its centre is after `start`.
  Quad direction;  // Zero for a box that stays put.
  Quad half;       // With the rounding errors of the origin.
  double start;

  [[gnu::always_inline]] static Path of(Quad origin, Quad direction, Quad half, double start = 0) {
    return {origin, direction, half + 1e-30F + path_rounding * (absolute(origin) + half), start};
  }
};

// A solid that moves among a surface's triangles.
struct SolidPath {
  const RoughSolid& solid;
  const Posed& surface;
  Quad position;   // After `start`, from the surface's own.
  Quad direction;  // Unit, or zero.
  Quad against;    // Triangles whose fronts point along this are dropped.
  double start;
  float blur;  // The margin, and the most that a corner can be out in the solid's frame.

  // Triangles that come within `margin` are kept.
  [[gnu::always_inline]] static SolidPath of(const RoughSolid& solid, const Posed& surface, const dvec3& position,
                                             double margin) {
    const dvec3 far = absolute(position);
    const auto blur = static_cast<float>(margin + 2 * test_rounding * (far.x + far.y + far.z));
    return {solid,
            surface,
            to_quad(position),
            Quad{},
            Quad{},
            0,
            blur + static_cast<float>(2 * test_rounding) * (solid.span + 1.75F * surface.reach)};
  }
};

// A point, in the coordinates of a tree whose distances count `scale` times.
struct Centre {
  dvec3 position;
  dvec3 scale;
};

// Where a line enters and leaves a hull.
struct Chord {
  double enter = -unlimited;
  double leave = unlimited;
  std::size_t enter_plane = 0;
  std::size_t leave_plane = 0;
};

// Visitors return whether to go on. They may lower the `limit` that a walk was given, which it reads again.
using ItemVisitor = FunctionRef<bool(std::uint32_t id)>;
using TriangleVisitor = FunctionRef<bool(PackedTriangle)>;
// `sure` is proof that the triangle is deeper in the solid than the `depth` that the walk was given.
using SunkVisitor = FunctionRef<bool(PackedTriangle, bool sure)>;

struct Forest {
  const dvec3& anchor;  // What its boxes are measured from.
  // Null ones are passed over. Items of the second get `second_tree`.
  std::array<DynamicTree::Nodes::Reader, 2> trees;
  std::uint32_t layers;
  bool stops_at_first_hit;
  FunctionRef<void(std::span<const Ref> leaves)> expect{};  // Is told of leaves that may be visited soon.
};
inline constexpr std::uint32_t second_tree = 1U << 30U;

struct Kernels {
  // These visit nearer candidates first, roughly.
  void (*cast_forest)(const Forest&, const Path&, const double& limit, ItemVisitor);
  void (*near_forest)(const Forest&, const Centre&, const double& limit, ItemVisitor);
  // The second stops by itself and returns true as soon as a hit is sure.
  std::array<
      bool (*)(const RayQuery&, const Posed&, double start, bool both_sides, const double& limit, TriangleVisitor), 2>
      ray_surface;
  void (*cast_surface)(const SolidPath&, const double& limit, TriangleVisitor);
  void (*near_surface)(const SurfaceData&, const Centre&, const double& limit, TriangleVisitor);

  // Stops by itself and returns true as soon as some triangle is sure to be deeper in the solid than `depth`.
  bool (*overlap_surface)(const SolidPath&, double depth, TriangleVisitor);
  // Of the triangles that a solid may overlap, those within `limit` of the centre of its bounds.
  void (*sunk_surface)(const SolidPath&, double depth, const double& limit, SunkVisitor);

  // These visit in an order that depends on the tree alone.
  // The path is the box around the turned form.
  void (*overlap_forest)(const Forest&, const Path&, const RoughSolid&, ItemVisitor);
  void (*box_surface)(const SurfaceData&, const Path&, TriangleVisitor);

  // The first vertex that lies farthest in a direction.
  std::size_t (*hull_support)(const HullData&, const dvec3& direction);
  // Against the planes moved out by `slack`. A miss leaves before it enters.
  Chord (*hull_chord)(const HullData&, const dvec3& origin, const dvec3& direction, double slack);

  // These are of a solid about the origin and a triangle's corners.
  // The axis with the widest gap, or the least depth.
  BoxAxis (*box_triangle_gap)(const dvec3& half, const dmat3&);
  BoxCast (*box_triangle_cast)(const dvec3& half, const dmat3&, const dvec3& direction, dvec2 depths);
  RoundCast (*round_triangle_cast)(const dvec3& half_axis, double radius, const dmat3&);
  SegmentGap (*segment_triangle_gap)(const dvec3& half_axis, const dmat3&);
  Parting (*hull_triangle_gap)(const HullData&, const dmat3&);
  // With a box in the triangle's place.
  BoxAxis (*box_box_gap)(const dvec3& half, const TurnedBox&);
  Parting (*hull_box_gap)(const HullData&, const TurnedBox&);

  // Of the z axis into the sum of two sets and `shift`. `none` proves that it keeps `clearance` from that up to
  // `limit`. Nothing lies in front of a `face`, but for rounding.
  SumEntry (*polytope_cast)(const PointSet&, const PointSet&, const dvec3& shift, double limit, double clearance,
                            SumFace&);
};

extern std::atomic<const Kernels*> chosen_kernels;
const Kernels& choose_kernels();

inline const Kernels& kernels() {
  const Kernels* chosen = chosen_kernels.load(std::memory_order_relaxed);
  return chosen != nullptr ? *chosen : choose_kernels();
}

}  // namespace sonde::detail
