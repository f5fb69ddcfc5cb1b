// What every back end must do.
#include <malloc.h>

#include <deque>
#include <random>
#include <set>

#include "world/fixtures.hpp"

// The sanitizers replace malloc, and keep their own count.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();

namespace sonde::world_test {
namespace {

using enum BodyType;

class AnyBackend : public testing::TestWithParam<std::string_view> {
 protected:
  TestWorld world{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(, AnyBackend, testing::ValuesIn(backend_names()), by_name);

TEST_P(AnyBackend, BodiesKeepTheirVelocityUnlessDampedOrLocked) {
  const EntityId free = world.put(dynamic, Box{}, {}, {.gravity = false});
  const EntityId damped = world.put(dynamic, Box{}, {0, 9, 0}, {.gravity = false, .linear_damping = 1});
  const EntityId locked =
      world.put(dynamic, Box{}, {0, 20, 0}, {.linear_locks = {.y = true}, .angular_locks = {.y = true}});
  const EntityId pinned =
      world.put(dynamic, Box{}, {0, 30, 0}, {.linear_locks = {true, true, true}, .angular_locks = {true, true, true}});
  const EntityId driven = world.put(kinematic, Box{}, {0, 40, 0});
  for (const EntityId entity : {free, damped, locked, pinned, driven}) {
    world.set_linear_velocity(entity, {0.3, 0.1, 0});
    world.set_angular_velocity(entity, {0, 0.5, 0});
  }
  world.run(180);
  EXPECT_TRUE(near(world.position(free), {0.9, 0.3, 0}, 1e-3));
  EXPECT_NEAR(world.transform(free)->rotation.y, std::sin(0.75), 1e-3);
  EXPECT_NEAR(world.velocity(damped)->linear.x, 0.3 * std::exp(-3), 1e-3);
  EXPECT_TRUE(near(world.position(locked), {0.9, 20, 0}, 1e-3));
  EXPECT_NEAR(world.transform(locked)->rotation.y, 0, 1e-6);
  EXPECT_TRUE(near(world.position(pinned), {0, 30, 0}));
  EXPECT_TRUE(near(world.position(driven), {0.9, 40.3, 0}));
}

TEST_P(AnyBackend, ForcesAndImpulsesFollowMassAndItsCentre) {
  world.set_gravity({});
  const EntityId crate = world.put(dynamic, Box{}, {}, {.density = 6});
  world.apply_impulse(crate, {0, 0, 3}, Vec3{0.5, 0, 0});
  EXPECT_TRUE(near(world.velocity(crate)->linear, {0, 0, 0.5}));
  EXPECT_TRUE(near(world.velocity(crate)->angular, {0, -1.5, 0}));
  const EntityId pushed = world.put(dynamic, Sphere{1}, {0, 9, 0}, {.mass = 5});
  const EntityId lopsided = world.put(dynamic, Box{}, {0, 20, 0}, {.mass = 6, .center_of_mass = Vec3{1, 0, 0}});
  world.apply_torque_impulse(lopsided, {0, pi, 0});
  for (int i = 0; i < 30; ++i) {
    world.apply_force(pushed, {10, 0, 0});
    world.apply_torque(pushed, {4, 0, 0});
    world.run(1);
  }
  world.run(30);
  EXPECT_TRUE(near(world.velocity(pushed)->linear, {1, 0, 0}, 1e-4));
  EXPECT_TRUE(near(world.velocity(pushed)->angular, {1, 0, 0}, 1e-4));
  EXPECT_TRUE(near(world.position(lopsided), {2, 20, 0}, 1e-2));
}

TEST_P(AnyBackend, ABodyAtRestSleepsUntilPushedAndEditsKeepItsMotion) {
  const EntityId ball = world.put(dynamic, Sphere{}, {}, {.mass = 1, .gravity = false});
  const EntityId restless = world.put(dynamic, Sphere{}, {0, 9, 0}, {.gravity = false, .can_sleep = false});
  const EntityId ghost = world.put(dynamic, Sphere{}, {0.7, 0, 0}, {.simulated = false});
  world.run(150);
  EXPECT_TRUE(*world.is_sleeping(ball));
  EXPECT_FALSE(*world.is_sleeping(restless));
  world.apply_impulse(ball, {1, 0, 0});
  EXPECT_FALSE(*world.is_sleeping(ball));
  world.run(30);
  world.set_shapes(ball, {{Box{}}});
  world.run(30);
  world.set_enabled(ball, false);
  world.run(30);
  world.set_enabled(ball, true);
  world.run(30);
  world.set_type(ball, static_body);
  world.run(30);
  EXPECT_TRUE(near(world.position(ball), {1.5, 0, 0}, 1e-4));
  EXPECT_TRUE(near(world.position(ghost), {0.7, 0, 0}));
}

// Makes any edit of any entity, good or bad.
class Meddler {
 public:
  explicit Meddler(World& world) : world_(world) {}

  void edit() {
    std::erase_if(entities, [&](EntityId entity) { return !world_.contains(entity); });
    const EntityId entity = any();
    const Pose pose{{number(3), 3 + number(3), number(3)}, Quat::about({1, number(1), 0}, number(3))};
    const Physics physics{.simulated = random_() % 8 != 0,
                          .collision_group = static_cast<int>(random_() % 3),
                          .ignored_groups = static_cast<std::uint32_t>(random_() % 2),
                          .report_static_contacts = random_() % 2 == 0,
                          .report_kinematic_contacts = random_() % 2 == 0};
    const auto type = static_cast<BodyType>(random_() % 2 == 0 ? 1 : random_() % 5);
    const std::array<std::function<void()>, 12> edits{
        [&] { world_.remove(entities.size() > 25 ? entity : EntityId{}); },
        [&] {
          if (const auto added =
                  world_.add({type, pose, shapes()}, physics, random_() % 4 == 0 ? entity : EntityId{})) {
            entities.push_back(*added);
          }
        },
        [&] { world_.set_parent(entity, random_() % 2 == 0 ? any() : EntityId{}); },
        [&] { world_.set_world_transform(entity, {pose.position, pose.rotation, {1 + number(0.5), 1, -1}}); },
        [&] { world_.teleport(entity, pose); },
        [&] { world_.set_type(entity, type); },
        [&] { world_.set_shapes(entity, shapes()); },
        [&] { world_.set_physics(entity, physics); },
        [&] { world_.set_enabled(entity, random_() % 4 != 0); },
        [&] { world_.set_linear_velocity(entity, {number(2), number(2), 0}); },
        [&] { world_.apply_force(entity, {number(1e4), 0, 0}, pose.position); },
        [&] { world_.set_movement(entity, {number(3), 0, number(3)}); }};
    edits.at(random_() % edits.size())();
  }

  void edit_now_and_then() {
    if (random_() % 8 == 0) {
      edit();
    }
  }

  std::vector<EntityId> entities;

 private:
  double number(double limit) { return limit * (static_cast<double>(random_() % 2001) / 1000 - 1); }
  EntityId any() { return entities.empty() ? EntityId{} : entities[random_() % entities.size()]; }

  std::vector<Shape> shapes() {
    std::vector<Shape> made;
    for (auto count = random_() % 2 == 0 ? 1 : random_() % 3; count > 0; --count) {
      made.push_back({kinds_[random_() % kinds_.size()], {{number(0.5), 0, 0}}});
    }
    return made;
  }

  World& world_;
  std::mt19937 random_{5};
  std::vector<Geometry> kinds_{Capsule{},
                               Capsule{0.5, 0},
                               Sphere{},
                               Box{},
                               Cylinder{},
                               Box{{1, 0, 1}},
                               box_hull({0.5, 0.5, 0.5}),
                               box_hull({0.5, 0, 0.5}),
                               mesh_of(box_hull({1, 1, 1}))};
};

TEST_P(AnyBackend, EditsAtAnyMomentLeaveTheTreeTheSceneAndThePairsInAgreement) {
  world.floor();
  world.expect_errors();
  Meddler meddler(world);
  std::set<std::tuple<bool, EntityId, EntityId>> pairs;
  int begun = 0;
  const auto note = [&](bool contact, PairPhase phase, EntityId a, EntityId b) {
    EXPECT_TRUE(phase == PairPhase::end || (world.contains(a) && world.contains(b)));
    if (phase == PairPhase::begin) {
      ++begun;
      EXPECT_TRUE(pairs.emplace(contact, a, b).second);
    } else {
      EXPECT_EQ(phase == PairPhase::end ? pairs.erase({contact, a, b}) : pairs.count({contact, a, b}), 1U);
    }
    meddler.edit_now_and_then();
  };
  world.on_trigger([&](const TriggerEvent& event) { note(false, event.phase, event.trigger, event.other); });
  world.on_contact([&](const ContactEvent& event) { note(true, event.phase, event.first, event.second); });
  for (int frame = 0; frame < 2500 && !HasFailure(); ++frame) {
    meddler.edit();
    world.begin_update(tick);
    meddler.edit();
    world.end_update();
    for (const EntityId entity : meddler.entities) {
      if (world.contains(entity)) {
        const EntityId parent = *world.parent(entity);
        const Transform above = parent ? *world.world_transform(parent) : Transform{};
        EXPECT_TRUE(near((above * *world.transform(entity)).position, world.position(entity))) << frame;
        EXPECT_EQ(world.pose(world.body_of(entity))->position, world.position(entity)) << frame;
      }
    }
  }
  for (const BodyId body : world.bodies()) {
    world.remove(world.entity_of(body));
  }
  world.run(1);
  EXPECT_TRUE(pairs.empty());
  EXPECT_GT(begun, 100);
}

std::size_t allocated_bytes() {
  if (__sanitizer_get_current_allocated_bytes != nullptr) {
    return __sanitizer_get_current_allocated_bytes();
  }
  return mallinfo2().uordblks + mallinfo2().hblkhd;
}

TEST_P(AnyBackend, MemoryStaysFlatOverALongRun) {
  TestWorld soak(GetParam(), 60);
  soak.floor();
  soak.put(trigger, Box{{9, 0.2, 9}}, {0, 0.7, 0});
  std::size_t events = 0;
  soak.on_trigger([&](const TriggerEvent&) { ++events; });
  soak.on_contact([&](const ContactEvent&) { ++events; });
  const ConvexHull hull = box_hull({0.1, 0.1, 0.1});
  std::deque<EntityId> alive;
  std::size_t settled = 0;
  for (int frame = 0; frame < 100'000; ++frame) {
    if (frame % 10 == 0) {
      alive.push_back(soak.put(dynamic, Sphere{0.3}, {frame % 7 * 1.0, 0.6, 0}));
      soak.set_linear_velocity(alive.back(), {0, -1, 0.1});
      soak.add_raycaster({}, {}, alive.back());
      soak.add({.pose = {{0, 5, 0}}, .shapes = {{.geometry = hull, .scale = {1, 1, 1 + frame * 1e-5}}}},
               {.simulated = frame % 100 == 0}, alive.back());
      if (alive.size() > 3) {
        soak.remove(alive.front());
        alive.pop_front();
      }
    }
    soak.update(tick);
    settled = frame == 9'999 ? allocated_bytes() : settled;
  }
  EXPECT_GT(events, 100'000U);
  EXPECT_GT(settled, 0U);
  // A leak of eight bytes for each body that came and went would be twice this.
  EXPECT_LT(allocated_bytes(), settled + 72'000);
}

TEST(Mass, OfRoundSolidsMatchesThatOfAFineHull) {
  std::vector<Vec3f> points;
  for (int i = 0; i < 20'000; ++i) {
    const double y = 1 - (i + 0.5) / 10'000;
    const double ring = std::sqrt(1 - y * y);
    points.push_back({static_cast<float>(ring * std::cos(i * 2.399963)), static_cast<float>(y + std::copysign(2, y)),
                      static_cast<float>(ring * std::sin(i * 2.399963))});
  }
  TestWorld world;
  const Pose offset{{1, 2, 3}, Quat::about({1, 1, 0}, 1)};
  const auto mass_of = [&](const std::vector<Shape>& shapes) {
    return *world.mass_properties(*world.add({.type = dynamic, .shapes = shapes}, {.density = 1}));
  };
  const MassProperties capsule = mass_of({{Capsule{1, 2}, offset}});
  const MassProperties hull = mass_of({{*ConvexHull::make(points), offset, {-1, 1, 1}}});
  EXPECT_NEAR(capsule.mass, 16 * pi / 3, 1e-9);
  EXPECT_NEAR(hull.mass, capsule.mass, 0.05);
  EXPECT_TRUE(near(hull.center, {1, 2, 3}, 0.01));
  for (std::size_t row = 0; row < 3; ++row) {
    EXPECT_TRUE(near(hull.inertia.at(row), capsule.inertia.at(row), 0.2));
  }
  const MassProperties pair = mass_of({{Box{}, {{1, 0, 0}}}, {Box{}, {{3, 0, 0}}}});
  EXPECT_TRUE(near(pair.center, {2, 0, 0}));
  EXPECT_TRUE(near(pair.inertia[1], {0, 2 + 1.0 / 3, 0}));
}

}  // namespace
}  // namespace sonde::world_test
