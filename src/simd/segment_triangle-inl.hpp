// The gap between a triangle and a segment about the origin, or the depth if the segment goes through it.
#if defined(SONDE_SIMD_SEGMENT_TRIANGLE) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_SEGMENT_TRIANGLE
#undef SONDE_SIMD_SEGMENT_TRIANGLE
#else
#define SONDE_SIMD_SEGMENT_TRIANGLE
#endif

#include "simd/doubles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

// Each edge offers its point nearest to the segment. The face offers the foot of the end that is nearer to its plane.
// Those are the nearest points of the sides of the prism that the two make, whether seen from outside it or within.
HWY_FLATTEN inline SegmentGap segment_triangle_gap(const dvec3& half_axis, const dmat3& corners) {
  const dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
  const double level = glm::dot(normal, corners[0]);
  const double rise = glm::dot(normal, half_axis);
  const dvec3 end = half_axis * std::copysign(1.0, level * rise);
  const dvec3 drop = normal * ((level - glm::dot(normal, end)) / std::max(squared(normal), least_divisor));
  const PartVectors axis = each(half_axis);
  const Parts zero = hn::Zero(part_tag);
  const auto clamped = [](Parts x, double low) HWY_ATTR { return hn::Min(hn::Max(x, each(low)), each(1)); };
  Greatest<PartTag> nearest;
  PartShelf points;
  PartShelf ways;
  bool foot_is_within = true;
  bool line_is_within = true;
  for (std::size_t first = 0; first < 4; first += part_step) {
    const PartVectors corner = corners_from(corners, 0, first);
    const PartVectors edge = edges_from(corners, first);
    const PartVectors across = cross(edge, axis);
    const Parts lean = dot(edge, axis);
    const Parts of_lines = clamped(dot(cross(axis, corner), across) * over(dot(across, across)), 0);
    const Parts height = clamped((dot(corner, axis) + lean * of_lines) * over(dot(axis, axis)), -1);
    const Parts share = clamped((lean * height - dot(corner, edge)) * over(dot(edge, edge)), 0);
    const PartVectors point = corner + edge * share;
    const PartVectors way = point - axis * height;
    nearest.offer(hn::Neg(dot(way, way)), indices_from(part_tag, first));
    points.put(first, point);
    ways.put(first, way);
    foot_is_within &= hn::AllTrue(part_tag, dot(cross(edge, each(end) - corner), each(normal)) >= zero);
    line_is_within &= hn::AllTrue(part_tag, dot(corner, across) * each(rise) > zero);
  }
  double least = 0;
  const std::size_t index = nearest.index(least);
  const bool pierces = line_is_within && std::abs(level) < std::abs(rise);
  if (foot_is_within && squared(drop) <= -least) {
    return {end + drop, drop, pierces};
  }
  return {points[index], ways[index], pierces};
}

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
