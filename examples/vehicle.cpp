// A vehicle's suspension: a raycaster at each corner finds the road, and a damped spring pushes back.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "sonde/world.hpp"

using namespace sonde;

int main() {
  constexpr double mass = 1200;
  constexpr double travel = 0.7;      // From the wheel's mount to the road, with no load.
  constexpr double stiffness = 20e3;  // Newtons a metre.
  constexpr double damping = 2.5e3;

  World world;
  world.add({.shapes = {{Plane{}}}});
  world.add({.pose = {{0, 0, -10}}, .shapes = {{Box{{3, 0.1, 0.5}}}}, .name = "speed bump"});
  const EntityId car =
      world.add({.type = BodyType::dynamic, .pose = {{0, 1, 0}}, .shapes = {{Box{{0.9, 0.2, 2}}}}}, {.mass = mass})
          .value();
  world.set_linear_velocity(car, {0, 0, -5});

  // The rays start inside the car's body, and pass through it since it is their parent.
  std::vector<EntityId> wheels;
  for (const Vec3& mount : {Vec3{-0.8, 0, -1.5}, {0.8, 0, -1.5}, {-0.8, 0, 1.5}, {0.8, 0, 1.5}}) {
    wheels.push_back(world.add_raycaster({.direction = {0, -1, 0}, .max_distance = travel}, {mount}, car).value());
  }

  world.on_physics_update([&](double /*seconds*/) {
    const Vec3 centre = world.world_transform(car)->position;
    const Velocity velocity = *world.velocity(car);
    for (const EntityId wheel : wheels) {
      if (const auto road = world.raycaster_hit(wheel)) {
        const Vec3 mount = world.world_transform(wheel)->position;
        const double rising = dot(velocity.linear + cross(velocity.angular, mount - centre), road->normal);
        const double push = stiffness * (travel - road->distance) - damping * rising;
        world.apply_force(car, road->normal * std::max(push, 0.0), mount);
      }
    }
  });

  Vec3 position;
  for (int i = 1; i <= 24; ++i) {
    world.update(0.25);
    position = world.world_transform(car)->position;
    std::printf("%.2f s: %5.1f m along, %.3f m high\n", i * 0.25, -position.z, position.y);
  }
  const double ride_height = travel - mass * 9.81 / (4 * stiffness);
  return position.z < -25 && std::abs(position.y - ride_height) < 0.005 ? 0 : 1;
}
