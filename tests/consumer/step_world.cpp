// Steps a world on the default back end, and finds a ball where it has moved to.
#include <sonde/world.hpp>

int main() {
  sonde::World world({.gravity = sonde::Vec3{}});
  const auto ball = world.add({.type = sonde::BodyType::dynamic, .shapes = {{sonde::Sphere{1}}}});
  world.set_linear_velocity(ball.value(), {0, 6, 0});
  for (int frame = 0; frame < 10; ++frame) {
    world.update(1.0 / 60);
  }
  const auto hit = world.raycast({{0, 10, 0}, {0, -1, 0}});
  return hit && std::abs(hit->position.y - 2) < 0.05 ? 0 : 1;
}
