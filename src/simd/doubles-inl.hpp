// Arithmetic on lanes of doubles, for the kernels that decide. Nothing is fused and ties go to the first, so every
// instruction set agrees.
#if defined(SONDE_SIMD_DOUBLES) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_DOUBLES
#undef SONDE_SIMD_DOUBLES
#else
#define SONDE_SIMD_DOUBLES
#endif

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

template <class Of>
HWY_INLINE hn::Vec<Of> indices_from(Of of, std::size_t first) {
  alignas(64) static constexpr std::array<double, width> indices{0, 1, 2, 3, 4, 5, 6, 7};
  return hn::Load(of, indices.data()) + hn::Set(of, static_cast<double>(first));
}

// The greatest of the values offered, and where it came. Indices rise from one offer to the next.
template <class Of>
class Greatest {
 public:
  HWY_INLINE Greatest() : value_(hn::Set(Of(), -unlimited)), index_(hn::Zero(Of())) {}

  HWY_INLINE void offer(hn::Vec<Of> value, hn::Vec<Of> index) {
    index_ = hn::IfThenElse(value > value_, index, index_);
    value_ = hn::Max(value, value_);
  }

  HWY_INLINE std::size_t index(double& value) const {
    const auto top = hn::MaxOfLanes(Of(), value_);
    value = hn::GetLane(top);
    const auto first = hn::MinOfLanes(Of(), hn::IfThenElse(value_ == top, index_, hn::Set(Of(), 1e9)));
    return static_cast<std::uint32_t>(hn::GetLane(first));
  }

 private:
  hn::Vec<Of> value_;
  hn::Vec<Of> index_;
};

// A lane for each corner or edge of a triangle, and one for its face.
using PartTag = hn::CappedTag<double, 4>;
using Parts = hn::Vec<PartTag>;
inline constexpr PartTag part_tag;
inline constexpr std::size_t part_step = hn::MaxLanes(part_tag);

// Stands in for a zero that is divided by.
inline constexpr double least_divisor = 1e-250;

struct PartVectors {
  Parts x;
  Parts y;
  Parts z;
};

HWY_INLINE Parts each(double value) { return hn::Set(part_tag, value); }
HWY_INLINE Parts over(Parts x) { return each(1) / hn::Max(x, each(least_divisor)); }
HWY_INLINE PartVectors each(const dvec3& v) { return {each(v.x), each(v.y), each(v.z)}; }
HWY_INLINE PartVectors operator+(const PartVectors& a, const PartVectors& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE PartVectors operator-(const PartVectors& a, const PartVectors& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE PartVectors operator*(const PartVectors& a, Parts s) { return {a.x * s, a.y * s, a.z * s}; }
HWY_INLINE PartVectors abs(const PartVectors& v) { return {hn::Abs(v.x), hn::Abs(v.y), hn::Abs(v.z)}; }
HWY_INLINE Parts dot(const PartVectors& a, const PartVectors& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE PartVectors cross(const PartVectors& a, const PartVectors& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

HWY_INLINE PartVectors choose(hn::Mask<PartTag> mask, const PartVectors& yes, const PartVectors& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y), hn::IfThenElse(mask, yes.z, no.z)};
}

HWY_INLINE hn::Mask<PartTag> is_part(std::size_t first, double part) {
  return indices_from(part_tag, first) == each(part);
}

// The corners of a triangle from `start` on, and that one again.
HWY_INLINE PartVectors corners_from(const dmat3& corners, int start, std::size_t first) {
  return choose(is_part(first, 1), each(corners[(start + 1) % 3]),
                choose(is_part(first, 2), each(corners[(start + 2) % 3]), each(corners[start])));
}

// The edge from each of its corners to the next.
HWY_INLINE PartVectors edges_from(const dmat3& corners, std::size_t first) {
  return corners_from(corners, 1, first) - corners_from(corners, 0, first);
}

// Room for a vector from each lane of five rounds.
class PartShelf {
 public:
  HWY_INLINE void put(std::size_t index, const PartVectors& v) {
    hn::Store(v.x, part_tag, &rows_[0][index]);
    hn::Store(v.y, part_tag, &rows_[1][index]);
    hn::Store(v.z, part_tag, &rows_[2][index]);
  }
  HWY_INLINE dvec3 operator[](std::size_t index) const { return {rows_[0][index], rows_[1][index], rows_[2][index]}; }

 private:
  alignas(32) std::array<std::array<double, 20>, 3> rows_;
};

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
