// Where the z axis enters the Minkowski sum of two polytopes, by the simplex method.
//
// Each step waits for the last, so the steps are kept short and have no branches but those that end the search. Nothing
// here copes with ties or slivers: the caller checks the face that it ends on.
#if defined(SONDE_SIMD_POLYTOPE_CAST) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_POLYTOPE_CAST
#undef SONDE_SIMD_POLYTOPE_CAST
#else
#define SONDE_SIMD_POLYTOPE_CAST
#endif

#include <numeric>

#include "simd/hull-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

static constexpr auto point_numbers = [] {
  std::array<std::int64_t, PointSet::capacity> numbers{};
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}();

class MappedPoints {
 public:
  HWY_INLINE explicit MappedPoints(const PointSet& set) : count_(set.blocks.size() * width) {
    const dmat3 rows = glm::transpose(set.map);
    for (std::size_t i = 0; i < count_; i += wide_step) {
      const Block<3>& block = set.blocks[i / width];
      hn::Store(dot(block, i % width, rows[0]), wide, &rows_[0][i]);
      hn::Store(dot(block, i % width, rows[1]), wide, &rows_[1][i]);
      hn::Store(dot(block, i % width, rows[2]), wide, &rows_[2][i]);
    }
  }

  HWY_INLINE dvec3 operator[](std::size_t i) const { return {rows_[0][i], rows_[1][i], rows_[2][i]}; }

  // A point's number takes the place of the last bits of its height, so that one search finds both.
  [[nodiscard]] HWY_INLINE std::size_t farthest(const dvec3& direction) const {
    constexpr hn::RebindToSigned<WideTag> of;
    constexpr std::int64_t number_bits = PointSet::capacity - 1;
    const auto rank = [&](std::size_t i) HWY_ATTR {
      const auto term = [&](std::size_t axis, double factor)
                            HWY_ATTR { return hn::Load(wide, &rows_[axis][i]) * hn::Set(wide, factor); };
      // A height of 0 would become a denormal number, which the host may have set to count as 0 again.
      const Doubles height =
          (term(0, direction.x) + term(1, direction.y)) + (term(2, direction.z) + hn::Set(wide, least_divisor));
      return hn::BitCast(
          wide, hn::OrAnd(hn::LoadU(of, &point_numbers[i]), hn::BitCast(of, height), hn::Set(of, ~number_bits)));
    };
    Doubles best = hn::Set(wide, -unlimited);
    std::size_t block = 0;
    do {
      Doubles of_block = rank(block);
      for (std::size_t first = wide_step; first < width; first += wide_step) {
        of_block = hn::Max(of_block, rank(block + first));
      }
      best = hn::Max(best, of_block);
      block += width;
    } while (block < count_);
    return static_cast<std::size_t>(hn::GetLane(hn::BitCast(of, hn::MaxOfLanes(wide, best))) & number_bits);
  }

 private:
  alignas(64) std::array<std::array<double, PointSet::capacity>, 3> rows_;
  std::size_t count_;
};

struct SumPoint {
  dvec3 point;
  int of_second;  // Negative if it is made up.
};

// Of a triangle around the z axis, the two corners that still surround it with `point`. The pick is by arithmetic,
// since a branch on it could not be predicted.
HWY_INLINE std::array<SumPoint, 2> edge_facing(const dvec3& point, const SumPoint& a, const SumPoint& b,
                                               const SumPoint& c) {
  const auto is_right = [&](const SumPoint& other) {
    return std::bit_cast<std::uint64_t>(point.x * other.point.y - point.y * other.point.x) >> 63U;
  };
  // For each set of corners on the right, two bits for the one that is not while the next is.
  constexpr unsigned firsts = 0b00'01'01'10'00'10'00;
  const std::size_t first = firsts >> (2 * is_right(a) + 4 * is_right(b) + 8 * is_right(c)) & 3U;
  const auto ring = [&](int axis) { return std::array{a.point[axis], b.point[axis], c.point[axis], a.point[axis]}; };
  const std::array x = ring(0);
  const std::array y = ring(1);
  const std::array z = ring(2);
  const std::array numbers{a.of_second, b.of_second, c.of_second, a.of_second};
  const auto corner = [&](std::size_t i) { return SumPoint{{x[i], y[i], z[i]}, numbers[i]}; };
  return {corner(first), corner(first + 1)};
}

HWY_FLATTEN inline SumEntry polytope_cast(const PointSet& first, const PointSet& second, const dvec3& shift,
                                          double limit, double clearance, SumFace& face) {
  const MappedPoints firsts(first);
  const MappedPoints seconds(second);
  const auto support = [&](const dvec3& direction) HWY_ATTR {
    const std::size_t of_first = firsts.farthest(direction);
    const std::size_t of_second = seconds.farthest(direction);
    return SumPoint{(seconds[of_second] + shift) + firsts[of_first], static_cast<int>(of_second)};
  };
  const auto rough_length = [](const dvec3& v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z); };
  SumPoint a = support({0, 0, -1});
  const dvec3 back = support({0, 0, 1}).point;
  const double end = std::min(limit, back.z);
  const double size = std::max(largest(a.point), largest(back));
  const double margin = clearance + 1e-13 * (size + largest(shift));
  // Two made-up corners behind the sum, all but on the axis, complete the first triangle. If the axis enters the sum,
  // the steps replace them.
  const double behind = back.z + 0.3 * rough_length(back - a.point);
  const dvec2 across = dvec2(a.point) * -1e-9;
  SumPoint b{{across.x + across.y, across.y - across.x, behind}, -1};
  SumPoint c{{across.x - across.y, across.y + across.x, behind}, -1};
  for (int steps = 0; steps < 24; ++steps) {
    const dvec3 normal = glm::cross(a.point - b.point, c.point - b.point);
    const SumPoint next = support(normal);
    const double height = glm::dot(normal, next.point);
    if (height < normal.z * end - margin * rough_length(normal)) {
      return normal.z <= 0 ? SumEntry::none : SumEntry::unknown;
    }
    const double noise = 4e-15 * size * (rough_length(a.point - b.point) * rough_length(c.point - b.point));
    if (height <= glm::dot(normal, b.point) + noise) {
      face = {{a.point, b.point, c.point}, {a.of_second, b.of_second, c.of_second}};
      return std::min({a.of_second, b.of_second, c.of_second}) < 0 ? SumEntry::unknown : SumEntry::face;
    }
    const std::array<SumPoint, 2> kept = edge_facing(next.point, a, b, c);
    a = next;
    b = kept[0];
    c = kept[1];
  }
  return SumEntry::unknown;
}

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
