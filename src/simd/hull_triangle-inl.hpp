// The axes that can part a hull from a triangle, in the hull's own coordinates.
#if defined(SONDE_SIMD_HULL_TRIANGLE) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_HULL_TRIANGLE
#undef SONDE_SIMD_HULL_TRIANGLE
#else
#define SONDE_SIMD_HULL_TRIANGLE
#endif

#include "simd/hull-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

using CornerHeights = std::array<Doubles, 3>;

HWY_INLINE CornerHeights heights_above(const Block<4>& planes, std::size_t first, const dmat3& corners) {
  const Doubles offset = hn::Load(wide, &planes.rows[3][first]);
  return {dot(planes, first, corners[0]) - offset, dot(planes, first, corners[1]) - offset,
          dot(planes, first, corners[2]) - offset};
}

HWY_INLINE HullAxis widest_by_triangle(const HullData& hull, const dmat3& corners) {
  const dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
  Doubles low = hn::Set(wide, unlimited);
  Doubles high = hn::Set(wide, -unlimited);
  for (const Block<3>& block : hull.points) {
    for (std::size_t first = 0; first < width; first += wide_step) {
      low = hn::Min(low, dot(block, first, normal));
      high = hn::Max(high, dot(block, first, normal));
    }
  }
  // A sliver's normal is not square to it.
  const dvec3 levels = normal * corners;
  const double above = hn::GetLane(hn::MinOfLanes(wide, low)) - std::max({levels.x, levels.y, levels.z});
  const double below = std::min({levels.x, levels.y, levels.z}) - hn::GetLane(hn::MaxOfLanes(wide, high));
  const double length = glm::length(normal);
  return {length > 1e-100 ? std::max(above, below) / length : -unlimited, HullAxis::Of::triangle,
          above > below ? 0U : 1U};
}

HWY_INLINE HullAxis widest_by_faces(const HullData& hull, const dmat3& corners) {
  Greatest<WideTag> widest;
  Doubles index = indices_from(wide, 0);
  for (const Block<4>& block : hull.planes) {
    for (std::size_t first = 0; first < width; first += wide_step) {
      const auto [a, b, c] = heights_above(block, first, corners);
      widest.offer(least(a, b, c), index);
      index = index + hn::Set(wide, wide_step);
    }
  }
  HullAxis axis{.of = HullAxis::Of::face};
  axis.number = widest.index(axis.gap);
  return axis;
}

// Where a side of the triangle rises from one face at an edge and sinks toward the other, a blend of the two planes is
// parallel to it. Those are all the axes across two edges that need a test (Gregorius 2013).
HWY_INLINE HullAxis widest_by_edges(const HullData& hull, const dmat3& corners) {
  Greatest<WideTag> widest;  // Of squares, with their signs.
  Doubles index = indices_from(wide, 0);
  for (const EdgeBlock& block : hull.edges) {
    for (std::size_t first = 0; first < width; first += wide_step) {
      const CornerHeights left = heights_above(block.faces[0], first, corners);
      const CornerHeights right = heights_above(block.faces[1], first, corners);
      const auto across = [&](std::size_t from, std::size_t to, std::size_t apex) HWY_ATTR {
        const Doubles of_right = hn::Abs(left[to] - left[from]);
        const Doubles of_left = hn::Abs(right[to] - right[from]);
        const Doubles product = (left[to] - left[from]) * (right[to] - right[from]);
        const Doubles gap =
            hn::Min(left[from] * of_left + right[from] * of_right, left[apex] * of_left + right[apex] * of_right);
        const Doubles length2 =
            (of_left - of_right) * (of_left - of_right) - product * hn::Load(wide, &block.bluntness[first]);
        return hn::IfThenElse(product < hn::Set(wide, -1e-200),
                              gap * hn::Abs(gap) / hn::Max(length2, hn::Set(wide, least_divisor)),
                              hn::Set(wide, -unlimited));
      };
      widest.offer(most(across(0, 1, 2), across(1, 2, 0), across(2, 0, 1)), index);
      index = index + hn::Set(wide, wide_step);
    }
  }
  HullAxis axis{.of = HullAxis::Of::edge};
  axis.number = widest.index(axis.gap);
  axis.gap = std::copysign(std::sqrt(std::abs(axis.gap)), axis.gap);
  return axis;
}

HWY_FLATTEN inline HullAxis hull_triangle_gap(const HullData& hull, const dmat3& corners) {
  return std::max({widest_by_triangle(hull, corners), widest_by_faces(hull, corners), widest_by_edges(hull, corners)},
                  [](const HullAxis& a, const HullAxis& b) { return a.gap < b.gap; });
}

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
