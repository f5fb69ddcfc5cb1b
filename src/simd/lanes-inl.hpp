// Arithmetic on the eight lanes of a node or leaf, in as many steps as the instruction set needs.
#if defined(SONDE_SIMD_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_LANES
#undef SONDE_SIMD_LANES
#else
#define SONDE_SIMD_LANES
#endif

#include <hwy/highway.h>

#include <bit>

#include "base/in_memory.hpp"
#include "simd/kernels.hpp"

// For a lambda so large that GCC would call it, even from a flattened function, and pass its vectors through memory.
#define SONDE_IN_PLACE __attribute__((always_inline)) HWY_ATTR

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, width>;
using Floats = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
using WordTag = hn::RebindToSigned<Tag>;
using Words = hn::Vec<WordTag>;
inline constexpr Tag tag;
inline constexpr WordTag word_tag;
inline constexpr unsigned step = hn::MaxLanes(tag);

// The lanes of two leaves, if one vector holds that many. Joining them adds to the wait for a result, so it pays for
// the long tests of solids, and not for rays or nodes. What is written for any `V` takes either these or `Floats`.
using TwinFloats = hn::Vec<hn::CappedTag<float, 2 * width>>;
template <class V>
inline constexpr hn::DFromV<V> tag_of;
template <class V>
using MaskOf = hn::Mask<hn::DFromV<V>>;

template <class V = Floats>
HWY_INLINE V all(double value) {
  return hn::Set(tag_of<V>, static_cast<float>(value));
}
template <class V = Floats>
HWY_INLINE V all(float value) {
  return hn::Set(tag_of<V>, value);
}
HWY_INLINE Words all_words(std::int32_t value) { return hn::Set(word_tag, value); }
HWY_INLINE Words all_words(std::uint32_t value) { return all_words(static_cast<std::int32_t>(value)); }
HWY_INLINE Words load(const std::array<std::uint32_t, width>& row, unsigned first) {
  return hn::BitCast(word_tag, hn::Load(hn::RebindToUnsigned<Tag>(), row.data() + first));
}
HWY_INLINE Floats load(const Row& row, unsigned first) { return hn::Load(tag, row.data() + first); }
HWY_INLINE void store(Floats value, Row& row, unsigned first) { hn::Store(value, tag, row.data() + first); }
HWY_INLINE void store(Words value, std::array<std::uint32_t, width>& row, unsigned first) {
  const hn::RebindToUnsigned<Tag> unsigned_tag;
  hn::Store(hn::BitCast(unsigned_tag, value), unsigned_tag, row.data() + first);
}
// Each word is 0 or all ones.
HWY_INLINE Mask load_mask(const std::int32_t* words, unsigned first) {
  return hn::MaskFromVec(hn::BitCast(tag, hn::LoadU(word_tag, words + first)));
}
template <class V>
HWY_INLINE V clamp(V value, V low, V high) {
  return hn::Min(hn::Max(value, low), high);
}

template <class Of = WordTag>
HWY_INLINE hn::Vec<Of> lane_numbers(unsigned first) {
  alignas(64) static constexpr std::array<std::int32_t, 16> numbers{0, 1, 2,  3,  4,  5,  6,  7,
                                                                    8, 9, 10, 11, 12, 13, 14, 15};
  return hn::Load(Of(), numbers.data() + first);
}

template <class V = Floats>
HWY_INLINE unsigned bits(MaskOf<V> mask) {
  // No wider than what is stored, or the load would have to wait for the store to finish.
  std::conditional_t<(hn::MaxLanes(tag_of<V>) > 8), std::uint16_t, std::uint8_t> set = 0;
  hn::StoreMaskBits(tag_of<V>, mask, reinterpret_cast<std::uint8_t*>(&set));
  return set;
}

// What a test finds in each lane: whether that may matter, and a lower bound on its distance.
template <class V>
struct LanesOf {
  MaskOf<V> open;
  V key;
};
using Lanes = LanesOf<Floats>;

using detail::operator*;
using detail::sum;

