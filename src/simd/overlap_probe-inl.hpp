// Tests of a solid at rest against eight triangles at once. They cull, and most often they also prove an overlap.
#if defined(SONDE_SIMD_OVERLAP_PROBE) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_OVERLAP_PROBE
#undef SONDE_SIMD_OVERLAP_PROBE
#else
#define SONDE_SIMD_OVERLAP_PROBE
#endif

#include "simd/solid_probe-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

class OverlapProbe : public BoxProbe {
  using V = TwinFloats;

 public:
  using LeafLanes = V;

  // A triangle is sure if it has a point more than `depth` inside the solid. With `any`, the first ends the walk.
  HWY_INLINE OverlapProbe(const SolidFrame& frame, double depth, bool any)
      : BoxProbe(frame.path, frame.radius, frame.surface_scale, abs(frame.inverse)),
        frame_(frame),
        depth_(static_cast<float>(depth) + frame.blur),
        separator_(frame),
        any_(any),
        tests_own_axes_(frame.is_large && frame.kind != Kind::sphere) {}

  [[nodiscard]] HWY_INLINE unsigned patience() const { return any_ ? 0 : most_patience; }

  // These speak of the last leaves tested.
  [[nodiscard]] HWY_INLINE bool is_sure(unsigned lane) const { return (sure_ >> lane & 1U) != 0; }
  [[nodiscard]] HWY_INLINE bool ended() const { return any_ && sure_ != 0; }

  template <class Boxes>
  [[nodiscard]] HWY_INLINE Lanes boxes(const Boxes& node, unsigned first) const {
    Lanes found = BoxProbe::boxes(node, first);
    if (tests_own_axes_) {
      Window<Floats, false> window{hn::Zero(tag), hn::Zero(tag)};
      Separator<Floats, false>(in_memory(frame_)).by_own_axes_of_box(window, lows(node, first), highs(node, first));
      found.open = hn::And(found.open, window.open());
    }
    return found;
  }

  [[nodiscard]] HWY_INLINE LanesOf<V> triangles(const Leaves<V>& leaves, unsigned first, MaskOf<V> there) const {
    return test<false>(leaves, first, there);
  }

 protected:
  // With `Keyed`, the keys are distances from the solid's centre.
  template <bool Keyed>
  [[nodiscard]] HWY_INLINE LanesOf<V> test(const Leaves<V>& leaves, unsigned first, MaskOf<V> there) const {
    sure_ = first == 0 ? 0 : sure_;
    const Corners<V> raw = leaves.corners(first);
    const Corners<V> p = frame_.mapped(raw);
    Window<V, false> window = separator_.window(raw, there, 0);
    separator_.by_own_axes(window, lows(p), highs(p));
    V key = hn::Zero(tag_of<V>);
    if (!window.shut() && frame_.kind == Kind::box) {
      by_box(window, p, first);
    }
    if (!window.shut() && (Keyed || frame_.kind != Kind::box)) {
      const NearestPoints<V> nearest(p);
      const Triple<V> point = nearest.to(all<V>(Quad{}));
      if (frame_.kind == Kind::hull) {
        by_hull(window, p, point, first);
      } else if (frame_.kind != Kind::box) {
        V height = frame_.on_axis(point.y);
        by_round(window, p, frame_.top > 0 ? separator_.way_to(nearest, all<V>(Quad{}), height) : point, first);
      }
      if constexpr (Keyed) {
        key = distance_toward(point, p);
      }
    }
    return {window.open(), key};
  }

  const SolidFrame& frame_;
  float depth_;

 private:
  // Notes the lanes that are sure, and returns whether the others are still worth a test.
  HWY_INLINE bool prove(const Window<V, false>& window, MaskOf<V> inside, unsigned first) const {
    sure_ |= bits<V>(hn::And(window.open(), inside)) << first;
    return !ended() && !hn::AllFalse(tag_of<V>, hn::AndNot(inside, window.open()));
  }

  HWY_INLINE void by_round(Window<V, false>& window, const Corners<V>& p, const Triple<V>& way, unsigned first) const {
    const float inner = std::max(frame_.radius - depth_, 0.0F);
    if (!prove(window, dot(way, way) < all<V>(inner * inner), first)) {
      return;
    }
    if (frame_.kind == Kind::cylinder) {
      by_way<Kind::cylinder>(window, p, way);
    } else {
      by_way<Kind::capsule>(window, p, way);
    }
  }

  // The way to the nearest point settles it for a sphere. From an axis it is only a guess.
  template <Kind Shape>
  HWY_INLINE void by_way(Window<V, false>& window, const Corners<V>& p, const Triple<V>& way) const {
    separator_.narrow<Shape>(window, way, p);
    if (frame_.kind != Kind::sphere && !window.shut()) {
      const Corners<V> edges = edges_of(p);
      separator_.narrow<Shape>(window, cross(edges[0], edges[1]), p);
      separator_.by_axis_and_edges(window, p, edges);
    }
  }

  HWY_INLINE void by_hull(Window<V, false>& window, const Corners<V>& p, const Triple<V>& point, unsigned first) const {
    separator_.narrow<Kind::hull>(window, cross(p[1] - p[0], p[2] - p[1]), p);
    if (window.shut()) {
      return;
    }
    if (prove(window, HullFaces<V, false>(frame_).hold(point, depth_), first)) {
      HullFaces<V, false>(frame_).narrow(window, p);
    }
  }

