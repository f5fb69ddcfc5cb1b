// Tests of eight boxes or triangles at once against a moving box or a resting one.
#if defined(SONDE_SIMD_PROBES) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_PROBES
#undef SONDE_SIMD_PROBES
#else
#define SONDE_SIMD_PROBES
#endif

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

// No distance within the limits on positions and sizes is larger, and its products stay finite.
inline constexpr float horizon = 1e14F;

// A walk's limit as a float, rounded up.
HWY_INLINE float reach_of(double limit) {
  return std::min(static_cast<float>(std::max(0.0, limit) * (1 + rough_unit)), horizon);
}

// How many leaves a probe lets wait while the waves go on. Testing them together is quicker, unless the first may well
// end the walk.
inline constexpr unsigned most_patience = 32;

// The box outside of which a probe has no interest, and which way it goes through that.
struct Region {
  Quad low;
  Quad high;
  Quad heading{};
};

// The slab test, with the boxes grown by the moving box and by the rounding errors (Ize 2013).
class CastProbe {
 public:
  using LeafLanes = Floats;
  static constexpr bool ranks = true;
  static constexpr bool casts = true;
  static constexpr unsigned breadth = ~0U;
  float reach = 0;

  // The path is in the tree's coordinates, of which those of `unscaled` are `scale` times. Going by that one, the first
  // node waits for one division, and not for two in a row.
  HWY_INLINE CastProbe(const Path& path, const Path& unscaled, Quad scale, const double& limit)
      : path_(path), limit_(limit) {
    const Quad pace = signed_as(1 / (abs(unscaled.direction) + 1e-25F), unscaled.direction);
    const Quad lead = signed_as(unscaled.half, unscaled.direction);
    // The front errs early, and the back late.
    sides_ = {{{pace * (scale * (1 - path_rounding)), pace * ((unscaled.origin + lead) * (1 - path_rounding))},
               {pace * (scale * (1 + path_rounding)), pace * ((unscaled.origin - lead) * (1 + path_rounding))}}};
    const auto backward = std::bit_cast<QuadBits>(signed_as(unscaled.direction, scale));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      front_[axis] = high_side * (static_cast<std::uint32_t>(backward[axis]) >> 31U);
      back_[axis] = front_[axis] ^ high_side;
    }
    refresh();
  }

  static HWY_INLINE unsigned patience() { return most_patience; }
  HWY_INLINE void refresh() { reach = reach_of(limit_ - path_.start); }

  [[nodiscard]] HWY_INLINE Region region() const {
    const Quad end = path_.origin + path_.direction * reach;
    return {min(path_.origin, end) - path_.half, max(path_.origin, end) + path_.half, path_.direction};
  }

  // The times between which the moving box is in each child's box.
  template <class Boxes>
  HWY_INLINE void times(const Boxes& node, unsigned first, Floats& enter, Floats& leave) const {
    // AVX-512 has the registers to keep these.
    const auto& [front, back] = HWY_MAX_BYTES > 32 ? sides_ : in_memory(sides_);
    const Vectors near = times_less(planes(node, front_, first), all(front.rate), all(front.shift));
    const Vectors far = times_less(planes(node, back_, first), all(back.rate), all(back.shift));
    enter = hn::Max(hn::Max(near.x, near.y), hn::Max(near.z, hn::Zero(tag)));
    leave = hn::Min(hn::Min(far.x, far.y), hn::Min(far.z, all(reach)));
  }

  template <class Boxes>
  [[nodiscard]] HWY_INLINE Lanes boxes(const Boxes& node, unsigned first) const {
    Floats enter;
    Floats leave;
    times(node, first, enter, leave);
    return {enter <= leave, enter};
  }

 private:
  // What turns a plane's place into the time at which one side of the moving box gets there.
  struct Side {
    Quad rate;
    Quad shift;
  };

  const Path& path_;
  const double& limit_;
  std::array<Side, 2> sides_;
  std::array<std::size_t, 3> front_;  // Which sides of the boxes it meets first,
  std::array<std::size_t, 3> back_;   // and last.
};