HWY_INLINE Quad quad(const dvec3& v) {
  // Loaded one by one: a wide load of what was just stored in parts has to wait for those stores to finish.
  const auto lane = [](const volatile double& x) { return x; };
  return to_quad({lane(v.x), lane(v.y), lane(v.z)});
}
HWY_INLINE Quad abs(Quad v) { return absolute(v); }
// `v`, negated where `sign` is negative.
HWY_INLINE Quad signed_as(Quad v, Quad sign) {
  return std::bit_cast<Quad>(std::bit_cast<QuadBits>(v) ^ (std::bit_cast<QuadBits>(sign) & ~0x7FFFFFFF));
}
HWY_INLINE Axes transposed(const Axes& m) {
  const Quad low = __builtin_shufflevector(m[0], m[1], 0, 4, 1, 5);
  const Quad high = __builtin_shufflevector(m[0], m[1], 2, 6, 3, 7);
  const Quad last_low = __builtin_shufflevector(m[2], Quad{}, 0, 4, 1, 5);
  const Quad last_high = __builtin_shufflevector(m[2], Quad{}, 2, 6, 3, 7);
  return {__builtin_shufflevector(low, last_low, 0, 1, 4, 5), __builtin_shufflevector(low, last_low, 2, 3, 6, 7),
          __builtin_shufflevector(high, last_high, 0, 1, 4, 5)};
}

// A vector in each lane.
template <class V>
struct Triple {
  V x;
  V y;
  V z;
};
using Vectors = Triple<Floats>;

