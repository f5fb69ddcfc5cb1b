// A height field has short cuts of its own. It must still answer as a mesh of the same triangles does.
#include <gtest/gtest.h>

#include <algorithm>

#include "properties/property.hpp"
#include "support/shapes.hpp"

namespace sonde::test {
namespace {

// Slopes, with or without bumps, holes and flipped cells.
HeightGrid landscape(Dice& dice) {
  HeightGrid grid{.columns = 20 + dice.below(130), .rows = 20 + dice.below(130)};
  const Vec3 slope = dice.offset(0.5);
  const double bumps = dice.one_in(4) ? 0 : dice.power_of_two(-4, 1);
  const bool holed = dice.one_in(2);
  for (std::uint32_t i = 0; i < grid.columns * grid.rows; ++i) {
    const Cell cell{i % grid.columns, i / grid.columns};
    const double valley = std::abs(cell.x - 0.5 * grid.columns) * slope.x + cell.z * slope.z;
    grid.heights.push_back(static_cast<float>(valley + dice.offset(bumps).y));
    if (cell.x + 1 < grid.columns && cell.z + 1 < grid.rows && dice.one_in(3)) {
      (holed && dice.one_in(2) ? grid.holes : grid.flipped).push_back(cell);
    }
  }
  // A mesh without the lowest or highest sample would have other bounds, and so another rounding error.
  const auto range = std::ranges::minmax(grid.heights);
  std::erase_if(grid.holes, [&](Cell cell) {
    return std::ranges::any_of(std::array{0U, 1U, grid.columns, grid.columns + 1}, [&](std::uint32_t corner) {
      const float height = grid.heights[cell.z * grid.columns + cell.x + corner];
      return height == range.min || height == range.max;
    });
  });
  return grid;
}

TriangleMesh mesh_of_triangles(std::span<const Triangle> triangles) {
  Soup soup;
  for (const Triangle& triangle : triangles) {
    const auto first = static_cast<std::uint32_t>(soup.vertices.size());
    soup.vertices.insert(soup.vertices.end(), triangle.vertices.begin(), triangle.vertices.end());
    soup.triangles.push_back({first, first + 1, first + 2});
  }
  return soup.mesh();
}

// The mesh numbers its triangles in the same order, but leaves no gaps for holes.
template <class Query>
void require_same_hit(const Result<Hit>& on_field, Result<Hit> on_mesh, std::span<const Triangle> triangles,
                      const Query& query) {
  if (on_mesh) {
    on_mesh->triangle = triangles[on_mesh->triangle.value_or(0)].number;
  }
  require(on_field.has_value() == on_mesh.has_value() && (!on_field || *on_field == *on_mesh), "the field gives ",
          on_field, " and the mesh ", on_mesh, " for ", query);
}

// A field at the trial's place, perhaps turned, whose cells are about `size` across.
struct Ground {
  explicit Ground(Trial& trial) : grid(landscape(trial.dice)), size(trial.target_size / 8) {
    const Vec3 axis = trial.dice.direction();
    const Quat turn = trial.dice.one_in(2) ? Quat{} : Quat{0.6 * axis.x, 0.6 * axis.y, 0.6 * axis.z, 0.8};
    field = {field_of(grid), {trial.origin, turn}, trial.dice.scale() * size};
  }

  // From near one of its samples.
  [[nodiscard]] Ray ray(Dice& dice) const {
    const Cell cell{dice.below(grid.columns), dice.below(grid.rows)};
    const Vec3 spot = Vec3{1.0 * cell.x, grid.heights[cell.z * grid.columns + cell.x], 1.0 * cell.z} + dice.offset(2);
    const Vec3 scaled{spot.x * field.scale.x, spot.y * field.scale.y, spot.z * field.scale.z};
    return {field.pose.position + field.pose.rotation * scaled, dice.direction(), size * dice.power_of_two(0, 9)};
  }

  HeightGrid grid;
  double size;
  Shape field;
};

TEST(Fields, AnswerAsMeshesOfTheirTrianglesDo) {
  for_all(40, [](Trial& trial) {
    Dice& dice = trial.dice;
    const Ground ground(trial);
    const Shape& field = ground.field;
    const std::vector<Triangle> triangles = std::get<HeightField>(field.geometry).triangles();
    const Shape mesh{mesh_of_triangles(triangles), field.pose, field.scale};
    const auto require_same_overlap = [&](const Volume& volume) {
      require(static_cast<bool>(asked(overlap(field, volume))) == static_cast<bool>(overlap(mesh, volume)),
              "they disagree on ", volume);
    };
    for (int i = 0; i < 400; ++i) {
      const Ray ray = ground.ray(dice);
      const Filter filter{.both_sides = dice.one_in(2)};
      require_same_hit(asked(raycast(field, ray, filter)), raycast(mesh, ray, filter), triangles, ray);
      const Kind kind = dice.convex_kind();
      Volume volume = dice.volume(kind, ground.size * dice.power_of_two(-1, 2), ray.origin);
      require_same_overlap(volume);
      if (const Sweep moving = sweep_of(volume, ray.direction, ray.max_distance); i % 4 == 0) {
        const Result<Hit> hit = asked(sweep(field, moving, filter));
        require_same_hit(hit, sweep(mesh, moving, filter), triangles, moving);
        for (int near = 0; hit && near < 4; ++near) {
          const double off = ground.size * dice.power_of_two(-22, -2) * (near % 2 == 0 ? 1 : -1);
          volume.pose.position = ray.origin + unit(ray.direction) * (hit->distance + off);
          require_same_overlap(volume);
        }
      }
    }
  });
}

// Mode *any* looks only at the ground under a ray's ends where it can, so these end or start close to the ground.
TEST(Fields, AnyRayHitsIfTheClosestDoes) {
  for_all(40, [](Trial& trial) {
    Dice& dice = trial.dice;
    const Ground ground(trial);
    Scene scene;
    scene.add({.shapes = {ground.field}});
    const auto check = [&](const Ray& ray) {
      const Result<Hit> hit = closest_hit(scene, ray, {});
      require(static_cast<bool>(any_hit(scene, ray, {})) == hit.has_value(), "the closest is ", hit, " for ", ray);
      return hit;
    };
    for (int i = 0; i < 500; ++i) {
      const Ray ray = ground.ray(dice);
      const Result<Hit> hit = check(ray);
      for (int near = 0; hit && near < 4; ++near) {
        const double off = ground.size * dice.power_of_two(-22, -1);
        check({ray.origin, ray.direction, std::max(hit->distance - off, 0.0)});
        check({hit->position + unit(ray.direction) * off, ray.direction, ray.max_distance});
      }
    }
  });
}

}  // namespace
}  // namespace sonde::test
