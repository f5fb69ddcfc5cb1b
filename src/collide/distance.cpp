// The distance between convex shapes (Gilbert, Johnson and Keerthi 1988).
#include "collide/separating_axes.hpp"
#include "collide/simplex.hpp"
#include "collide/triangle_pairs.hpp"

namespace sonde::detail {

dvec3 farthest_point(std::span<const dvec3> points, const dvec3& direction) {
  std::size_t best = 0;
  double height = -unlimited;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double other = glm::dot(points[i], direction);
    best = other > height ? i : best;
    height = std::max(height, other);
  }
  return points[best];
}

// The two shorter edges give it most exactly. What error is left must only turn it about the longest, or its plane
// would stray from the far corner.
dvec3 sliver_normal(const dvec3& a, const dvec3& b, const dvec3& c) {
  const auto square_to = [](const dvec3& longest, const dvec3& next, const dvec3& last) {
    const dvec3 normal = glm::cross(next, last);
    return normal - longest * (glm::dot(normal, longest) / std::max(squared(longest), 1e-300));
  };
  const dvec3 ab = b - a;
  const dvec3 bc = c - b;
  const dvec3 ca = a - c;
  if (squared(ab) >= std::max(squared(bc), squared(ca))) {
    return square_to(ab, bc, ca);
  }
  return squared(bc) > squared(ca) ? square_to(bc, ca, ab) : square_to(ca, ab, bc);
}

Nearest nearest_on_segment(const dvec3& a, const dvec3& b) {
  const dvec3 edge = b - a;
  const double ahead = -glm::dot(a, edge);
  const double behind = glm::dot(b, edge);
  if (ahead <= 0) {
    return {a, {1, 0, 0}};
  }
  if (behind <= 0) {
    return {b, {0, 1, 0}};
  }
  // Cross products keep the point square to the edge even when it is far nearer than the ends are.
  const dvec3 point = glm::cross(edge, glm::cross(a, edge)) * (1 / squared(edge));
  // Over the squared length, the weights of a short, distant edge would not add up to 1, and give a point beside it.
  return {point, dvec3(behind, ahead, 0) * (1 / (ahead + behind))};
}

Nearest nearest_on_triangle(const dvec3& a, const dvec3& b, const dvec3& c) {
  const dvec3 normal = face_normal(a, b, c);
  const dvec3 areas(glm::dot(normal, glm::cross(b, c - b)), glm::dot(normal, glm::cross(c, a - c)),
                    glm::dot(normal, glm::cross(a, b - a)));
  if (std::min({areas.x, areas.y, areas.z}) > 0) {
    return {normal * (glm::dot(normal, a) / squared(normal)), areas / (areas.x + areas.y + areas.z)};
  }
  // A triangle with next to no area has no reliable inside, so all of its edges are tried.
  const bool sliver = squared(normal) <= 1e-20 * squared(b - a) * squared(c - a);
  Nearest best{dvec3(unlimited), dvec3(0)};
  if (sliver || areas.z <= 0) {
    try_edge(best, a, b, 0);
  }
  if (sliver || areas.x <= 0) {
    try_edge(best, b, c, 1);
  }
  if (sliver || areas.y <= 0) {
    try_edge(best, c, a, 2);
  }
  return best;
}

namespace {

constexpr int max_approach_steps = 128;  // Only curved pairs take more than about ten.
constexpr int max_approach_ties = 8;

// Walks a simplex toward the origin.
class Approach {
 public:
  explicit Approach(const Difference& difference) : difference_(difference) {
    const dvec3 guess = difference.query.middle() - difference.target.middle();
    simplex_.corners[0] = difference.support(guess);
    simplex_.size = 1;
    nearest_ = {simplex_.corners[0].point, {1, 0, 0}};
    size_ = largest(nearest_.point) + largest(guess) + difference.radius();
    first_direction_ = guess;
  }

  // Goes on until the cores are known to be nearer than `near` or no nearer than `far`, or until it can get no closer.
  enum class End : std::uint8_t { near, far, closest, contact };

