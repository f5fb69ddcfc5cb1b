// Tests of a solid against eight boxes or triangles at once, by separating axes.
//
// Any axis bounds the times at which two convex shapes can meet. So the axes may be chosen by cheap guesses, with no
// care for rounding: a poor one only culls less. Only the projections onto them have to err on the safe side.
#if defined(SONDE_SIMD_SOLID_PROBE) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_SOLID_PROBE
#undef SONDE_SIMD_SOLID_PROBE
#else
#define SONDE_SIMD_SOLID_PROBE
#endif

#include <type_traits>

#include "simd/probes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

// The times at which a solid may meet what is in each lane. One that stays put meets it always or never.
template <bool Moving>
struct Window {
  Floats enter;
  Floats leave;

  // They meet only while the solid has gone between `low` and `high` along an axis, which it does at `1 / pace`.
  HWY_INLINE void narrow(Floats low, Floats high, Floats pace) {
    if constexpr (Moving) {
      const Floats from = low * pace;
      const Floats to = high * pace;
      enter = hn::Max(enter, hn::Min(from, to));
      leave = hn::Min(leave, hn::Max(from, to));
    } else {
      enter = most(enter, low, hn::Neg(high));
    }
  }

  [[nodiscard]] HWY_INLINE Mask open() const { return enter <= leave; }
  [[nodiscard]] HWY_INLINE bool shut() const { return hn::AllFalse(tag, open()); }
};

template <bool Moving>
class SolidProbe : public std::conditional_t<Moving, CastProbe, BoxProbe> {
  using Base = std::conditional_t<Moving, CastProbe, BoxProbe>;

 public:
  template <class... Limit>
  HWY_INLINE SolidProbe(const SurfaceData& surface, const SolidPath& solid, const Limit&... limit)
      : Base(solid.path, limit...),
        solid_(solid),
        kind_(solid.form.kind),
        map_(solid.map),
        abs_map_(glm::abs(map_[0]), glm::abs(map_[1]), glm::abs(map_[2])),
        shift_(solid.shift),
        direction_(solid.direction),
        size_(solid.form.size),
        against_(solid.against),
        back_face_(static_cast<float>(2 * solid.back_face + test_rounding * 4 * largest(solid.against))) {
    const dvec3 half = solid.form.half();
    const dvec3 span = mapped_extent(solid.map, glm::abs(surface.centre) + surface.half);
    const double blur = solid.margin + 2 * test_rounding * (largest(span) + largest(solid.shift) + largest(half));
    blur_ = static_cast<float>(blur);
    half_ = half + blur;
    if constexpr (Moving) {
      pace_ = 1.0F / direction_;
    }
    // Past this many vertices, the box around a hull is the cheaper bound.
    if (kind_ == Kind::hull && solid.form.hull().vertices.size() > 128) {
      kind_ = Kind::box;
    }
  }

  [[nodiscard]] HWY_INLINE Lanes boxes(const Node& node, unsigned first) const {
    if constexpr (Moving) {
      Window<Moving> window;
      this->times(node, first, window.enter, window.leave);
      if (!window.shut()) {
        narrow_by_box(window, lows(node, first), highs(node, first));
      }
      return {window.open(), window.enter};
    } else {
      return Base::boxes(node, first);
    }
  }

  [[nodiscard]] HWY_INLINE Lanes triangles(const TrianglePack& pack, unsigned first, Mask there) const {
    const Corners raw = corners(pack, first);
    const Corners p{mapped(map_, raw[0], all(shift_)), mapped(map_, raw[1], all(shift_)),
                    mapped(map_, raw[2], all(shift_))};
    Window<Moving> window{hn::IfThenZeroElse(hn::AndNot(faces_away(raw), there), all(far_away)), all(this->reach)};
    narrow_by_own_axes(window, lows(p), highs(p));
    if (!window.shut()) {
      switch (kind_) {
        case Kind::box:
          narrow_by_triangle<Kind::box>(window, p);
          break;
        case Kind::cylinder:
          narrow_by_triangle<Kind::cylinder>(window, p);
          break;
        case Kind::hull:
          narrow_by_triangle<Kind::hull>(window, p);
          break;
        default:
          narrow_by_triangle<Kind::capsule>(window, p);
      }
    }
    return {window.open(), window.enter};
  }

 private:
  [[nodiscard]] HWY_INLINE Mask faces_away(const Corners& p) const {
    const Vectors first = p[1] - p[0];
    const Vectors second = p[2] - p[0];
    return dot(cross(first, second), all(against_)) >
           hn::MulAdd(sum(abs(first)) * sum(abs(second)), all(back_face_), all(1e-30F));
  }

  HWY_INLINE void narrow_by_own_axes(Window<Moving>& window, const Vectors& low, const Vectors& high) const {
    window.narrow(low.x - all(half_.x), high.x + all(half_.x), all(pace_.x));
    window.narrow(low.y - all(half_.y), high.y + all(half_.y), all(pace_.y));
    window.narrow(low.z - all(half_.z), high.z + all(half_.z), all(pace_.z));
  }

  // Scaled to a sum of about 1, which keeps the products in range and lets one `blur_` serve every axis.
  static HWY_INLINE Vectors tamed(const Vectors& axis) {
    return axis * (hn::ApproximateReciprocal(sum(abs(axis)) + all(1e-30F)));
  }

