// Rays against surfaces.
//
// A triangle is hit if the line passes within the rounding error of it. Neighbours therefore overlap a little, and no
// ray slips between them, nor between two bodies laid edge to edge.
#include "collide/surface.hpp"

namespace sonde::detail {
namespace {

// Where a ray goes through a triangle.
struct Piercing {
  double distance;
  bool back_face;
  dvec3 front;  // Unit.
  dvec3 weights;
};

bool is_on_edge(const dvec3& weights) { return std::min({weights.x, weights.y, weights.z}) < 1e-9; }

class RayTest {
 public:
  [[gnu::always_inline]] RayTest(const RayQuery& ray, const Surface& surface, PackedTriangle triangle)
      : ray_(ray), surface_(surface), triangle_(triangle) {}

  // `counted` has the distances of the last front and back crossings reported, or -1. Triangles that meet those at an
  // edge or a corner are the same crossings.
  [[gnu::always_inline]] std::optional<Piercing> run(bool both_sides, const std::array<double, 2>& counted) const {
    const Target& target = surface_.target();
    const dvec3 direction = surface_.local_direction(ray_.direction);
    const dvec3 corner = triangle_.corner(0);
    const dvec3 first = triangle_.corner(1) - corner;
    const dvec3 second = triangle_.corner(2) - corner;
    const dvec3 normal = glm::cross(first, second);
    const dvec3 to_corner = corner - surface_.local_point(dvec3(0));
    const double rate = glm::dot(normal, direction);
    if (rate > 0 && !both_sides) {
      return std::nullopt;
    }
    const double depth = glm::dot(normal, to_corner);
    const double area2 = squared(normal * surface_.inverse_scale());
    if (squared(depth) <= squared(target.tolerance()) * area2) [[unlikely]] {
      if (std::optional<Piercing> start; starts_in_plane(start)) {
        return counted[0] < 0 ? start : std::nullopt;
      }
    }
    if (depth * rate < 0) {
      return std::nullopt;
    }
    const dvec3 moment = glm::cross(direction, to_corner) * std::copysign(1.0, rate);
    const double share1 = -glm::dot(second, moment);
    const double share2 = glm::dot(first, moment);
    const dvec3 shares(std::abs(rate) - share1 - share2, share1, share2);
    double time = depth / rate;
    dvec3 weights = shares * (1 / std::abs(rate));
    if (const double least = std::min({shares.x, shares.y, shares.z}); least <= widest_margin()) [[unlikely]] {
      const double margin = this->margin();
      // One seen edge-on is narrower than its neighbours' margins.
      if (least < -margin || std::abs(rate) <= 0.25 * margin) {
        return std::nullopt;
      }
      if (least < 0) {
        const Nearest nearest = nearest_to_line();
        if (squared(dvec2(nearest.point)) > squared(1.5 * target.noise) || nearest.point.z < -target.tolerance()) {
          return std::nullopt;
        }
        weights = nearest.weights;
        time = std::max(nearest.point.z, 0.0);
      } else if (squared(rate) < 1e-8 * area2) {
        // Where a graze crosses the plane is uncertain, and may be well past the edge. The weights are not.
        time = std::max(glm::dot(surface_.facet(triangle_).corners * weights, ray_.direction), 0.0);
      }
    }
    const double last = counted[rate > 0 ? 1 : 0];
    if (last >= 0 && (time - last * (1 + 1e-13)) * std::abs(rate) <= 32 * target.noise * std::sqrt(area2)) {
      return std::nullopt;
    }
    return Piercing{tidy(time), rate > 0, surface_.unit_normal(normal), weights};
  }

 private:
  // How far rounding can put a share out.
  [[nodiscard, gnu::noinline]] double margin() const {
    const dvec3 error = absolute(surface_.inverse_scale()) * surface_.target().noise;
    const dvec3 speed = absolute(surface_.local_direction(ray_.direction));
    const dvec3 moment(speed.y * error.z + speed.z * error.y, speed.z * error.x + speed.x * error.z,
                       speed.x * error.y + speed.y * error.x);
    const dvec3 corner = triangle_.corner(0);
    return glm::dot(absolute(triangle_.corner(1) - corner) + absolute(triangle_.corner(2) - corner), moment);
  }

  // No triangle's is wider.
  [[nodiscard]] double widest_margin() const {
    const double stretch = largest(surface_.inverse_scale());
    return 32 * surface_.target().reach * surface_.target().noise * stretch * stretch * stretch;
  }

  // The margins are rough, and those of a sharp corner reach far past it. So this looks along the ray, which is z.
  [[nodiscard, gnu::noinline]] Nearest nearest_to_line() const {
    const Heading frame = Heading::along(ray_.direction);
    const dmat3 corners = surface_.facet(triangle_).corners;
    const dmat3 seen = glm::transpose(dmat3(frame.right, frame.up, dvec3(0))) * corners;
    const auto [point, weights] = nearest_on_triangle(seen[0], seen[1], seen[2]);
    return {{point.x, point.y, glm::dot(corners * weights, ray_.direction)}, weights};
  }

