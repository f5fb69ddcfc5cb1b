// Searches of a hull's vertices and planes. Ties go to the first, so every instruction set agrees.
#if defined(SONDE_SIMD_HULL) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_HULL
#undef SONDE_SIMD_HULL
#else
#define SONDE_SIMD_HULL
#endif

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

using WideTag = hn::CappedTag<double, width>;
using Doubles = hn::Vec<WideTag>;
inline constexpr WideTag wide;
inline constexpr std::size_t wide_step = hn::MaxLanes(wide);

// The greatest of the values offered, and where it came.
class Greatest {
 public:
  HWY_INLINE Greatest() : value_(hn::Set(wide, -unlimited)), index_(hn::Zero(wide)) {}

  HWY_INLINE void offer(Doubles value, Doubles index) {
    index_ = hn::IfThenElse(value > value_, index, index_);
    value_ = hn::Max(value, value_);
  }

  HWY_INLINE std::size_t index(double& value) const {
    const Doubles top = hn::MaxOfLanes(wide, value_);
    value = hn::GetLane(top);
    const Doubles first = hn::MinOfLanes(wide, hn::IfThenElse(value_ == top, index_, hn::Set(wide, 1e9)));
    return static_cast<std::uint32_t>(hn::GetLane(first));
  }

 private:
  Doubles value_;
  Doubles index_;
};

template <std::size_t Rows>
HWY_INLINE Doubles dot(const Block<Rows>& block, std::size_t first, const dvec3& v) {
  return hn::Load(wide, &block.rows[0][first]) * hn::Set(wide, v.x) +
         hn::Load(wide, &block.rows[1][first]) * hn::Set(wide, v.y) +
         hn::Load(wide, &block.rows[2][first]) * hn::Set(wide, v.z);
}

HWY_INLINE Doubles first_indices() {
  alignas(64) static constexpr std::array<double, width> indices{0, 1, 2, 3, 4, 5, 6, 7};
  return hn::Load(wide, indices.data());
}

inline std::size_t hull_support(const HullData& hull, const dvec3& direction) {
  Greatest best;
  Doubles index = first_indices();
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
  Greatest enter;
  Greatest leave;  // Negated.
  const Doubles zero = hn::Zero(wide);
  const Doubles never = hn::Set(wide, -unlimited);
  Doubles index = first_indices();
  for (const Block<4>& block : hull.planes) {
    for (std::size_t first = 0; first < width; first += wide_step) {
      const Doubles height = dot(block, first, origin) - hn::Load(wide, &block.rows[3][first]) - hn::Set(wide, slack);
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
