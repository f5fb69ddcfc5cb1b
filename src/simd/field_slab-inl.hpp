// Two parallel planes between which a few cells of a height field lie.
#if defined(SONDE_SIMD_FIELD_SLAB) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_FIELD_SLAB
#undef SONDE_SIMD_FIELD_SLAB
#else
#define SONDE_SIMD_FIELD_SLAB
#endif

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

inline Slab field_slab(const FieldData& field, Cell first, Cell count) {
  const float* near = &field.heights[first.z * field.stride + first.x];
  const float* far = near + count.z * field.stride;
  const float rise = far[count.x] - near[0];
  const float twist = near[count.x] - far[0];
  const float slope_x = (rise + twist) * (0.5F / static_cast<float>(count.x));
  const float slope_z = (rise - twist) * (0.5F / static_cast<float>(count.z));
  Floats low = all(far_away);
  Floats high = all(-far_away);
  for (unsigned lane = 0; lane < width; lane += step) {
    const Words column = lane_numbers(lane);
    const Mask within = hn::RebindMask(tag, column < all_words(count.x + 1));
    Floats least = all(far_away);
    Floats most = all(-far_away);
    const auto take = [&](std::uint32_t wanted) HWY_ATTR {
      const std::uint32_t row = std::min(wanted, count.z);
      const Floats heights =
          hn::NegMulAdd(all(slope_z), all(static_cast<float>(row)), hn::LoadU(tag, near + row * field.stride + lane));
      least = hn::Min(least, heights);
      most = hn::Max(most, heights);
    };
    // Four at a time, the last perhaps repeated, so that the loop's end is mostly predicted.
    for (std::uint32_t row = 0; row <= count.z; row += 4) {
      take(row);
      take(row + 1);
      take(row + 2);
      take(row + 3);
    }
    const Floats plane = hn::ConvertTo(tag, column) * all(slope_x);
    low = hn::IfThenElse(within, hn::Min(low, least - plane), low);
    high = hn::IfThenElse(within, hn::Max(high, most - plane), high);
  }
  const double blur = 2 * test_rounding * field.reach.y;
  return {slope_x, slope_z, hn::GetLane(hn::MinOfLanes(tag, low)) - blur,
          hn::GetLane(hn::MaxOfLanes(tag, high)) + blur};
}

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