template <class V = Floats>
HWY_INLINE Triple<V> all(const Quad& v) {
  return {all<V>(v[0]), all<V>(v[1]), all<V>(v[2])};
}
template <class V>
HWY_INLINE Triple<V> operator+(const Triple<V>& a, const Triple<V>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class V>
HWY_INLINE Triple<V> operator-(const Triple<V>& a, const Triple<V>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class V>
HWY_INLINE Triple<V> operator*(const Triple<V>& a, const Triple<V>& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}
template <class V>
HWY_INLINE Triple<V> operator*(const Triple<V>& a, V s) {
  return {a.x * s, a.y * s, a.z * s};
}
template <class V>
HWY_INLINE Triple<V> abs(const Triple<V>& v) {
  return {hn::Abs(v.x), hn::Abs(v.y), hn::Abs(v.z)};
}
template <class V>
HWY_INLINE V sum(const Triple<V>& v) {
  return v.x + v.y + v.z;
}
template <class V>
HWY_INLINE V least(V a, V b, V c) {
  return hn::Min(hn::Min(a, b), c);
}
template <class V>
HWY_INLINE V most(V a, V b, V c) {
  return hn::Max(hn::Max(a, b), c);
}

// a + b * s
template <class V>
HWY_INLINE Triple<V> along(const Triple<V>& a, const Triple<V>& b, V s) {
  return {hn::MulAdd(b.x, s, a.x), hn::MulAdd(b.y, s, a.y), hn::MulAdd(b.z, s, a.z)};
}

// a * b - c
template <class V>
HWY_INLINE Triple<V> times_less(const Triple<V>& a, const Triple<V>& b, const Triple<V>& c) {
  return {hn::MulSub(a.x, b.x, c.x), hn::MulSub(a.y, b.y, c.y), hn::MulSub(a.z, b.z, c.z)};
}

template <class V>
HWY_INLINE V dot(const Triple<V>& a, const Triple<V>& b) {
  return hn::MulAdd(a.z, b.z, hn::MulAdd(a.y, b.y, a.x * b.x));
}

template <class V>
HWY_INLINE Triple<V> clamp(const Triple<V>& v, const Triple<V>& low, const Triple<V>& high) {
  return {clamp(v.x, low.x, high.x), clamp(v.y, low.y, high.y), clamp(v.z, low.z, high.z)};
}

template <class V>
HWY_INLINE V length(const Triple<V>& v) {
  return hn::Sqrt(dot(v, v));
}

// How far a point is outside a box on each axis, from how far it is below the low side and above the high one.
template <class V>
HWY_INLINE Triple<V> outside(const Triple<V>& below, const Triple<V>& above) {
  const V zero = all<V>(0.0F);
  return {most(below.x, above.x, zero), most(below.y, above.y, zero), most(below.z, above.z, zero)};
}

template <class V>
HWY_INLINE Triple<V> cross(const Triple<V>& a, const Triple<V>& b) {
  return {hn::MulSub(a.y, b.z, a.z * b.y), hn::MulSub(a.z, b.x, a.x * b.z), hn::MulSub(a.x, b.y, a.y * b.x)};
}

// m * v + shift
template <class V>
HWY_INLINE Triple<V> mapped(const Axes& m, const Triple<V>& v, const Triple<V>& shift) {
  return along(along(along(shift, all<V>(m[0]), v.x), all<V>(m[1]), v.y), all<V>(m[2]), v.z);
}

// A row of low sides is followed by one of high sides. Picking one by its offset in bytes takes no arithmetic.
inline constexpr std::size_t high_side = sizeof(Row);

HWY_INLINE Floats load_side(const Row& low, std::size_t side, unsigned first) {
  return hn::Load(tag, reinterpret_cast<const float*>(reinterpret_cast<const char*>(&low) + side) + first);
}

// The eight boxes of a node. `Boxes` elsewhere is this, or anything else that has `plane`.
struct NodeBoxes {
  const Node& node;

  // Their low sides along an axis, or for a `side` of `high_side` their high ones.
  [[nodiscard]] HWY_INLINE Floats plane(std::size_t axis, std::size_t side, unsigned first) const {
    return load_side(node.rows[2 * axis], side, first);
  }
};

template <class Boxes>
HWY_INLINE Vectors planes(const Boxes& boxes, const std::array<std::size_t, 3>& sides, unsigned first) {
  return {boxes.plane(0, sides[0], first), boxes.plane(1, sides[1], first), boxes.plane(2, sides[2], first)};
}

template <class Boxes>
HWY_INLINE Vectors lows(const Boxes& boxes, unsigned first) {
  return planes(boxes, {0, 0, 0}, first);
}

template <class Boxes>
HWY_INLINE Vectors highs(const Boxes& boxes, unsigned first) {
  return planes(boxes, {high_side, high_side, high_side}, first);
}

template <class V>
using Corners = std::array<Triple<V>, 3>;

template <class V>
HWY_INLINE Triple<V> lows(const Corners<V>& p) {
  return {least(p[0].x, p[1].x, p[2].x), least(p[0].y, p[1].y, p[2].y), least(p[0].z, p[1].z, p[2].z)};
}

template <class V>
HWY_INLINE Triple<V> highs(const Corners<V>& p) {
  return {most(p[0].x, p[1].x, p[2].x), most(p[0].y, p[1].y, p[2].y), most(p[0].z, p[1].z, p[2].z)};
}

template <class V>
HWY_INLINE Corners<V> edges_of(const Corners<V>& p) {
  return {p[1] - p[0], p[2] - p[1], p[0] - p[2]};
}

// The triangles of a surface's leaf, and the mask of the lanes that have one.
struct Leaf {
  const TrianglePack* pack;
  const std::int32_t* present;
};

// As many leaves as a vector has lanes for, or one.
template <class V>
struct Leaves {
  static constexpr std::size_t step = hn::MaxLanes(tag_of<V>);
  static constexpr std::size_t count = step > width ? 2 : 1;
  std::array<Leaf, count> each;

  [[nodiscard]] HWY_INLINE MaskOf<V> present(unsigned first) const {
    return hn::MaskFromVec(
        joined([&](const Leaf& leaf) HWY_ATTR { return hn::BitCast(tag, hn::LoadU(word_tag, leaf.present + first)); }));
  }

  [[nodiscard]] HWY_INLINE V coordinates(std::size_t corner, std::size_t axis, unsigned first) const {
    return joined([&](const Leaf& leaf) HWY_ATTR { return load(leaf.pack->corners[corner][axis], first); });
  }

  [[nodiscard]] HWY_INLINE Corners<V> corners(unsigned first) const {
    const auto corner = [&](std::size_t i) HWY_ATTR {
      return Triple<V>{coordinates(i, 0, first), coordinates(i, 1, first), coordinates(i, 2, first)};
    };
    return {corner(0), corner(1), corner(2)};
  }

 private:
  template <class Load>
  [[nodiscard]] HWY_INLINE V joined(const Load& lanes_of) const {
    if constexpr (count == 1) {
      return lanes_of(each[0]);
    } else {
      return Combine(tag_of<V>, lanes_of(each[1]), lanes_of(each[0]));
    }
  }
};

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