  // Widens a stretch along a tamed axis by the solid's.
  template <Kind Shape>
  HWY_INLINE void widen(const Vectors& axis, Floats& low, Floats& high) const {
    Floats radius = all(blur_);
    if constexpr (Shape == Kind::box) {
      radius = dot(abs(axis), all(half_)) + all(1e-30F);
    } else if constexpr (Shape == Kind::hull) {
      const Vectors local = axis * all(size_);
      const HullData& hull = solid_.form.hull();
      Floats back = all(far_away);
      Floats front = all(-far_away);
      for (const Vec3f& vertex : hull.vertices) {
        const Floats height = dot(local, {all(vertex.x), all(vertex.y), all(vertex.z)});
        back = hn::Min(back, height);
        front = hn::Max(front, height);
      }
      const glm::vec3 centre(hull.centre);
      const Floats middle = dot(local, all(centre));
      radius = hn::MulAdd(dot(abs(local), all(glm::abs(centre))), all(test_rounding), radius);
      low = low - (front - middle);
      high = high - (back - middle);
    } else {
      const Floats across = hn::MulAdd(axis.x, axis.x, axis.z * axis.z);
      const Floats round = hn::Sqrt(Shape == Kind::cylinder ? across : hn::MulAdd(axis.y, axis.y, across));
      radius = hn::MulAdd(round, all(size_.x), hn::MulAdd(hn::Abs(axis.y), all(size_.y), radius));
    }
    low = low - radius;
    high = high + radius;
  }

  template <Kind Shape>
  HWY_INLINE void narrow(Window<Moving>& window, const Vectors& axis, Floats low, Floats high) const {
    widen<Shape>(axis, low, high);
    window.narrow(low, high, all(1.0F) / dot(axis, all(direction_)));
  }

  template <Kind Shape>
  HWY_INLINE void narrow(Window<Moving>& window, const Vectors& rough_axis, const Corners& p) const {
    const Vectors axis = tamed(rough_axis);
    const Floats a = dot(axis, p[0]);
    const Floats b = dot(axis, p[1]);
    const Floats c = dot(axis, p[2]);
    narrow<Shape>(window, axis, least(a, b, c), most(a, b, c));
  }

  // The way to `point` from the solid's axis, at about the time when that is shortest within the window.
  [[nodiscard]] HWY_INLINE Vectors from_core(const Vectors& point, const Window<Moving>& window) const {
    const Floats top = all(kind_ == Kind::capsule || kind_ == Kind::cylinder ? size_.y : 0.0F);
    Vectors way = point;
    if constexpr (Moving) {
      const Floats height = clamp(hn::NegMulAdd(all(direction_.y), window.enter, point.y), hn::Neg(top), top);
      const Floats time = hn::NegMulAdd(all(direction_.y), height, dot(point, all(direction_)));
      way = along(point, all(-direction_), clamp(time, window.enter, window.leave));
    }
    way.y = way.y - clamp(way.y, hn::Neg(top), top);
    return way;
  }

  template <Kind Shape>
  HWY_INLINE void narrow_by_triangle(Window<Moving>& window, const Corners& p) const {
    const Corners edges{p[1] - p[0], p[2] - p[1], p[0] - p[2]};
    const Vectors normal = cross(edges[0], edges[1]);
    narrow<Shape>(window, normal, p);
    if constexpr (Shape != Kind::box) {
      if (window.shut()) {
        return;
      }
      narrow<Shape>(window, from_core((p[0] + p[1] + p[2]) * all(1.0F / 3), window), p);
    }
    for (const Vectors& edge : edges) {
      if (window.shut()) {
        return;
      }
      if constexpr (Shape == Kind::box) {
        const Floats zero = hn::Zero(tag);
        narrow<Shape>(window, {zero, edge.z, hn::Neg(edge.y)}, p);
        narrow<Shape>(window, {hn::Neg(edge.z), zero, edge.x}, p);
        narrow<Shape>(window, {edge.y, hn::Neg(edge.x), zero}, p);
      } else {
        narrow<Shape>(window, cross(edge, Moving ? all(direction_) : normal), p);
      }
    }
  }

  HWY_INLINE void narrow_by_box(Window<Moving>& window, const Vectors& low, const Vectors& high) const {
    const Vectors local_half = (high - low) * all(0.5F);
    const Vectors centre = mapped(map_, low + local_half, all(shift_));
    if (kind_ != Kind::sphere) {
      const Vectors half = mapped(abs_map_, local_half, all(glm::vec3(0)));
      narrow_by_own_axes(window, centre - half, centre + half);
    }
    if (kind_ == Kind::sphere || kind_ == Kind::capsule) {
      const Vectors axis = tamed(from_core(centre, window));
      const Floats middle = dot(axis, centre);
      const Floats radius =
          dot(abs({dot(axis, all(map_[0])), dot(axis, all(map_[1])), dot(axis, all(map_[2]))}), local_half);
      narrow<Kind::capsule>(window, axis, middle - radius, middle + radius);
    }
  }

  const SolidPath& solid_;
  Kind kind_;
  glm::mat3 map_;
  glm::mat3 abs_map_;
  glm::vec3 shift_;
  glm::vec3 direction_;
  glm::vec3 pace_{0};
  glm::vec3 size_;
  glm::vec3 half_{0};  // With `blur_`.
  glm::vec3 against_;
  float back_face_;
  float blur_ = 0;  // The margin, and the most that a mapped corner can be out.
};

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
