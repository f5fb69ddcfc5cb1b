#include "collide/solid.hpp"

#include "collide/sliding.hpp"

namespace sonde::detail {
namespace {

Meeting hit_at(const Contact& contact) {
  return {Meeting::Type::hit, {tidy(contact.distance), contact.normal, contact.point, contact.depth}};
}

// For a start within the tolerance of contact.
Meeting from_touching(const Contact& start, const dvec3& direction) {
  return glm::dot(start.normal, direction) < -parallel ? hit_at({0, start.normal, start.point, start.depth})
                                                       : Meeting{};
}

Meeting meet_plane(const Convex& query, const Target& plane, const dvec3& direction, double tolerance) {
  const Contact start = separation(query, plane);
  if (start.distance <= tolerance) {
    return start.distance < -tolerance ? Meeting{Meeting::Type::overlap, start} : from_touching(start, direction);
  }
  const double speed = -glm::dot(start.normal, direction);
  if (speed <= noise_share) {
    return {};
  }
  const double time = start.distance / speed;
  return hit_at({time, start.normal, start.point + start.normal * start.distance + direction * time});
}

// Picks, of the faces that hold a point, the one that most opposes a motion. A face that is itself the contact wins
// outright: a flat contact has many points, and the one found may lie on an edge by chance.
class FaceChoice {
 public:
  FaceChoice(const dvec3& contact_normal, const dvec3& motion)
      : contact_normal_(contact_normal), motion_(motion), best_(contact_normal) {}

  void offer(const dvec3& normal) {
    const double agreement = glm::dot(normal, contact_normal_);
    const double score = agreement > 1 - 1e-12 ? 2 + agreement : 1e-9 * agreement - glm::dot(normal, motion_);
    if (score > score_) {
      score_ = score;
      best_ = normal;
    }
  }

  [[nodiscard]] const dvec3& best() const { return best_; }

 private:
  dvec3 contact_normal_;
  dvec3 motion_;
  dvec3 best_;
  double score_ = -unlimited;
};

dvec3 surface_normal(const Target& solid, const Contact& contact, const dvec3& motion) {
  const Form& form = solid.form;
  if (form.is_rounded() || form.kind == Kind::plane) {
    return contact.normal;
  }
  const dvec3 point = (contact.point - solid.offset) * solid.rotation;
  const double near = 16 * solid.noise + 0.1 * solid.touch;
  FaceChoice choice(contact.normal * solid.rotation, motion * solid.rotation);
  if (form.kind == Kind::hull) {
    const HullData& hull = form.hull();
    const dvec3 inverse = 1.0 / form.size;
    const dvec3 unscaled = point * inverse;
    const double nearest = near * largest(inverse);
    for (std::size_t i = 0; i < hull.plane_count; ++i) {
      const double depth = hull.offset(i) - glm::dot(hull.normal(i), unscaled);
      if (depth <= nearest && depth <= near * glm::length(hull.normal(i) * inverse)) {
        choice.offer(unit(hull.normal(i) * inverse));
      }
    }
    return solid.rotation * choice.best();
  }
  for (int axis = 0; axis < 3; ++axis) {
    for (const double side : {1.0, -1.0}) {
      if ((form.kind == Kind::box || axis == 1) && point[axis] * side >= form.size[axis] - near) {
        choice.offer(dmat3(side)[axis]);
      }
    }
  }
  if (const dvec3 outward(point.x, 0, point.z); form.kind == Kind::cylinder && squared(outward) > 0) {
    // A point found between two of the cylinder's lines lies a little inside it.
    if (glm::length(outward) >= form.size.x * (1 - 1e-6) - near) {
      choice.offer(unit(outward));
    }
  }
  return solid.rotation * choice.best();
}

// A sphere, capsule or box in its own frame: a box, perhaps with no volume, and a radius around it.
struct RoundedBox {
  explicit RoundedBox(const Form& form)
      : radius(form.kind == Kind::box ? 0 : form.size.x), half(form.size - dvec3(radius, 0, radius)) {}

  // Negative inside.
  [[nodiscard]] double distance_to(const dvec3& point) const {
    const dvec3 past = absolute(point) - half;
    return glm::length(positive_part(past)) + std::min(std::max({past.x, past.y, past.z}), 0.0) - radius;
  }

