// A server judges a shot by the world as the shooter saw it: at hit boxes on moving bones, through thin walls.
#include <cstdio>
#include <string>

#include "sonde/world.hpp"

using namespace sonde;

namespace {

constexpr Layer walls{0};
constexpr Layer hit_boxes{1};

// The name of the first hit box that a bullet reaches. It pierces 10 cm of wall in all.
std::string shoot(const Queries& scene, const Ray& shot) {
  double pierced = 0;
  double entered = 0;
  for (const Hit& hit : scene.raycast_all(shot, {.all_crossings = true})) {
    if (const Body body = *scene.body(hit.body); body.layer == hit_boxes) {
      return pierced <= 0.1 ? body.name : "a wall";
    }
    if (hit.back_face) {
      pierced += hit.distance - entered;
    } else {
      entered = hit.distance;
    }
  }
  return "nothing";
}

}  // namespace

int main() {
  World world({.backend = lite_backend(), .history = 60});
  world.add({.pose = {{3, 1, -5}}, .shapes = {{Box{{1, 2, 0.02}}}}, .layer = walls, .name = "fence"});
  world.add({.pose = {{1, 1, -5}}, .shapes = {{Box{{1, 2, 0.3}}}}, .layer = walls, .name = "brick wall"});

  // Hit boxes are for queries only, so they are not simulated.
  const auto add_hit_box = [&](const char* name, const Geometry& geometry, const Vec3& offset, EntityId bone) {
    world.add({.type = BodyType::kinematic, .pose = {offset}, .shapes = {{geometry}}, .layer = hit_boxes, .name = name},
              {.simulated = false}, bone);
  };
  const EntityId hips = world.add_entity({{0, 1, -10}}).value();
  const EntityId neck = world.add_entity({{0, 0.6, 0}}, hips).value();
  add_hit_box("the chest", Capsule{0.2, 0.2}, {0, 0.2, 0}, hips);
  add_hit_box("the head", Sphere{0.12}, {0, 0.15, 0}, neck);

  // The target runs at 5 m/s, nodding.
  double now = 0;
  world.on_physics_update([&](double seconds) {
    now += seconds;
    world.set_transform(hips, {{5 * now, 1, -10}});
    world.set_transform(neck, {{0, 0.6, 0}, Quat::about({1, 0, 0}, 0.3 * std::sin(9 * now))});
  });
  for (int i = 0; i < 54; ++i) {
    world.update(1.0 / 60);
  }

  // Two shots arrive late, each with the time that its client was showing.
  const auto aim = [](double time) { return Ray{{5 * time, 1.75, 0}, {0, 0, -1}}; };
  const std::string unfair = shoot(world, aim(0.61));
  const std::string fair = shoot(world.at(0.61).value(), aim(0.61));
  const std::string stopped = shoot(world.at(0.21).value(), aim(0.21));
  std::printf("Judged now, the shot through the fence hits %s; rewound, it hits %s.\n", unfair.c_str(), fair.c_str());
  std::printf("The earlier shot, at the bricks, hits %s.\n", stopped.c_str());
  return unfair == "nothing" && fair == "the head" && stopped == "a wall" ? 0 : 1;
}
