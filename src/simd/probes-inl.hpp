// Tests of eight boxes or triangles at once against a moving box, a resting box or a ray.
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
inline constexpr double horizon = 1e14;

// A walk's limit as a float, rounded up.
HWY_INLINE float reach_of(double limit) { return static_cast<float>(std::min(limit, horizon) * (1 + test_rounding)); }

struct FloatPath {
  Quad origin;
  Quad direction;
  Quad half;  // With the rounding errors of the origin.
  double start;
};

inline constexpr auto path_rounding = static_cast<float>(4 * rounding);

HWY_INLINE FloatPath in_floats(const Path& path) {
  const Quad origin = quad(path.origin);
  const Quad half = quad(path.half);
  return {origin, quad(path.direction), half + path_rounding * (abs(origin) + half) + 1e-30F, path.start};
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
  static constexpr bool ranks = true;
  static constexpr bool casts = true;
  static constexpr unsigned breadth = ~0U;
  float reach = 0;

  HWY_INLINE CastProbe(const FloatPath& path, const double& limit)
      : path_(path), limit_(limit), near_(side(path, 1)), far_(side(path, -1)) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      near_row_[axis] = 2 * axis + (std::bit_cast<std::uint32_t>(path.direction[axis]) >> 31U);
    }
    refresh();
  }

  static HWY_INLINE unsigned patience() { return most_patience; }
  HWY_INLINE void refresh() { reach = reach_of(std::max(limit_ - path_.start, 0.0)); }

  [[nodiscard]] HWY_INLINE Region region() const {
    const Quad end = path_.origin + path_.direction * reach;
    return {min(path_.origin, end) - path_.half, max(path_.origin, end) + path_.half, path_.direction};
  }

  // The times between which the moving box is in each child's box.
  HWY_INLINE void times(const Node& node, unsigned first, Floats& enter, Floats& leave) const {
    const auto planes = [&](std::size_t flip) HWY_ATTR {
      return Vectors{load(node.rows[near_row_[0] ^ flip], first), load(node.rows[near_row_[1] ^ flip], first),
                     load(node.rows[near_row_[2] ^ flip], first)};
    };
    const Vectors near = times_less(planes(0), near_.rate, near_.shift);
    const Vectors far = times_less(planes(1), far_.rate, far_.shift);
    enter = hn::Max(hn::Max(near.x, near.y), hn::Max(near.z, hn::Zero(tag)));
    leave = hn::Min(hn::Min(far.x, far.y), hn::Min(far.z, all(reach)));
  }

  [[nodiscard]] HWY_INLINE Lanes boxes(const Node& node, unsigned first) const {
    Floats enter;
    Floats leave;
    times(node, first, enter, leave);
    return {enter <= leave, enter};
  }

 private:
  // What turns a plane's place into the time at which one side of the moving box gets there.
  struct Side {
    Vectors rate;
    Vectors shift;
  };

  // The front for a `lead` of 1, which errs early, and the back for -1.
  static HWY_INLINE Side side(const FloatPath& path, float lead) {
    const Quad rate = signed_as(1 / (abs(path.direction) + 1e-25F), path.direction) * (1 - lead * path_rounding);
    const Quad shift = rate * (path.origin + signed_as(path.half, path.direction) * lead);
    return {all(rate), all(max(min(shift, Quad{} + 3e38F), Quad{} - 3e38F))};
  }

  const FloatPath& path_;
  const double& limit_;
  Side near_;
  Side far_;
  std::array<std::size_t, 3> near_row_;
};

// Adds the edge functions of Woop, Benthin and Wald (2013), each with a bound on its error.
class RayProbe : public CastProbe {
 public:
  HWY_INLINE RayProbe(const SurfaceData& surface, const FloatPath& path, bool both_sides, bool any, const double& limit)
      : CastProbe(path, limit), both_sides_(both_sides), any_(any) {
    const Quad size = abs(path.direction);
    // Arithmetic, because branches on a ray's direction cannot be predicted.
    const unsigned y_over_x = size[1] > size[0] ? 1 : 0;
    const unsigned z = y_over_x + (2 - y_over_x) * (size[2] > std::max(size[0], size[1]) ? 1 : 0);
    const unsigned x = (z + 1 + (std::bit_cast<std::uint32_t>(path.direction[z]) >> 31U)) % 3;
    const unsigned y = 3 - x - z;
    const float rate = 1 / path.direction[z];
    axes_ = {x, y, z};
    origin_ = Quad{path.origin[x], path.origin[y], path.origin[z], 0};
    shear_ = Quad{path.direction[x] * rate, path.direction[y] * rate, rate, 0};
    // By axis, since a height field's heights may be on quite another scale than its cells.
    const Quad blur = path.half + static_cast<float>(test_rounding) * quad(surface.reach);
    blur_ = 2.5F * (Quad{blur[x], blur[y], 0, 0} + abs(shear_) * blur[z]);
  }