  // All thirteen axes. If none parts a triangle from a box smaller by the depth, it is sure.
  HWY_INLINE void by_box(Window<V, false>& window, const Corners<V>& p, unsigned first) const {
    const Corners<V> edges = edges_of(p);
    const Triple<V> normal = cross(edges[0], edges[1]);
    separator_.narrow<Kind::box>(window, normal, p);
    if (window.shut()) {
      return;
    }
    const Quad inner = frame_.half - depth_;
    const Triple<V> past = outside(lows(p) - all<V>(inner), all<V>(-inner) - highs(p));
    // The last term is for the error of a sliver's normal.
    V inner_gap = hn::Abs(dot(normal, p[0])) - dot(abs(normal), all<V>(inner)) +
                  sum(abs(edges[0])) * sum(abs(edges[1])) * all<V>(frame_.blur);
    const Quad across = 2 * frame_.blurred;
    const V margin = all<V>(2 * (depth_ + frame_.blur));
    // Twice the gap across an edge (`u`, `v`), from the sum and the difference of its start and the third corner.
    const auto try_axis = [&](const std::array<V, 6>& in_plane, int axis_u, int axis_v) HWY_ATTR {
      const auto& [u, v, sum_u, sum_v, rise_u, rise_v] = in_plane;
      const V apart = hn::Abs(hn::MulSub(v, sum_u, u * sum_v)) - hn::Abs(hn::MulSub(v, rise_u, u * rise_v));
      const V gap =
          hn::NegMulAdd(hn::Abs(v), all<V>(across[axis_u]), hn::NegMulAdd(hn::Abs(u), all<V>(across[axis_v]), apart));
      window.enter = hn::Max(window.enter, gap - all<V>(1e-30F));
      inner_gap = hn::Max(inner_gap, hn::MulAdd(hn::Abs(u) + hn::Abs(v), margin, gap));
    };
    for (std::size_t i = 0; i < 3; ++i) {
      const Triple<V>& edge = edges[i];
      const Triple<V>& rise = edges[(i + 2) % 3];
      const Triple<V> both = p[i] + p[(i + 2) % 3];
      try_axis({edge.y, edge.z, both.y, both.z, rise.y, rise.z}, 1, 2);
      try_axis({edge.z, edge.x, both.z, both.x, rise.z, rise.x}, 2, 0);
      try_axis({edge.x, edge.y, both.x, both.y, rise.x, rise.y}, 0, 1);
    }
    // A hull may be standing in as its box, and in a tiny box the products underflow.
    if (frame_.hull == nullptr && std::min({inner[0], inner[1], inner[2]}) > 1e-9F) {
      prove(window, hn::Max(inner_gap, sum(past)) <= hn::Zero(tag_of<V>), first);
    }
  }

  Separator<V, false> separator_;
  bool any_;
  bool tests_own_axes_;  // Of nodes.
  mutable unsigned sure_ = 0;
};

// Looks for any one triangle in the solid. On a fine mesh, a node's sample is most often found there before a leaf is
// reached.
class AnyOverlapProbe : public OverlapProbe {
 public:
  // `inner` lies deep enough within the solid.
  HWY_INLINE AnyOverlapProbe(const SolidFrame& frame, const RoundedBox& inner, double depth)
      : OverlapProbe(frame, depth, true),
        core_(inner.core),
        // The last term is for squares that underflow.
        near2_(inner.radius * std::abs(inner.radius) - 1e-30F) {}

  HWY_INLINE void sample(const Samples& samples) const {
    for (unsigned first = 0; first < width; first += step) {
      const Vectors point = in_memory(frame_).mapped(
          Vectors{load(samples.rows[0], first), load(samples.rows[1], first), load(samples.rows[2], first)});
      const Vectors way = outside(abs(point) - all(in_memory(core_)), all(Quad{}));
      nearest2_ = hn::Min(nearest2_, dot(way, way));
    }
  }

  [[nodiscard]] HWY_INLINE bool holds_a_sample() const { return !hn::AllFalse(tag, nearest2_ < all(near2_)); }

 private:
  Quad core_;
  float near2_;
  mutable Floats nearest2_ = all(far_away);
};

// The triangles that a solid may overlap, those nearest to its centre first.
class SunkProbe : public OverlapProbe {
 public:
  static constexpr bool ranks = true;
  float reach = 0;

  HWY_INLINE SunkProbe(const SolidFrame& frame, double depth, const double& limit)
      : OverlapProbe(frame, depth, false), limit_(limit) {
    refresh();
  }

  HWY_INLINE void refresh() { reach = reach_of(limit_) + 2 * frame_.blur; }

  template <class Boxes>
  [[nodiscard]] HWY_INLINE Lanes boxes(const Boxes& node, unsigned first) const {
    const Vectors centre = all(frame_.path.origin);
    const Floats distance =
        length(outside(lows(node, first) - centre, centre - highs(node, first)) * all(frame_.surface_scale));
    return {hn::And(BoxProbe::boxes(node, first).open, distance <= all(reach)), distance};
  }

  [[nodiscard]] HWY_INLINE LanesOf<LeafLanes> triangles(const Leaves<LeafLanes>& leaves, unsigned first,
                                                        MaskOf<LeafLanes> there) const {
    return test<true>(leaves, first, there);
  }

 private:
  const double& limit_;
};

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
