// A sphere or capsule that moves along z, against every edge and face of its Minkowski difference with a triangle.
#if defined(SONDE_SIMD_ROUND_TRIANGLE) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_ROUND_TRIANGLE
#undef SONDE_SIMD_ROUND_TRIANGLE
#else
#define SONDE_SIMD_ROUND_TRIANGLE
#endif

#include "simd/doubles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

// Keeps, of points of the difference's core, the one whose ball the z axis enters first.
class FirstBall {
 public:
  HWY_INLINE explicit FirstBall(double radius) : radius_(each(radius)), radius2_(each(radius * radius)) {}

  // The edge starts at a triangle's `corner`, moved by `shift`. It is the triangle's own or else the capsule's axis.
  HWY_INLINE void try_edge(std::size_t index, const PartVectors& corner, const PartVectors& shift,
                           const PartVectors& edge, bool of_target) {
    const Parts zero = hn::Zero(part_tag);
    const PartVectors start = corner + shift;
    const Parts across = edge.x * edge.x + edge.y * edge.y;
    const Parts moment = flat_cross(start, edge);
    const Parts room = radius2_ * across - moment * moment;
    const Parts lead = edge.z * hn::Sqrt(hn::Max(room, zero) * over(across + edge.z * edge.z));
    const Parts free = hn::Neg(start.x * edge.x + start.y * edge.y + lead) * over(across);
    const Parts share = hn::Min(hn::Max(free, zero), each(1));
    const PartVectors way = edge * share;
    offer(index, of_target ? corner + way : corner, start + way, hn::And(share == free, room > zero));
  }

  // The parallelogram on two edges or, in the lanes of `is_triangle`, the triangle.
  HWY_INLINE void try_face(std::size_t index, const PartVectors& corner, const PartVectors& shift,
                           const PartVectors& edge, const PartVectors& other, hn::Mask<PartTag> is_triangle) {
    const Parts zero = hn::Zero(part_tag);
    const PartVectors start = corner + shift;
    const PartVectors normal = cross(edge, other);
    const Parts sense = hn::IfThenElse(normal.z < zero, each(-1), each(1));
    const Parts pace = sense * over(hn::Abs(normal.z));
    const PartVectors way = normal * (sense * radius_ * hn::Sqrt(over(dot(normal, normal)))) - start;
    const Parts u = flat_cross(way, other) * pace;
    const Parts v = flat_cross(edge, way) * pace;
    const auto inside = hn::And(hn::Min(u, v) > zero, hn::IfThenElse(is_triangle, u + v, hn::Max(u, v)) < each(1));
    const PartVectors along = edge * hn::IfThenElseZero(inside, u);
    const PartVectors both = along + other * hn::IfThenElseZero(inside, v);
    offer(index, corner + choose(is_triangle, both, along), start + both, inside);
  }

  [[nodiscard]] HWY_INLINE RoundCast result() const {
    double earliness = 0;
    const std::size_t index = first_.index(earliness);
    return {-earliness, ways_[index], points_[index]};
  }

 private:
  static HWY_INLINE Parts flat_cross(const PartVectors& a, const PartVectors& b) { return a.x * b.y - a.y * b.x; }

  // With `entered`, the ball is known to be, whatever rounding says.
  HWY_INLINE void offer(std::size_t index, const PartVectors& point, const PartVectors& centre,
                        hn::Mask<PartTag> entered) {
    const Parts zero = hn::Zero(part_tag);
    const Parts room = radius2_ - (centre.x * centre.x + centre.y * centre.y);
    const Parts rise = hn::Sqrt(hn::Max(room, zero));
    first_.offer(hn::IfThenElse(hn::Or(entered, room > zero), rise - centre.z, each(-unlimited)),
                 indices_from(part_tag, index));
    ways_.put(index, {centre.x, centre.y, rise});
    points_.put(index, point);
  }

  Parts radius_;
  Parts radius2_;
  Greatest<PartTag> first_;
  PartShelf ways_;
  PartShelf points_;
};

HWY_FLATTEN inline RoundCast round_triangle_cast(const dvec3& axis, double radius, const dmat3& corners) {
  FirstBall balls(radius);
  const auto each_edge = [&](std::size_t index, const auto& visit) HWY_ATTR {
    for (std::size_t first = 0; first < 4; first += part_step) {
      visit(index + first, corners_from(corners, 0, first), edges_from(corners, first));
    }
  };
  // The end of the axis that reaches the triangle's plane first.
  const dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
  const PartVectors end = each(axis * -std::copysign(1.0, glm::dot(normal, axis) * normal.z));
  const PartVectors back = end * each(-2);
  each_edge(0, [&](std::size_t index, const PartVectors& corner, const PartVectors& edge) HWY_ATTR {
    const auto is_triangle = is_part(index, 3);
    balls.try_face(index, corner, end, edge, choose(is_triangle, each(corners[2] - corners[0]), back), is_triangle);
  });
  each_edge(4, [&](std::size_t index, const PartVectors& corner, const PartVectors& edge)
                   HWY_ATTR { balls.try_edge(index, corner, end, edge, true); });
  if (axis != dvec3(0)) {
    each_edge(8, [&](std::size_t index, const PartVectors& corner, const PartVectors& edge)
                     HWY_ATTR { balls.try_edge(index, corner, end + back, edge, true); });
    each_edge(12, [&](std::size_t index, const PartVectors& corner, const PartVectors& /*edge*/)
                      HWY_ATTR { balls.try_edge(index, corner, end, back, false); });
  }
  return balls.result();
}

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