  double radius;
  dvec3 half;
};

bool is_rounded_box(const Form& form) { return form.is_rounded() || form.kind == Kind::box; }

// Whether a solid overlaps a query that is a rounded box, if its balls settle that. Most often they do, and with no
// branch on what kind of solid it is.
std::optional<bool> settle_by_balls(const PlacedSolid& query, const Posed& solid) {
  const RoundedBox box(query.form);
  const dvec3 centre = (solid.pose.position - query.position) * query.rotation;
  const double gap2 = squared(positive_part(absolute(centre) - box.half));
  if (gap2 > squared(solid.reach + box.radius)) {
    return false;
  }
  const double tolerance = touch_distance(solid.touch, query.size) + solid.noise(query.position);
  const double near = solid.reach * (solid.core / 256.0) + box.radius - tolerance;
  return solid.core > 0 && gap2 < near * std::abs(near) ? std::optional(true) : std::nullopt;
}

// The same, if its point farthest toward the box settles it.
std::optional<bool> settle_by_tip(const RoundedBox& box, const dmat3& rotation, const Target& solid, double tolerance) {
  const dvec3 centre = (solid.offset + solid.rotation * solid.form.centre()) * rotation;
  const dvec3 nearest = glm::clamp(centre, -box.half, box.half);
  const dvec3 way = centre - nearest;
  const double length = glm::length(way);
  const Convex convex = solid.convex();
  const dvec3 tip = convex.support(rotation * -way) * rotation;
  if (glm::dot(way, tip - nearest) > (box.radius + convex.radius - tolerance) * length && length > 0) {
    return false;
  }
  return box.distance_to(tip) < convex.radius - tolerance ? std::optional(true) : std::nullopt;
}

}  // namespace

bool overlaps_solid(const PlacedSolid& query, const Posed& shape) {
  const bool has_short_cuts = is_rounded_box(query.form) && shape.form.kind != Kind::plane;
  if (const std::optional<bool> settled = has_short_cuts ? settle_by_balls(query, shape) : std::nullopt) {
    return *settled;
  }
  const Target solid(shape, query.position);
  const double tolerance = solid.tolerance(query.size);
  if (query.form.kind == Kind::sphere && is_rounded_box(solid.form)) {
    return RoundedBox(solid.form).distance_to(-solid.offset * solid.rotation) < query.form.size.x - tolerance;
  }
  if (has_short_cuts) {
    if (const std::optional<bool> settled = settle_by_tip(RoundedBox(query.form), query.rotation, solid, tolerance)) {
      return *settled;
    }
  }
  return overlaps(query.make_convex(), solid, tolerance);
}

Meeting meet(const Convex& query, const Convex& target, const Heading& heading, double tolerance, double limit,
             bool measure) {
  if (heading.direction == dvec3(0)) {
    return overlaps(query, target, tolerance)
               ? Meeting{Meeting::Type::overlap, measure ? separation(query, target) : Contact{}}
               : Meeting{};
  }
  const std::optional<Contact> first = first_contact(query, target, heading, tolerance, limit);
  if (!first) {
    return {};
  }
  if (first->distance * -glm::dot(first->normal, heading.direction) > tolerance) {
    return hit_at(*first);
  }
  const std::optional<Contact> start =
      measure ? separation(query, target) : separation_unless_sunk(query, target, tolerance);
  if (!start || start->distance < -tolerance) {
    return {Meeting::Type::overlap, start.value_or(Contact{})};
  }
  if (start->distance > tolerance) {
    return first->distance > 0 ? hit_at(*first) : Meeting{};
  }
  return from_touching({start->distance, start->normal, start->point, first->depth}, heading.direction);
}

Contact separation(const Convex& query, const Target& solid) {
  if (solid.form.kind != Kind::plane) {
    return separation(query, solid.convex());
  }
  const dvec3 normal = solid.rotation[1];
  const dvec3 lowest = query.support(-normal);
  const double height = glm::dot(normal, lowest - solid.offset);
  return {height - query.radius, normal, lowest - normal * height};
}

bool overlaps(const Convex& query, const Target& solid, double tolerance) {
  return solid.form.kind == Kind::plane ? separation(query, solid).distance < -tolerance
                                        : overlaps(query, solid.convex(), tolerance);
}

Hit solid_hit(const Target& solid, const dvec3& origin, const Contact& contact, const dvec3& motion) {
  return make_hit(contact.distance, origin + contact.point, contact.normal, surface_normal(solid, contact, motion));
}

void cast_at_solid(const SolidQuery& query, const Target& solid, const Search& search) {
  const double tolerance = solid.tolerance(query.size);
  const dvec3& direction = query.heading.direction;
  Meeting meeting = solid.form.kind == Kind::plane
                        ? meet_plane(query.convex, solid, direction, tolerance)
                        : meet(query.convex, solid.convex(), query.heading, tolerance, search.limit,
                               search.wants_details() && !search.flags.ignore_initial_overlap);
  const bool sunk = meeting.type == Meeting::Type::overlap;
  if (meeting.type == Meeting::Type::miss ||
      (sunk ? search.flags.ignore_initial_overlap : meeting.contact.distance > search.limit)) {
    return;
  }
  const double radius = query.convex.radius + (solid.form.is_rounded() ? solid.form.size.x : 0);
  if (!sunk && is_glancing(meeting.contact, direction, radius, tolerance) &&
      slides_over(query.convex, solid, direction, tolerance)) {
    return;
  }
  if (!search.wants_details()) {
    search.report(bare_hit);
    return;
  }
  Contact& contact = meeting.contact;
  if (sunk) {
    contact.distance = search.mtd ? tidy(contact.distance) : 0;
  }
  Hit hit = solid_hit(solid, query.position, contact, sunk ? -contact.normal : direction);
  hit.initial_overlap = sunk;
  hit.normal = sunk && !search.mtd ? from_glm(opposing(direction)) : hit.normal;
  if (search.accepts(hit)) {
    search.report(hit);
  }
}

void nearest_of_solid(const dvec3& point, const Target& solid, const Search& search) {
  const Contact contact = separation(Convex::point(), solid);
  const bool inside = contact.distance < -solid.tolerance();
  const double distance = tidy(std::max(contact.distance, 0.0));
  if (distance > search.limit || (inside && search.flags.ignore_initial_overlap)) {
    return;
  }
  Hit hit = solid_hit(solid, point, contact, -contact.normal);
  hit.distance = distance;
  hit.position = inside ? from_glm(point) : hit.position;
  hit.initial_overlap = inside;
  if (search.accepts(hit)) {
    search.report(hit);
  }
}

}  // namespace sonde::detail
