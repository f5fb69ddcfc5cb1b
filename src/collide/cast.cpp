// A moving convex shape against a resting one: a line against their Minkowski difference.
//
// All is worked in a frame whose z axis is the line. A search in the xy plane first finds whether the line goes deeper
// into the difference than the tolerance, which is what tells a hit from sliding along. From the simplex that it
// leaves, a simplex method then walks down to the least z at which the line meets the difference. Every step gives an
// upper bound, from the simplex, and a lower one, from the support plane. Polytopes end exactly, with or without a
// radius.
#include "collide/polytope_pairs.hpp"
#include "collide/simplex.hpp"
#include "collide/triangle_pairs.hpp"

namespace sonde::detail {
namespace {

constexpr int max_steps = 128;  // Only cylinders take more than about ten.

constexpr int max_ties = 64;

// The point of an edge's shadow on the xy plane that is nearest to the line.
dvec2 nearest_in_plane(const Corner& from, const Corner& to) {
  const dvec2 a(from.point);
  const dvec2 edge = dvec2(to.point) - a;
  const double ahead = -glm::dot(a, edge);
  if (ahead <= 0 || ahead >= squared(edge)) {
    return ahead <= 0 ? a : dvec2(to.point);
  }
  return dvec2(edge.y, -edge.x) * (cross(a, edge) / squared(edge));
}

// A point of a simplex whose ball the line enters, and where.
struct Entry {
  double time = unlimited;
  dvec3 normal{0};
  dvec3 weights{0};
  dvec3 outward = normal;  // The same at any length, which is ready sooner.
};

class Cast {
 public:
  Cast(const Convex& query, const Convex& target, const Heading& heading, double tolerance)
      : frame_(heading),
        query_(turned(query)),
        target_(turned(target)),
        difference_{query_, target_},
        radius_(difference_.radius()),
        tolerance_(tolerance),
        rounded_(radius_ > 1e-3 * tolerance) {}

  std::optional<Contact> run(double limit) {
    const dvec2 middle(target_.middle() - query_.middle());
    const dvec2 toward = squared(middle) > 1e-200 ? -middle : dvec2(1, 0);
    if (!(radius_ > tolerance_ ? come_within_radius(toward) : surround_line(toward))) {
      return std::nullopt;
    }
    Contact bound{.distance = -unlimited};
    double size = 0;
    for (int step = 0; entry_.time > 0; ++step) {
      const dvec3 normal = entry_.normal;
      const Corner corner = support(entry_.outward);
      const double height = glm::dot(normal, corner.point) + radius_;
      if (normal.z * limit - height > tolerance_) {
        return std::nullopt;
      }
      size = std::max(size, largest(corner.point));
      const double gap = height - normal.z * entry_.time - (rounded_ ? 0 : radius_);
      // Rounding may have led the simplex off the line, to a time before the lower bound.
      const bool astray = gap < -1e-11 * size && normal.z < 0;
      if (!astray && gap <= 2e-15 * size) {
        break;
      }
      if (normal.z < 0 && height / normal.z > bound.distance) {
        bound = {height / normal.z, normal};
      }
      if (astray) {
        return contact(bound.distance, bound.normal);
      }
      if (step == max_steps || is_known(corner) || !advance(corner)) {
        if (gap > slack(size)) {
          return close_in(bound.distance);
        }
        break;
      }
    }
    return contact(entry_.time + (rounded_ || radius_ == 0 ? 0 : radius_ / entry_.normal.z), entry_.normal);
  }

 private:
  [[nodiscard, gnu::always_inline]] Convex turned(const Convex& shape) const {
    Convex local{.centre = frame_.local(shape.centre), .radius = shape.radius, .hull = shape.hull, .kind = shape.kind};
    if (shape.kind != Kind::sphere) {
      local.axes[1] = frame_.local(shape.axes[1]);
    }
    if (shape.kind > Kind::capsule) {
      local.axes[0] = frame_.local(shape.axes[0]);
      local.axes[2] = frame_.local(shape.axes[2]);
    }
    return local;
  }

  [[nodiscard, gnu::always_inline]] Corner support(const dvec3& direction) const {
    return difference_.support(direction);
  }

  // The gap that a search which has stalled may leave. On a cylinder's curve it nearly always stalls.
  [[nodiscard]] double slack(double size) const {
    if (rounded_) {
      return 1e-12 * size;
    }
    return query_.kind == Kind::cylinder || target_.kind == Kind::cylinder ? tolerance_
                                                                           : std::min(1e-9 * size, tolerance_);
  }

  [[nodiscard]] bool is_known(const Corner& corner) const {
    return corner.point == corners_[0].point || corner.point == corners_[1].point || corner.point == corners_[2].point;
  }

