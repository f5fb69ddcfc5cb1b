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

// Floats are a metre apart out there, so boxes measured from the origin would offer dozens of these to each query.
TEST(Degenerate, SmallBodiesFarFromTheOriginAreToldApartWhereverTheyGo) {
  const auto cell = [](std::uint32_t i) { return Vec3{0.25 * (i % 40), 0, 0.25 * (i - i % 40) / 40}; };
  const auto check = [&](const Queries& scene, const Ids& ids, const Vec3& site) {
    std::size_t offered = 0;
    const Filter counting{.pre_filter = [&](const Candidate&) { return ++offered, Verdict::block; }};
    for (std::uint32_t i = 0; i < ids.size(); ++i) {
      const Vec3 above = site + cell(i) + up;
      ASSERT_EQ(scene.raycast(down_from(above), counting)->body, ids[i]);
      ASSERT_EQ(scene.sweep(moving(Sphere{0.05}, above, down), counting)->body, ids[i]);
      ASSERT_EQ(scene.closest_point({above - up * 0.875})->body, ids[i]);
      ASSERT_EQ(bodies_of(scene.overlap_all({Sphere{0.05}, {above - up}}, counting)), Ids{ids[i]});
    }
    EXPECT_EQ(offered, 3 * ids.size());
  };
  const Vec3 first_site{1e7, 4e6, -1e7};
  const Vec3 second_site{-3e9, 1e7, 5};
  Scene scene;
  const BodyId stray = put(scene, Box{});
  Ids ids;
  std::vector<BodyPose> moves;
  for (std::uint32_t i = 0; i < 1600; ++i) {
    const BodyType type = i % 2 == 0 ? BodyType::static_body : BodyType::dynamic;
    ids.push_back(*scene.add({.type = type, .pose = {first_site + cell(i)}, .shapes = {{Sphere{0.1}}}}));
    moves.push_back({ids.back(), {second_site + cell(i)}});
  }
  const Snapshot before = scene.snapshot();
  ASSERT_TRUE(scene.set_poses(moves));
  check(scene, ids, second_site);
  check(before, ids, first_site);
  EXPECT_EQ(scene.raycast(probe)->body, stray);
}

Vec3 rim(double step) {
  const double angle = 2 * std::numbers::pi * step / count;
  return Vec3{std::cos(angle), 0, -std::sin(angle)} * 100;
}

// About the origin, with its rim `drop` lower.
Soup fan_of(double drop) {
  Soup fan{.vertices = {{}}};
  for (std::uint32_t i = 0; i < count; ++i) {
    fan.vertices.push_back(narrow(rim(i) + down * drop));
    fan.triangles.push_back({0, 1 + i, 1 + (i + 1) % count});
  }
  return fan;
}

// Each triangle's hit is so shallow that it may come of sliding.
TEST(Degenerate, ABallGrazesTheTipOfACone) {
  const Scene scene = scene_of({fan_of(100).mesh()});
  const double depth = 6e-5;
  EXPECT_TRUE(
      hits_at(scene.sweep(moving(Sphere{0.5}, {-3, 0.5 - depth, 0}, right)), 3 - std::sqrt(depth * (1 - depth))));
}

// Each triangle would stop it, but for the floor that lies level with the tip.
TEST(Degenerate, ABallAndAPointSlideOverTheTipOfAConeInAFloor) {
  const Scene scene = scene_of({fan_of(100).add_sheet({-60, 0, -1}, {0, 0, 2}, {70, 0, 0}).mesh()});
  EXPECT_TRUE(misses(scene.sweep(moving(Sphere{0.5}, {-50, 0.5, 0}, {1, -3e-6, 0}, 55))));
  EXPECT_TRUE(misses(scene.sweep(moving(Sphere{0}, {-50, 0, 0}, right, 55))));
}

TEST(Degenerate, APointDropsDownAWallOntoTheMiddleOfAFan) {
  const Scene scene = scene_of({fan_of(0).add_sheet({-1, 0, 0}, {2, 0, 0}, {0, 2, 0}).mesh()});
  EXPECT_TRUE(hits_at(scene.sweep(moving(Sphere{0}, up, down)), 1));
}

TEST(Degenerate, AFanOfSlivers) {
  const Soup fan = fan_of(0);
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