  End run(double near, double far) {
    if (beyond(first_direction_, nearest_.point, far)) {
      return End::far;
    }
    for (int step = 0; step < max_approach_steps; ++step) {
      const dvec3 v = nearest_.point;
      const double distance2 = squared(v);
      if (near > 0 && distance2 < squared(near)) {
        return End::near;
      }
      if (distance2 <= squared(contact_share * size_)) {
        return End::contact;
      }
      const Corner corner = difference_.support(-v);
      if (beyond(-v, corner.point, far)) {
        return End::far;
      }
      size_ = std::max(size_, largest(corner.point));
      if (const double gain = glm::dot(v, v - corner.point);
          gain <= 0 || squared(gain) <= squared(2e-15 * size_) * distance2) {
        break;
      }
      parted_ = parted_ || beyond(-v, corner.point, 1e-12 * size_);
      const Step result = take(corner, distance2);
      if (result == Step::enclosed) {
        return End::contact;
      }
      if (result == Step::stalled) {
        break;
      }
    }
    return End::closest;
  }

  [[nodiscard]] const Simplex& simplex() const { return simplex_; }

  [[nodiscard]] Contact contact() const {
    const double distance = glm::length(nearest_.point);
    dvec3 point(0);
    for (int i = 0; i < simplex_.size; ++i) {
      point += simplex_.corners[static_cast<std::size_t>(i)].on_target * nearest_.weights[i];
    }
    return {distance, nearest_.point / -distance, point};
  }

 private:
  enum class Step : std::uint8_t { closer, stalled, enclosed };

  // Whether the support plane through `point` leaves the origin at least `far` outside, which may be negative.
  static bool beyond(const dvec3& normal, const dvec3& point, double far) {
    const double gap = -glm::dot(normal, point);
    return gap * std::abs(gap) > far * std::abs(far) * squared(normal);
  }

  // Moves to the nearest face of the simplex with `corner` added.
  Step take(const Corner& corner, double distance2) {
    auto& c = simplex_.corners;
    std::array<std::size_t, 2> kept{0, 1};
    Nearest best{dvec3(unlimited), dvec3(0)};
    if (simplex_.size == 1) {
      best = nearest_on_segment(corner.point, c[0].point);
    } else if (simplex_.size == 2) {
      best = nearest_on_triangle(corner.point, c[0].point, c[1].point);
    } else {
      bool enclosed = true;
      for (std::size_t i = 0; i < 3; ++i) {
        const std::size_t j = (i + 1) % 3;
        const dvec3 normal = glm::cross(c[i].point - corner.point, c[j].point - corner.point);
        if (glm::dot(normal, corner.point) * glm::dot(normal, c[(i + 2) % 3].point - corner.point) < 0) {
          continue;
        }
        enclosed = false;
        const Nearest face = nearest_on_triangle(corner.point, c[i].point, c[j].point);
        if (squared(face.point) < squared(best.point)) {
          best = face;
          kept = {i, j};
        }
      }
      // A flat tetrahedron can seem to hold anything.
      if (enclosed && parted_) {
        return Step::stalled;
      }
      if (enclosed) {
        c[3] = corner;
        simplex_.size = 4;
        return Step::enclosed;
      }
    }
    // Near the end, and on a step toward a corner that is far off, the distance stays put to rounding while the
    // direction still improves. So ties go on.
    if (best.weights.x == 0 ||
        (squared(best.point) >= distance2 &&
         (++ties_ > max_approach_ties || squared(best.point) > squared(std::sqrt(distance2) + 4e-15 * size_)))) {
      return Step::stalled;
    }
    const std::array<Corner, 3> candidates{corner, c[kept[0]], c[simplex_.size > 1 ? kept[1] : 0]};
    simplex_.size = 0;
    nearest_ = {best.point, dvec3(0)};
    for (int i = 0; i < 3; ++i) {
      if (best.weights[i] > 0) {
        nearest_.weights[simplex_.size] = best.weights[i];
        c[static_cast<std::size_t>(simplex_.size++)] = candidates[static_cast<std::size_t>(i)];
      }
    }
    return Step::closer;
  }

