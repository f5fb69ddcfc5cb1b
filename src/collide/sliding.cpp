#include "collide/sliding.hpp"

#include "collide/thin_shape.hpp"

namespace sonde::detail {
namespace {

// Whether the motion is along `edge` but for rounding, and exactly along it the shape would only touch the target.
bool slides_along(const Convex& query, const Convex& target, const dvec3& direction, const dvec3& edge,
                  double tolerance) {
  if (squared(glm::cross(edge, direction)) >= squared(parallel) * squared(edge)) {
    return false;
  }
  const Heading heading = Heading::along(unit(edge) * std::copysign(1.0, glm::dot(edge, direction)));
  Convex grown = query;
  grown.radius += 2 * tolerance;
  return !first_contact(query, target, heading, tolerance, unlimited) &&
         first_contact(grown, target, heading, tolerance, unlimited);
}

bool slides_on_an_edge(const Convex& query, const Target& solid, const dvec3& direction, double tolerance) {
  const Convex target = solid.convex();
  const auto slides = [&](const dvec3& edge) {
    return slides_along(query, target, direction, target.axes * edge, tolerance);
  };
  switch (solid.form.kind) {
    case Kind::box:
      return slides({1, 0, 0}) || slides({0, 1, 0}) || slides({0, 0, 1});
    case Kind::capsule:
    case Kind::cylinder:
      return slides({0, 1, 0});
    case Kind::hull:
      return std::ranges::any_of(target.hull->triangles, [&](const TriangleIndices& corners) {
        const auto point = [&](std::size_t i) { return target.hull->point(corners[i]); };
        return slides(point(1) - point(0)) || slides(point(2) - point(1)) || slides(point(0) - point(2));
      });
    default:
      return false;
  }
}

bool slides_on_a_face(const Convex& query, const Target& solid, const dvec3& direction, double tolerance) {
  const Form& form = solid.form;
  if (form.is_rounded() || form.kind == Kind::plane) {
    return false;
  }
  const auto slides = [&](const dvec3& point, const dvec3& normal) {
    return slides_on(query, direction, solid.offset + solid.rotation * point, solid.rotation * normal, tolerance);
  };
  const dvec3 motion = direction * solid.rotation;
  if (form.kind == Kind::hull) {
    const HullData& hull = form.hull();
    const dvec3 inverse = 1.0 / form.size;
    const dvec3 unscaled = motion * inverse;
    const double slow = 2 * parallel * largest(inverse);
    for (std::size_t i = 0; i < hull.plane_count; ++i) {
      if (std::abs(glm::dot(hull.normal(i), unscaled)) <= slow &&
          slides(hull.normal(i) * hull.offset(i) * form.size, unit(hull.normal(i) * inverse))) {
        return true;
      }
    }
    return false;
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(motion[axis]) <= 2 * parallel && (form.kind == Kind::box || axis == 1)) {
      if (const dvec3 normal = dmat3(motion[axis] < 0 ? 1 : -1)[axis]; slides(normal * form.size[axis], normal)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

bool slides_over(const Convex& query, const Target& solid, const dvec3& direction, double tolerance) {
  return slides_on_a_face(query, solid, direction, tolerance) || slides_on_an_edge(query, solid, direction, tolerance);
}

bool slides_over(const Encounter& encounter, const Facet& facet, const Contact& hit, std::optional<Facet>& carrier) {
  const double tolerance = encounter.tolerance;
  const Convex& query = encounter.query.convex;
  const Heading& heading = encounter.query.heading;
  const dvec3& direction = heading.direction;
  const double past = facet.reach(dvec3(0), direction) + query.reach(dvec3(0), -direction);
  if (first_contact(query, facet.convex(), heading, sliding_depth(past, tolerance), unlimited)) {
    return false;
  }
  // A thin shape only touches the triangles at a seam that it is aimed at, so it must be stopped by a touch.
  const bool takes_edges = !is_thin(encounter.query, tolerance);
  const double range = sliding_range(hit.distance, -glm::dot(hit.normal, direction), tolerance);
  const auto carries = [&](const Facet& other) {
    const double rate = glm::dot(other.front, direction);
    if (std::abs(rate) > parallel || !other.is_within(range, hit.point)) {
      return false;
    }
    const dvec3 normal = other.front * -std::copysign(1.0, rate);
    const auto along = [&](int from, int to) {
      return slides_along(query, facet.convex(), direction, other.corner(to) - other.corner(from), tolerance);
    };
    return (slides_on(query, direction, other.corner(0), normal, tolerance) &&
            facet.reach(other.corner(0), normal) <= tolerance) ||
           (takes_edges && (along(0, 1) || along(1, 2) || along(2, 0)));
  };
  if (!carrier || !carries(*carrier)) {
    carrier = encounter.surface.find_around(hit.point, range, carries);
  }
  return carrier.has_value();
}

}  // namespace sonde::detail