  // In a sliver, ratios of areas may describe a point far along it. The line then all but meets an edge.
  [[nodiscard]] dvec3 sound_weights() const {
    const dvec3 goal(0, 0, entry_.time);
    const dmat3 points(corners_[0].point - goal, corners_[1].point - goal, corners_[2].point - goal);
    Nearest best{points * entry_.weights, entry_.weights};
    for (int from = 0; from < 3 && squared(best.point) > squared(1e-6 * tolerance_); ++from) {
      try_edge(best, points[from], points[(from + 1) % 3], from);
    }
    return best.weights;
  }

  [[nodiscard]] Contact contact(double time, const dvec3& normal) const {
    const dmat3 on_target(corners_[0].on_target, corners_[1].on_target, corners_[2].on_target);
    const dvec3 weights = rounded_ ? entry_.weights : sound_weights();
    return {time, frame_.world(normal), frame_.world(on_target * weights + normal * target_.radius)};
  }

  // Newton's method on the gap, from a time before the contact, which it never passes. It is slow, but it does not
  // stall where the line runs through an edge of the simplex.
  [[nodiscard, gnu::cold]] Contact close_in(double earliest) const {
    Convex moved = query_;
    double time = std::max(earliest, 0.0);
    for (int step = 0;; ++step) {
      moved.centre.z = query_.centre.z + time;
      const Contact near = separation(moved, target_);
      if (near.distance <= 1e-6 * tolerance_ || near.normal.z >= 0 || step == max_steps) {
        return {time, frame_.world(near.normal), frame_.world(near.point)};
      }
      time -= near.distance / near.normal.z;
    }
  }

  // Moves the simplex toward a support point, if it can.
  bool advance(const Corner& corner) {
    if (!rounded_) {
      return pivot(corner);
    }
    if (roll_onto(corner)) {
      return true;
    }
    // Rounding may have picked the far end of a cylinder's side, toward which no step gains. A tilt picks the near one.
    const dvec3 back = corners_[0].point - corner.point;
    const Corner nearer = support(entry_.normal + back / largest(back) * 1e-8);
    return nearer.point != corner.point && !is_known(nearer) && roll_onto(nearer);
  }

  // Whether the line is more than `depth` inside the plane through `point`; `depth` may be negative.
  static bool deeper(const dvec2& normal, const dvec3& point, double depth) {
    const double height = glm::dot(normal, dvec2(point));
    return height * std::abs(height) > depth * std::abs(depth) * squared(normal);
  }

  // Shapes with no radius: the simplex is a triangle around the line, counter-clockwise in the xy plane.

  bool surround_line(const dvec2& toward) {
    const double depth = tolerance_ - radius_;
    const Corner a = support({toward, 0});
    if (!deeper(toward, a.point, depth)) {
      return false;
    }
    const dvec2 back(-a.point);
    const Corner b = support({back, 0});
    if (!deeper(back, b.point, depth)) {
      return false;
    }
    const bool left = cross(dvec2(a.point), dvec2(b.point)) <= 0;
    const Corner& first = left ? a : b;
    const Corner& second = left ? b : a;
    if (!clears(first, second, true, 0) || !clears(second, first, false, 0)) {
      return false;
    }
    const auto [p, q, r] = corners_;
    if (rounded_) {
      enter_triangle(p, q, r);
    } else {
      entry_ = enter_face(p.point, q.point, r.point);
    }
    entry_.time = std::min(entry_.time, std::max({p.point.z, q.point.z, r.point.z}));
    return true;
  }

  // Whether the outline between two of its points keeps clear of the line. If the line lies `beyond` their chord, this
  // also finds the triangle around it.
  bool clears(const Corner& from, const Corner& to, bool beyond, int level) {
    const double depth = tolerance_ - radius_;
    const dvec2 outward(to.point.y - from.point.y, from.point.x - to.point.x);
    if (!beyond && deeper(outward, from.point, depth)) {
      return true;
    }
    const Corner apex = support({outward, 0});
    if (!deeper(outward, apex.point, depth)) {
      return false;
    }
    const bool beyond_first = beyond && cross(dvec2(from.point), dvec2(apex.point)) < 0;
    const bool beyond_second = beyond && !beyond_first && cross(dvec2(apex.point), dvec2(to.point)) < 0;
    if (beyond) {
      corners_ = {from, apex, to};
    }
    if (level == 48 || --budget_ < 0 || apex.point == from.point || apex.point == to.point) {
      return true;
    }
    return beyond_second ? clears(apex, to, true, level + 1) && clears(from, apex, false, level + 1)
                         : clears(from, apex, beyond_first, level + 1) && clears(apex, to, false, level + 1);
  }

