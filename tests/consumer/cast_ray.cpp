// Uses sonde::scene alone. The hull needs Qhull, and the batch needs threads.
#include <sonde/batch.hpp>
#include <sonde/scene.hpp>

int main() {
  const std::vector<sonde::Vec3f> points{{-1, 1, -1}, {1, 1, -1}, {0, 1, 1}, {0, 0, 0}};
  sonde::Scene scene;
  scene.add({.shapes = {{sonde::ConvexHull::make(points).value()}}});

  sonde::ThreadPool pool(2);
  const std::vector<sonde::Ray> rays{{{0, 5, 0}, {0, -1, 0}}, {{0, 5, 0}, {0, 0, 0}}};
  scene.set_error_handler({});
  const auto hits = sonde::batch(pool, rays, [&](const sonde::Ray& ray) { return scene.raycast(ray); });
  return hits[0] && std::abs(hits[0]->distance - 4) < 1e-5 && hits[1].error() ? 0 : 1;
}