  // Deals with a ray that starts on the triangle or runs in its plane. False if it does neither.
  [[gnu::noinline]] bool starts_in_plane(std::optional<Piercing>& piercing) const {
    const Facet facet = surface_.facet(triangle_);
    const double cosine = glm::dot(facet.front, ray_.direction);
    const Nearest nearest = facet.nearest_to(dvec3(0));
    if (squared(nearest.point) > squared(surface_.target().tolerance())) {
      return std::abs(cosine) <= parallel;
    }
    // Either way from a double-sided surface is a way of leaving it.
    if (cosine < -parallel && !surface_.data().double_sided && !leaves_over_edge(facet)) {
      piercing = {0, false, facet.front, nearest.weights};
    }
    return true;
  }

  // Whether the ray starts on a convex edge, and goes off the face on its other side.
  [[nodiscard]] bool leaves_over_edge(const Facet& facet) const {
    const double tolerance = surface_.target().tolerance();
    const auto is_left = [&](const Facet& other) {
      return glm::dot(other.front, ray_.direction) > parallel &&
             facet.reach(other.corner(0), other.front) <= tolerance && other.is_within(tolerance, dvec3(0));
    };
    return surface_.find_around(dvec3(0), tolerance, is_left).has_value();
  }

  const RayQuery& ray_;
  const Surface& surface_;
  PackedTriangle triangle_;
};

// Goes through a ray's crossings in order.
class RayCast {
 public:
  RayCast(const RayQuery& ray, const Posed& surface, bool both_sides)
      : ray_(ray),
        surface_(surface),
        both_sides_(both_sides || surface.form.surface().double_sided),
        start_(head_start(ray.origin - surface.pose.position, ray.direction, surface.reach)) {}

  // Finds the first that has not been passed or, with `Any`, whether there is one.
  template <bool Any>
  [[gnu::always_inline]] bool find(double limit) {
    distance_ = limit;
    triangle_ = no_ref;
    const auto visit = [this](PackedTriangle triangle) { return !offer(triangle) || !Any; };
    return kernels().ray_surface[Any](ray_, surface_, start_, both_sides_, distance_, visit) || triangle_ != no_ref;
  }

  [[nodiscard, gnu::always_inline]] Hit hit() const {
    Hit hit = make_hit(distance_, ray_.origin + ray_.direction * distance_, normal_, normal_);
    if (is_on_edge(weights_)) [[unlikely]] {
      const Target target(surface_, ray_.origin);
      hit.surface_normal =
          from_glm(Surface(target).most_opposing({0, normal_, on_edge_}, normal_, ray_.direction, both_sides_) + 0.0);
    }
    hit.triangle = triangle_;
    hit.barycentric = {weights_.x, weights_.y, weights_.z};
    hit.back_face = back_face_;
    return hit;
  }

  // Goes on past the last one found, which `counts` if it was reported.
  void pass(bool counts) {
    passed_ = {distance_, triangle_};
    start_ = std::max(start_, distance_ * (1 - 1e-12));
    if (counts) {
      counted_[back_face_ ? 1 : 0] = distance_;
    }
  }

 private:
  // Most walks offer one triangle or none. What it takes to test one is made here, while the walk waits for memory.
  bool offer(PackedTriangle triangle) {
    const Target target(surface_, ray_.origin);
    const Surface surface(target);
    const std::optional<Piercing> found = RayTest(ray_, surface, triangle).run(both_sides_, counted_);
    if (!found) {
      return false;
    }
    const std::pair order(found->distance, triangle.number());
    if (order >= std::pair(distance_, triangle_) || order <= passed_) {
      return false;
    }
    std::tie(distance_, triangle_) = order;
    back_face_ = found->back_face;
    normal_ = found->back_face ? -found->front : found->front;
    weights_ = found->weights;
    if (is_on_edge(weights_)) [[unlikely]] {
      on_edge_ = surface.facet(triangle).corners * weights_;
    }
    return true;
  }

  const RayQuery& ray_;
  const Posed& surface_;
  bool both_sides_;
  double start_;  // Of the search.
  std::pair<double, std::uint32_t> passed_{-1, 0};
  std::array<double, 2> counted_{-1, -1};
  // Of the nearest so far.
  double distance_;
  std::uint32_t triangle_;
  bool back_face_;
  dvec3 normal_;
  dvec3 weights_;
  dvec3 on_edge_;  // The point of the triangle, which the ray may pass a little way off.
};

}  // namespace

void cast_at_surface(const RayQuery& ray, const Posed& surface, const Search& search) {
  if (ray.direction == dvec3(0)) {
    return;
  }
  RayCast cast(ray, surface, search.flags.both_sides);
  if (!search.wants_details()) {
    if (cast.find<true>(search.limit)) {
      search.report(bare_hit);
    }
    return;
  }
  while (cast.find<false>(search.limit)) {
    Hit hit = cast.hit();
    const bool counts = search.accepts(hit);
    if (counts && !(search.report(hit) && search.flags.all_crossings)) [[likely]] {
      return;
    }
    cast.pass(counts);
  }
}

}  // namespace sonde::detail
