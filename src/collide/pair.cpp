// Every target is either a solid or a surface, so no pair is unsupported.
#include "collide/surface.hpp"

namespace sonde::detail {
namespace {

// The gap between convex shapes is a convex function of the time, and the normal gives its slope.
template <class Obstacle>
double least_gap(Convex query, const Obstacle& obstacle, const dvec3& direction, double end) {
  double low = 0;
  double high = end;
  double gap = unlimited;
  for (int step = 0; step < 64; ++step) {
    const double time = (low + high) / 2;
    query.centre = direction * time;
    const Contact contact = separation(query, obstacle);
    gap = std::min(gap, contact.distance);
    (glm::dot(contact.normal, direction) < 0 ? low : high) = time;
  }
  return std::max(gap, 0.0);
}

}  // namespace

void Posed::set_form(const Form& scaled) {
  form = scaled;
  const dvec3 extent = absolute(form.centre()) + form.half();
  touch = static_cast<float>(
      form.kind == Kind::plane ? target_touch_cap : std::min(target_touch_share * largest(extent), target_touch_cap));
  const bool is_bounded_solid = form.kind <= Kind::hull;
  const double off_centre = glm::length(form.centre());
  const double outer = std::min(glm::length(extent), is_bounded_solid ? form.outer_radius() + off_centre : unlimited);
  const double inner = is_bounded_solid ? form.inner_radius() - off_centre : 0;
  reach = static_cast<float>(outer * (1 + rounding) + 1e-37);
  core = static_cast<std::uint8_t>(std::max(inner, 0.0) / reach * 255.99);
}

void cast(const SolidQuery& query, const Target& target, const Search& search) {
  if (target.form.is_surface()) {
    cast_at_surface(query, target, search);
  } else {
    cast_at_solid(query, target, search);
  }
}

void nearest(const dvec3& point, const Target& target, const Search& search) {
  if (target.form.is_surface()) {
    nearest_of_surface(point, Surface(target), search);
  } else {
    nearest_of_solid(point, target, search);
  }
}

Hit distance(const PlacedSolid& query, const Target& target) {
  if (target.form.is_surface()) {
    return distance_to_surface(SolidQuery(query), Surface(target));
  }
  const Contact contact = separation(query.make_convex(), target);
  Hit hit = solid_hit(target, query.position, contact, -contact.normal);
  hit.distance = tidy(contact.distance);
  hit.initial_overlap = contact.distance < -target.tolerance(query.size);
  return hit;
}

double closest_approach(const SolidQuery& query, const Target& target, double limit) {
  const dvec3& direction = query.heading.direction;
  const auto radius = [](const Form& form) { return glm::length(absolute(form.centre()) + form.half()); };
  const double past = glm::length(target.offset) + radius(target.form) + radius(query.form);
  const double end = std::min(limit, target.form.kind == Kind::plane ? limits::max_position : past);
  double gap = std::max(distance(query, target).distance, 0.0);
  if (direction == dvec3(0) || gap == unlimited) {
    return gap;
  }
  if (!target.form.is_surface()) {
    return tidy(std::min(gap, least_gap(query.convex, target, direction, end)));
  }
  const Surface surface(target);
  const SolidPath path = surface.path(query, dvec3(0), direction, dvec3(0), gap);
  kernels().cast_surface(path, end, [&](PackedTriangle triangle) {
    const Convex facet = surface.facet(triangle).convex();
    Convex grown = query.convex;
    grown.radius += gap;
    if (first_contact(grown, facet, query.heading, target.noise, end)) {
      gap = std::min(gap, least_gap(query.convex, facet, direction, end));
    }
    return gap > 0;
  });
  return tidy(gap);
}

}  // namespace sonde::detail
