#include "reference/model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sonde::reference {
namespace {

Vec3 rotate(const Quat& q, const Vec3& v) {
  const Vec3 axis{q.x, q.y, q.z};
  const double norm = dot(axis, axis) + q.w * q.w;
  return (v * (q.w * q.w - dot(axis, axis)) + axis * (2 * dot(axis, v)) + cross(axis, v) * (2 * q.w)) / norm;
}

double largest(const Vec3& v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

class Builder {
 public:
  Builder(const Shape& shape, const Pose& pose) : local_(shape.pose), turn_(pose.rotation), scale_(shape.scale) {
    model_.origin = pose.position;
    std::visit([this](const auto& geometry) { this->build(geometry); }, shape.geometry);
    model_.half_extent = largest(high_ - low_) / 2;
    model_.size = std::max(largest(low_), largest(high_));
  }

  Model take() { return std::move(model_); }

 private:
  [[nodiscard]] Vec3 turned(const Vec3& v) const { return rotate(turn_, rotate(local_.rotation, v)); }
  [[nodiscard]] Vec3 centre() const { return rotate(turn_, local_.position); }

  void cover(const Vec3& p) {
    low_ = {std::min(low_.x, p.x), std::min(low_.y, p.y), std::min(low_.z, p.z)};
    high_ = {std::max(high_.x, p.x), std::max(high_.y, p.y), std::max(high_.z, p.z)};
  }

  void cover_both_ways(const Vec3& p) {
    cover(p);
    cover(-p);
  }

  Vec3 place(const Vec3& vertex) {
    const Vec3 scaled{vertex.x * scale_.x, vertex.y * scale_.y, vertex.z * scale_.z};
    cover(scaled);
    return centre() + turned(scaled);
  }

  Piece& add(Convex convex) {
    Piece piece{.convex = std::move(convex)};
    const Convex& c = piece.convex;
    for (const Vec3& point : c.points) {
      piece.centre = piece.centre + point / static_cast<double>(c.points.size());
    }
    for (const Vec3& point : c.points) {
      piece.reach = std::max(piece.reach, length(point - piece.centre) + c.ball + c.disc);
    }
    return model_.pieces.emplace_back(std::move(piece));
  }

  void add_round(double ball, double disc, double half_height) {
    const double widening = std::max(std::abs(scale_.x), std::abs(scale_.z));
    Convex convex = Convex::segment(centre(), turned({0, 1, 0}), half_height * std::abs(scale_.y));
    convex.ball = ball * widening;
    convex.disc = disc * widening;
    cover_both_ways({convex.ball + convex.disc, half_height * std::abs(scale_.y) + convex.ball, 0});
    add(std::move(convex));
  }

  void add_triangle(const Vec3& a, const Vec3& b, const Vec3& c, std::uint32_t number) {
    model_.surface = true;
    if (cross(b - a, c - a) == Vec3{}) {
      return;
    }
    Piece& piece = add(Convex::polytope({place(a), place(b), place(c)}));
    const std::vector<Vec3>& p = piece.convex.points;
    const Vec3 normal = cross(p[1] - p[0], p[2] - p[0]) * (scale_.x * scale_.y * scale_.z);
    piece.front = normal / length(normal);
    piece.number = number;
  }

  void build(const Sphere& sphere) {
    const double radius = sphere.radius * largest(scale_);
    cover_both_ways({radius, 0, 0});
    add({.points = {centre()}, .ball = radius});
  }

  void build(const Capsule& capsule) { add_round(capsule.radius, 0, capsule.half_height); }
  void build(const Cylinder& cylinder) { add_round(0, cylinder.radius, cylinder.half_height); }

  void build(const Box& box) {
    Convex convex{.faces = {turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1})}};
    const Vec3& h = box.half_extents;
    for (unsigned corner = 0; corner < 8; ++corner) {
      const auto sign = [&](unsigned axis) { return (corner >> axis & 1U) != 0 ? 1.0 : -1.0; };
      convex.points.push_back(place({h.x * sign(0), h.y * sign(1), h.z * sign(2)}));
      for (unsigned axis = 0; axis < 3; ++axis) {
        if (sign(axis) < 0) {
          convex.edges.push_back({convex.points.back(), convex.faces[axis]});
        }
      }
    }
    add(std::move(convex));
  }

  void build(const ConvexHull& hull) {
    std::vector<Vec3> points;
    for (const Vec3f& vertex : hull.vertices()) {
      points.push_back(place(Vec3::from(vertex)));
    }
    model_.hull = true;
    add(Convex::polytope(std::move(points)));
  }

  void build(const Plane& /*plane*/) {
    cover_both_ways({20, 0, 0});  // What a plane counts as in the touching tolerance.
    add({.points = {centre()}, .faces = {turned({0, 1, 0})}, .half_space = true}).reach = unlimited;
  }

  void build(const TriangleMesh& mesh) {
    model_.ordered = true;
    model_.double_sided = mesh.is_double_sided();
    for (const Triangle& triangle : mesh.triangles()) {
      const auto& [a, b, c] = triangle.vertices;
      add_triangle(Vec3::from(a), Vec3::from(b), Vec3::from(c), triangle.number);
    }
  }

  void build(const HeightField& field) {
    const HeightGrid grid = field.grid();
    for (std::uint32_t cell = 0; cell < (grid.columns - 1) * (grid.rows - 1); ++cell) {
      const std::uint32_t x = cell % (grid.columns - 1);
      const std::uint32_t z = cell / (grid.columns - 1);
      const auto is_here = [&](const Cell& other) { return other.x == x && other.z == z; };
      const auto at = [&](std::uint32_t dx, std::uint32_t dz) {
        return Vec3{1.0 * (x + dx), grid.heights[(z + dz) * grid.columns + x + dx], 1.0 * (z + dz)};
      };
      if (std::ranges::none_of(grid.holes, is_here)) {
        const bool flipped = grid.flip_all || std::ranges::any_of(grid.flipped, is_here);
        add_triangle(at(0, 0), flipped ? at(0, 1) : at(1, 1), at(1, 0), 2 * cell);
        add_triangle(flipped ? at(1, 0) : at(0, 0), at(0, 1), at(1, 1), 2 * cell + 1);
      }
    }
  }

  Pose local_;
  Quat turn_;
  Vec3 scale_;
  Vec3 low_{unlimited, unlimited, unlimited};
  Vec3 high_ = -low_;
  Model model_;
};

}  // namespace

Model model_of(const Shape& shape, const Pose& pose) { return Builder(shape, pose).take(); }
Model model_of(const Volume& volume) {
  return model_of({.geometry = volume.geometry, .scale = volume.scale}, volume.pose);
}
Model model_of(const Vec3& point) { return model_of({Sphere{0}}, {point}); }

}  // namespace sonde::reference
