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

#include "simd/hull_faces-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

template <class V, bool Moving>
class Separator {
 public:
  HWY_INLINE explicit Separator(const SolidFrame& frame) : frame_(frame) {}

  // Open from 0 to `reach` for the triangles that are there and may be front faces.
  [[nodiscard]] HWY_INLINE Window<V, Moving> window(const Corners<V>& raw, MaskOf<V> there, float reach) const {
    if (!frame_.drops_backs) {
      return {hn::IfThenZeroElse(there, all<V>(far_away)), all<V>(reach)};
    }
    const Triple<V> first = raw[1] - raw[0];
    const Triple<V> second = raw[2] - raw[0];
    const V sure = hn::MulAdd(sum(abs(first)) * sum(abs(second)), all<V>(frame_.back_face), all<V>(1e-30F));
    const MaskOf<V> back = dot(cross(first, second), all<V>(frame_.against)) > sure;
    return {hn::IfThenZeroElse(hn::AndNot(back, there), all<V>(far_away)), all<V>(reach)};
  }

  HWY_INLINE void by_own_axes(Window<V, Moving>& window, const Triple<V>& low, const Triple<V>& high) const {
    window.narrow(low.x - all<V>(frame_.blurred[0]), high.x + all<V>(frame_.blurred[0]), all<V>(frame_.pace[0]));
    window.narrow(low.y - all<V>(frame_.blurred[1]), high.y + all<V>(frame_.blurred[1]), all<V>(frame_.pace[1]));
    window.narrow(low.z - all<V>(frame_.blurred[2]), high.z + all<V>(frame_.blurred[2]), all<V>(frame_.pace[2]));
  }

  // These two are for a box in the surface's coordinates. This returns its centre in the solid's.
  HWY_INLINE Triple<V> by_own_axes_of_box(Window<V, Moving>& window, const Triple<V>& low,
                                          const Triple<V>& high) const {
    const Triple<V> half = (high - low) * all<V>(0.5F);
    const Triple<V> centre = frame_.mapped(low + half);
    const Triple<V> turned = HWY_NAMESPACE::mapped(frame_.spread, half, all<V>(Quad{}));
    by_own_axes(window, centre - turned, centre + turned);
    return centre;
  }

  HWY_INLINE void by_box(Window<V, Moving>& window, const Triple<V>& low, const Triple<V>& high) const {
    if (frame_.kind == Kind::sphere) {
      close_in<Kind::sphere>(window, low, high, hn::Zero(tag_of<V>));
      return;
    }
    const Triple<V> centre = by_own_axes_of_box(window, low, high);
    if (frame_.kind == Kind::capsule) {
      close_in<Kind::capsule>(window, low, high,
                              frame_.on_axis(hn::NegMulAdd(all<V>(frame_.direction[1]), window.enter, centre.y)));
    }
  }

  // Moves a round solid up to the plane that faces it at the box's point nearest to its axis at `height`.
  template <Kind Shape>
  HWY_INLINE void close_in(Window<V, Moving>& window, const Triple<V>& low, const Triple<V>& high, V height) const {
    const Triple<V> scale = all<V>(frame_.surface_scale);
    Triple<V> position = along(all<V>(frame_.path.origin), all<V>(frame_.path.direction), window.enter);
    if constexpr (Shape == Kind::capsule) {
      position = along(position, all<V>(frame_.spine), height);
    }
    const Triple<V> way = (clamp(position, low, high) - position) * scale;
    const V distance = length(way);
    V gap = distance * (distance - all<V>(frame_.radius + frame_.blur));
    if constexpr (Shape == Kind::capsule) {
      const V lean = dot(way, all<V>(frame_.spine * frame_.surface_scale));
      gap = hn::NegMulAdd(hn::Abs(lean), all<V>(frame_.top), hn::MulAdd(lean, height, gap));
    }
    // Rounding must not make the speed too low.
    const V speed =
        hn::MulAdd(distance, all<V>(test_rounding), dot(way, all<V>(frame_.path.direction * frame_.surface_scale)));
    window.enter = window.enter + hn::Max(gap, hn::Zero(tag_of<V>)) / hn::Max(speed, all<V>(1e-30F));
  }

  // A test of all lanes costs less than a mispredicted branch, so there are few ways out early.
  HWY_INLINE void by_triangle(Window<V, Moving>& window, const Corners<V>& p, HullFaces<V, Moving>& faces) const {
    const Corners<V> edges = edges_of(p);
    const Triple<V> normal = cross(edges[0], edges[1]);
    switch (frame_.kind) {
      case Kind::box:
        narrow<Kind::box>(window, normal, p);
        if (!window.shut()) {
          by_box_edges(window, p, edges);
        }
        break;
      case Kind::hull:
        narrow<Kind::hull>(window, normal, p);
        if (!window.shut()) {
          faces.narrow(window, p);
        }
        break;
      case Kind::cylinder:
        narrow<Kind::cylinder>(window, normal, p);
        by_nearest_points<Kind::cylinder>(window, p, edges);
        break;
      default:
        narrow<Kind::capsule>(window, normal, p);
        by_nearest_points<Kind::capsule>(window, p, edges);
    }
  }

  // A step toward the nearest points of each triangle and the solid's axis, put at `centre`. It moves `height` along
  // the axis, and returns the way from there to the triangle.
  HWY_INLINE Triple<V> way_to(const NearestPoints<V>& nearest, const Triple<V>& centre, V& height) const {
    const Triple<V> way = nearest.to({centre.x, centre.y + height, centre.z}) - centre;
    height = frame_.on_axis(way.y);
    return {way.x, way.y - height, way.z};
  }

