#include "collide/polytope_pairs.hpp"

#include "collide/simplex.hpp"

namespace sonde::detail {
namespace {

// What a box's and a triangle's `axes` take to their corners.
constexpr Block<3> box_points{
    {{{1, -1, 1, -1, 1, -1, 1, -1}, {1, 1, -1, -1, 1, 1, -1, -1}, {1, 1, 1, 1, -1, -1, -1, -1}}}};
constexpr Block<3> triangle_points{{{{1, 0, 0, 1, 1, 1, 1, 1}, {0, 1, 0, 0, 0, 0, 0, 0}, {0, 0, 1, 0, 0, 0, 0, 0}}}};

// Empty for a shape that the kernel does not take.
std::span<const Block<3>> points_of(const Convex& shape) {
  if (shape.radius > 0) {
    return {};
  }
  switch (shape.kind) {
    case Kind::box:
      return {&box_points, 1};
    case Kind::triangle:
      return {&triangle_points, 1};
    case Kind::hull:
      return {shape.hull->points.data(),
              shape.hull->vertices.size() <= PointSet::capacity ? shape.hull->points.size() : 0};
    default:
      return {};
  }
}

}  // namespace

std::optional<Contact> first_contact_of_polytopes(const Convex& query, const Convex& target, const Heading& heading,
                                                  double tolerance, double limit) {
  const std::span<const Block<3>> of_query = points_of(query);
  const std::span<const Block<3>> of_target = points_of(target);
  if (of_query.empty() || of_target.empty()) {
    return std::nullopt;
  }
  SumFace face;
  const SumEntry entry =
      kernels().polytope_cast({of_query, -heading.local(query.axes)}, {of_target, heading.local(target.axes)},
                              heading.local(target.centre - query.centre), limit, tolerance, face);
  if (entry != SumEntry::face) {
    return entry == SumEntry::none ? std::optional(no_contact()) : std::nullopt;
  }
  const dvec3& a = face.corners[0];
  const dvec3& b = face.corners[1];
  const dvec3& c = face.corners[2];
  const dvec3 shares = areas_in_plane(a, b, c, dvec2(0));
  const dvec3 weights = shares / (shares.x + shares.y + shares.z);
  const dvec3 normal = -face_normal(a, b, c);
  const double time = glm::dot(normal, a) / normal.z;
  // The line must be deeper than the tolerance within the face, whose normal and weights must be more than rounding.
  const dvec3 lengths2(squared(dvec2(c - b)), squared(dvec2(a - c)), squared(dvec2(b - a)));
  const dvec3 room = shares * absolute(shares) - lengths2 * squared(tolerance);
  if (std::min({room.x, room.y, room.z}) <= 0 || squared(normal) <= 1e-8 * squared(a - b) * squared(c - b) ||
      squared(face.corners * weights - dvec3(0, 0, time)) > squared(1e-6 * tolerance)) {
    return std::nullopt;
  }
  const auto point = [&](std::size_t corner) {
    const auto i = static_cast<std::size_t>(face.of_second[corner]);
    return of_target[i / width].vector(i % width);
  };
  return Contact{time, heading.world(unit(normal)),
                 target.centre + target.axes * (dmat3(point(0), point(1), point(2)) * weights),
                 smallest(shares) / std::sqrt(largest(lengths2))};
}

}  // namespace sonde::detail