// A box that stays put, perhaps with rounded edges.
class BoxProbe {
 public:
  using LeafLanes = Floats;
  static constexpr bool ranks = false;
  static constexpr bool casts = false;
  static constexpr unsigned breadth = ~0U;

  // The radius is in lengths of which the tree's count `scale` times, and `stretch` is one over that.
  HWY_INLINE explicit BoxProbe(const Path& path, float radius = 0, Quad scale = Quad{1, 1, 1, 1},
                               Quad stretch = Quad{1, 1, 1, 1})
      : BoxProbe(path, max(path.half - radius * (1 - 2 * path_rounding) * stretch, Quad{}), radius, scale) {}

  static HWY_INLINE unsigned patience() { return most_patience; }
  static HWY_INLINE void refresh() {}
  [[nodiscard]] HWY_INLINE Region region() const { return box_; }

  template <class Boxes>
  [[nodiscard]] HWY_INLINE Lanes boxes(const Boxes& node, unsigned first) const {
    return {meets(lows(node, first), highs(node, first)), hn::Zero(tag)};
  }

  [[nodiscard]] HWY_INLINE Lanes triangles(const Leaves<Floats>& leaf, unsigned first, Mask there) const {
    const Corners<Floats> p = leaf.corners(first);
    return {hn::And(there, meets(lows(p), highs(p))), hn::Zero(tag)};
  }

 private:
  HWY_INLINE BoxProbe(const Path& path, Quad core, float radius, Quad scale)
      : box_{path.origin - path.half, path.origin + path.half},
        low_(all(path.origin - core)),
        high_(all(path.origin + core)),
        scale_(all(scale)),
        radius2_(all(radius * radius)) {}

  [[nodiscard]] HWY_INLINE Mask meets(const Vectors& low, const Vectors& high) const {
    const Vectors gap = outside(low - high_, low_ - high) * scale_;
    // Not fused, since the order of a walk depends on which nodes pass.
    return sum(gap * gap) <= radius2_;
  }

  Region box_;
  Vectors low_;  // Of what is left without the rounding.
  Vectors high_;
  Vectors scale_;
  Floats radius2_;
};

// Whether a box with these half extents, once turned, fills so little of the box around it that its own axes are worth
// testing too.
HWY_INLINE bool is_slender(Quad half) {
  return std::max({half[0], half[1], half[2]}) > 6 * std::min({half[0], half[1], half[2]});
}

// A turned box, within the path's box and about the same centre.
class TurnedBoxProbe : public BoxProbe {
 public:
  HWY_INLINE TurnedBoxProbe(const Path& path, float radius, const Axes& rotation, Quad half)
      : BoxProbe(path, radius), back_(transposed(rotation)), origin_(path.origin + path.origin) {
    const Quad span = abs(path.origin) + path.half;
    size_ = 2 * (half + 2 * path_rounding * (span[0] + span[1] + span[2]));
    for (std::size_t i = 0; i < 3; ++i) {
      shadow_[i] = abs(back_[i]) + 2 * path_rounding;
    }
  }

  template <class Boxes>
  [[nodiscard]] HWY_INLINE Lanes boxes(const Boxes& node, unsigned first) const {
    const Vectors low = lows(node, first);
    const Vectors high = highs(node, first);
    const Vectors gap =
        abs(mapped(back_, low + high - all(origin_), all(Quad{}))) - mapped(shadow_, high - low, all(size_));
    const Lanes found = BoxProbe::boxes(node, first);
    return {hn::And(found.open, most(gap.x, gap.y, gap.z) <= hn::Zero(tag)), found.key};
  }

 private:
  // Lengths are doubled.
  Axes back_;
  Axes shadow_;
  Quad origin_;
  Quad size_;
};

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