  [[nodiscard]] HWY_INLINE Lanes triangles(const TrianglePack& pack, unsigned first, Mask there) const {
    // Sheared so that the ray is the z axis.
    const auto corner = [&](unsigned i) HWY_ATTR {
      const auto& rows = pack.corners[i];
      const Vectors p =
          Vectors{load(rows[axes_.x], first), load(rows[axes_.y], first), load(rows[axes_.z], first)} - all(origin_);
      return Vectors{hn::NegMulAdd(all(shear_[0]), p.z, p.x), hn::NegMulAdd(all(shear_[1]), p.z, p.y),
                     p.z * all(shear_[2])};
    };
    const Vectors a = corner(0);
    const Vectors b = corner(1);
    const Vectors c = corner(2);
    const Floats u = hn::MulSub(c.x, b.y, c.y * b.x);
    const Floats v = hn::MulSub(a.x, c.y, a.y * c.x);
    const Floats w = hn::MulSub(b.x, a.y, b.y * a.x);
    const Floats width_x = most(hn::Abs(a.x), hn::Abs(b.x), hn::Abs(c.x)) + all(blur_[0]);
    const Floats error =
        hn::MulAdd(width_x, all(blur_[1]), most(hn::Abs(a.y), hn::Abs(b.y), hn::Abs(c.y)) * all(blur_[0]));
    Floats inside = least(u, v, w);
    if (both_sides_) {
      inside = hn::Max(inside, hn::Neg(most(u, v, w)));
    }
    const Mask ahead = hn::And(there, most(a.z, b.z, c.z) >= all(-blur_[2]));
    if (any_) {
      // The distance is the mean of the corners' with these weights. It must be in range however far they are out.
      const Floats total = u + v + w;
      const Floats moment = dot({u, v, w}, {a.z, b.z, c.z});
      const Floats doubt =
          hn::MulAdd(error, sum(abs(Vectors{a.z, b.z, c.z})), hn::MulAdd(error, all(3.0F), total) * all(blur_[2]));
      const Floats room =
          hn::MulSub(hn::NegMulAdd(error, all(3.0F), total), all(reach * (1 - 4 * path_rounding)), moment);
      const Mask sure = hn::And(least(u, v, w) > error, hn::Min(moment, room) > doubt + all(1e-30F));
      ended_ |= bits(hn::And(there, sure));
    }
    return {hn::And(inside + error >= hn::Zero(tag), ahead), least(a.z, b.z, c.z) - all(blur_[2])};
  }

  [[nodiscard]] HWY_INLINE unsigned patience() const { return any_ ? 1 : most_patience; }
  // With `any`, whether a triangle is sure to be hit.
  [[nodiscard]] HWY_INLINE bool ended() const { return ended_ != 0; }

 private:
  glm::uvec3 axes_{};
  Quad origin_{};
  Quad shear_{};
  Quad blur_{};  // Over twice the most that a sheared corner can be out.
  bool both_sides_;
  bool any_;
  mutable unsigned ended_ = 0;
};

// A box that stays put, perhaps with rounded edges.
class BoxProbe {
 public:
  static constexpr bool ranks = false;
  static constexpr bool casts = false;
  static constexpr unsigned breadth = ~0U;

  // The radius is in lengths of which the tree's count `scale` times.
  HWY_INLINE explicit BoxProbe(const FloatPath& path, float radius = 0, Quad scale = Quad{1, 1, 1, 1})
      : BoxProbe(path, max(path.half - radius * (1 - 2 * path_rounding) / scale, Quad{}), radius, scale) {}

  static HWY_INLINE unsigned patience() { return most_patience; }
  static HWY_INLINE void refresh() {}
  [[nodiscard]] HWY_INLINE Region region() const { return box_; }

  [[nodiscard]] HWY_INLINE Lanes boxes(const Node& node, unsigned first) const {
    return {meets(lows(node, first), highs(node, first)), hn::Zero(tag)};
  }

  [[nodiscard]] HWY_INLINE Lanes triangles(const TrianglePack& pack, unsigned first, Mask there) const {
    const Corners p = corners(pack, first);
    return {hn::And(there, meets(lows(p), highs(p))), hn::Zero(tag)};
  }

 private:
  HWY_INLINE BoxProbe(const FloatPath& path, Quad core, float radius, Quad scale)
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
  HWY_INLINE TurnedBoxProbe(const FloatPath& path, float radius, const Axes& rotation, Quad half)
      : BoxProbe(path, radius), back_(transposed(rotation)), origin_(path.origin + path.origin) {
    const Quad span = abs(path.origin) + path.half;
    size_ = 2 * (half + 2 * path_rounding * (span[0] + span[1] + span[2]));
    for (std::size_t i = 0; i < 3; ++i) {
      shadow_[i] = abs(back_[i]) + 2 * path_rounding;
    }
  }

  [[nodiscard]] HWY_INLINE Lanes boxes(const Node& node, unsigned first) const {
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