  // The weights of the corners at `point`. In a sliver, ratios of areas would describe a point far along it; solving
  // for one weight after the other does not.
  static dvec3 weights_at(const dvec3& a, const dvec3& b, const dvec3& c, const dvec2& point) {
    const dvec2 first(b - a);
    const dvec2 second(c - a);
    const dvec2 way = point - dvec2(a);
    const double of_c = cross(first, way) / cross(first, second);
    const double of_b = glm::dot(way - second * of_c, first) / squared(first);
    return {1 - of_b - of_c, of_b, of_c};
  }

  static Entry enter_face(const dvec3& a, const dvec3& b, const dvec3& c) {
    const dvec3 normal = -face_normal(a, b, c);
    const dvec3 shares = positive_part(areas_in_plane(a, b, c, dvec2(0)));
    const double total = shares.x + shares.y + shares.z;
    if (total <= 0 || normal.z >= 0) {
      return {.normal = {0, 0, -1}, .weights = {1, 0, 0}};
    }
    const dvec3 weights = shares / total;
    const double time = glm::dot(normal, a) / normal.z;
    return {std::clamp(time, std::min({a.z, b.z, c.z}), std::max({a.z, b.z, c.z})), unit(normal), weights, normal};
  }

  // Swaps `corner` in for the one without which the triangle still surrounds the line.
  bool pivot(const Corner& corner) {
    const dvec3 shares = areas_in_plane(corners_[0].point, corners_[1].point, corners_[2].point, dvec2(corner.point));
    // The ratio test. Its bias breaks ties toward the larger triangle, which matters when the line runs along an edge.
    // A share that is only rounding must not win by it, or the triangle left would be seen edge-on.
    const auto extent2 = [&](const Corner& other) { return squared(dvec2(other.point - corner.point)); };
    const double noise = 1e-15 * (extent2(corners_[0]) + extent2(corners_[1]) + extent2(corners_[2]));
    const dvec3 ratios = (shares - noise) * (1.0 / (entry_.weights + 1e-14));
    // Arithmetic, since a branch on which it is could not be predicted.
    const unsigned second = ratios.y > ratios.x ? 1 : 0;
    const unsigned out = second + (2 - second) * (ratios.z > std::max(ratios.x, ratios.y) ? 1 : 0);
    const Corner& next = corners_[(out + 1) % 3];
    const Corner& last = corners_[(out + 2) % 3];
    const Entry entry = enter_face(corner.point, next.point, last.point);
    if (entry.time == unlimited) {
      return false;
    }
    corners_ = {corner, next, last};
    entry_ = entry;
    return true;
  }

  // Shapes with a radius: the simplex has one to three corners, the others repeating them.

  bool come_within_radius(dvec2 toward) {
    const double reach = radius_ - tolerance_;
    Corner a = support({toward, 0});
    if (!deeper(toward, a.point, -reach)) {
      return false;
    }
    Corner b = a;
    for (int step = 0; step < max_steps; ++step) {
      toward = -nearest_in_plane(a, b);
      if (squared(toward) < squared(reach)) {
        break;
      }
      const Corner c = support({toward, 0});
      if (!deeper(toward, c.point, -reach) || glm::dot(toward, dvec2(c.point) + toward) <= 1e-14 * squared(toward)) {
        return false;
      }
      const dvec3 sides = areas_in_plane(a.point, b.point, c.point, dvec2(0));
      if (std::min({sides.x, sides.y, sides.z}) > 0 || std::max({sides.x, sides.y, sides.z}) < 0) {
        enter_triangle(a, b, c);
        return entry_.time != unlimited;
      }
      b = squared(nearest_in_plane(c, a)) < squared(nearest_in_plane(c, b)) ? a : b;
      a = c;
    }
    corners_ = {a, b, b};
    size_ = a.point == b.point ? 1 : 2;
    entry_ = enter_edge(a.point, b.point);
    return entry_.time != unlimited;
  }

  [[nodiscard]] Entry enter_edge(const dvec3& a, const dvec3& b) const {
    const dvec3 edge = b - a;
    const double across = squared(dvec2(edge));
    double share = edge.z < 0 ? 1 : 0;
    if (across > 1e-28 * squared(edge)) {
      const double room = squared(radius_) * across - squared(cross(dvec2(a), dvec2(edge)));
      if (room < 0) {
        return {};
      }
      share = (-glm::dot(dvec2(a), dvec2(edge)) - edge.z * std::sqrt(room / squared(edge))) / across;
    }
    const bool inner = share > 0 && share < 1;
    share = std::clamp(share, 0.0, 1.0);
    const dvec3 centre = a + edge * share;
    const double room = squared(radius_) - squared(dvec2(centre));
    if (room < 0 && !inner) {
      return {};
    }
    const double rise = std::sqrt(std::max(room, 0.0));
    return {centre.z - rise, dvec3(centre.x, centre.y, rise) / -radius_, {1 - share, share, 0}};
  }

