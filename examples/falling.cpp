// Things fall, and are queried as they do: while each step runs on a worker, the last frame answers.
#include <cstdio>
#include <string>

#include "sonde/world.hpp"

using namespace sonde;

int main() {
  World world;
  world.add({.shapes = {{Plane{}}}, .name = "ground"});
  world.add({.type = BodyType::trigger, .pose = {{0, 3, 0}}, .shapes = {{Box{{4, 0.1, 4}}}}, .name = "hoop"});
  world.add({.type = BodyType::dynamic, .pose = {{0, 5, 0}}, .shapes = {{Box{}}}, .name = "crate"}, {.mass = 20});
  world.add({.type = BodyType::dynamic, .pose = {{2, 8, 0}}, .shapes = {{Sphere{}}}, .name = "ball"},
            {.material = {.restitution = 0.4}, .mass = 2});

  const auto name = [&](BodyId body) { return world.body(body)->name; };
  const auto tell = [&](EntityId subject, const char* verb, EntityId object) {
    std::printf("%5.2f s  the %s %s the %s\n", world.latest_frame().time, name(world.body_of(subject)).c_str(), verb,
                name(world.body_of(object)).c_str());
  };
  world.on_trigger([&](const TriggerEvent& event) {
    if (event.phase == PairPhase::begin) {
      tell(event.other, "enters", event.trigger);
    }
  });
  world.on_contact([&](const ContactEvent& event) {
    if (event.phase == PairPhase::begin) {
      tell(event.second, "lands on", event.first);
    }
  });

  std::printf("A crate and a ball fall, on %s:\n", std::string(world.backend_name()).c_str());
  Hit top;
  for (int frame = 0; frame <= 180; ++frame) {
    world.begin_update(1.0 / 60);
    if (frame % 30 == 0) {
      top = world.sweep({.geometry = Box{{4, 0.1, 4}}, .pose = {{0, 20, 0}}, .direction = {0, -1, 0}}).value();
      std::printf("%5.2f s  a sweep from above meets the %s, %.2f m up\n", world.latest_frame().time,
                  name(top.body).c_str(), top.position.y);
    }
    world.end_update();
  }
  return std::abs(top.position.y - 1) < 0.01 ? 0 : 1;
}