  const Difference& difference_;
  Simplex simplex_;
  Nearest nearest_;
  dvec3 first_direction_;
  double size_;  // Of the largest coordinate seen, which sets the rounding error.
  int ties_ = 0;
  bool parted_ = false;  // A plane has been found between the cores.
};

// Whether the origin lies deeper than `depth` in the tetrahedron.
bool well_inside(const Simplex& simplex, double depth) {
  const auto& c = simplex.corners;
  for (std::size_t i = 0; i < 4; ++i) {
    const dvec3& a = c[i].point;
    const dvec3 normal = glm::cross(c[(i + 1) % 4].point - a, c[(i + 2) % 4].point - a);
    const double height = glm::dot(normal, a);
    if (height * glm::dot(normal, c[(i + 3) % 4].point - a) >= 0 ||
        squared(height) <= squared(depth) * squared(normal)) {
      return false;
    }
  }
  return true;
}

// For cores that meet: whether the simplex shows that their distance, negative for a depth, is below `reach`.
bool is_plainly_deeper(const Simplex& simplex, double reach) {
  return reach > 0 || (simplex.size == 4 && well_inside(simplex, -reach));
}

std::optional<Contact> in_closed_form(const Convex& query, const Convex& target, double least) {
  if (target.kind == Kind::triangle && query.kind != Kind::hull) {
    return quick_separation(query, target.axes, least);
  }
  return separation_by_axes(query, target, least);
}

Contact with_radii(const Contact& cores, const Difference& difference) {
  return {cores.distance - difference.radius(), cores.normal, cores.point + cores.normal * difference.target.radius};
}

}  // namespace

std::optional<dvec3> parting_normal(const Difference& difference) {
  Approach approach(difference);
  return approach.run(0, 1e100) == Approach::End::contact ? std::nullopt : std::optional(approach.contact().normal);
}

Contact separation(const Convex& query, const Convex& target) {
  const std::optional<Contact> quick = in_closed_form(query, target, -unlimited);
  return quick ? *quick : general_separation(query, target);
}

Contact general_separation(const Convex& query, const Convex& target) {
  const Difference difference{query, target};
  Approach approach(difference);
  const bool meet = approach.run(0, 1e100) == Approach::End::contact;
  return with_radii(meet ? least_way_out(difference, approach.simplex(), unlimited) : approach.contact(), difference);
}

std::optional<Contact> separation_unless_sunk(const Convex& query, const Convex& target, double tolerance) {
  if (const std::optional<Contact> quick = in_closed_form(query, target, -tolerance)) {
    return quick->distance < -tolerance ? std::nullopt : quick;
  }
  const Difference difference{query, target};
  const double reach = difference.radius() - tolerance;
  Approach approach(difference);
  const Approach::End end = approach.run(reach, 1e100);
  if (end == Approach::End::closest) {
    return with_radii(approach.contact(), difference);
  }
  if (end == Approach::End::near || is_plainly_deeper(approach.simplex(), reach)) {
    return std::nullopt;
  }
  const Contact way = least_way_out(difference, approach.simplex(), -reach);
  return way.distance < reach ? std::nullopt : std::optional(with_radii(way, difference));
}

bool overlaps(const Convex& query, const Convex& target, double tolerance) {
  if (const std::optional<Contact> quick = in_closed_form(query, target, unlimited)) {
    return quick->distance < -tolerance;
  }
  const Difference difference{query, target};
  const double reach = difference.radius() - tolerance;
  Approach approach(difference);
  const Approach::End end = approach.run(reach, reach);
  if (end != Approach::End::contact) {
    return end == Approach::End::near;
  }
  return is_plainly_deeper(approach.simplex(), reach) ||
         least_way_out(difference, approach.simplex(), -reach).distance < reach;
}

}  // namespace sonde::detail