  [[nodiscard]] Entry enter_plane(const dvec3& a, const dvec3& b, const dvec3& c) const {
    const dvec3 face = face_normal(a, b, c);
    // Three corners in a row have a normal and an inside by rounding alone.
    if (face.z == 0 ||
        squared(face) <= 1e-29 * (squared(a) + squared(b) + squared(c)) * (squared(b - a) + squared(c - a))) {
      return {};
    }
    const dvec3 normal = face / -std::copysign(glm::length(face), face.z);
    const dvec3 weights = weights_at(a, b, c, dvec2(normal) * -radius_);
    if (!(weights.x >= 0 && weights.y >= 0 && weights.z >= 0)) {
      return {};
    }
    return {glm::dot(weights, dvec3(a.z, b.z, c.z)) + radius_ * normal.z, normal, weights};
  }

  // Moves to the best face or edge that has `corner`, if that is no worse.
  bool roll_onto(const Corner& corner) {
    const std::array<Corner, 3> old = corners_;
    Entry best;
    std::array<std::size_t, 2> kept{0, 0};
    for (std::size_t i = 0; i < (size_ == 3 ? 3 : size_ - 1); ++i) {
      const std::size_t j = (i + 1) % 3;
      if (const Entry entry = enter_plane(corner.point, old[i].point, old[j].point); entry.time < best.time) {
        best = entry;
        kept = {i, j};
      }
    }
    // The plane of a whole triangle is entered before any of its edges.
    for (std::size_t i = 0; i < size_ && (size_ == 3 || kept[0] == kept[1]); ++i) {
      // Measured from the old corner, so that a very small step toward the new one is not lost.
      if (const Entry entry = enter_edge(old[i].point, corner.point); entry.time < best.time) {
        best = {entry.time, entry.normal, {entry.weights.y, entry.weights.x, 0}};
        kept = {i, i};
      }
    }
    // Near the end the time stays put to rounding while the normal still improves, so ties go on.
    const double noise = 1e-15 * (largest(corner.point) + largest(old[0].point) + radius_);
    if (best.time == unlimited || best.weights.x == 0 || best.time > entry_.time + noise ||
        (best.time >= entry_.time && ++ties_ > max_ties)) {
      return false;
    }
    entry_ = best;
    size_ = kept[0] != kept[1] ? 3 : 1 + static_cast<std::size_t>(best.weights.y > 0);
    corners_ = {corner, size_ > 1 ? old[kept[0]] : corner, size_ > 1 ? old[kept[1]] : corner};
    return true;
  }

  // Enters the triangle of three corners, which surrounds the line.
  void enter_triangle(const Corner& a, const Corner& b, const Corner& c) {
    corners_ = {a, b, b};
    size_ = 2;
    entry_ = enter_edge(a.point, b.point);
    roll_onto(c);
  }

  const Heading& frame_;
  Convex query_;
  Convex target_;
  Difference difference_;
  double radius_;
  double tolerance_;
  bool rounded_;  // A radius too small for this is allowed for at the end.
  std::array<Corner, 3> corners_;
  std::size_t size_ = 3;
  Entry entry_;
  int ties_ = 0;
  int budget_ = max_steps;  // Of support points for the outline.
};

}  // namespace

std::optional<Contact> general_first_contact(const Convex& query, const Convex& target, const Heading& heading,
                                             double tolerance, double limit) {
  return Cast(query, target, heading, tolerance).run(limit);
}

std::optional<Contact> first_contact(const Convex& query, const Convex& target, const Heading& heading,
                                     double tolerance, double limit) {
  if (target.kind == Kind::triangle) {
    if (const std::optional<Contact> quick = quick_first_contact(query, target.axes, heading, tolerance)) {
      const double short_by = (quick->distance - limit) * -glm::dot(quick->normal, heading.direction);
      return quick->distance == unlimited || short_by > tolerance ? std::nullopt : quick;
    }
  }
  if (const std::optional<Contact> quick = first_contact_of_polytopes(query, target, heading, tolerance, limit)) {
    return quick->distance == unlimited ? std::nullopt : quick;
  }
  return general_first_contact(query, target, heading, tolerance, limit);
}

}  // namespace sonde::detail
