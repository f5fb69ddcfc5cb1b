// A query's solid as the vector tests see it: its frame, and its shadow on any axis.
#if defined(SONDE_SIMD_SOLID_FRAME) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_SOLID_FRAME
#undef SONDE_SIMD_SOLID_FRAME
#else
#define SONDE_SIMD_SOLID_FRAME
#endif

#include "simd/near_probe-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

// The times at which a solid may meet what is in each lane. For one that stays put, `enter` is a gap that closes the
// window if it is positive.
template <class V, bool Moving>
struct Window {
  V enter;
  V leave;

  // They meet only while the solid has gone between `low` and `high` along an axis, which it does at `1 / pace`.
  HWY_INLINE void narrow(V low, V high, V pace) {
    if constexpr (Moving) {
      const V from = low * pace;
      const V to = high * pace;
      enter = hn::Max(enter, hn::Min(from, to));
      leave = hn::Min(leave, hn::Max(from, to));
    } else {
      enter = most(enter, low, hn::Neg(high));
    }
  }

  [[nodiscard]] HWY_INLINE MaskOf<V> open() const { return enter <= leave; }
  [[nodiscard]] HWY_INLINE bool shut() const { return hn::AllFalse(tag_of<V>, open()); }
};

// The points within a radius of a box about the origin. If that is not positive, there are none.
struct RoundedBox {
  Quad core;
  float radius;
};

// A solid's path along the surface's axes. A sphere takes those as its own.
struct Aligned {
  Axes turn;
  Path unscaled;  // Of the box around the solid,
  Path path;      // and the same in the surface's coordinates.
  Quad against;   // The motion that makes back faces, in those.
  Quad scale;
  Quad inverse;

  HWY_INLINE explicit Aligned(const SolidPath& given)
      : turn{given.solid.turn[0], given.solid.turn[1], given.solid.turn[2]},
        unscaled{given.position + given.solid.middle, given.direction, given.solid.extent + given.blur, given.start},
        against(given.against),
        scale(to_quad(given.surface.form.size, 1)),
        inverse(1 / scale) {
    if (given.surface.pose.is_turned()) {
      const Axes back = to_axes(glm::transpose(glm::mat3_cast(given.surface.pose.rotation)));
      unscaled.origin = back * unscaled.origin;
      unscaled.direction = back * unscaled.direction;
      against = back * against;
      if (given.solid.kind != Kind::sphere) {
        turn = {back * turn[0], back * turn[1], back * turn[2]};
        unscaled.half = absolute(turn) * given.solid.core + (given.solid.radius + given.blur);
      }
    }
    path = {unscaled.origin * inverse, unscaled.direction * inverse, unscaled.half * abs(inverse), given.start};
    against *= inverse;
  }
};

// Points that lie more than `skin` within a solid, about the centre of its bounds.
HWY_INLINE RoundedBox inner_part(const RoughSolid& solid, float skin) {
  switch (solid.kind) {
    case Kind::box:
      return {solid.core - 2 * skin, solid.inner_radius > 2 * skin ? skin : 0};
    case Kind::cylinder:
      return {Quad{0, solid.core[1] - solid.inner_radius, 0, 0}, solid.inner_radius - skin};
    default:
      return {solid.hull != nullptr ? Quad{} : solid.core, solid.inner_radius - skin};
  }
}

// The solid's own frame, about the centre of its bounds.
struct SolidFrame : Aligned {
  // Past this many faces, the box around a hull is the cheaper bound.
  static constexpr std::size_t max_planes = 256;

  Axes map;     // Takes the surface's coordinates to this frame,
  Quad shift;   // followed by this.
  Axes spread;  // The same with no signs, for half extents.
  Quad direction;
  Quad pace;  // One over that.
  Quad size;
  Quad half;
  Quad blurred;     // `half`, with the blur.
  float back_face;  // How much of `against` along a normal is sure to make one.
  float blur;
  float top;           // Half the length of a round solid's axis.
  float radius;        // Around the core of a sphere or capsule.
  Quad surface_scale;  // With no signs.
  Quad spine;          // The solid's Y, in the surface's coordinates.
  bool drops_backs;
  bool is_large;  // Beside the surface's leaves, so that the box around it is too rough a test of nodes.
  Kind kind;
  const HullData* hull;

  // Not inlined, so that it stays in memory, from where a value is spread over the lanes by the load alone.
  HWY_NOINLINE explicit SolidFrame(const SolidPath& given) : Aligned(given) {
    const RoughSolid& solid = given.solid;
    surface_scale = abs(scale);
    const Axes back = transposed(turn);
    map = {back[0] * scale[0], back[1] * scale[1], back[2] * scale[2]};
    shift = -(back * unscaled.origin);
    spread = absolute(map);
    direction = back * unscaled.direction;
    pace = 1 / direction;
    size = solid.size;
    radius = solid.radius;
    blur = given.blur;
    half = solid.core + radius;
    blurred = half + blur;
    spine = turn[1] * inverse;
    back_face = static_cast<float>(2 * parallel + 4 * test_rounding) * sum(abs(inverse));
    drops_backs = sum(abs(given.against)) > 0;
    is_large = sum(path.half) > 1.5F * given.surface.form.surface().leaf_size;
    hull = solid.hull;
    kind = hull != nullptr && hull->plane_count > max_planes ? Kind::box : solid.kind;
    top = kind == Kind::capsule || kind == Kind::cylinder ? size[1] : 0;
  }

  template <class V>
  [[nodiscard]] HWY_INLINE Triple<V> mapped(const Triple<V>& v) const {
    return HWY_NAMESPACE::mapped(map, v, all<V>(shift));
  }

  template <class V>
  [[nodiscard]] HWY_INLINE Corners<V> mapped(const Corners<V>& raw) const {
    if (kind != Kind::sphere) {
      return {mapped(raw[0]), mapped(raw[1]), mapped(raw[2])};
    }
    const Triple<V> factor = all<V>(scale);
    const Triple<V> back = all<V>(-shift);
    return {times_less(raw[0], factor, back), times_less(raw[1], factor, back), times_less(raw[2], factor, back)};
  }

  // The point of the solid's axis that is level with `point`, or its end.
  template <class V>
  [[nodiscard]] HWY_INLINE V on_axis(V height) const {
    return clamp(height, all<V>(-top), all<V>(top));
  }

  // Widens a stretch along a tamed axis by the solid's.
  template <Kind Shape, class V>
  HWY_INLINE void widen(const Triple<V>& axis, V& low, V& high) const {
    V reach = all<V>(blur);
    if constexpr (Shape == Kind::box) {
      reach = dot(abs(axis), all<V>(half)) + reach;
    } else if constexpr (Shape == Kind::hull) {
      const Triple<V> local = axis * all<V>(size);
      V back = all<V>(far_away);
      V front = all<V>(-far_away);
      for (const Vec3f& vertex : hull->vertices) {
        const V height = dot(local, {all<V>(vertex.x), all<V>(vertex.y), all<V>(vertex.z)});
        back = hn::Min(back, height);
        front = hn::Max(front, height);
      }
      const V middle = dot(local, all<V>(quad(hull->centre)));
      low = low - (front - middle);
      high = high - (back - middle);
    } else {
      const V across = hn::MulAdd(axis.x, axis.x, axis.z * axis.z);
      const V round = hn::Sqrt(Shape == Kind::cylinder ? across : hn::MulAdd(axis.y, axis.y, across));
      reach = hn::MulAdd(round, all<V>(size[0]), hn::MulAdd(hn::Abs(axis.y), all<V>(top), reach));
    }
    low = low - reach;
    high = high + reach;
  }
};

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
