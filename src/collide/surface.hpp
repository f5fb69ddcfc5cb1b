// Queries against meshes and height fields.
#pragma once

#include "collide/simplex.hpp"
#include "collide/solid.hpp"

namespace sonde::detail {

// A triangle of a posed surface, relative to the query.
struct Facet {
  dmat3 corners;
  dvec3 front;  // Unit.
  std::uint32_t number;

  [[nodiscard]] const dvec3& corner(int i) const { return corners[i]; }
  [[nodiscard]] Convex convex() const { return Convex::triangle(corners); }
  [[nodiscard]] Nearest nearest_to(const dvec3& point) const {
    return nearest_on_triangle(corner(0) - point, corner(1) - point, corner(2) - point);
  }
  [[nodiscard]] bool is_within(double distance, const dvec3& point) const {
    return squared(nearest_to(point).point) <= squared(distance);
  }
  // The weights of its corners at a point of it.
  [[nodiscard]] dvec3 weights_at(const dvec3& point) const {
    const dvec3 shares = corner_shares(corners, front, point);
    const double total = shares.x + shares.y + shares.z;
    return total > 0 ? shares / total : nearest_to(point).weights;
  }
  // For the edge from each corner: positive if `point`, which lies in its plane, is more than `margin` inside that.
  [[nodiscard]] dvec3 room_at(const dvec3& point, double margin) const {
    // A mirror reverses the order of the corners.
    const dvec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
    const dvec3 up = front * std::copysign(1.0, glm::dot(normal, front));
    const auto room = [&](int from, int to) {
      const dvec3 edge = corner(to) - corner(from);
      const double inside = glm::dot(up, glm::cross(edge, point - corner(from)));
      return inside * std::abs(inside) - squared(margin) * squared(edge);
    };
    return {room(0, 1), room(1, 2), room(2, 0)};
  }
  // How far its farthest corner lies from `point` in `direction`.
  [[nodiscard]] double reach(const dvec3& point, const dvec3& direction) const {
    return glm::dot(direction, corners[farthest_corner(corners, direction)] - point);
  }
};

// The triangles that a sweep has been offered, among which are all that it touches where it stops.
class Offered {
 public:
  void add(const Facet& facet) { facets_[count_++ % facets_.size()] = facet; }
  // Empty if there were too many.
  [[nodiscard]] std::span<const Facet> all() const {
    return std::span(facets_).first(count_ <= facets_.size() ? count_ : 0);
  }

 private:
  std::array<Facet, 16> facets_;
  std::size_t count_ = 0;
};

// How far a query can go before it could meet anything, if it sets out at `from` and meets nothing farther out on
// any axis than `reach`. Culling starts there, as floats would blur a distant start.
inline double head_start(const dvec3& from, const dvec3& direction, double reach) {
  const double ahead = -glm::dot(from, direction);
  if (ahead > 8 * reach) [[unlikely]] {
    return ahead - 2 * reach;
  }
  return 0;
}

// A posed, scaled surface. Its trees stay in its own coordinates, so queries are taken there to be culled.
class Surface {
 public:
  explicit Surface(const Target& target)
      : target_(target), data_(target.form.surface()), inverse_scale_(1.0 / target.form.size) {}

  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] const SurfaceData& data() const { return data_; }
  [[nodiscard]] const dvec3& inverse_scale() const { return inverse_scale_; }

  [[nodiscard]] dvec3 local_direction(const dvec3& v) const {
    return (target_.is_turned ? v * target_.rotation : dvec3(v.x, v.y, v.z)) * inverse_scale_;
  }
  [[nodiscard]] dvec3 local_point(const dvec3& p) const { return local_direction(p - target_.offset); }
  // Dividing by the scale keeps the outside outside under a mirror.
  [[nodiscard]] dvec3 unit_normal(const dvec3& local) const {
    const dvec3 normal = unit(local * inverse_scale_);
    return target_.is_turned ? target_.rotation * normal : normal;
  }

  [[nodiscard, gnu::always_inline]] Facet facet(PackedTriangle triangle) const {
    const dmat3 local(triangle.corner(0), triangle.corner(1), triangle.corner(2));
    const auto place = [&](int i) {
      const dvec3 scaled = local[i] * target_.form.size;
      return (target_.is_turned ? target_.rotation * scaled : scaled) + target_.offset;
    };
    const dvec3 normal = glm::cross(local[1] - local[0], local[2] - local[0]);
    return {{place(0), place(1), place(2)}, unit_normal(normal), triangle.number()};
  }

