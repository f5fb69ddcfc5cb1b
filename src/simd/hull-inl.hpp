// Searches of a hull's vertices and planes.
#if defined(SONDE_SIMD_HULL) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_HULL
#undef SONDE_SIMD_HULL
#else
#define SONDE_SIMD_HULL
#endif

#include "simd/doubles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

using WideTag = hn::CappedTag<double, width>;
using Doubles = hn::Vec<WideTag>;
inline constexpr WideTag wide;
inline constexpr std::size_t wide_step = hn::MaxLanes(wide);

template <std::size_t Rows>
HWY_INLINE Doubles dot(const Block<Rows>& block, std::size_t first, const dvec3& v) {
  return hn::Load(wide, &block.rows[0][first]) * hn::Set(wide, v.x) +
         hn::Load(wide, &block.rows[1][first]) * hn::Set(wide, v.y) +
         hn::Load(wide, &block.rows[2][first]) * hn::Set(wide, v.z);
}

HWY_INLINE Doubles height_over(const Block<4>& planes, std::size_t first, const dvec3& point) {
  return dot(planes, first, point) - hn::Load(wide, &planes.rows[3][first]);
}

inline std::size_t hull_support(const HullData& hull, const dvec3& direction) {
  Greatest<WideTag> best;
  Doubles index = indices_from(wide, 0);
  for (const Block<3>& block : hull.points) {
    for (std::size_t first = 0; first < width; first += wide_step) {
      best.offer(dot(block, first, direction), index);
      index = index + hn::Set(wide, wide_step);
    }
  }
  double height = 0;
  return best.index(height);
}

inline Chord hull_chord(const HullData& hull, const dvec3& origin, const dvec3& direction, double slack) {
  Greatest<WideTag> enter;
  Greatest<WideTag> leave;  // Negated.
  const Doubles zero = hn::Zero(wide);
  const Doubles never = hn::Set(wide, -unlimited);
  Doubles index = indices_from(wide, 0);
  for (const Block<4>& block : hull.planes) {
    for (std::size_t first = 0; first < width; first += wide_step) {
      const Doubles height = height_over(block, first, origin) - hn::Set(wide, slack);
      const Doubles rate = dot(block, first, direction);
      // A line along a plane counts as closing on it very slowly: it has entered long ago, or it never will.
      const Doubles time = height / hn::Max(hn::Abs(rate), hn::Set(wide, 1e-200));
      enter.offer(hn::IfThenElse(rate > zero, never, time), index);
      leave.offer(hn::IfThenElse(rate > zero, time, never), index);
      index = index + hn::Set(wide, wide_step);
    }
  }
  Chord chord;
  chord.enter_plane = enter.index(chord.enter);
  chord.leave_plane = leave.index(chord.leave);
  chord.leave = -chord.leave;
  return chord;
}

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
