// The character controller, alone and in a world.
#include <random>

#include "world/fixtures.hpp"

namespace sonde::world_test {
namespace {

using enum BodyType;

constexpr Capsule person{0.4, 0.5};
constexpr double stand = 0.9;

// A character with no world.
struct Walker {
  Walker() { scene.add(body_of(static_body, Box{{100, 1, 100}}, {0, -1, 0})); }

  // Gives how far it went.
  Vec3 step(const Vec3& movement) {
    const Vec3 from = state.position;
    EXPECT_TRUE(move_character(scene.snapshot(), state, {capsule, movement, tick, character}));
    return state.position - from;
  }

  void walk(const Vec3& movement, int steps) {
    for (int i = 0; i < steps; ++i) {
      step(movement);
    }
  }

  // A plane that rises along X from x = 1.
  void add_slope(double degrees) {
    scene.add({.pose = {{1, 0, 0}, Quat::about({0, 0, 1}, degrees * pi / 180)}, .shapes = {{Plane{}}}});
  }

  Scene scene;
  Capsule capsule = person;
  Character character{.step_height = 0.3};
  CharacterState state{.position = {0, stand, 0}};
};

std::vector<Geometry> blocks(const Vec3& half) { return {Box{half}, box_hull(half), mesh_of(box_hull(half))}; }

TEST(Character, ClimbsALedgeJustUnderTheLimitAndNotOneJustOver) {
  for (const double limit : {0.05, 0.3, 0.6}) {
    for (const double height : {limit - 0.002, limit + 0.002}) {
      for (const Geometry& ledge : blocks({20, height / 2, 50})) {
        for (const double speed : {0.1, 1.0, 6.0, 40.0, 300.0}) {
          for (const double aside : {0.0, 1.0}) {
            SCOPED_TRACE(testing::Message()
                         << height << " m, geometry " << ledge.index() << ", " << speed << " m/s, " << aside);
            Walker walker;
            walker.character.step_height = limit;
            walker.scene.add(body_of(static_body, ledge, {20.45, height / 2, 0}));
            walker.walk({speed, 0, speed * aside}, static_cast<int>(std::ceil(0.6 / speed / tick)) + 2);
            EXPECT_NEAR(walker.state.position.y, stand + (height < limit ? height : 0), 1e-4);
            EXPECT_EQ(walker.state.position.x > 0.45, height < limit);
            EXPECT_TRUE(walker.state.contacts.down);
            EXPECT_EQ(walker.state.contacts.side, height > limit);
          }
        }
      }
    }
  }
}

TEST(Character, KeepsToStairsUpAndDown) {
  for (const double speed : {0.5, 4.0, 30.0}) {
    Walker walker;
    for (int i = 0; i < 10; ++i) {
      walker.scene.add(body_of(static_body, Box{{5, 0.125, 5}}, {6 + 0.25 * i, 0.125 + 0.25 * i, 0}));
    }
    for (const double way : {1.0, -1.0}) {
      for (double gone = 0; gone < 6; gone += speed * tick) {
        walker.step({way * speed, 0, 0});
        ASSERT_TRUE(walker.state.contacts.down) << speed << " at " << walker.state.position.x;
      }
      EXPECT_NEAR(walker.state.position.y, stand + (way > 0 ? 2.5 : 0), 1e-4) << speed;
    }
  }
}

TEST(Character, StepsOverALogButNotOntoABoulder) {
  for (const double radius : {0.14, 0.5}) {
    Walker walker;
    walker.scene.add({.pose = {{1, radius, 0}, Quat::about({1, 0, 0}, pi / 2)}, .shapes = {{Cylinder{radius, 5}}}});
    walker.walk({1, 0, 0}, 180);
    EXPECT_EQ(walker.state.position.x > 2, radius < 0.15);
    EXPECT_NEAR(walker.state.position.y, stand, 1e-4);
  }
}

TEST(Character, WalksGentleSlopesBothWaysAndKeepsOffSteepOnes) {
  Walker gentle;
  gentle.add_slope(44);
  gentle.walk({3, 0, 0}, 120);
  EXPECT_GT(gentle.state.position.y, stand + 3);
  EXPECT_TRUE(near(gentle.step({}), {}));
  for (int i = 0; i < 60; ++i) {
    gentle.step({-6, 0, 0});
    ASSERT_TRUE(gentle.state.contacts.down);
  }

  Walker steep;
  steep.add_slope(46);
  steep.walk({3, 0, 1}, 120);
  EXPECT_NEAR(steep.state.position.y, stand, 1e-3);
  EXPECT_NEAR(steep.state.position.z, 2, 1e-3);
  steep.state = {.position = {5, 6, 0}};
  steep.walk({}, 180);
  EXPECT_NEAR(steep.state.position.y, stand, 1e-3);
}

TEST(Character, CrossesRollingTerrainAtItsSpeedEvenFarOut) {
  HeightGrid hills{.columns = 64, .rows = 64};
  for (int z = 0; z < 64; ++z) {
    for (int x = 0; x < 64; ++x) {
      hills.heights.push_back(static_cast<float>(0.5 * std::sin(x * 0.9) * std::cos(z * 0.7)));
    }
  }
  for (const double far : {0.0, 1e7}) {
    for (const double heading : {0.0, 0.4, pi / 4}) {
      Walker walker;
      walker.scene.add(body_of(static_body, *HeightField::make(hills), {far, 5, far}));
      walker.state.position = {far + 2, 7, far + 2};
      walker.walk({}, 60);
      const Vec3 way{std::cos(heading), 0, std::sin(heading)};
      for (int i = 0; i < 600; ++i) {
        const Vec3 velocity = walker.step(way * 5) / tick;
        ASSERT_EQ(walker.state.contacts, (CharacterContacts{.down = true})) << far << " " << heading << " " << i;
        // The steepest slope is 30 degrees.
        ASSERT_TRUE(near({velocity.x, 0, velocity.z}, way * 4.65, 0.36)) << far << " " << heading << " " << i;
      }
    }
  }
}

TEST(Character, KeepsItsSpeedAlongAWallOfTilesAndGainsNone) {
  for (const Geometry& tile : blocks({0.25, 0.25, 0.25})) {
    for (const double heading : {0.0, 0.7}) {
      const Quat turn = Quat::about({0, 1, 0}, heading);
      Walker walker;
      for (int i = 0; i < 120; ++i) {
        const int row = i % 4;
        const int column = i / 4;
        walker.scene.add({.pose = {turn * Vec3{0.5 * column, 0.25 + 0.5 * row, 0.65}, turn}, .shapes = {{tile}}});
      }
      for (int i = 0; i < 200; ++i) {
        ASSERT_TRUE(near(walker.step(turn * Vec3{3, 0, 2}) / tick, turn * Vec3{3, 0, 0}, 0.01))
            << tile.index() << " " << i;
      }
      EXPECT_TRUE(walker.state.contacts.side);
    }
  }
}

TEST(Character, ComesToRestInACorner) {
  for (const double degrees : {10.0, 30.0, 90.0, 150.0}) {
    for (const Geometry& wall : blocks({10, 2, 0.5})) {
      Walker walker;
      for (const double side : {-1.0, 1.0}) {
        const Quat turn = Quat::about({0, 1, 0}, side * degrees * pi / 360);
        walker.scene.add({.pose = {Vec3{6, 2, 0} + turn * Vec3{0, 0, side * 0.5}, turn}, .shapes = {{wall}}});
      }
      walker.walk({5, 0, 0.3}, 200);
      EXPECT_TRUE(near(walker.state.position, {6 - 0.4 / std::sin(degrees * pi / 360), stand, 0}, 1e-3)) << degrees;
      for (int i = 0; i < 50; ++i) {
        ASSERT_TRUE(near(walker.step({5, 0, 0.3}), {}, 1e-6)) << degrees << " " << wall.index();
      }
    }
  }
}

TEST(Character, JumpsMeetsTheCeilingAndIsPushedOutOfOverlaps) {
  Walker walker;
  walker.scene.add(body_of(static_body, Box{{5, 0.5, 5}}, {0, 2.8, 0}));
  walker.state = {.position = {0, 0.6, 0}};
  walker.step({});
  EXPECT_TRUE(near(walker.state.position, {0, stand, 0}, 1e-4));
  walker.state.velocity = {0, 20, 0};
  walker.walk({}, 2);
  EXPECT_EQ(walker.state.contacts, (CharacterContacts{.up = true}));
  EXPECT_NEAR(walker.state.position.y, 1.4, 1e-4);
  EXPECT_LT(walker.step({}).y, 0);
  walker.character.mid_air_control = false;
  EXPECT_EQ(walker.step({5, 0, 0}).x, 0);
  walker.walk({}, 30);
  EXPECT_EQ(walker.state.contacts, (CharacterContacts{.down = true}));

  walker.scene.set_error_handler({});
  const Vec3 before = walker.state.position;
  EXPECT_TRUE(fails(move_character(walker.scene, walker.state, {.character = {.max_slope = 45}}),
                    ErrorCode::invalid_argument, "radians"));
  EXPECT_EQ(walker.state.position, before);
}

TEST(Character, NeverEndsInsideOrBeyondAWallInARandomWalk) {
  std::mt19937 random(11);
  const auto between = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(random()) / 4294967296.0;
  };
  Walker walker;
  walker.scene = Scene();
  // The room is a mesh with no thickness, seen from inside.
  const ConvexHull room = box_hull({6, 3, 6});
  walker.scene.add(
      body_of(static_body, *TriangleMesh::make(room.vertices(), room.triangles(), Sides::both), {0, 3, 0}));
  HeightGrid bumps{.columns = 7, .rows = 7};
  for (int i = 0; i < 49; ++i) {
    bumps.heights.push_back(i % 7 == 6 || i >= 42 ? -0.1F : static_cast<float>(between(-0.2, 0.9)));
  }
  walker.scene.add(body_of(static_body, *HeightField::make(bumps), {-6, 0, -6}));
  for (int i = 0; i < 24; ++i) {
    const Vec3 half{between(0.05, 1), between(0.05, 0.6), between(0.05, 1)};
    std::vector<Geometry> kinds = blocks(half);
    kinds.insert(kinds.end(), {Sphere{half.y}, Cylinder{half.y, half.x}, Capsule{half.y, half.z}});
    const Quat turn = Quat::about({between(-1, 1), between(-1, 1), between(-1, 1)}, i < 12 ? between(0, pi) : 0);
    walker.scene.add(
        {.pose = {{between(-6, 6), between(0, 1.5), between(-6, 6)}, turn}, .shapes = {{kinds[random() % 6]}}});
  }
  walker.state = {.position = {0, 4.5, 0}};
  Vec3 movement;
  double travelled = 0;
  for (int i = 0; i < 100'000; ++i) {
    if (i % 25 == 0) {
      movement = Vec3{between(-1, 1), 0, between(-1, 1)} * (random() % 20 == 0 ? 40 : 6);
      if (walker.state.contacts.down && random() % 4 == 0) {
        walker.state.velocity = {0, between(2, 10), 0};
      }
    }
    const bool walking = walker.state.contacts.down && walker.state.velocity == Vec3{};
    const Vec3 gone = walker.step(movement);
    travelled += length(gone);
    // On its feet, it neither gains speed nor is thrown back, which would be jitter.
    if (walking && walker.state.contacts.down) {
      ASSERT_LT(std::hypot(gone.x, gone.z), length(movement) * tick * 1.01 + 0.005) << i;
      ASSERT_GT(dot(gone, movement), -0.003 * length(movement)) << i;
    }
    const Vec3 at = walker.state.position;
    ASSERT_TRUE(std::abs(at.x) < 5.601 && std::abs(at.z) < 5.601 && std::abs(at.y - 3) < 2.101) << i;
    ASSERT_FALSE(walker.scene.overlap_any({Capsule{person.radius - 1e-3, person.half_height}, {at}})) << i;
  }
  // Wedged somewhere, it would pass the rest.
  EXPECT_GT(travelled, 3000);
}

TEST(CharacterInAWorld, StaysGroundedOnALiftAndRidesATurntable) {
  TestWorld world;
  const EntityId lift = world.put(kinematic, Box{{3, 0.1, 3}}, {0, -0.1, 0});
  const EntityId hero = world.put(character, person, {2, stand, 0});
  world.run(1);
  for (int i = 1; i <= 240; ++i) {
    const double height = 8 * std::sin(i * pi / 30);
    world.set_transform(lift, {{0, height - 0.1, 0}, Quat::about({0, 1, 0}, i * pi / 480)});
    world.run(1);
    ASSERT_TRUE(world.character_state(hero)->contacts.down) << i;
    ASSERT_NEAR(world.position(hero).y, height + stand, 1e-4) << i;
  }
  EXPECT_TRUE(near(world.position(hero), {0, stand, -2}, 1e-3));
  world.teleport(lift, {{100, 0, 0}});
  world.run(1);
  EXPECT_FALSE(world.character_state(hero)->contacts.down);
  EXPECT_NEAR(world.position(hero).x, 0, 1e-3);
}

TEST(CharacterInAWorld, IsNotPressedThroughAWall) {
  TestWorld world;
  world.floor();
  world.put(static_body, Box{{0.01, 20, 20}}, {1, 0, 0});
  const EntityId ram = world.put(kinematic, Box{{1, 20, 20}}, {-2, 0, 0});
  const EntityId hero = world.put(character, person, {0, stand, 0});
  world.set_linear_velocity(ram, {1, 0, 0});
  for (int i = 0; i < 115; ++i) {
    world.run(1);
    ASSERT_LT(world.position(hero).x, 0.591) << i;
  }
  EXPECT_TRUE(near(world.position(hero), {0.59, stand, 0}, 1e-3));
}

TEST(CharacterInAWorld, ObeysGroupsMeetsOthersAndSetsOffTriggers) {
  TestWorld world("lite", 1, 100);
  world.put(static_body, Plane{}, {});
  const EntityId hero = world.put(character, Capsule{40, 50}, {0, 200, 0}, {.ignored_groups = 2});
  world.put(kinematic, Sphere{30}, {}, {}, hero);
  world.put(static_body, Box{{10, 500, 500}}, {200, 0, 0}, {.collision_group = 1});
  world.put(static_body, Box{{10, 500, 500}}, {300, 0, 0}, {.simulated = false});
  world.put(trigger, Box{{10, 5, 500}}, {400, 10, 0});
  const EntityId guard = world.put(character, Capsule{40, 50}, {600, 90, 0});
  bool triggered = false;
  bool met = false;
  world.on_trigger([&](const TriggerEvent& event) { triggered |= event.other == hero; });
  world.on_character_hit([&](const CharacterEvent& event) { met |= event.character == hero && event.other == guard; });
  world.set_movement(hero, {300, 0, 0});
  world.run(150);
  EXPECT_TRUE(near(world.position(hero), {520, 90, 0}, 0.1));
  EXPECT_TRUE(triggered);
  EXPECT_TRUE(met);
  EXPECT_FALSE(world.raycast(down_from({600, 500, 0}))->shape);

  world.set_character(hero, {.gravity = Vec3{}});
  world.set_movement(hero, {});
  world.set_linear_velocity(hero, {0, -500, 0});
  world.teleport(hero, {{0, 500, 0}});
  world.run(5);
  EXPECT_TRUE(near(world.position(hero), {0, 500, 0}));
}

}  // namespace
}  // namespace sonde::world_test