  template <Kind Shape>
  HWY_INLINE void narrow(Window<V, Moving>& window, const Triple<V>& axis, V low, V high) const {
    frame_.widen<Shape>(axis, low, high);
    window.narrow(low, high, all<V>(1.0F) / dot(axis, all<V>(frame_.direction)));
  }

  template <Kind Shape>
  HWY_INLINE void narrow(Window<V, Moving>& window, const Triple<V>& rough_axis, const Corners<V>& p) const {
    const Triple<V> axis = tamed(rough_axis);
    const V a = dot(axis, p[0]);
    const V b = dot(axis, p[1]);
    const V c = dot(axis, p[2]);
    narrow<Shape>(window, axis, least(a, b, c), most(a, b, c));
  }

  // Across each edge and the axis of a capsule or cylinder.
  HWY_INLINE void by_axis_and_edges(Window<V, Moving>& window, const Corners<V>& p, const Corners<V>& edges) const {
    for (std::size_t i = 0; i < 3; ++i) {
      const Triple<V>& edge = edges[i];
      const Triple<V>& apex = p[(i + 2) % 3];
      // The last term stands in for squares that underflow.
      const V length = hn::Sqrt(hn::MulAdd(edge.x, edge.x, hn::MulAdd(edge.z, edge.z, all<V>(1e-36F))));
      across_edge(window, {edge.z, edge.x, p[i].z, p[i].x, apex.z, apex.x}, length * all<V>(frame_.blurred[0]), 2, 0);
    }
  }

 private:
  // Across one of the solid's axes and an edge, in the plane of the other two: the edge runs by (`u`, `v`) from
  // (`from_u`, `from_v`), and the third corner is at (`apex_u`, `apex_v`). `radius` is the solid's, times that length.
  HWY_INLINE void across_edge(Window<V, Moving>& window, const std::array<V, 6>& in_plane, V radius, int axis_u,
                              int axis_v) const {
    const auto& [u, v, from_u, from_v, apex_u, apex_v] = in_plane;
    const V edge = hn::MulSub(v, from_u, u * from_v);
    const V apex = hn::MulSub(v, apex_u, u * apex_v);

    const V speed = hn::MulSub(v, all<V>(frame_.direction[axis_u]), u * all<V>(frame_.direction[axis_v]));
    window.narrow(hn::Min(edge, apex) - radius, hn::Max(edge, apex) + radius, all<V>(1.0F) / speed);
  }

  HWY_INLINE void by_box_edges(Window<V, Moving>& window, const Corners<V>& p, const Corners<V>& edges) const {
    const auto across = [&](const std::array<V, 6>& in_plane, int axis_u, int axis_v) HWY_ATTR {
      const V radius = hn::MulAdd(hn::Abs(in_plane[1]), all<V>(frame_.blurred[axis_u]),
                                  hn::MulAdd(hn::Abs(in_plane[0]), all<V>(frame_.blurred[axis_v]), all<V>(1e-30F)));
      across_edge(window, in_plane, radius, axis_u, axis_v);
    };
    for (std::size_t i = 0; i < 3; ++i) {
      const Triple<V>& edge = edges[i];
      const Triple<V>& apex = p[(i + 2) % 3];
      across({edge.y, edge.z, p[i].y, p[i].z, apex.y, apex.z}, 1, 2);
      across({edge.z, edge.x, p[i].z, p[i].x, apex.z, apex.x}, 2, 0);
      across({edge.x, edge.y, p[i].x, p[i].y, apex.x, apex.y}, 0, 1);
    }
  }

  // Moves up to the plane between the nearest points, which is a step of Newton's method on the distance.
  template <Kind Shape>
  HWY_INLINE void by_nearest_points(Window<V, Moving>& window, const Corners<V>& p, const Corners<V>& edges) const {
    if (window.shut()) {
      return;
    }
    if (frame_.top > 0) {
      by_axis_and_edges(window, p, edges);
    }
    const NearestPoints<V> nearest(p);
    const auto centre = [&]() HWY_ATTR { return all<V>(frame_.direction) * hn::Min(window.enter, window.leave); };
    V height = hn::Zero(tag_of<V>);
    if (frame_.top > 0) {
      way_to(nearest, centre(), height);
    }
    narrow<Shape>(window, way_to(nearest, centre(), height), p);
  }

  const SolidFrame& frame_;
};

class SweepProbe : public CastProbe {
 public:
  using LeafLanes = TwinFloats;

  HWY_INLINE SweepProbe(const SolidFrame& frame, const double& limit)
      : CastProbe(frame.path, frame.unscaled, frame.scale, limit), frame_(frame), separator_(frame) {}

  template <class Boxes>
  [[nodiscard]] HWY_INLINE Lanes boxes(const Boxes& node, unsigned first) const {
    Window<Floats, true> window{};
    times(node, first, window.enter, window.leave);
    if (frame_.is_large && !window.shut()) {
      Separator<Floats, true>(in_memory(frame_)).by_box(window, lows(node, first), highs(node, first));
    }
    return {window.open(), window.enter};
  }

  [[nodiscard]] HWY_INLINE LanesOf<LeafLanes> triangles(const Leaves<LeafLanes>& leaves, unsigned first,
                                                        MaskOf<LeafLanes> there) const {
    const Corners<LeafLanes> raw = leaves.corners(first);
    const Corners<LeafLanes> p = frame_.mapped(raw);
    Window<LeafLanes, true> window = separator_.window(raw, there, reach);
    separator_.by_own_axes(window, lows(p), highs(p));
    if (!window.shut()) {
      separator_.by_triangle(window, p, faces_);
    }
    return {window.open(), window.enter};
  }

 private:
  const SolidFrame& frame_;
  Separator<LeafLanes, true> separator_;
  mutable HullFaces<LeafLanes, true> faces_{frame_};
};

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
