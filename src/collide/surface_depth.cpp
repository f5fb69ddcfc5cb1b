// The way out of a surface, for a solid that overlaps it.
#include "collide/push_out.hpp"
#include "collide/surface.hpp"

namespace sonde::detail {
namespace {

// An overlapped triangle.
struct Sunk {
  Facet facet;
  dvec3 face;    // The side that it pushes toward.
  double depth;  // Below its plane.
};

// Triangles that have the query's middle in front come first, so that the far side of a thin wall does not pull it
// through. The first push is the shallowest, which is the way off a convex edge; later ones are the deepest, which
// settles a hollow in few steps.
std::optional<Sunk> choose_triangle(const Encounter& encounter, const dvec3& position, bool first) {
  const Surface& surface = encounter.surface;
  const Convex query = encounter.query_at(position);
  const dvec3 middle = query.middle();
  std::optional<Sunk> chosen;
  std::pair best(false, -unlimited);
  const SolidPath path = surface.path(encounter.query, position, dvec3(0), encounter.against(), surface.target().noise);
  kernels().overlap_surface(surface.data(), path, [&](const Triangle& triangle) {
    const Facet facet = surface.facet(triangle);
    const bool in_front = glm::dot(facet.front, middle - facet.corner(0)) >= 0;
    const dvec3 face = in_front || !encounter.both_sides ? facet.front : -facet.front;
    const double depth = glm::dot(face, facet.corner(0) - query.support(-face)) + query.radius;
    const std::pair rank(in_front || encounter.both_sides, first ? -depth : depth);
    if (rank > best && !encounter.is_back_face(facet) && overlaps(query, facet.convex, encounter.tolerance)) {
      best = rank;
      chosen = {facet, face, depth};
    }
    return true;
  });
  return chosen;
}

// Whether a push off an edge of the triangle leads into the open, and not into a neighbour or behind one.
bool leads_out(const Encounter& encounter, const Sunk& sunk, const Contact& contact) {
  const double tolerance = encounter.tolerance;
  bool open = glm::dot(contact.normal, sunk.face) >= -parallel;
  if (open) {
    encounter.surface.around(contact.point, tolerance, [&](const Facet& other) {
      open = open && other.reach(contact.point, contact.normal) <= 2 * tolerance &&
             other.reach(contact.point, sunk.face) <= 2 * tolerance;
    });
  }
  return open;
}

// The triangle's own least push if that is sound, or else the push out of its whole plane.
Contact way_out(const Encounter& encounter, const Sunk& sunk, const dvec3& position) {
  const Contact own = separation(encounter.query_at(position), sunk.facet.convex);
  if (-own.distance < sunk.depth - 1e-3 * encounter.tolerance && leads_out(encounter, sunk, own)) {
    return own;
  }
  return {-sunk.depth, sunk.face, own.point};
}

}  // namespace

std::optional<Hit> Encounter::initial_overlap(bool mtd) const {
  const std::optional<Sunk> sunk = choose_triangle(*this, dvec3(0), true);
  if (!sunk) {
    return std::nullopt;
  }
  Contact contact = way_out(*this, *sunk, dvec3(0));
  Hit result = surface.hit(sunk->facet, sunk->face, query.position, contact, -contact.normal, both_sides);
  result.initial_overlap = true;
  if (!mtd) {
    result.distance = 0;
    result.normal = from_glm(opposing(query.heading.direction));
    return result;
  }
  const auto overlap = [&](const dvec3& position) {
    const std::optional<Sunk> next = choose_triangle(*this, position, false);
    return next ? std::optional(way_out(*this, *next, position)) : std::nullopt;
  };
  const auto stop = [&](const dvec3& from, const dvec3& direction, double limit) {
    std::optional<Contact> first;
    std::uint32_t number = ~0U;
    cast(from, Heading::along(direction), limit, [&](const Facet& facet, const Meeting& meeting) {
      // Rounding can leave the shape a hair deeper than touching; it must then go no farther.
      const Contact met = meeting.type == Meeting::Type::hit ? meeting.contact : Contact{0, -direction};
      if (met.distance < limit || facet.number < number) {
        first = met;
        number = facet.number;
        limit = met.distance;
      }
      return true;
    });
    return first;
  };
  const dvec3 push = push_out(contact, {overlap, stop, query.size}).translation;
  contact = squared(push) > 0 ? Contact{-glm::length(push), unit(push)} : contact;
  result.distance = tidy(contact.distance);
  result.normal = from_glm(contact.normal + 0.0);
  return result;
}

}  // namespace sonde::detail
