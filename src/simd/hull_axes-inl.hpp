// The axes that can part a hull from a triangle or a box, in the hull's own coordinates.
#if defined(SONDE_SIMD_HULL_AXES) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_HULL_AXES
#undef SONDE_SIMD_HULL_AXES
#else
#define SONDE_SIMD_HULL_AXES
#endif

#include "simd/hull-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

// A triangle, as it lies to some planes.
struct TriangleOverPlanes {
  std::array<Doubles, 3> heights;

  HWY_INLINE TriangleOverPlanes(const dmat3& corners, const Block<4>& planes, std::size_t first)
      : heights{height_over(planes, first, corners[0]), height_over(planes, first, corners[1]),
                height_over(planes, first, corners[2])} {}

  [[nodiscard]] HWY_INLINE Doubles lowest() const { return least(heights[0], heights[1], heights[2]); }
  [[nodiscard]] HWY_INLINE Doubles rise(std::size_t edge) const { return heights[(edge + 1) % 3] - heights[edge]; }

  // Over a plane that is parallel to an edge. `blend` makes its heights from one of each of the two.
  template <class Blend>
  [[nodiscard]] HWY_INLINE Doubles lowest(const TriangleOverPlanes& right, std::size_t edge, const Blend& blend) const {
    const std::size_t apex = (edge + 2) % 3;
    return hn::Min(blend(heights[edge], right.heights[edge]), blend(heights[apex], right.heights[apex]));
  }
};

// The same for a box.
struct BoxOverPlanes {
  Doubles height;
  std::array<Doubles, 3> rises;

  HWY_INLINE BoxOverPlanes(const TurnedBox& box, const Block<4>& planes, std::size_t first)
      : height(height_over(planes, first, box.centre)),
        rises{dot(planes, first, box.axes[0]), dot(planes, first, box.axes[1]), dot(planes, first, box.axes[2])} {}

  [[nodiscard]] HWY_INLINE Doubles lowest() const {
    return height - (hn::Abs(rises[0]) + hn::Abs(rises[1]) + hn::Abs(rises[2]));
  }
  [[nodiscard]] HWY_INLINE Doubles rise(std::size_t edge) const { return rises[edge]; }

  template <class Blend>
  [[nodiscard]] HWY_INLINE Doubles lowest(const BoxOverPlanes& right, std::size_t edge, const Blend& blend) const {
    const auto reach = [&](std::size_t axis)
                           HWY_ATTR { return hn::Abs(blend(rises[axis % 3], right.rises[axis % 3])); };
    return blend(height, right.height) - (reach(edge + 1) + reach(edge + 2));
  }
};

HWY_INLINE Parting wider(const Parting& a, const Parting& b) { return b.gap > a.gap ? b : a; }

// Along the normal of a face of the other shape, which reaches from `low` to `high` on it.
HWY_INLINE Parting widest_along(const HullData& hull, const dvec3& normal, double low, double high) {
  Doubles lows = hn::Set(wide, unlimited);
  Doubles highs = hn::Set(wide, -unlimited);
  for (const Block<3>& block : hull.points) {
    for (std::size_t first = 0; first < width; first += wide_step) {
      lows = hn::Min(lows, dot(block, first, normal));
      highs = hn::Max(highs, dot(block, first, normal));
    }
  }
  const double ahead = low - hn::GetLane(hn::MaxOfLanes(wide, highs));
  const double behind = hn::GetLane(hn::MinOfLanes(wide, lows)) - high;
  const double length = glm::length(normal);
  return {length > 1e-100 ? std::max(ahead, behind) / length : -unlimited, normal * std::copysign(1.0, ahead - behind),
          Parting::Of::other_face};
}

template <class Over, class Shape>
HWY_INLINE Parting widest_by_faces(const HullData& hull, const Shape& other) {
  Greatest<WideTag> widest;
  Doubles index = indices_from(wide, 0);
  for (const Block<4>& block : hull.planes) {
    for (std::size_t first = 0; first < width; first += wide_step) {
      widest.offer(Over(other, block, first).lowest(), index);
      index = index + hn::Set(wide, wide_step);
    }
  }
  double gap = 0;
  const std::size_t face = widest.index(gap);
  return {gap, hull.normal(face), Parting::Of::own_face};
}

