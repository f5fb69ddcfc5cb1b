// What the back ends with gravity and contacts must do.
#include "world/fixtures.hpp"

namespace sonde::world_test {
namespace {

using enum BodyType;
using testing::ElementsAre;

// As the manual gives it, in metres.
constexpr double slop = 0.005;

class Engine : public testing::TestWithParam<std::string_view> {
 protected:
  TestWorld world{GetParam()};
};

std::vector<std::string_view> engine_names() {
  auto names = backend_names();
  std::erase(names, "lite");
  return names;
}

INSTANTIATE_TEST_SUITE_P(, Engine, testing::ValuesIn(engine_names()), by_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Engine);

// The eight geometries, `unit` to a metre, each unevenly scaled, mirrored and offset.
std::vector<Shape> grounds(double unit) {
  const auto field = [](bool flip) {
    return *HeightField::make({.columns = 2, .rows = 2, .heights = {0, 0.25F, 0.25F, 0}, .flip_all = flip});
  };
  // More corners than one of Jolt's hulls can have, and large enough that dropping some would show.
  std::vector<Vec3f> dome;
  for (int i = 0; i < 1500; ++i) {
    const double y = 1 - (i + 0.5) / 750;
    const double ring = 6 * std::sqrt(1 - y * y);
    dome.push_back({static_cast<float>(ring * std::cos(i * 2.399963)), static_cast<float>(6 * y),
                    static_cast<float>(ring * std::sin(i * 2.399963))});
  }
  const Pose offset{Vec3{0.1, -0.3, 0.05} * unit, Quat::about({0, 0, 1}, 0.1)};
  const Pose corner{Vec3{2, 0, -2} * unit};
  const Vec3 scale = Vec3{-2, 1.5, 1} * unit;
  return {{Sphere{1}, offset, scale},
          {Capsule{1, 0.5}, offset, scale},
          {Cylinder{1, 0.5}, offset, scale},
          {Box{{1, 0.5, 1}}, offset, scale},
          {box_hull({1, 0.5, 1}), offset, scale},
          {*ConvexHull::make(dome), offset, scale},
          {Plane{}, offset},
          {mesh_of(box_hull({1, 0.5, 1})), offset, scale},
          {field(false), corner, Vec3{-4, 2, 4} * unit},
          {field(true), corner, Vec3{-4, 2, 4} * unit}};
}

TEST_P(Engine, BodiesRestOnEachGeometryWhereASweepSays) {
  for (const double unit : {1.0, 100.0}) {
    const std::vector<Geometry> solids{Sphere{0.2}, Capsule{0.15, 0.1}, Cylinder{0.2, 0.1}, Box{{0.2, 0.1, 0.15}},
                                       box_hull({0.2, 0.1, 0.15})};
    for (const Shape& ground : grounds(unit)) {
      for (const Geometry& solid : solids) {
        TestWorld drop(GetParam(), 1, unit);
        drop.add({.pose = {Vec3{3, 1, 2} * unit, Quat::about({0, 1, 0}, 0.5)}, .shapes = {ground}});
        const Shape shape{solid, {Vec3{0.2, 0.1, 0} * unit, Quat::about({1, 0, 0}, 0.3)}, Vec3{1, 1.5, 0.8} * unit};
        const Vec3 start = Vec3{3, 12, 2.1} * unit;
        const double rest = start.y - drop.sweep({solid, Pose{start} * shape.pose, shape.scale, {0, -1, 0}})->distance;
        // Held to a vertical line, as the sweep is.
        const EntityId body =
            *drop.add({.type = dynamic, .pose = {{start.x, rest + 0.2 * unit, start.z}}, .shapes = {shape}},
                      {.linear_locks = {true, false, true}, .angular_locks = {true, true, true}});
        drop.run(60);
        EXPECT_NEAR(drop.position(body).y / unit, rest / unit, slop)
            << "solid " << solid.index() << " on " << ground.geometry.index() << " at " << unit;
      }
    }
  }
}

TEST_P(Engine, FreeBodiesSettleAndSleepOnEachKindOfFloor) {
  const HeightGrid flat{.columns = 9, .rows = 9, .heights = std::vector<float>(81)};
  const std::vector<Shape> floors{{Plane{}},
                                  {Box{{9, 1, 9}}, {{0, -1, 0}}},
                                  {mesh_of(box_hull({9, 1, 9})), {{0, -1, 0}}},
                                  {*HeightField::make(flat), {{-4, 0, -4}}}};
  for (const Shape& floor : floors) {
    TestWorld drop(GetParam());
    drop.add({.shapes = {floor}});
    const std::vector<EntityId> bodies{drop.put(dynamic, Box{}, {0, 2, 0}),
                                       drop.put(dynamic, box_hull({0.5, 0.5, 0.5}), {2.2, 2, 0.3}),
                                       drop.put(dynamic, Cylinder{0.6, 0.5}, {-2.2, 2, 0.3})};
    drop.run(400);
    for (const EntityId body : bodies) {
      EXPECT_NEAR(drop.position(body).y, 0.5, slop) << floor.geometry.index() << " " << body.index;
      EXPECT_TRUE(*drop.is_sleeping(body)) << floor.geometry.index() << " " << body.index;
    }
  }
}

TEST_P(Engine, ABodyInFlightStaysAwakeUnderWeakGravity) {
  for (const double gravity : {0.1, 0.01}) {
    TestWorld moon(GetParam());
    moon.set_gravity({0, -gravity, 0});
    const EntityId dropped = moon.put(dynamic, Sphere{0.5}, {});
    const EntityId tossed = moon.put(dynamic, Sphere{0.5}, {5, 0, 0});
    moon.set_linear_velocity(tossed, {0, gravity, 0});
    moon.run(240);
    EXPECT_NEAR(moon.position(dropped).y / gravity, -8, 0.1);
    EXPECT_NEAR(moon.position(tossed).y / gravity, -4, 0.1);
  }
}

TEST_P(Engine, ABallBouncesOffACharactersHeadAndDoesNotMoveIt) {
  for (const double height : {8.0, 8.05, 8.1, 8.15}) {
    TestWorld yard(GetParam());
    yard.floor();
    const EntityId hero = yard.put(character, Capsule{0.5, 0.5}, {0, 1, 0}, {.material = {.restitution = 0.8}});
    const EntityId ball = yard.put(dynamic, Sphere{0.25}, {0, height, 0}, {.continuous = false});
    yard.run(110);
    EXPECT_TRUE(near(yard.position(hero), {0, 1, 0}, 1e-3));
    EXPECT_GT(yard.position(ball).y, 4);
  }
}

// Forty metres square, of triangles.
Body tiled_floor() {
  const HeightGrid flat{.columns = 41, .rows = 41, .heights = std::vector<float>(std::size_t{41} * 41)};
  return body_of(static_body, *HeightField::make(flat), {-20, 0, -20});
}

TEST_P(Engine, BodiesSlideOverTheSeamsOfAFloorWithoutTripping) {
  world.add(tiled_floor());
  std::vector<EntityId> bodies;
  for (const Geometry& solid :
       std::vector<Geometry>{Sphere{0.3}, Cylinder{0.3, 0.3}, Box{{0.3, 0.3, 0.3}}, box_hull({0.3, 0.3, 0.3})}) {
    bodies.push_back(
        world.put(dynamic, solid, {-15, 0.3, 2.1 * static_cast<double>(bodies.size())}, {.material = {.friction = 0}}));
    world.set_linear_velocity(bodies.back(), {5, 0, 1});
  }
  world.run(200);
  for (const EntityId body : bodies) {
    EXPECT_TRUE(near(world.velocity(body)->linear, {5, 0, 1}, 0.25)) << body.index;
  }
}

TEST_P(Engine, TumblingBodiesOfAnySizeOrFormDoNotFallThroughAFloor) {
  world.add(tiled_floor());
  std::vector<EntityId> bodies;
  for (int i = 0; i < 48; ++i) {
    const double size = i % 2 == 0 ? 0.3 : 0.03;
    const std::vector<std::vector<Shape>> forms{
        {{Box{{size, size, size}}}},
        {{box_hull({size, size / 2, size})}},
        {{Sphere{size}, {{2 * size, 0, 0}}}, {Capsule{size, size}, {{-2 * size, 0, 0}}}}};
    bodies.push_back(*world.add({.type = dynamic,
                                 .pose = {{i % 7 * 1.7 - 5, 2 + i * 0.5, i % 8 * 1.7 - 5}, Quat::about({1, 2, 3}, i)},
                                 .shapes = forms[bodies.size() % 3]}));
  }
  world.run(200);
  for (const EntityId body : bodies) {
    EXPECT_GT(world.position(body).y, 0) << body.index;
  }
}

TEST_P(Engine, OnlyADoubleSidedMeshStopsBodiesFromBehind) {
  const std::vector<Vec3f> corners{{-9, 0, -9}, {9, 0, -9}, {0, 0, 9}};
  const std::vector<TriangleIndices> facing_down{{0, 1, 2}};
  for (const Sides sides : {Sides::front, Sides::both}) {
    TestWorld drop(GetParam());
    drop.put(static_body, *TriangleMesh::make(corners, facing_down, sides), {});
    const EntityId slow = drop.put(dynamic, Sphere{}, {-1, 0.6, 0});
    const EntityId fast = drop.put(dynamic, Box{}, {1, 20, 0});
    drop.run(240);
    for (const EntityId body : {slow, fast}) {
      EXPECT_NEAR(std::max(drop.position(body).y, -9.0), sides == Sides::both ? 0.5 : -9, slop) << body.index;
    }
  }
}

TEST_P(Engine, AStackOfTenBoxesStands) {
  world.floor();
  EntityId top;
  for (int i = 0; i < 10; ++i) {
    top = world.put(dynamic, Box{}, {0.01 * (i % 2), 0.51 + 1.01 * i, 0});
  }
  world.run(600);
  EXPECT_TRUE(near(world.position(top), {0, 9.5, 0}, 0.2));
}

TEST_P(Engine, DynamicsHoldAsFarOutAsTheManualSays) {
  const double far = GetParam() == "jolt" ? 2e3 : 1e9;
  const Vec3 there{far, far, far};
  world.put(static_body, Box{{9, 1, 9}}, there - Vec3{0, 1, 0});
  const EntityId crate = world.put(dynamic, Box{}, there + Vec3{0, 1, 0});
  const EntityId drifter = world.put(dynamic, Sphere{}, there + Vec3{0, 5, 0}, {.gravity = false});
  world.set_linear_velocity(drifter, {1, 0, 0});
  world.run(120);
  EXPECT_NEAR(world.position(crate).y - far, 0.5, slop);
  EXPECT_NEAR(world.position(drifter).x - far, 2, 0.02);
}

TEST_P(Engine, RefusesADynamicSurfaceAndChangesNothing) {
  world.expect_errors();
  const TriangleMesh mesh = mesh_of(box_hull({1, 1, 1}));
  EXPECT_TRUE(fails(world.add(body_of(dynamic, mesh, {})), ErrorCode::unsupported, "triangle mesh"));
  const EntityId level = world.put(kinematic, mesh, {});
  const EntityId ball = world.put(dynamic, Sphere{}, {0, 2, 0});
  EXPECT_TRUE(fails(world.set_type(level, dynamic), ErrorCode::unsupported, std::string(GetParam())));
  EXPECT_TRUE(fails(world.add_shape(ball, {Plane{}}), ErrorCode::unsupported, "plane"));
  world.run(60);
  EXPECT_EQ(world.body_count(), 2U);
  EXPECT_NEAR(world.position(ball).y, 1.5, slop);
}

TEST_P(Engine, FrictionAndRestitutionActAsInTheTextbook) {
  world.floor({.material = {.friction = 1}});
  const EntityId slider = world.put(dynamic, Box{{0.5, 0.1, 0.5}}, {0, 0.1, 0}, {.material = {.friction = 0.04}});
  const Physics sticky{.material = {.friction = 0.04, .static_friction = 0.64}, .mass = 1};
  const EntityId stuck = world.put(dynamic, Box{{0.5, 0.1, 0.5}}, {0, 0.1, 5}, sticky);
  const EntityId ball = world.put(dynamic, Sphere{}, {0, 5.5, 10}, {.material = {.restitution = 0.8}});
  const EntityId averaged = world.put(dynamic, Box{{0.5, 0.1, 0.5}}, {0, 0.1, 15},
                                      {.material = {.friction = 0, .combine = Combine::average}});
  world.set_linear_velocity(slider, {4, 0, 0});
  world.set_linear_velocity(averaged, {4, 0, 0});
  double rebound = 0;
  for (int i = 0; i < 150; ++i) {
    world.apply_force(stuck, {i < 10 ? 0 : 2.5, 0, 0});
    world.run(1);
    rebound = std::max(rebound, i > 70 ? world.position(ball).y - 0.5 : 0);
  }
  EXPECT_NEAR(world.position(slider).x, 16 / (2 * 0.2 * 9.81), 0.1);
  EXPECT_NEAR(world.position(averaged).x, 16 / (2 * 0.5 * 9.81), 0.1);
  EXPECT_NEAR(world.position(stuck).x, 0, 0.01);
  EXPECT_NEAR(rebound, 5 * 0.64, 0.25);
}

TEST_P(Engine, AReboundIsTheRestitutionsPartOfTheSpeed) {
  world.floor({.material = {.restitution = 0.8}});
  const EntityId ball = world.put(dynamic, Sphere{}, {0, 1, 0},
                                  {.material = {.restitution = 0.2, .combine = Combine::average}, .gravity = false});
  world.set_linear_velocity(ball, {0, -5, 0});
  world.run(20);
  EXPECT_NEAR(world.velocity(ball)->linear.y, 2.5, 0.01);
}

TEST_P(Engine, AFastBodyStopsAtAThinWallAndSaysSo) {
  world.set_gravity({});
  world.put(static_body, Box{{0.01, 5, 5}}, {10, 0, 0});
  const EntityId swept = world.put(dynamic, Sphere{0.05}, {0.3, 0, 0});
  const EntityId unswept = world.put(dynamic, Sphere{0.05}, {0.3, 1, 0}, {.continuous = false});
  std::vector<EntityId> struck;
  world.on_contact([&](const ContactEvent& event) { struck.push_back(event.second); });
  world.set_linear_velocity(swept, {200, 0, 0});
  world.set_linear_velocity(unswept, {200, 0, 0});
  world.run(10);
  EXPECT_NEAR(world.position(swept).x, 9.94, 0.02);
  EXPECT_GT(world.position(unswept).x, 11);
  EXPECT_THAT(struck, ElementsAre(swept));
}

TEST_P(Engine, ContactsBeginOnceSurviveSleepAndEndOnLeavingOrRemoval) {
  const EntityId floor = world.floor();
  const EntityId crate = world.put(dynamic, Box{}, {0, 1.5, 0}, {.mass = 10});
  std::vector<PairPhase> phases;
  Vec3 impulse;
  world.on_contact([&](const ContactEvent& event) {
    EXPECT_EQ(std::pair(event.first, event.second), std::pair(floor, crate));
    phases.push_back(event.phase);
    for (const ContactPoint& point : event.points) {
      impulse = impulse + point.impulse;
      EXPECT_TRUE(near(point.normal, {0, -1, 0}, 1e-3));
      EXPECT_NEAR(point.position.y, 0, 0.05);
    }
  });
  world.run(300);
  EXPECT_TRUE(*world.is_sleeping(crate));
  EXPECT_TRUE(near(impulse, {0, -10 * std::sqrt(2 * 9.81), 0}, 3));
  world.set_physics(crate, {.mass = 20});
  world.run(10);
  EXPECT_THAT(phases, ElementsAre(PairPhase::begin));
  world.set_linear_velocity(crate, {0, 3, 0});
  world.run(300);
  EXPECT_THAT(phases, ElementsAre(PairPhase::begin, PairPhase::end, PairPhase::begin));
  world.remove(floor);
  world.run(30);
  EXPECT_THAT(phases, ElementsAre(PairPhase::begin, PairPhase::end, PairPhase::begin, PairPhase::end));
  EXPECT_LT(world.position(crate).y, 0);
}

TEST_P(Engine, GroupsThatIgnoreEachOtherPassThroughButAreStillQueried) {
  const EntityId floor = world.floor({.collision_group = 1, .ignored_groups = 1U << 2U});
  const EntityId ignored = world.put(dynamic, Sphere{}, {0, 1, 0}, {.collision_group = 2});
  const EntityId ignoring = world.put(dynamic, Sphere{}, {2, 1, 0}, {.ignored_groups = 1U << 1U});
  const EntityId other = world.put(dynamic, Sphere{}, {4, 1, 0}, {.collision_group = 31});
  world.run(240);
  EXPECT_LT(world.position(ignored).y, -9);
  EXPECT_LT(world.position(ignoring).y, -9);
  EXPECT_NEAR(world.position(other).y, 0.5, slop);
  EXPECT_EQ(world.raycast_all(down_from({0, 9, 0})).size(), 2U);
  world.set_physics(floor, {.ignored_groups = 1U << 31U});
  world.run(60);
  EXPECT_LT(world.position(other).y, -2);
}

TEST_P(Engine, KinematicBodiesAndCharactersPushAndMovedFloorsWake) {
  const EntityId floor = world.floor();
  const EntityId pusher = world.put(kinematic, Box{}, {0, 0.51, 0});
  const EntityId pushed = world.put(dynamic, Box{}, {1.5, 0.5, 0});
  const EntityId hero = world.put(character, Capsule{0.4, 0.5}, {0, 0.9, 5});
  const EntityId crate = world.put(dynamic, Box{}, {1.5, 0.5, 5}, {.mass = 20});
  const EntityId bystander = world.put(dynamic, Box{}, {0, 0.5, 10});
  world.run(200);
  world.set_movement(hero, {1, 0, 0});
  for (int i = 1; i <= 180; ++i) {
    world.set_transform(pusher, {{i * tick, 0.51, 0}});
    world.run(1);
  }
  EXPECT_NEAR(world.position(pushed).x, 4, 0.05);
  EXPECT_GT(world.position(crate).x, 3);
  EXPECT_NEAR(world.position(hero).x, world.position(crate).x - 0.9, 0.05);
  EXPECT_TRUE(*world.is_sleeping(bystander));
  world.set_transform(floor, {{0, -2, 0}});
  world.run(90);
  EXPECT_NEAR(world.position(bystander).y, -0.5, slop);
}

TEST_P(Engine, AKinematicPlaneLiftsWhatLiesOnIt) {
  const EntityId lift = world.put(kinematic, Plane{}, {});
  const EntityId crate = world.put(dynamic, Box{}, {30, 0.5, 0});
  world.run(200);
  world.set_linear_velocity(lift, {0, 1, 0});
  world.run(120);
  EXPECT_TRUE(near(world.position(crate), {30, 2.5, 0}, 0.02));
}

TEST_P(Engine, ManyBodiesAddedOverTimeAllStayOnTheFloor) {
  world.floor();
  std::vector<EntityId> balls;
  int contacts = 0;
  world.on_contact([&](const ContactEvent&) { ++contacts; });
  for (int row = 0; row < 50; ++row) {
    for (int i = 0; i < 50; ++i) {
      balls.push_back(world.put(dynamic, Sphere{0.2}, {i - 25.0, 0.21, row - 25.0}));
    }
    world.run(1);
  }
  world.run(10);
  EXPECT_EQ(contacts, 2500);
  EXPECT_TRUE(std::ranges::all_of(balls, [&](EntityId ball) { return std::abs(world.position(ball).y - 0.2) < slop; }));
}

TEST_P(Engine, ThreadsOfItsOwnChangeNoFrame) {
  const auto run = [&](unsigned threads) {
    TestWorld pile({.backend = *make_backend(GetParam(), threads)});
    pile.floor();
    std::vector<double> record;
    pile.on_contact(
        [&](const ContactEvent& event) { record.push_back(event.points.empty() ? 0 : event.points[0].impulse.y); });
    for (int i = 0; i < 100; ++i) {
      pile.put(dynamic, Box{}, {i % 5 * 0.9, 1 + i * 0.25, i % 3 * 0.9});
    }
    for (int i = 0; i < 90; ++i) {
      pile.run(1);
      for (const EntityId entity : pile.moved_entities()) {
        record.push_back(pile.position(entity).x);
      }
    }
    std::ranges::sort(record);
    return record;
  };
  EXPECT_TRUE(run(1) == run(3));
}

}  // namespace
}  // namespace sonde::world_test
