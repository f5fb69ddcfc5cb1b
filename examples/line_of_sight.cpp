// Line of sight: walls block it, while smoke only touches it and dims it by its thickness.
#include <cmath>
#include <cstdio>

#include "sonde/scene.hpp"

using namespace sonde;

namespace {

constexpr Layer smoke{1};

// From 1, in plain view, to 0.
double visibility(const Queries& scene, const Vec3& eye, const Vec3& target) {
  const Filter filter{
      .pre_filter = [](const Candidate& c) { return c.layer == smoke ? Verdict::touch : Verdict::block; },
      .all_crossings = true};
  const Ray ray = Ray::between(eye, target);
  double metres_of_smoke = 0;
  for (const Hit& hit : scene.raycast_all(ray, filter)) {
    if (hit.blocking) {
      return 0;
    }
    // Entering a cloud adds the rest of the way, and leaving it takes back what is left.
    metres_of_smoke += (hit.back_face ? -1 : 1) * (ray.max_distance - hit.distance);
  }
  return std::exp2(-metres_of_smoke / 2);
}

}  // namespace

int main() {
  Scene scene;
  scene.add({.pose = {{10, 0, 0}}, .shapes = {{Sphere{2}}}, .layer = smoke});
  scene.add({.pose = {{0, 0, 10}}, .shapes = {{Box{{3, 3, 0.1}}}}});

  const double open = visibility(scene, {}, {-20, 0, 0});
  const double hazy = visibility(scene, {}, {20, 0, 0});
  const double hidden = visibility(scene, {}, {0, 0, 20});
  std::printf("In the open: %.2f\nThrough 4 m of smoke: %.2f\nBehind the wall: %.2f\n", open, hazy, hidden);
  return open == 1 && std::abs(hazy - 0.25) < 1e-4 && hidden == 0 ? 0 : 1;
}
