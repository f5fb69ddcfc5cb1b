// Triggers, kinematic pairs and raycasters: the events that Sonde's own queries find.
#include <random>
#include <set>

#include "world/fixtures.hpp"

namespace sonde::world_test {
namespace {

using enum BodyType;
using enum PairPhase;
using testing::ElementsAre;
using testing::IsEmpty;

using Told = std::tuple<PairPhase, EntityId, EntityId>;

class Events : public testing::Test {
 protected:
  Events() {
    world.on_trigger([this](const TriggerEvent& e) { told.emplace_back(e.phase, e.trigger, e.other); });
    world.on_contact([this](const ContactEvent& e) { told.emplace_back(e.phase, e.first, e.second); });
  }

  std::vector<Told> step() {
    world.run(1);
    return std::exchange(told, {});
  }

  TestWorld world;
  std::vector<Told> told;
};

TEST_F(Events, ATriggerTellsOfEnteringStayingAndLeavingButNotOfTouching) {
  world.floor();
  const EntityId zone = world.put(trigger, Box{{1, 1, 1}}, {0, 1, 0});
  const EntityId ball = world.put(dynamic, Sphere{}, {-2.5, 1, 0});
  world.set_linear_velocity(ball, {60, 0, 0});
  EXPECT_THAT(step(), IsEmpty());
  EXPECT_THAT(step(), ElementsAre(Told{begin, zone, ball}));
  EXPECT_THAT(step(), ElementsAre(Told{stay, zone, ball}));
  EXPECT_THAT(step(), ElementsAre(Told{end, zone, ball}));
  EXPECT_THAT(step(), IsEmpty());
  EXPECT_NEAR(world.raycast(down_from({0, 5, 0}))->distance, 5, 1e-5);
}

TEST_F(Events, SleepEndsNoTriggerPairButRemovingDisablingAndIgnoringDo) {
  const EntityId zone = world.put(trigger, Sphere{5}, {}, {.collision_group = 3});
  const EntityId a = world.put(dynamic, Sphere{}, {});
  const EntityId b = world.put(static_body, mesh_of(box_hull({1, 1, 1})), {});
  const EntityId c = world.put(character, Capsule{}, {}, {.simulated = false});
  world.put(trigger, Sphere{0.1}, {4, 0, 0});
  EXPECT_THAT(step(), ElementsAre(Told{begin, zone, a}, Told{begin, zone, b}, Told{begin, zone, c}));
  EXPECT_TRUE(*world.is_sleeping(a));
  world.remove(b);
  world.set_type(a, kinematic);
  EXPECT_THAT(step(), ElementsAre(Told{stay, zone, a}, Told{end, zone, b}, Told{stay, zone, c}));
  world.set_enabled(c, false);
  world.set_physics(a, {.ignored_groups = 1U << 3U});
  EXPECT_THAT(step(), ElementsAre(Told{end, zone, a}, Told{end, zone, c}));
  world.set_enabled(c, true);
  EXPECT_THAT(step(), ElementsAre(Told{begin, zone, c}));
  world.remove(zone);
  EXPECT_THAT(step(), ElementsAre(Told{end, zone, c}));
}

TEST_F(Events, ABodyRemovedByOneEventIsNotInTheNext) {
  const EntityId first = world.put(trigger, Sphere{}, {});
  world.put(trigger, Sphere{}, {});
  const EntityId coin = world.put(kinematic, Sphere{}, {});
  world.on_trigger([&](const TriggerEvent& event) {
    if (event.phase == begin) {
      world.remove(event.other);
    }
  });
  EXPECT_THAT(step(), ElementsAre(Told{begin, first, coin}));
  EXPECT_THAT(step(), ElementsAre(Told{end, first, coin}));
  EXPECT_THAT(step(), IsEmpty());
}

// Few bodies change in some frames and many in others, which the world handles in different ways.
TEST_F(Events, TriggerPairsMatchBruteForceThroughRandomEdits) {
  std::mt19937 random(7);
  const auto place = [&] {
    return Vec3{static_cast<double>(random() % 800) / 100, static_cast<double>(random() % 800) / 100, 0};
  };
  std::vector<EntityId> all;
  for (int i = 0; i < 40; ++i) {
    all.push_back(world.put(i % 2 == 0 ? trigger : kinematic, Sphere{0.7503}, place()));
  }
  std::set<std::pair<EntityId, EntityId>> inside;
  for (int frame = 0; frame < 400; ++frame) {
    for (auto edits = frame % 10 == 0 ? 60 : random() % 4; edits > 0; --edits) {
      EntityId& entity = all[random() % all.size()];
      const BodyType type = random() % 2 == 0 ? trigger : kinematic;
      if (const auto what = random() % 8; what == 0) {
        world.remove(entity);
        entity = world.put(type, Sphere{0.7503}, place());
      } else if (what == 1) {
        world.set_type(entity, type);
      } else if (what == 2) {
        world.set_enabled(entity, random() % 4 != 0);
      } else {
        world.set_transform(entity, {place()});
      }
    }
    std::size_t present = 0;
    for (const auto& [phase, zone, other] : step()) {
      ASSERT_EQ(inside.contains({zone, other}), phase != begin) << frame;
      if (phase == end) {
        inside.erase({zone, other});
      } else {
        inside.insert({zone, other});
        ++present;
      }
    }
    std::vector<Body> bodies;
    for (const EntityId entity : all) {
      bodies.push_back(*world.body(world.body_of(entity)));
    }
    std::set<std::pair<EntityId, EntityId>> expected;
    for (std::size_t i = 0; i < all.size() * all.size(); ++i) {
      const Body& a = bodies[i / all.size()];
      const Body& b = bodies[i % all.size()];
      if (a.type == trigger && b.type != trigger && a.enabled && b.enabled &&
          length(a.pose.position - b.pose.position) < 1.5006) {
        expected.emplace(all[i / all.size()], all[i % all.size()]);
      }
    }
    ASSERT_EQ(inside, expected) << frame;
    ASSERT_EQ(present, expected.size()) << frame;
  }
}

TEST_F(Events, KinematicPairsReportOnlyOnRequest) {
  const EntityId floor = world.floor();
  const EntityId mover = world.put(kinematic, Sphere{}, {0, 0.4, 0});
  const EntityId other = world.put(kinematic, Sphere{}, {0, 1.2, 0});
  EXPECT_THAT(step(), IsEmpty());
  world.on_contact([&](const ContactEvent& event) {
    if (event.phase == begin) {
      ASSERT_EQ(event.points.size(), 1U);
      EXPECT_TRUE(near(event.points[0].normal, {0, -1, 0}, 1e-4));
    }
  });
  world.set_physics(mover, {.report_static_contacts = true});
  EXPECT_THAT(step(), ElementsAre(Told{begin, floor, mover}));
  world.set_physics(other, {.report_kinematic_contacts = true});
  EXPECT_THAT(step(), ElementsAre(Told{begin, mover, other}));
  world.set_transform(mover, {{0.1, 0.4, 0}});
  EXPECT_THAT(step(), IsEmpty());
  world.set_transform(mover, {{0, 9, 0}});
  EXPECT_THAT(step(), ElementsAre(Told{end, floor, mover}, Told{end, mover, other}));
}

TEST(Raycaster, FollowsItsParentsAndPassesThroughThem) {
  TestWorld world;
  const EntityId floor = world.floor();
  const EntityId car = world.put(kinematic, Box{{2, 2, 2}}, {0, 10, 0});
  const EntityId wheel = world.put(kinematic, Sphere{}, {0, -1, 0}, {}, car);
  const EntityId probe = *world.add_raycaster({}, {.rotation = Quat::about({1, 0, 0}, -pi / 2)}, wheel);
  std::vector<RaycasterEvent> changes;
  world.on_raycaster_change([&](const RaycasterEvent& event) { changes.push_back(event); });
  EXPECT_FALSE(world.raycaster_hit(probe));
  world.run(3);
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_FALSE(changes[0].previous);
  EXPECT_EQ(changes[0].hit, *world.raycaster_hit(probe));
  EXPECT_EQ(world.entity_of(changes[0].hit->body), floor);
  EXPECT_NEAR(changes[0].hit->distance, 9, 1e-5);

  world.set_transform(car, {{0, 102, 0}});
  world.run(1);
  ASSERT_EQ(changes.size(), 2U);
  EXPECT_EQ(changes[1].previous, changes[0].hit);
  EXPECT_FALSE(changes[1].hit);

  world.set_raycaster(probe, {.exclude_parent_body = false});
  world.run(1);
  EXPECT_TRUE(world.raycaster_hit(probe)->initial_overlap);
}

TEST(Raycaster, ObeysItsOptions) {
  TestWorld world;
  const EntityId wall = world.put(static_body, Box{}, {0, 0, -2});
  const EntityId crate = world.put(dynamic, Box{}, {0, 0, -4});
  const EntityId back = world.put(static_body, Box{}, {0, 0, -6});
  const EntityId probe = *world.add_raycaster({});
  const auto seen_with = [&](const Raycaster& options) {
    world.set_raycaster(probe, options);
    world.run(1);
    const auto hit = world.raycaster_hit(probe);
    return hit ? world.entity_of(hit->body) : EntityId{};
  };
  EXPECT_EQ(seen_with({}), wall);
  EXPECT_EQ(seen_with({.enabled = false}), EntityId{});
  EXPECT_EQ(seen_with({.max_distance = 1}), EntityId{});
  EXPECT_EQ(seen_with({.include_static = false}), crate);
  EXPECT_EQ(seen_with({.layers = Layers::of(Layer(1))}), EntityId{});
  EXPECT_EQ(seen_with({.include_dynamic = false, .excluded_bodies = world.body_of(wall)}), back);
}

}  // namespace
}  // namespace sonde::world_test
