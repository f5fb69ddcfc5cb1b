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

// The solid's own frame, about the centre of its bounds.
struct SolidFrame {
  // Past this many faces, the box around a hull is the cheaper bound.
  static constexpr std::size_t max_planes = 256;

  Path path;  // Of the box around the solid, in the surface's coordinates.
  Path unscaled;
  Quad signed_scale;
  Axes map;     // Takes those coordinates to this frame,
  Quad shift;   // followed by this.
  Axes spread;  // The same with no signs, for half extents.
  Quad direction;
  Quad pace;  // One over that.
  Quad size;
  Quad half;
  Quad blurred;        // `half`, with the blur.
  Quad against;        // The motion that makes back faces, in the surface's coordinates,
  float back_face;     // and how much of it along a normal is sure to.
  float blur;          // The margin, and the most that a mapped corner can be out.
  float top;           // Half the length of a round solid's axis.
  float radius;        // Around the core of a sphere or capsule.
  Quad surface_scale;  // With no signs.
  Quad spine;          // The solid's Y, in the surface's coordinates.
  bool drops_backs;
  bool is_large;  // Beside the surface's leaves, so that the box around it is too rough a test of nodes.
  Kind kind;
  const HullData* hull = nullptr;

  // Not inlined, so that it stays in memory, from where a value is spread over the lanes by the load alone.
  HWY_NOINLINE SolidFrame(const SurfaceData& surface, const SolidPath& solid) : kind(solid.form.kind) {
    const Form& form = solid.form;
    Quad position = quad(solid.position);
    Quad motion = quad(solid.direction);
    Quad facing = quad(solid.against);
    // A sphere takes the surface's axes as its own.
    Axes turn{Quad{1, 0, 0, 0}, Quad{0, 1, 0, 0}, Quad{0, 0, 1, 0}};
    if (kind != Kind::sphere) {
      turn = axes(solid.rotation);
    }
    if (solid.surface_rotation != nullptr) {
      const Axes to_surface = transposed(axes(*solid.surface_rotation));
      position = to_surface * position;
      motion = to_surface * motion;
      facing = to_surface * facing;
      if (kind != Kind::sphere) {
        turn = {to_surface * turn[0], to_surface * turn[1], to_surface * turn[2]};
      }
    }
    const Axes back = transposed(turn);
    const Quad scale = quad(solid.surface_scale) + Quad{0, 0, 0, 1};
    const Quad inverse = 1 / scale;
    surface_scale = abs(scale);
    drops_backs = detail::sum(abs(facing)) > 0;
    size = quad(form.size);
    half = size;
    Quad centre{};
    if (kind == Kind::hull) {
      hull = &form.hull();
      centre = quad(hull->centre) * size;
      half = quad(hull->half) * abs(size);
    }
    radius = form.is_rounded() ? size[0] : 0;
    const Quad core = form.is_rounded() ? Quad{0, size[1], 0, 0} : half;
    top = kind == Kind::capsule || kind == Kind::cylinder ? size[1] : 0;
    half = core + radius;
    const Quad span = abs(position) + abs(centre) + half + abs(scale) * surface.rough_reach;
    blur = static_cast<float>(solid.margin) + static_cast<float>(2 * test_rounding) * (span[0] + span[1] + span[2]);
    path = {(position + turn * centre) * inverse, motion * inverse, (abs(turn) * core + (radius + blur)) * abs(inverse),
            solid.start};
    unscaled = {position + turn * centre, motion, abs(turn) * core + (radius + blur), solid.start};
    signed_scale = scale;
    is_large = path.half[0] + path.half[1] + path.half[2] > 1.5F * surface.leaf_size;
    map = {back[0] * scale[0], back[1] * scale[1], back[2] * scale[2]};
    shift = -(back * position) - centre;
    spread = abs(map);
    direction = back * motion;
    pace = 1 / direction;
    blurred = half + blur;
    spine = turn[1] * inverse;
    against = facing * inverse;
    const Quad stretch = abs(inverse);
    back_face = static_cast<float>(2 * parallel + 4 * test_rounding) * (stretch[0] + stretch[1] + stretch[2]);
    if (hull != nullptr && hull->rough_planes.size() > max_planes) {
      kind = Kind::box;
    }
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
    const Triple<V> scale{all<V>(map[0][0]), all<V>(map[1][1]), all<V>(map[2][2])};
    const Triple<V> back = all<V>(-shift);
    return {times_less(raw[0], scale, back), times_less(raw[1], scale, back), times_less(raw[2], scale, back)};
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
