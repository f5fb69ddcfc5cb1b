// Picking with a click: pointer input and a camera go in, events on entities come out.
#include "sonde/picking.hpp"

#include <cstdio>

#include "sonde/world.hpp"

using namespace sonde;

int main() {
  World world({.backend = lite_backend()});
  world.add({.pose = {{-2, 0, 0}}, .shapes = {{Box{}}}, .name = "crate"});
  const EntityId ball = world.add({.pose = {{2, 0, 0}}, .shapes = {{Sphere{}}}, .name = "ball"}).value();
  const Camera camera{.pose = {{0, 0, 8}}, .viewport = {.width = 1600, .height = 1200, .device_pixel_ratio = 2}};

  // From the window's input handlers.
  Pointers pointers;
  pointers.press(0, {530, 300});
  pointers.release(0, {530, 300});

  // Once a frame.
  EntityId clicked;
  for (const PointerEvent& event : pointers.update(world, camera).value()) {
    if (event.action == PointerAction::click) {
      clicked = event.entity;
      const Vec3 at = event.hit->position;
      std::printf("Clicked the %s at (%.2f, %.2f, %.2f)\n", world.body(event.hit->body)->name.c_str(), at.x, at.y,
                  at.z);
    }
  }
  return clicked == ball ? 0 : 1;
}
