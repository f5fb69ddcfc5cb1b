// A lidar scan: one batch of rays on all cores, written as a point cloud. Usage: example_lidar [OUT.ply]
#include <cstdio>
#include <fstream>
#include <numbers>
#include <vector>

#include "sonde/batch.hpp"
#include "sonde/scene.hpp"

using namespace sonde;

int main(int argc, char** argv) {
  Scene scene;
  scene.add({.shapes = {{Plane{}}}});
  scene.add({.pose = {{8, 2, 0}}, .shapes = {{Box{{2, 2, 5}}}}});
  const BodyId tower = scene.add({.pose = {{-6, 4, 3}}, .shapes = {{Cylinder{1, 4}}}}).value();

  // 64 beams, from 25 degrees down to 6.5 up, in 1,024 directions.
  constexpr double degree = std::numbers::pi / 180;
  std::vector<Ray> rays;
  for (int turn = 0; turn < 1024; ++turn) {
    for (int beam = 0; beam < 64; ++beam) {
      const Quat aim =
          Quat::about({0, 1, 0}, turn * 360 * degree / 1024) * Quat::about({1, 0, 0}, (beam * 0.5 - 25) * degree);
      rays.push_back({{0, 1.8, 0}, aim * Vec3{0, 0, -1}, 60});
    }
  }
  ThreadPool pool;
  const Snapshot view = scene.snapshot();
  auto hits = batch(pool, rays, [&](const Ray& ray) { return view.raycast(ray); });
  std::erase_if(hits, [](const Result<Hit>& hit) { return !hit; });

  const char* path = argc > 1 ? argv[1] : "lidar.ply";
  std::ofstream cloud(path);
  cloud << "ply\nformat ascii 1.0\nelement vertex " << hits.size()
        << "\nproperty float x\nproperty float y\nproperty float z\nend_header\n";
  int on_tower = 0;
  for (const Result<Hit>& hit : hits) {
    cloud << hit->position.x << ' ' << hit->position.y << ' ' << hit->position.z << '\n';
    on_tower += hit->body == tower ? 1 : 0;
  }
  if (!cloud.flush()) {
    std::perror(path);
    return 1;
  }
  std::printf("%zu of %zu rays hit, %d of them the tower. The points are in %s\n", hits.size(), rays.size(), on_tower,
              path);
  // The tower fills 17 degrees of the turn, for 48 beams or so.
  return on_tower > 2000 && on_tower < 2600 ? 0 : 1;
}
