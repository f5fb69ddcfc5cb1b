// Rays against surfaces.
//
// A triangle is hit if the line passes within the rounding error of it. Neighbours therefore overlap a little, and no
// ray slips between them, nor between two bodies laid edge to edge.
#include "collide/surface.hpp"

namespace sonde::detail {
namespace {

struct Piercing {
  double distance = unlimited;
  std::uint32_t triangle = ~0U;
  bool back_face = false;
  dvec3 normal{0};  // In the surface's coordinates, of any length.
  dvec3 weights{0};

  [[nodiscard]] bool before(double other_distance, std::uint32_t other_triangle) const {
    return distance < other_distance || (distance == other_distance && triangle < other_triangle);
  }
};

class RayCast {
 public:
  RayCast(const RayQuery& ray, const Surface& surface, const Search& search)
      : ray_(ray),
        surface_(surface),
        origin_(surface.local_point(dvec3(0))),
        direction_(surface.local_direction(ray.direction)),
        tolerance_(surface.target().tolerance()),
        both_sides_(search.flags.both_sides || surface.data().double_sided),
        any_(!search.wants_details()) {}

  // Finds the first crossing after the last one found.
  bool next(double limit) {
    last_ = std::pair(best_.distance == unlimited ? -1 : best_.distance, best_.triangle);
    best_ = {.distance = limit};
    const double start = std::max(surface_.head_start(dvec3(0), ray_.direction, 0), last_.first * (1 - 1e-12));
    const Path path{origin_ + direction_ * start, direction_, absolute(surface_.inverse_scale()) * tolerance_, start};
    const bool sure =
        kernels().ray_surface(surface_.data(), path, both_sides_, any_, best_.distance, [&](PackedTriangle triangle) {
          test(triangle);
          return !any_ || best_.triangle == ~0U;
        });
    return sure || best_.triangle != ~0U;
  }

  // Other triangles that meet the last crossing at an edge or a corner are the same crossing.
  void count_crossing() { counted_[best_.back_face ? 1 : 0] = best_.distance; }

  [[nodiscard]] Hit hit() const {
    const dvec3 front = surface_.unit_normal(best_.normal);
    const dvec3 normal = best_.back_face ? -front : front;
    const dvec3 point = ray_.direction * best_.distance;
    const dvec3& weights = best_.weights;
    const bool on_edge = std::min({weights.x, weights.y, weights.z}) < 1e-9;
    Hit hit =
        make_hit(best_.distance, ray_.origin + point, normal,
                 on_edge ? surface_.most_opposing({0, normal, point}, normal, ray_.direction, both_sides_) : normal);
    hit.triangle = best_.triangle;
    hit.barycentric = {weights.x, weights.y, weights.z};
    hit.back_face = best_.back_face;
    return hit;
  }

 private:
  // The rounding error of the line's moment.
  [[nodiscard]] dvec3 slack() const {
    const dvec3 error = absolute(surface_.inverse_scale()) * surface_.target().noise;
    const dvec3 speed = absolute(direction_);
    return {speed.y * error.z + speed.z * error.y, speed.z * error.x + speed.x * error.z,
            speed.x * error.y + speed.y * error.x};
  }

