// Large scenes that defeat a careless tree.
#include <numbers>

#include "scene/expect.hpp"

namespace sonde::test {
namespace {

constexpr std::uint32_t count = 100'000;

TEST(Degenerate, EqualBoxesAtOnePlace) {
  Scene scene;
  Ids ids;
  for (std::uint32_t i = 0; i < count; ++i) {
    ids.push_back(put(scene, Box{}));
  }
  EXPECT_EQ(scene.raycast(probe)->body, ids.front());
  EXPECT_EQ(scene.sweep(moving(Sphere{}, probe.origin, down))->body, ids.front());
  EXPECT_EQ(scene.closest_point({probe.origin})->body, ids.front());
  EXPECT_TRUE(bodies_of(scene.raycast_all(probe)) == ids);
  EXPECT_TRUE(bodies_of(scene.overlap_all({})) == ids);
  EXPECT_TRUE(misses(scene.raycast(down_from({0.6, 10, 0}))));
  for (std::uint32_t i = 0; i + 1 < count; ++i) {
    ASSERT_TRUE(scene.remove(ids[i]));
  }
  EXPECT_EQ(bodies_of(scene.raycast_all(probe)), Ids{ids.back()});
}

TEST(Degenerate, BoxesAddedAlongALineWithAQueryAfterEach) {
  Scene scene;
  for (std::uint32_t i = 0; i < count; ++i) {
    const BodyId id = put(scene, Box{}, {2.0 * i, 0, 0});
    ASSERT_EQ(scene.raycast({{2.0 * i + 5, 0, 0}, left})->body, id);
  }
  EXPECT_TRUE(bodies_of(scene.raycast_all({{-5, 0, 0}, right})) == scene.bodies());
}

TEST(Degenerate, BoxesNestedOverEveryScale) {
  Scene scene;
  for (int i = 0; i < 2000; ++i) {
    const double size = std::pow(1.0135, i) * 1e-3;
    const BodyId id = put(scene, Box{{size, size, size}}, {size, 0, 0});
    ASSERT_EQ(scene.raycast({{4 * size, 0, 0}, left})->body, id);
  }
  EXPECT_EQ(scene.raycast_all({left, right}).size(), 2000U);
}

TEST(Degenerate, AFanOfSlivers) {
  const auto rim = [](double step) {
    const double angle = 2 * std::numbers::pi * step / count;
    return Vec3{std::cos(angle), 0, -std::sin(angle)} * 100;
  };
  Soup fan{.vertices = {{}}};
  for (std::uint32_t i = 0; i < count; ++i) {
    fan.vertices.push_back(narrow(rim(i)));
    fan.triangles.push_back({0, 1 + i, 1 + (i + 1) % count});
  }
  const Scene scene = scene_of({fan.mesh()});
  for (std::uint32_t i = 0; i < count; i += 997) {
    EXPECT_EQ(scene.raycast(down_from(rim(i + 0.5) * 0.9 + up))->triangle, i);
    EXPECT_EQ(scene.raycast_all(down_from(Vec3::from(fan.vertices[1 + i]) / 2 + up), {.all_crossings = true}).size(),
              1U);
  }
  EXPECT_EQ(scene.raycast(down_from(up))->triangle, 0U);
  EXPECT_EQ(scene.raycast_all(down_from(up), {.all_crossings = true}).size(), 1U);
  for (const Geometry& shape : query_shapes()) {
    EXPECT_TRUE(hits_at(scene.sweep(moving(shape, {0, 2, 0}, down)), 1.5));
    EXPECT_TRUE(hits_at(scene.sweep(moving(shape, {0, 0.3, 0}, down)), -0.2, 1e-5));
    EXPECT_TRUE(misses(scene.sweep(moving(shape, {-3, 0.5, 0}, right, 6))));
  }
}

}  // namespace
}  // namespace sonde::test