  // For culling against `query` at rest. With `against` not zero, triangles whose fronts point along it are dropped.
  [[nodiscard]] SolidPath place(const SolidQuery& query, const dvec3& at, const dvec3& against,
                                double margin = 0) const {
    SolidPath path = SolidPath::of(query.rough, target_.posed, at - target_.offset, target_.noise + margin);
    path.against = to_quad(against);
    return path;
  }

  // The same for one that moves.
  [[nodiscard]] SolidPath path(const SolidQuery& query, const dvec3& from, const dvec3& direction, const dvec3& against,
                               double margin) const {
    const double start = head_start(from - target_.offset, direction,
                                    target_.reach + largest(query.form.centre()) + query.size + margin);
    SolidPath path = place(query, from + direction * start, against, margin + seam());
    path.direction = to_quad(direction);
    path.start = start;
    return path;
  }

  // The first for which `holds`, of the triangles that may be within `distance` of `point`. Most callers have a cheaper
  // question to ask before `is_within`.
  std::optional<Facet> find_around(const dvec3& point, double distance, FunctionRef<bool(const Facet&)> holds) const;

  // How near to a point of one triangle another has to be to share it. It does not grow with the distance from the
  // world's origin, since both are placed from the same rounded offset.
  [[nodiscard]] double seam() const { return 16 * noise_share * (largest(target_.offset) + target_.reach); }

  // Of the triangles that meet at a contact on an edge or a corner, the normal that most opposes `motion`. They are
  // searched for, unless they are known to be among `nearby`.
  [[nodiscard]] dvec3 most_opposing(const Contact& contact, const dvec3& known, const dvec3& motion, bool both_sides,
                                    std::span<const Facet> nearby = {}) const;

  // The hit for a contact with one of its triangles, which the query meets from the side `face`.
  [[nodiscard]] static Hit hit(const Facet& facet, const dvec3& face, const dvec3& origin, const Contact& contact);
  // The same for a query that moves: at an edge the surface normal may be a neighbour's.
  [[nodiscard]] Hit hit(const Facet& facet, const dvec3& face, const dvec3& origin, const Contact& contact,
                        const dvec3& motion, bool both_sides, std::span<const Facet> nearby = {}) const;

 private:
  const Target& target_;
  const SurfaceData& data_;
  dvec3 inverse_scale_;
};

// A solid among the triangles of a surface.
struct Encounter {
  const Surface& surface;
  const SolidQuery& query;
  double tolerance;
  bool both_sides;
  std::span<const std::uint32_t> ignored;  // Numbers of triangles.

  Encounter(const Surface& triangles, const SolidQuery& solid, bool backs_too)
      : surface(triangles),
        query(solid),
        tolerance(triangles.target().tolerance(solid.size)),
        both_sides(backs_too || triangles.data().double_sided) {}

  // The triangles whose fronts point along this play no part.
  [[nodiscard]] dvec3 against() const { return both_sides ? dvec3(0) : query.heading.direction; }
  [[nodiscard]] bool passes_over(const Facet& facet) const {
    return glm::dot(facet.front, against()) > parallel ||
           (!ignored.empty() && std::ranges::count(ignored, facet.number) > 0);
  }
  [[nodiscard]] Convex query_at(const dvec3& position) const {
    Convex convex = query.convex;
    convex.centre = position;
    return convex;
  }

  // Offers the triangles that the query, set out from `from`, meets within `limit` or starts in. `visit` returns
  // whether to go on, and may lower the limit.
  void cast(const dvec3& from, const Heading& heading, const double& limit,
            FunctionRef<bool(const Facet&, const Meeting&)> visit, Offered* offered = nullptr) const;

  // The hit of a query that starts in overlap, if it does. Without `mtd`, only where that is.
  [[nodiscard]] std::optional<Hit> initial_overlap(bool mtd) const;
};

void cast_at_surface(const SolidQuery& query, const Target& target, const Search& search);
void nearest_of_surface(const dvec3& point, const Surface& surface, const Search& search);
// The query must be at rest.
Hit distance_to_surface(const SolidQuery& query, const Surface& surface);

}  // namespace sonde::detail
