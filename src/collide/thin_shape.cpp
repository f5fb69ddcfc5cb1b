#include "collide/thin_shape.hpp"

namespace sonde::detail {
namespace {

// Triangles within so many tolerances of a contact meet there.
constexpr double near_share = 3;

// An outline that is wider than this holds a circle as large as the tolerance, so it goes deeper than that into some
// triangle of a sheet that it is cast at.
double narrow_width(Kind kind, double tolerance) { return (kind == Kind::hull ? 3.01 : 2.01) * tolerance; }

// Whether its outline is narrow: cast at itself, it only touches.
bool is_edge_on(const Convex& query, const Heading& heading, double tolerance) {
  return !first_contact(query, query, heading, narrow_width(query.kind, tolerance), unlimited);
}

// Where a shape that is edge-on, and sets out `run_up` earlier, comes to graze the triangle.
std::optional<Contact> first_graze(const Encounter& encounter, Convex query, const Facet& facet, const Heading& heading,
                                   double run_up, double limit) {
  if (!is_edge_on(query, heading, encounter.tolerance)) {
    return std::nullopt;
  }
  const double graze = std::min(encounter.tolerance / 32 + encounter.surface.seam(), encounter.tolerance);
  query.radius += 2 * graze;
  query.centre -= heading.direction * run_up;
  return first_contact(query, facet.convex(), heading, graze, limit + 2 * run_up);
}

}  // namespace

bool is_thin(const SolidQuery& query, double tolerance) {
  const Form& form = query.form;
  // A hull's thickness is only known roughly.
  return form.kind == Kind::hull ? form.hull().thickness * smallest(form.size) <= 4 * tolerance
                                 : 2 * smallest(form.half()) <= narrow_width(form.kind, tolerance);
}

bool rests_behind(const Convex& query, const Facet& facet, double tolerance) {
  return std::abs(query.reach(facet.corner(0), facet.front)) + 1e-3 * tolerance <
         query.reach(facet.corner(0), -facet.front) / 4;
}

bool ThinCast::is_along(const Facet& face) const {
  return std::abs(glm::dot(face.front, heading_.direction)) <= parallel;
}

dvec3 ThinCast::side_of(const Facet& face, const Convex& query) const {
  return encounter_.both_sides && rests_behind(query, face, encounter_.tolerance) ? -face.front : face.front;
}

// Whether no triangle within `range` of `point` stands out of one side of the face.
bool ThinCast::is_clear(const Facet& face, const dvec3& out, const dvec3& point, double range) const {
  return !encounter_.surface.find_around(point, range, [&](const Facet& other) {
    return other.reach(face.corner(0), out) > encounter_.tolerance && other.is_within(range, point);
  });
}

void ThinCast::survey(const Convex& query, const dvec3& point) {
  const double wide = (near_share + 1.01) * encounter_.tolerance;
  const double narrow = (near_share - 1.01) * encounter_.tolerance;
  surveyed_ = point;
  may_slide_ = false;
  out_ = dvec3(0);
  encounter_.surface.find_around(point, wide, [&](const Facet& face) {
    if (!is_along(face) || !face.is_within(wide, point)) {
      return false;
    }
    may_slide_ = may_slide_ || is_clear(face, face.front, point, narrow) ||
                 (encounter_.both_sides && is_clear(face, -face.front, point, narrow));
    if (const dvec3 out = side_of(face, query); may_slide_ && is_clear(face, out, point, wide)) {
      floor_ = face;
      out_ = out;
    }
    return out_ != dvec3(0);
  });
}

// Whether a shape that touches the surface at `point` is sliding along a face there, which all the others lie behind.
bool ThinCast::slides_past(const Convex& query, const dvec3& point) {
  const double tolerance = encounter_.tolerance;
  const double near = near_share * tolerance;
  if (squared(point - surveyed_) > squared(tolerance)) {
    survey(query, point);
  }
  const auto rests_on = [&](const Facet& face) {
    return face.is_within(near, point) && query.reach(face.corner(0), -side_of(face, query)) <= tolerance;
  };
  if (out_ != dvec3(0) && out_ == side_of(floor_, query) && rests_on(floor_)) {
    return true;
  }
  return may_slide_ && encounter_.surface.find_around(point, near, [&](const Facet& face) {
    return is_along(face) && rests_on(face) && is_clear(face, side_of(face, query), point, near);
  });
}

bool ThinCast::stops_edge_on(const Convex& query, const Facet& facet, const dvec3& point) {
  return first_graze(encounter_, query, facet, heading_, 0, unlimited) && !slides_past(query, point);
}

Meeting ThinCast::meet_edge_on(const Convex& query, const Facet& facet, double limit) {
  const double tolerance = encounter_.tolerance;
  const double run_up = 1000 * tolerance;
  const std::optional<Contact> first = first_graze(encounter_, query, facet, heading_, run_up, limit);
  // A contact that lies well behind the start is one that the shape is sliding along.
  if (!first || first->distance <= 0 ||
      (first->distance - run_up) * glm::dot(first->normal, heading_.direction) > 3 * tolerance) {
    return {};
  }
  // From there, close the gap that is left, or come as near as the line does.
  const Convex triangle = facet.convex();
  const bool starts_touching = separation(query, triangle).distance <= tolerance;
  Contact best{starts_touching ? 0 : std::max(first->distance - run_up, 0.0), first->normal, first->point};
  double time = best.distance;
  double least = 3 * tolerance;
  Convex moved = query;
  for (int step = 0; step < 8; ++step) {
    moved.centre = query.centre + heading_.direction * time;
    const Contact near = separation(moved, triangle);
    const double speed = -glm::dot(near.normal, heading_.direction);
    if (near.distance >= least) {
      break;
    }
    least = near.distance;
    const bool has_normal = near.distance > 1e-3 * tolerance && speed > parallel;
    best = {time, has_normal ? near.normal : best.normal, near.point};
    if (!has_normal || starts_touching) {
      break;
    }
    time += near.distance / speed;
  }
  // It must be able to leave the back of a triangle that it has been stopped at from the front.
  const bool leaving = best.distance == 0 && (!starts_touching || glm::dot(facet.front, heading_.direction) > 0);
  if (leaving || slides_past(moved, best.point)) {
    return {};
  }
  return {Meeting::Type::hit, {tidy(best.distance), best.normal, best.point}};
}

}  // namespace sonde::detail
