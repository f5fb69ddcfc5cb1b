// Cutting planes find a free position: each obstacle met rules out a half-space, and the shape goes to the nearest
// position that is left. Where those planes may have ruled out too much, the shape then slides back toward its start.
#include "collide/push_out.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace sonde::detail {
namespace {

constexpr std::size_t max_planes = 24;

// Allows the positions x with normal . x >= offset.
struct Wall {
  dvec3 normal;
  double offset;
};

// The allowed position nearest to the origin.
class Walls {
 public:
  [[nodiscard]] const dvec3& nearest() const { return nearest_; }

  // `slack` is a share of the distance from the origin.
  [[nodiscard]] bool allow(const dvec3& x, double slack) const {
    return std::ranges::all_of(std::span(walls_).first(count_), [&](const Wall& wall) {
      return glm::dot(wall.normal, x) >= wall.offset - slack * largest(x);
    });
  }

  // False, with nothing changed, if no position would be left or there is no room.
  bool add(const Wall& wall) {
    if (count_ == walls_.size()) {
      return false;
    }
    // If the new wall matters, the answer lies on it, and on up to two of the others.
    best_ = dvec3(unlimited);
    walls_[count_++] = wall;
    consider(nearest_);
    consider(wall.normal * wall.offset);
    for (std::size_t i = 0; i + 1 < count_ && best_ != nearest_; ++i) {
      const dvec3 edge = glm::cross(wall.normal, walls_[i].normal);
      consider_corner(wall, walls_[i], {squared(edge) > 0 ? unit(edge) : edge, 0});
      for (std::size_t j = 0; j < i; ++j) {
        consider_corner(wall, walls_[i], walls_[j]);
      }
    }
    if (best_.x == unlimited) {
      --count_;
      return false;
    }
    nearest_ = best_;
    return true;
  }

 private:
  void consider_corner(const Wall& a, const Wall& b, const Wall& c) {
    const dvec3 edge = glm::cross(b.normal, c.normal);
    if (const double volume = glm::dot(a.normal, edge); std::abs(volume) > 1e-5) {
      consider(
          (edge * a.offset + glm::cross(c.normal, a.normal) * b.offset + glm::cross(a.normal, b.normal) * c.offset) /
          volume);
    }
  }

  void consider(const dvec3& x) {
    if (squared(x) < squared(best_) && allow(x, 1e-10)) {
      best_ = x;
    }
  }

  std::array<Wall, max_planes> walls_;
  std::size_t count_ = 0;
  dvec3 nearest_{0};
  dvec3 best_{0};
};

// The planes met so far, and what is known of them.
struct Cuts {
  Walls walls;
  Walls sides;  // The same through the start: a way out leads behind none of them.
  bool snug = true;

  bool add(const Way& way, const dvec3& position) {
    snug = snug && way.snug;
    sides.add({way.contact.normal, 0});
    return walls.add({way.contact.normal, glm::dot(way.contact.normal, position) - way.contact.distance});
  }
};

Push cut(std::span<const Way> first, const Obstacles& obstacles, Cuts& cuts) {
  bool feasible = std::ranges::all_of(first, [&](const Way& way) { return cuts.add(way, dvec3(0)); });
  while (feasible) {
    const dvec3 position = cuts.walls.nearest();
    const std::optional<Way> way = obstacles.overlap(position);
    if (!way) {
      break;
    }
    feasible = cuts.add(*way, position);
  }
  return {cuts.walls.nearest(), feasible};
}

// For a shape that is wedged: the nearest free place of a few along and across its first way out.
std::optional<dvec3> escape(const dvec3& normal, const Walls& sides, const Obstacles& obstacles) {
  const Heading frame = Heading::along(normal);
  for (const double sizes : {0.5, 1.0, 2.0, 4.0, 8.0, 16.0}) {
    for (const dvec3& way : {normal, frame.up, -frame.up, frame.right, -frame.right}) {
      if (const dvec3 position = way * (sizes * obstacles.size);
          sides.allow(position, 0.5) && !obstacles.overlap(position)) {
        return position;
      }
    }
  }
  return std::nullopt;
}

dvec3 slide_back(dvec3 position, const dvec3& first_normal, const Obstacles& obstacles) {
  // It may not come round to the other side of the first obstacle.
  Walls behind;
  behind.add({first_normal, 0});
  Walls walls = behind;
  for (int slide = 0; slide < obstacles.slides; ++slide) {
    const dvec3 way = walls.nearest() - position;
    const double length = glm::length(way);
    if (length <= 1e-4 * glm::length(position)) {
      break;
    }
    const std::optional<Contact> stop = obstacles.cast(position, way / length, length);
    position += way * (stop ? stop->distance / length : 1.0);
    // The walls were tangent to the obstacles where the shape was before.
    if (!stop || stop->distance > 0.1 * glm::length(position)) {
      walls = behind;
    }
    if (stop && !walls.add({stop->normal, glm::dot(stop->normal, position)})) {
      break;
    }
  }
  return position;
}

}  // namespace

Push push_out(std::span<const Way> first, const Obstacles& obstacles) {
  Cuts cuts;
  Push push = cut(first, obstacles, cuts);
  const Contact& start = first.front().contact;
  // Nearly opposite walls meet far away.
  if (!push.frees || glm::length(push.translation) > 16 * obstacles.size - start.distance) {
    if (const std::optional<dvec3> position = escape(start.normal, cuts.sides, obstacles)) {
      push = {*position, true};
      cuts.snug = false;
    }
  }
  if (push.frees && !cuts.snug) {
    push.translation = slide_back(push.translation, start.normal, obstacles);
  }
  return push;
}

}  // namespace sonde::detail
