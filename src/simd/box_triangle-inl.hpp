// The thirteen axes that can part a box about the origin from a triangle.
#if defined(SONDE_SIMD_BOX_TRIANGLE) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_BOX_TRIANGLE
#undef SONDE_SIMD_BOX_TRIANGLE
#else
#define SONDE_SIMD_BOX_TRIANGLE
#endif

#include "simd/doubles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

// Offers each axis, of any length or none, with its number, a dot product that skips its zeros, and the range along it
// in which the box's centre makes them overlap.
template <class Visit>
HWY_INLINE void each_box_axis(const dvec3& half, const dmat3& corners, const Visit& visit) {
  const auto offer = [&](std::size_t index, const PartVectors& axis, const auto& along) HWY_ATTR {
    const Parts a = along(axis, each(corners[0]));
    const Parts b = along(axis, each(corners[1]));
    const Parts c = along(axis, each(corners[2]));
    const Parts reach = along(abs(axis), each(half));
    visit(index, axis, along, hn::Min(hn::Min(a, b), c) - reach, hn::Max(hn::Max(a, b), c) + reach);
  };
  const Parts zero = hn::Zero(part_tag);
  for (std::size_t first = 0; first < 4; first += part_step) {
    const auto unit = [&](double part) HWY_ATTR { return hn::IfThenElseZero(is_part(first, part), each(1)); };
    const PartVectors start = each(corners[0]);
    const PartVectors normal = cross(each(corners[1]) - start, each(corners[2]) - start);
    offer(first, choose(is_part(first, 0), normal, {unit(1), unit(2), unit(3)}),
          [](const PartVectors& a, const PartVectors& b) HWY_ATTR { return dot(a, b); });
  }
  const auto across = [&](std::size_t index, Parts PartVectors::* u, Parts PartVectors::* v) HWY_ATTR {
    for (std::size_t first = 0; first < 4; first += part_step) {
      const PartVectors edge = corners_from(corners, 1, first) - corners_from(corners, 0, first);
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
}

HWY_FLATTEN inline BoxAxis box_triangle_gap(const dvec3& half, const dmat3& corners) {
  Greatest<PartTag> widest;
  PartShelf normals;
  const auto take = [&](std::size_t index, const PartVectors& axis, const auto& along, Parts low, Parts high) HWY_ATTR {
    const Parts length = hn::Sqrt(along(axis, axis));
    const Parts divisor = hn::Max(length, each(least_divisor));
    const Parts gap = hn::Max(low, hn::Neg(high)) / divisor;
    widest.offer(hn::IfThenElse(length > each(1e-100), gap, each(-unlimited)), indices_from(part_tag, index));
    normals.put(index, axis * hn::IfThenElse(low + high > hn::Zero(part_tag), each(-1), each(1)));
  };
  each_box_axis(half, corners, take);
  BoxAxis found;
  found.number = widest.index(found.distance);
  found.normal = normals[found.number];
  return found;
}

HWY_FLATTEN inline BoxCast box_triangle_cast(const dvec3& half, const dmat3& corners, const dvec3& direction,
                                             double depth) {
  Greatest<PartTag> last;
  PartShelf normals;
  // When a box that is smaller by half the depth, and one that is smaller by all of it, come and go.
  std::array<Parts, 2> enter{each(-unlimited), each(-unlimited)};
  std::array<Parts, 2> leave{each(unlimited), each(unlimited)};
  const auto take = [&](std::size_t index, const PartVectors& axis, const auto& along, Parts low, Parts high) HWY_ATTR {
    const Parts speed = along(axis, each(direction));
    const Parts sense = hn::IfThenElse(speed < hn::Zero(part_tag), each(1), each(-1));
    const Parts pace = hn::Neg(sense) / hn::Max(hn::Abs(speed), each(least_divisor));
    // An axis of no length must part nothing.
    const Parts from = (low - each(1e-200)) * pace;
    const Parts to = (high + each(1e-200)) * pace;
    const Parts delay = along(abs(axis), each(dvec3(depth / 2))) * hn::Abs(pace);
    Parts early = hn::Min(from, to);
    Parts late = hn::Max(from, to);
    last.offer(early, indices_from(part_tag, index));
    normals.put(index, axis * sense);
    for (std::size_t i = 0; i < 2; ++i) {
      early = early + delay;
      late = late - delay;
      enter[i] = hn::Max(enter[i], early);
      leave[i] = hn::Min(leave[i], late);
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