  void test(PackedTriangle triangle) {
    const dvec3 corner = triangle.corner(0);
    const dvec3 first = triangle.corner(1) - corner;
    const dvec3 second = triangle.corner(2) - corner;
    const dvec3 normal = glm::cross(first, second);
    const dvec3 to_corner = corner - origin_;
    const double rate = glm::dot(normal, direction_);
    if (rate > 0 && !both_sides_) {
      return;
    }
    const double depth = glm::dot(normal, to_corner);
    const double area2 = squared(normal * surface_.inverse_scale());
    if (squared(depth) <= squared(tolerance_) * area2 && starts_in_plane(triangle, normal)) [[unlikely]] {
      return;
    }
    const dvec3 moment = glm::cross(direction_, to_corner) * std::copysign(1.0, rate);
    const double share1 = -glm::dot(second, moment);
    const double share2 = glm::dot(first, moment);
    const dvec3 shares(std::abs(rate) - share1 - share2, share1, share2);
    const double least = std::min({shares.x, shares.y, shares.z});
    const double margin = glm::dot(absolute(first) + absolute(second), slack());
    // One seen edge-on is narrower than its neighbours' margins.
    if (least < -margin || std::abs(rate) <= 0.25 * margin || depth * rate < 0) {
      return;
    }
    double time = depth / rate;
    dvec3 weights = shares * (1 / std::abs(rate));
    if (least < 0) [[unlikely]] {
      // The margins are rough, and those of a sharp corner reach far past it. So look along the ray.
      const Heading frame = Heading::along(ray_.direction);
      const dmat3 corners = surface_.facet(triangle).convex.axes;
      const dmat3 seen = glm::transpose(dmat3(frame.right, frame.up, dvec3(0))) * corners;
      const Nearest nearest = nearest_on_triangle(seen[0], seen[1], seen[2]);
      if (squared(nearest.point) > squared(1.5 * surface_.target().noise)) {
        return;
      }
      weights = nearest.weights;
      time = std::max(glm::dot(corners * weights, ray_.direction), 0.0);
    }
    const double counted = counted_[rate > 0 ? 1 : 0];
    if (counted < 0 ||
        (time - counted * (1 + 1e-13)) * std::abs(rate) > 32 * surface_.target().noise * std::sqrt(area2)) {
      offer({tidy(time), triangle.number(), rate > 0, normal, weights});
    }
  }

  void offer(const Piercing& crossing) {
    if (crossing.before(best_.distance, best_.triangle) && std::pair(crossing.distance, crossing.triangle) > last_) {
      best_ = crossing;
    }
  }

  // Deals with a ray that starts on the triangle or runs in its plane. False if it does neither.
  [[gnu::noinline]] bool starts_in_plane(PackedTriangle triangle, const dvec3& normal) {
    const Facet facet = surface_.facet(triangle);
    const double cosine = glm::dot(facet.front, ray_.direction);
    const Nearest nearest = facet.nearest_to(dvec3(0));
    if (squared(nearest.point) > squared(tolerance_)) {
      return std::abs(cosine) <= parallel;
    }
    // Either way from a double-sided surface is a way of leaving it.
    if (cosine < -parallel && !surface_.data().double_sided && counted_[0] < 0 && !leaves_over_edge(facet)) {
      offer({0, triangle.number(), false, normal, nearest.weights});
    }
    return true;
  }

  // Whether the ray starts on a convex edge, and goes off the face on its other side.
  [[nodiscard]] bool leaves_over_edge(const Facet& facet) const {
    bool leaves = false;
    surface_.around(dvec3(0), tolerance_, [&](const Facet& other) {
      leaves = leaves || (glm::dot(other.front, ray_.direction) > parallel &&
                          facet.reach(other.corner(0), other.front) <= tolerance_);
    });
    return leaves;
  }

  const RayQuery& ray_;
  const Surface& surface_;
  dvec3 origin_;
  dvec3 direction_;
  double tolerance_;
  bool both_sides_;
  bool any_;
  Piercing best_;
  std::pair<double, std::uint32_t> last_;
  std::array<double, 2> counted_{-1, -1};  // The distances of the last front and back crossings reported.
};

}  // namespace

void cast_at_surface(const RayQuery& ray, const Target& target, const Search& search) {
  if (ray.direction == dvec3(0)) {
    return;
  }
  const Surface surface(target);
  RayCast cast(ray, surface, search);
  while (cast.next(search.limit)) {
    if (!search.wants_details()) {
      search.report(bare_hit);
      return;
    }
    if (Hit hit = cast.hit(); search.accepts(hit)) {
      if (!search.report(hit) || !search.flags.all_crossings) {
        return;
      }
      cast.count_crossing();
    }
  }
}

}  // namespace sonde::detail
