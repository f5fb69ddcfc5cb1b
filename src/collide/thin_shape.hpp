// Sweeps of shapes that are hardly thicker than the touching tolerance, against triangles.
//
// One that comes down edge-on upon a seam only touches the triangles on both sides of it, and would slip through. So
// for such a shape triangles are closed, as they are for a ray.
#pragma once

#include "collide/surface.hpp"

namespace sonde::detail {

bool is_thin(const SolidQuery& query, double tolerance);

// A thin shape may be within the tolerance of both sides. It counts as in front unless it plainly lies against the
// back.
bool rests_behind(const Convex& query, const Facet& facet, double tolerance);

// One cast of a thin shape, against the triangles into which it would go no deeper than the tolerance.
class ThinCast {
 public:
  ThinCast(const Encounter& encounter, const Heading& heading) : encounter_(encounter), heading_(heading) {}

  // Whether a shape that touches the triangle at `point` is stopped there.
  bool stops_edge_on(const Convex& query, const Facet& facet, const dvec3& point);
  Meeting meet_edge_on(const Convex& query, const Facet& facet, double limit);

 private:
  [[nodiscard]] bool is_along(const Facet& face) const;
  [[nodiscard]] dvec3 side_of(const Facet& face, const Convex& query) const;
  [[nodiscard]] bool is_clear(const Facet& face, const dvec3& out, const dvec3& point, double range) const;
  void survey(const Convex& query, const dvec3& point);
  bool slides_past(const Convex& query, const dvec3& point);

  const Encounter& encounter_;
  const Heading& heading_;
  // What holds for all points within the tolerance of the last one surveyed. Without it, each of the triangles at a
  // corner would search them all.
  dvec3 surveyed_{unlimited};
  bool may_slide_ = false;
  dvec3 out_{0};  // If not zero, the side of `floor_` that is clear.
  Facet floor_;
};

}  // namespace sonde::detail
