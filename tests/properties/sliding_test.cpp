// A floor or a rail in pieces is as smooth as in one, also for a direction that rounding has tilted into it.
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "properties/property.hpp"
#include "support/shapes.hpp"

namespace sonde::test {
namespace {

// Each has a flat top at y = 0, which reaches 1 each way along x.
std::vector<Shape> unit_tiles() {
  const Pose sunk{down};
  return {{Box{{1, 1, 1}}, sunk},
          {Box{{1, 1, 1}}, {down, {1, 1, 1, 1}}},
          {cube_hull(1), sunk},
          {cube_hull(1), sunk, {1, -1, 0.5}},
          {hull_of({{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}})},
          {Cylinder{1, 1}, sunk},
          {floor_soup(1, 3).mesh()},
          {cube_soup(1).mesh(), sunk},
          {cube_soup(1, 3).mesh(Sides::both), sunk},
          {Soup(floor_soup(0.5)).add_sheet({-1, -0.25, -1}, {0, 0, 2}, {0.5, 0.25, 0}).mesh()},
          {floor_soup(1, 3).mesh(Sides::both), {}, {1, -1, 1}},
          {field_of(grid_of(3, [](double, double) { return 0; })), {{-1, 0, -1}}}};
}

// Each has a straight ridge at y = 0, which reaches 1 each way along x.
std::vector<Shape> unit_rails() {
  const Quat along_x{0, 0, 1, 1};
  const Quat on_edge = Quat::about(right, std::numbers::pi / 4);
  const Pose diamond{down * std::numbers::sqrt2, on_edge};
  return {{Cylinder{1, 1}, {down, along_x}},
          {Capsule{1, 1}, {down, along_x}},
          {Box{{1, 1, 1}}, diamond},
          {cube_hull(1), diamond, {-1, 1, 1}},
          {cube_soup(1, 2).mesh(), diamond}};
}

// A row of bodies, each with the shape that `piece` gives.
Scene row_of(const std::function<Shape()>& piece, double half, const Pose& frame) {
  Scene scene;
  for (int i = 0; i < 30; ++i) {
    Shape shape = piece();
    shape.pose.position = shape.pose.position * half;
    shape.scale = shape.scale * half;
    scene.add({.pose = frame * Pose{right * (2 * half * i)}, .shapes = {shape}}).value();
  }
  return scene;
}

void check_slide(const Scene& scene, const Pose& frame, Volume volume, double size, Dice& dice) {
  const Vec3 inward = frame.rotation * down;
  volume.pose.position = frame.position - inward * (8 * size);
  const Result<Hit> landing = asked(scene.sweep(sweep_of(volume, inward)));
  require(landing && !landing->initial_overlap, "it does not land: ", landing, "\n  ", volume);
  volume.pose.position = volume.pose.position + inward * landing->distance;

  const double rounding = dice.between(0, 3.9e-6);
  const Sweep along = sweep_of(volume, frame.rotation * Vec3{1, -rounding, 0});
  const Hits caught = asked(scene.sweep_all(along));
  require(caught.empty(), "at a slope of ", rounding, " it is caught by ", caught.size(), " pieces from ", frame,
          "\n  ", along);
  const Sweep into = sweep_of(volume, frame.rotation * Vec3{1, -1e-3, 0});
  require(static_cast<bool>(asked(scene.sweep_any(into))), "it goes into the floor\n  ", into);
}

TEST(Sliding, NoSeamCatchesAShapeThatMovesAlongTheFloorButForRounding) {
  const std::vector<Shape> tiles = unit_tiles();
  for_all(600, [&](Trial& trial) {
    Dice& dice = trial.dice;
    const Pose frame{trial.origin, normalised(dice.rotation())};
    const Scene scene = row_of([&] { return tiles[dice.below(tiles.size())]; }, trial.target_size, frame);
    const double size = std::min(trial.query_size, trial.target_size / 4);
    for (int i = 0; i < 8; ++i) {
      check_slide(scene, frame, dice.volume(dice.convex_kind(), size / 2, {}), size, dice);
    }
  });
}

TEST(Sliding, NoJointCatchesAShapeThatMovesAlongARailButForRounding) {
  const std::vector<Shape> rails = unit_rails();
  for_all(600, [&](Trial& trial) {
    Dice& dice = trial.dice;
    const Pose frame{trial.origin, normalised(dice.rotation())};
    const Shape& rail = rails[dice.below(rails.size())];
    const Scene scene = row_of([&] { return rail; }, trial.target_size, frame);
    // A mesh's ridge stops a shape that is as thin as the tolerance, which a smaller one or a hull could be.
    const double size = std::clamp(trial.query_size, trial.target_size / 32, trial.target_size / 4);
    for (int i = 0; i < 8; ++i) {
      const auto kind = static_cast<Kind>(dice.below(4));
      check_slide(scene, frame, dice.volume(kind, size / 2, {}), size, dice);
    }
  });
}

}  // namespace
}  // namespace sonde::test
