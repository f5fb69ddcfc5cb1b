// Which side of a height field a point is on, from the corners of one cell. What has points on both sides meets it.
#if defined(SONDE_SIMD_FIELD_SIDE) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_FIELD_SIDE
#undef SONDE_SIMD_FIELD_SIDE
#else
#define SONDE_SIMD_FIELD_SIDE
#endif

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

// The cell over or under a point within the field's outline, in the lanes of x and z.
HWY_INLINE QuadBits cell_at(Quad point) {
  return __builtin_convertvector(std::bit_cast<Quad>(std::bit_cast<QuadBits>(point) & QuadBits{-1, 0, -1, 0}),
                                 QuadBits);
}

// Whether all within `blur` of a point is over the field or, for a `side` of -1, under it. That holds whichever way the
// cell is cut, holes aside. The point must be within the field's outline.
HWY_INLINE bool is_on_side(const FieldData& field, Quad point, Quad blur, float side) {
  const QuadBits cell = cell_at(point);
  const Quad within = point - __builtin_convertvector(cell, Quad);
  const float* near =
      &field.heights[static_cast<std::uint32_t>(cell[2]) * field.stride + static_cast<std::uint32_t>(cell[0])];
  const float* far = near + field.stride;
  const float along_x = near[1] - near[0];
  const float along_z = far[0] - near[0];
  const float twist = far[1] - far[0] - along_x;
  const float ground = near[0] + within[2] * along_z + within[0] * (along_x + twist * within[2]);
  const float doubt = (std::abs(along_x) + std::abs(along_z) + std::abs(twist)) * (blur[0] + blur[2]) +
                      (blur[1] + static_cast<float>(4 * test_rounding) * field.rough_reach[1]) + std::abs(twist) / 4;
  const Quad room = 0.5F - blur - abs(within - 0.5F);
  return std::min({(point[1] - ground) * side - doubt, room[0], room[2]}) > 0;
}

// Whether a ray is sure to hit the field, as it starts over it and gets under it within `limit`.
HWY_INLINE bool goes_under(const FieldData& field, const Path& path, double limit) {
  if (!(path.direction[1] < 0) || field.has_holes) {
    return false;
  }
  // A box within the outline, whose bottom is well under the field.
  constexpr Quad inset{0.25F, 0, 0.25F, 0};
  const Quad middle = field.rough_reach * Quad{0.5F, 0, 0.5F, 0};
  const Quad half = middle - inset + Quad{0, 2 * field.rough_reach[1] + std::abs(path.origin[1]), 0, 0};
  const Quad blur = 2.5F * (path.half + static_cast<float>(test_rounding) * field.rough_reach);
  const Quad from = path.origin - middle;
  if (const Quad room = min(half - abs(from), inset - blur); !(std::min(room[0], room[2]) > 0)) {
    return false;
  }
  const Quad times = (half - signed_as(from, path.direction)) / (abs(path.direction) + 1e-25F);
  const float time =
      std::min({times[0], times[1], times[2], static_cast<float>((limit - path.start) * (1 - rough_unit))});
  if (time <= 0) {
    return false;
  }
  // Both before the branch, so that their waits for memory overlap.
  const bool ends_under = is_on_side(field, path.origin + path.direction * time, blur, -1);
  const bool starts_over = is_on_side(field, path.origin, blur, 1);
  return ends_under && starts_over;
}

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
