// What queries on a surface share, and those that do not move.
#include "collide/surface.hpp"

namespace sonde::detail {

std::optional<Facet> Surface::find_around(const dvec3& point, double distance,
                                          FunctionRef<bool(const Facet&)> holds) const {
  const Path box =
      Path::of(to_quad(local_point(point)), Quad{}, to_quad((distance + target_.noise) * absolute(inverse_scale_)));
  std::optional<Facet> found;
  kernels().box_surface(data_, box, [&](PackedTriangle triangle) {
    if (const Facet next = facet(triangle); holds(next)) {
      found = next;
    }
    return !found;
  });
  return found;
}

dvec3 Surface::most_opposing(const Contact& contact, const dvec3& known, const dvec3& motion, bool both_sides,
                             std::span<const Facet> nearby) const {
  const auto rank = [&](const dvec3& n) { return std::tuple(glm::dot(n, motion), n.x, n.y, n.z); };
  dvec3 best = known;
  const auto consider = [&](const Facet& other) {
    const dvec3 face = both_sides && glm::dot(other.front, contact.normal) < 0 ? -other.front : other.front;
    if (rank(face) < rank(best) && other.is_within(seam(), contact.point)) {
      best = face;
    }
    return false;
  };
  if (nearby.empty()) {
    find_around(contact.point, seam(), consider);
  }
  std::ranges::for_each(nearby, consider);
  return best;
}

Hit Surface::hit(const Facet& facet, const dvec3& face, const dvec3& origin, const Contact& contact) {
  const dvec3 weights = facet.weights_at(contact.point);
  Hit hit = make_hit(contact.distance, origin + contact.point, contact.normal, face);
  hit.triangle = facet.number;
  hit.barycentric = {weights.x, weights.y, weights.z};
  hit.back_face = face != facet.front;
  return hit;
}

Hit Surface::hit(const Facet& facet, const dvec3& face, const dvec3& origin, const Contact& contact,
                 const dvec3& motion, bool both_sides, std::span<const Facet> nearby) const {
  Hit result = hit(facet, face, origin, contact);
  // A contact along the triangle's own normal is with its face, wherever on it the point lies.
  if (glm::dot(face, contact.normal) < 1 - 1e-12) {
    result.surface_normal = from_glm(most_opposing(contact, face, motion, both_sides, nearby) + 0.0);
  }
  return result;
}

namespace {

// The hit for the triangle nearest to `query`, which lies within `radius` of its origin.
std::optional<Hit> nearest_triangle(const Convex& query, double radius, const dvec3& origin, const Surface& surface,
                                    const Search& search) {
  const double pad = radius + 2 * surface.target().noise + 4 * contact_share * surface.target().reach;
  double best = search.limit;
  double reach = best + pad;
  std::optional<std::pair<Facet, Contact>> winner;
  const auto hit_of = [&](const Facet& facet, Contact contact) {
    const dvec3 face = glm::dot(facet.front, contact.normal) < -parallel ? -facet.front : facet.front;
    return surface.hit(facet, face, origin, contact, -contact.normal, true);
  };
  const Centre centre{surface.local_point(dvec3(0)), absolute(surface.target().form.size)};
  kernels().near_surface(surface.data(), centre, reach, [&](PackedTriangle triangle) {
    const Facet facet = surface.facet(triangle);
    Contact contact = separation(query, facet.convex());
    contact.normal = contact.distance <= surface.target().noise && radius == 0 ? facet.front : contact.normal;
    contact.distance = tidy(contact.distance);
    if (contact.distance > best || (contact.distance == best && winner && winner->first.number < facet.number)) {
      return true;
    }
    if (search.accept) {
      if (Hit hit = hit_of(facet, contact); !search.accept(hit)) {
        return true;
      }
    }
    winner = {facet, contact};
    best = contact.distance;
    reach = std::max(best, 0.0) + pad;
    return true;
  });
  return winner ? std::optional(hit_of(winner->first, winner->second)) : std::nullopt;
}

}  // namespace

bool overlaps_surface(const PlacedSolid& query, const Posed& shape) {
  const double noise = shape.noise(query.position);
  const double tolerance = touch_distance(shape.touch, query.size) + noise;
  bool found = false;
  // The kernel settles most by itself.
  const auto test = [&](PackedTriangle triangle) {
    const Target target(shape, query.position);
    found = overlaps(query.make_convex(), Surface(target).facet(triangle).convex(), tolerance);
    return !found;
  };
  const SolidPath path = SolidPath::of(query.rough, shape, query.position - shape.pose.position, noise);
  return kernels().overlap_surface(path, tolerance, test) || found;
}

void nearest_of_surface(const dvec3& point, const Surface& surface, const Search& search) {
  if (std::optional<Hit> hit = nearest_triangle(Convex::point(), 0, point, surface, search)) {
    search.report(*hit);
  }
}

Hit distance_to_surface(const SolidQuery& query, const Surface& surface) {
  if (const std::optional<Hit> sunk = Encounter(surface, query, false).initial_overlap(true)) {
    return *sunk;
  }
  const double radius = glm::length(absolute(query.form.centre()) + query.form.half());
  // A height field may be all holes.
  return nearest_triangle(query.convex, radius, query.position, surface, {.limit = unlimited})
      .value_or(Hit{.distance = unlimited});
}

}  // namespace sonde::detail
