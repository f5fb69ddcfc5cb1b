// The axes that can part a box about the origin from a triangle or another box.
#if defined(SONDE_SIMD_BOX_AXES) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_BOX_AXES
#undef SONDE_SIMD_BOX_AXES
#else
#define SONDE_SIMD_BOX_AXES
#endif

#include "simd/doubles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

// What the axes need of a triangle and of a box: their edges, the normal of a first face, and their shadows.

HWY_INLINE PartVectors edges_from(const TurnedBox& box, std::size_t first) { return corners_from(box.axes, 0, first); }

HWY_INLINE PartVectors first_normal(const dmat3& corners) {
  return cross(each(corners[1]) - each(corners[0]), each(corners[2]) - each(corners[0]));
}
HWY_INLINE PartVectors first_normal(const TurnedBox& box) { return each(box.axes[0]); }

template <class Along>
HWY_INLINE std::array<Parts, 2> shadow(const dmat3& corners, const PartVectors& axis, const Along& along) {
  const Parts a = along(axis, each(corners[0]));
  const Parts b = along(axis, each(corners[1]));
  const Parts c = along(axis, each(corners[2]));
  return {least(a, b, c), most(a, b, c)};
}
template <class Along>
HWY_INLINE std::array<Parts, 2> shadow(const TurnedBox& box, const PartVectors& axis, const Along& along) {
  const auto reach = [&](int i) HWY_ATTR { return hn::Abs(along(axis, each(box.axes[i]))); };
  const Parts middle = along(axis, each(box.centre));
  const Parts half = reach(0) + reach(1) + reach(2);
  return {middle - half, middle + half};
}

// Offers each axis, of any length or none, with its number, a dot product that skips its zeros, and the range along it
// in which the box's centre makes them overlap.
template <class Other, class Visit>
HWY_INLINE void each_box_axis(const dvec3& half, const Other& other, const Visit& visit) {
  const auto offer = [&](std::size_t index, const PartVectors& axis, const auto& along) HWY_ATTR {
    const auto [low, high] = shadow(other, axis, along);
    const Parts reach = along(abs(axis), each(half));
    visit(index, axis, along, low - reach, high + reach);
  };
  const auto whole_dot = [](const PartVectors& a, const PartVectors& b) HWY_ATTR { return dot(a, b); };
  const Parts zero = hn::Zero(part_tag);
  for (std::size_t first = 0; first < 4; first += part_step) {
    const auto unit = [&](double part) HWY_ATTR { return hn::IfThenElseZero(is_part(first, part), each(1)); };
    offer(first, choose(is_part(first, 0), first_normal(other), {unit(1), unit(2), unit(3)}), whole_dot);
  }
  const auto across = [&](std::size_t index, Parts PartVectors::* u, Parts PartVectors::* v) HWY_ATTR {
    for (std::size_t first = 0; first < 4; first += part_step) {
      const PartVectors edge = edges_from(other, first);
      PartVectors axis{zero, zero, zero};
      axis.*u = edge.*v;
      axis.*v = zero - edge.*u;
      offer(index + first, axis,
            [&](const PartVectors& a, const PartVectors& b) HWY_ATTR { return a.*u * b.*u + a.*v * b.*v; });
    }
  };
  across(4, &PartVectors::y, &PartVectors::z);
  across(8, &PartVectors::z, &PartVectors::x);
  across(12, &PartVectors::x, &PartVectors::y);
  for (std::size_t first = 0; first < 4 && std::is_same_v<Other, TurnedBox>; first += part_step) {
    offer(16 + first, edges_from(other, first), whole_dot);
  }
}

template <class Other>
HWY_FLATTEN BoxAxis box_gap(const dvec3& half, const Other& other) {
  Greatest<PartTag> widest;
  PartShelf normals;
  const auto take = [&](std::size_t index, const PartVectors& axis, const auto& along, Parts low, Parts high) HWY_ATTR {
    const Parts length = hn::Sqrt(along(axis, axis));
    const Parts divisor = hn::Max(length, each(least_divisor));
    const Parts gap = hn::Max(low, hn::Neg(high)) / divisor;
    widest.offer(hn::IfThenElse(length > each(1e-100), gap, each(-unlimited)), indices_from(part_tag, index));
    normals.put(index, axis * hn::IfThenElse(low + high > hn::Zero(part_tag), each(-1), each(1)));
  };
  each_box_axis(half, other, take);
  BoxAxis found;
  found.number = widest.index(found.distance);
  found.normal = normals[found.number];
  return found;
}

HWY_FLATTEN inline BoxCast box_triangle_cast(const dvec3& half, const dmat3& corners, const dvec3& direction,
                                             dvec2 depths) {
  Greatest<PartTag> last;
  PartShelf normals;
  // When boxes that are smaller by each of the depths come and go.
  std::array<Parts, 2> enter{each(-unlimited), each(-unlimited)};
  std::array<Parts, 2> leave{each(unlimited), each(unlimited)};
  const auto take = [&](std::size_t index, const PartVectors& axis, const auto& along, Parts low, Parts high) HWY_ATTR {
    const Parts speed = along(axis, each(direction));
    const Parts sense = hn::IfThenElse(speed < hn::Zero(part_tag), each(1), each(-1));
    const Parts pace = hn::Neg(sense) / hn::Max(hn::Abs(speed), each(least_divisor));
    // An axis of no length must part nothing.
    const Parts from = (low - each(1e-200)) * pace;
    const Parts to = (high + each(1e-200)) * pace;
    const Parts delay = along(abs(axis), each(dvec3(1))) * hn::Abs(pace);
    const Parts early = hn::Min(from, to);
    const Parts late = hn::Max(from, to);
    last.offer(early, indices_from(part_tag, index));
    normals.put(index, axis * sense);
    for (std::size_t i = 0; i < 2; ++i) {
      const Parts lag = delay * each(i == 0 ? depths.x : depths.y);
      enter[i] = hn::Max(enter[i], early + lag);
      leave[i] = hn::Min(leave[i], late - lag);
    }
  };
  each_box_axis(half, corners, take);
  BoxCast found{.may_sink = hn::AllTrue(part_tag, hn::MaxOfLanes(part_tag, enter[0]) < leave[0]),
                .sinks = hn::AllTrue(part_tag, hn::MaxOfLanes(part_tag, enter[1]) < leave[1])};
  found.axis.number = last.index(found.axis.distance);
  found.axis.normal = normals[found.axis.number];
  return found;
}

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
