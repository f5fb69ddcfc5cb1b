// Input as programs and files really have it: float vertices, six decimals, and numbers near the ends of the range.
#include <cmath>

#include "scene/expect.hpp"

namespace sonde::test {
namespace {

double six_decimals(double x) { return std::round(x * 1e6) / 1e6; }
Vec3 six_decimals(const Vec3& v) { return {six_decimals(v.x), six_decimals(v.y), six_decimals(v.z)}; }

TEST(RoundedInput, AFloorWithItsHeightInItsVerticesIsOnlyTouched) {
  for (const double height : {0.7, 100.3, 200.1, 600.4}) {
    const Scene scene = scene_of({Soup().add_sheet({-1, height, -1}, {0, 0, 2}, {2, 0, 0}).mesh()});
    EXPECT_FALSE(scene.overlap_any({Sphere{0.3}, {{0, height + 0.3, 0}}})) << height;
    EXPECT_TRUE(misses(scene.sweep(moving(Sphere{0.3}, {0, height + 0.3, 0}, right)))) << height;
    EXPECT_TRUE(hits_at(scene.raycast(down_from({0, height, 0})), 0, 0)) << height;
  }
}

TEST(RoundedInput, ShapesSlideAlongRampsWrittenWithSixDecimals) {
  for (int degrees = 1; degrees <= 60; ++degrees) {
    const Quat turn = Quat::about(right, degrees * 0.017453292519943295);
    const Quat written{six_decimals(turn.x), 0, 0, six_decimals(turn.w)};
    for (const Shape& ramp : {Shape{Plane{}, {{}, written}}, Shape{floor_soup(5, 10).mesh(), {{}, written}}}) {
      const Sweep slide = moving(Sphere{0.3}, six_decimals(turn * (up * 0.3)), six_decimals(turn * Vec3{0, 0, -1}), 4);
      EXPECT_TRUE(misses(sweep(ramp, slide))) << degrees;
    }
  }
}

// Culling takes such a direction as it is, and so measures distances a little differently.
TEST(RoundedInput, ADirectionThatIsAllButAUnitReachesExactlyItsLimit) {
  const HeightGrid flat{.columns = 3, .rows = 3, .heights = std::vector(9, 0.0F)};
  for (const Geometry& floor : {Geometry(floor_soup(2).mesh()), Geometry(field_of(flat))}) {
    Scene scene;
    put(scene, floor, {-0.6, -10000, -0.7});
    put(scene, Box{}, {5, 10000, 0});
    for (const double length : {1 - 1.9e-6, 1 + 1.9e-6}) {
      for (const double height : {0.0, -9990.0}) {
        Ray ray{{0, height, 0}, down * length, 10000 + height};
        EXPECT_TRUE(hits_at(scene.raycast(ray), ray.max_distance, 0) && scene.raycast_any(ray)) << length;
        ray.max_distance *= 1 - 1e-9;
        EXPECT_FALSE(scene.raycast(ray) || scene.raycast_any(ray)) << length;
      }
    }
  }
}

TEST(RoundedInput, ADirectionWithADenormalPartIsAlongTheFloor) {
  for_each_pair([](const Scene& scene, const Geometry& shape) {
    EXPECT_TRUE(misses(scene.sweep(moving(shape, {0, 0.5001, 0}, {1, -1e-320, 0}))));
  });
}

// The normal's part along the axis is rounding, which makes either end of the side the farthest point.
TEST(RoundedInput, ASmallBallLevelWithTheEndOfALargeCylinderMeetsItsRim) {
  Scene scene;
  scene.add({.pose = {{-64, 256, 64}, {1, 0, 0, 1}}, .shapes = {{Cylinder{128, 64}, {{0, 192, -256}}}}});
  const double radius = 0.005859375;
  const Vec3 along = unit({-1, -1, 0});
  const Vec3 tangent_point = Vec3{-64, 512, 192} + Vec3{-along.y, along.x, 0} * 128;
  const double lead = std::sqrt(radius * (256 + radius));
  for (double run = 0.01; run < 200; run *= 1.1) {
    EXPECT_TRUE(hits_at(scene.sweep(moving(Sphere{radius}, tangent_point - along * (lead + run), along)), run));
  }
}

TEST(Seams, ARayThatStartsBetweenTwoClosedMeshesHitsThem) {
  Scene scene;
  const TriangleMesh tile = cube_soup(1).mesh();
  put(scene, tile, {-1, -1, 0});
  put(scene, tile, {1, -1, 0});
  EXPECT_TRUE(hits_at(scene.raycast(down_from({0, 0, 0.3})), 0, 0));
}

}  // namespace
}  // namespace sonde::test
