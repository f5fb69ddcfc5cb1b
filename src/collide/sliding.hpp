// A shape that moves along a flat face or a straight edge, and into it by rounding alone, passes what lies no higher.
// That may be the next piece of the floor or the rail that it rests on, which a pair cannot know.
#pragma once

#include "collide/surface.hpp"

namespace sonde::detail {

// Whether a shape starts on a plane, given by a point and its unit normal, and moves into it by rounding alone.
inline bool slides_on(const Convex& query, const dvec3& direction, const dvec3& point, const dvec3& normal,
                      double tolerance) {
  const double speed = -glm::dot(normal, direction);
  return speed <= parallel && speed > 0 && std::abs(query.reach(point, -normal)) <= tolerance;
}

// False for most hits, which go too deep to come of sliding. `radius` is that of both shapes.
inline bool is_glancing(const Contact& hit, const dvec3& direction, double radius, double tolerance) {
  const double into_ball = radius / 2 * squared(glm::dot(hit.normal, direction));
  return std::max(hit.depth, into_ball) < sliding_depth(hit.distance, tolerance);
}

// How far from a hit the floor may be that the shape slides on. The gentler the slope that it meets at `speed`, the
// farther off is the top of that.
inline double sliding_range(double distance, double speed, double tolerance) {
  return sliding_depth(distance, tolerance) / std::max(speed, 1e-3);
}

bool slides_over(const Convex& query, const Target& solid, const dvec3& direction, double tolerance);

// Along a face or an edge of any triangle that is near the hit. The last such `carrier` is tried first, or each of the
// triangles at a corner would search them all.
bool slides_over(const Encounter& encounter, const Facet& facet, const Contact& hit, std::optional<Facet>& carrier);

}  // namespace sonde::detail
