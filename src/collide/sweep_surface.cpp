// Moving solids against surfaces.
#include "collide/sliding.hpp"
#include "collide/thin_shape.hpp"

namespace sonde::detail {
namespace {

// Whether `point`, which lies in the triangle's plane, is more than `margin` inside each of its edges.
bool well_within(const Facet& facet, const dvec3& point, double margin) {
  const dvec3 room = facet.room_at(point, margin);
  return std::min({room.x, room.y, room.z}) > 0;
}

// Whether a ball reaches the triangle's face, and not only an edge.
bool cuts_ball(const Facet& facet, const dvec3& centre, double radius) {
  const double height = glm::dot(facet.front, centre - facet.corner(0));
  return std::abs(height) < radius && well_within(facet, centre - facet.front * height, 0);
}

// The triangle's plane settles most cases with one support point. `thin` is null unless the shape is.
Meeting meet_facet(const Encounter& encounter, const Convex& query, ThinCast* thin, const Facet& facet,
                   const Heading& heading, double limit) {
  const double tolerance = encounter.tolerance;
  const double rate = glm::dot(facet.front, heading.direction);
  const dvec3 face = rate > parallel ? -facet.front : facet.front;
  const double speed = rate > parallel ? rate : -rate;
  const dvec3 lowest = query.support(-face) - face * query.radius;
  const double gap = glm::dot(face, lowest - facet.corner(0));
  if (gap > tolerance) {
    if (speed <= noise_share || gap - speed * limit > tolerance) {
      return {};
    }
    const double time = gap / speed;
    const double margin = std::max(tolerance / speed, sliding_range(time, speed, tolerance));
    if (const dvec3 point = lowest + heading.direction * time; well_within(facet, point, margin)) {
      return {Meeting::Type::hit, {tidy(time), face, point, unlimited}};
    }
  } else if (gap >= -tolerance) {
    if (speed <= parallel) {
      return {};
    }
    const bool behind = thin != nullptr && encounter.both_sides && rests_behind(query, facet, tolerance);
    if (behind && rate < 0) {
      return {};
    }
    if (behind || (thin != nullptr && rate < 0)) {
      // The nearest points cannot tell which side it is on, so they are not asked whether it goes in.
      const Contact start = separation(query, facet.convex());
      if (start.distance <= tolerance) {
        const bool goes_in = first_contact(query, facet.convex(), heading, tolerance, unlimited) ||
                             thin->stops_edge_on(query, facet, start.point);
        return goes_in ? Meeting{Meeting::Type::hit, {0, face, start.point}} : Meeting{};
      }
    }
  } else if (cuts_ball(facet, query.middle(), encounter.query.form.inner_radius() - 2 * tolerance)) {
    return {Meeting::Type::overlap};
  } else if (slides_on(query, heading.direction, facet.corner(0), -face, tolerance)) {
    return {};
  }
  // For a thin shape, a hit beyond the limit must not pass for a miss.
  Meeting meeting = meet(query, facet.convex(), heading, tolerance, thin != nullptr ? unlimited : limit);
  if (meeting.type == Meeting::Type::miss && thin != nullptr && speed > parallel) {
    return thin->meet_edge_on(query, facet, limit);
  }
  // For a shape that rests on the plane, an edge between two triangles is no reason for another normal.
  if (meeting.type == Meeting::Type::hit && std::abs(gap) <= tolerance &&
      meeting.contact.distance * speed <= tolerance) {
    meeting.contact.normal = face;
  }
  return meeting;
}

// The initial overlap, less the triangles on which the post-filter ignores it. One that ignores very many is taken to
// ignore them all.
std::optional<Hit> accepted_overlap(Encounter encounter, const Search& search) {
  std::array<std::uint32_t, 256> ignored;
  for (std::size_t count = 0; count < ignored.size(); ++count) {
    std::optional<Hit> hit = encounter.initial_overlap(search.mtd);
    if (!hit || search.accepts(*hit)) {
      return hit;
    }
    ignored[count] = hit->triangle.value_or(0);
    encounter.ignored = std::span(ignored).first(count + 1);
  }
  return std::nullopt;
}

}  // namespace

void Encounter::cast(const dvec3& from, const Heading& heading, const double& limit,
                     FunctionRef<bool(const Facet&, const Meeting&)> visit, Offered* offered) const {
  const Convex convex = query_at(from);
  const bool thin = is_thin(query, tolerance);
  ThinCast thin_cast(*this, heading);
  const SolidPath path = surface.path(query, from, heading.direction, against(), (thin ? 3 : 1) * tolerance);
  kernels().cast_surface(path, limit, [&](PackedTriangle triangle) {
    const Facet facet = surface.facet(triangle);
    if (passes_over(facet)) {
      return true;
    }
    if (offered != nullptr) {
      offered->add(facet);
    }
    const Meeting meeting = meet_facet(*this, convex, thin ? &thin_cast : nullptr, facet, heading, limit);
    return meeting.type == Meeting::Type::miss || meeting.contact.distance > limit || visit(facet, meeting);
  });
}

void cast_at_surface(const SolidQuery& query, const Target& target, const Search& search) {
  const Surface surface(target);
  const Encounter encounter(surface, query, search.flags.both_sides);
  const dvec3& direction = query.heading.direction;
  const auto hit_of = [&](const Facet& facet, const Contact& contact, std::span<const Facet> nearby) {
    const double rate = glm::dot(facet.front, direction);
    const bool back = encounter.both_sides &&
                      (std::abs(rate) > parallel ? rate > 0 : glm::dot(facet.front, contact.normal) < -parallel);
    return surface.hit(facet, back ? -facet.front : facet.front, query.position, contact, direction,
                       encounter.both_sides, nearby);
  };
  double limit = search.limit;
  Facet winner;
  std::optional<Contact> contact;
  std::optional<Facet> carrier;
  Offered offered;
  bool sunk = false;
  encounter.cast(
      dvec3(0), query.heading, limit,
      [&](const Facet& facet, const Meeting& meeting) {
        if (meeting.type == Meeting::Type::overlap) {
          sunk = !search.flags.ignore_initial_overlap;
          return !sunk;
        }
        if (meeting.contact.distance == limit && contact && winner.number < facet.number) {
          return true;
        }
        // After the ties, since this may search all the triangles that meet at a corner.
        if (is_glancing(meeting.contact, direction, query.convex.radius, encounter.tolerance) &&
            slides_over(encounter, facet, meeting.contact, carrier)) {
          return true;
        }
        if (search.accept) {
          if (Hit hit = hit_of(facet, meeting.contact, {}); !search.accept(hit)) {
            return true;
          }
        }
        winner = facet;
        contact = meeting.contact;
        limit = meeting.contact.distance;
        return !search.any;
      },
      &offered);
  if (!sunk && !contact) {
    return;
  }
  if (!search.wants_details()) {
    search.report(bare_hit);
  } else if (!sunk) {
    search.report(hit_of(winner, *contact, search.any ? std::span<const Facet>() : offered.all()));
  } else if (const std::optional<Hit> hit = accepted_overlap(encounter, search)) {
    search.report(*hit);
  } else {
    Search beyond = search;
    beyond.flags.ignore_initial_overlap = true;
    cast_at_surface(query, target, beyond);
  }
}

}  // namespace sonde::detail