// Where an edge of the other shape rises from one face at an edge of the hull and sinks toward the second, a blend of
// their planes is parallel to it. No other axis across two edges needs a test (Gregorius 2013).
template <class Over, class Shape>
HWY_INLINE Parting widest_by_edges(const HullData& hull, const Shape& other, const dmat3& other_edges) {
  Greatest<WideTag> widest;  // Of squares, with their signs.
  Doubles index = indices_from(wide, 0);
  for (const EdgeBlock& block : hull.edges) {
    for (std::size_t first = 0; first < width; first += wide_step) {
      const Over left(other, block.faces[0], first);
      const Over right(other, block.faces[1], first);
      const auto across = [&](std::size_t edge) HWY_ATTR {
        const Doubles of_left = hn::Abs(right.rise(edge));
        const Doubles of_right = hn::Abs(left.rise(edge));
        const Doubles product = left.rise(edge) * right.rise(edge);
        const Doubles gap =
            left.lowest(right, edge, [&](Doubles a, Doubles b) HWY_ATTR { return a * of_left + b * of_right; });
        const Doubles length2 =
            (of_left - of_right) * (of_left - of_right) - product * hn::Load(wide, &block.bluntness[first]);
        return hn::IfThenElse(product < hn::Set(wide, -1e-200),
                              gap * hn::Abs(gap) / hn::Max(length2, hn::Set(wide, least_divisor)),
                              hn::Set(wide, -unlimited));
      };
      const std::array gaps{across(0), across(1), across(2)};
      const Doubles best = most(gaps[0], gaps[1], gaps[2]);
      const Doubles edge =
          hn::IfThenZeroElse(best == gaps[0], hn::IfThenElse(best == gaps[1], hn::Set(wide, 1), hn::Set(wide, 2)));
      widest.offer(best, index * hn::Set(wide, 4) + edge);
      index = index + hn::Set(wide, wide_step);
    }
  }
  double square = 0;
  const std::size_t found = widest.index(square);
  const std::size_t lane = found / 4 % width;
  const std::size_t edge = found % 4;
  const auto& [lefts, rights] = hull.edges[found / 4 / width].faces;
  // Worked out as above, since beside a parallel edge it is all rounding.
  const auto steepness = [&](const Block<4>& planes) HWY_ATTR {
    alignas(64) std::array<double, wide_step> rises;
    hn::Store(Over(other, planes, lane - lane % wide_step).rise(edge), wide, rises.data());
    return std::abs(rises[lane % wide_step]);
  };
  return {std::copysign(std::sqrt(std::abs(square)), square),
          lefts.vector(lane) * steepness(rights) + rights.vector(lane) * steepness(lefts), Parting::Of::edges,
          glm::cross(lefts.vector(lane), rights.vector(lane)), other_edges[static_cast<int>(edge)]};
}

HWY_FLATTEN inline Parting hull_triangle_gap(const HullData& hull, const dmat3& corners) {
  const dmat3 edges(corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]);
  const dvec3 normal = glm::cross(edges[2], edges[0]);
  // A sliver's normal is not square to it.
  const dvec3 levels = normal * corners;
  return wider(wider(widest_along(hull, normal, std::min({levels.x, levels.y, levels.z}),
                                  std::max({levels.x, levels.y, levels.z})),
                     widest_by_faces<TriangleOverPlanes>(hull, corners)),
               widest_by_edges<TriangleOverPlanes>(hull, corners, edges));
}

HWY_FLATTEN inline Parting hull_box_gap(const HullData& hull, const TurnedBox& box) {
  Parting widest =
      wider(widest_by_faces<BoxOverPlanes>(hull, box), widest_by_edges<BoxOverPlanes>(hull, box, box.axes));
  for (int i = 0; i < 3; ++i) {
    const double level = glm::dot(box.axes[i], box.centre);
    widest = wider(widest_along(hull, box.axes[i], level - squared(box.axes[i]), level + squared(box.axes[i])), widest);
  }
  return widest;
}

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
