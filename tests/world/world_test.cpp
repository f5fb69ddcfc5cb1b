// The clock, the phases, the entity tree, bad input and rewind.
#include <stdexcept>

#include "world/fixtures.hpp"

namespace sonde::world_test {
namespace {

using enum BodyType;
using testing::ElementsAre;

const double nan = std::nan("");

TEST(Clock, AStallIsCappedAndLosesNoStepToRounding) {
  TestWorld world;
  const Update stall = *world.update(1);
  EXPECT_EQ(stall.steps, 20);
  EXPECT_NEAR(stall.dropped, 2.0 / 3, 1e-12);
  EXPECT_NEAR(stall.fraction, 0, 1e-9);
  EXPECT_EQ(world.update(tick)->steps, 1);
  EXPECT_EQ(world.update(0)->steps, 0);
  EXPECT_EQ(world.latest_frame().number, 21U);
  EXPECT_DOUBLE_EQ(world.latest_frame().time, 21 * tick);
}

TEST(Clock, ShortUpdatesAddUp) {
  for (const double seconds : {1.0 / 144, double{1.0F / 144}}) {
    TestWorld world;
    int steps = 0;
    for (int i = 0; i < 1440; ++i) {
      steps += world.update(seconds)->steps;
    }
    EXPECT_EQ(steps, 600);
  }
}

TEST(Clock, ANewStepTakesOverWhereTimeStood) {
  TestWorld world;
  world.run(6);
  ASSERT_TRUE(world.set_clock({0.25, 0.5}));
  EXPECT_EQ(world.update(2)->steps, 2);
  EXPECT_NEAR(world.latest_frame().time, 0.6, 1e-12);
}

TEST(Clock, PosesAreInterpolatedByTheFraction) {
  TestWorld world;
  const EntityId ball = world.put(dynamic, Sphere{}, {});
  world.set_linear_velocity(ball, {60, 0, 0});
  EXPECT_NEAR(world.update(2.25 * tick)->fraction, 0.25, 1e-9);
  EXPECT_TRUE(near(world.position(ball), {2, 0, 0}));
  EXPECT_TRUE(near(world.interpolated_transform(ball)->position, {1.25, 0, 0}));
  world.teleport(ball, {{100, 0, 0}});
  EXPECT_TRUE(near(world.interpolated_transform(ball)->position, {100, 0, 0}));
  world.update(tick);
  EXPECT_TRUE(near(world.interpolated_transform(ball)->position, {100.25, 0, 0}));
}

// A back end as a user would write one: it tells what it is asked, and moves every body 1 along X.
class Recorder final : public Backend {
 public:
  explicit Recorder(std::vector<std::string>& log) : log_(log) {}
  [[nodiscard]] std::string_view name() const override { return "recorder"; }
  Result<Collider> make_collider(const Form& /*form*/) override { return Collider(); }
  void add(std::uint32_t /*body*/, const Part& /*part*/) override {}
  void remove(std::uint32_t /*body*/) override {}
  void set_pose(std::uint32_t body, const Pose& pose) override {
    log_.emplace_back("pose to back end");
    moved_ = {body, false, {pose.position + Vec3{1, 0, 0}}, {}};
  }
  void set_velocity(std::uint32_t /*body*/, const Velocity& /*velocity*/) override {}
  void move_to(std::uint32_t /*body*/, const Pose& /*pose*/) override {}
  Status step(const Step& /*step*/, Report& report) override {
    log_.emplace_back("back end steps");
    if (moved_) {
      report.motions.push_back(*moved_);
      report.contacts.push_back({moved_->body, 0, {}, {0, 1, 0}, 0});
    }
    return {};
  }

 private:
  std::vector<std::string>& log_;
  std::optional<Motion> moved_;
};

TEST(Step, RunsItsPhasesInOrder) {
  std::vector<std::string> log;
  TestWorld world({.backend = std::make_unique<Recorder>(log)});
  world.floor();
  const EntityId ball = world.put(dynamic, Sphere{}, {0, 5, 0});
  const EntityId rider = world.put(kinematic, Sphere{}, {0, 2, 0}, {.simulated = false}, ball);
  world.put(trigger, Sphere{}, {11, 5, 0});
  world.put(character, Capsule{}, {-9, 1, 0});
  const EntityId probe = *world.add_raycaster({.direction = {0, -1, 0}}, {{11, 20, 0}});
  world.run(1);
  log.clear();

  // Added in reverse, so that the order cannot be that of adding.
  world.on_frame_done([&](const Frame&) { log.emplace_back("frame done"); });
  world.on_raycaster_change([&](const RaycasterEvent&) { log.emplace_back("raycaster"); });
  world.on_contact([&](const ContactEvent&) { log.emplace_back("contact"); });
  world.on_trigger([&](const TriggerEvent&) {
    log.emplace_back("trigger");
    const Frame frame = world.latest_frame();
    EXPECT_EQ(frame.number, 2U);
    EXPECT_TRUE(near(frame.snapshot.pose(world.body_of(rider))->position, {11, 7, 0}));
    EXPECT_NEAR(world.raycaster_hit(probe)->distance, 20, 1e-5);
  });
  world.on_character_hit([&](const CharacterEvent&) { log.emplace_back("character"); });
  world.on_physics_update([&](double seconds) {
    log.emplace_back("physics update");
    EXPECT_EQ(seconds, tick);
    world.set_transform(ball, {{10, 5, 0}});
  });
  world.run(1);
  EXPECT_THAT(log, ElementsAre("physics update", "pose to back end", "back end steps", "character", "trigger",
                               "contact", "raycaster", "frame done"));
  EXPECT_EQ(world.entity_of(world.raycaster_hit(probe)->body), rider);
  EXPECT_THAT(world.moved_entities(), ElementsAre(ball, rider));
}

TEST(Step, CallbacksMayEditCallbacksButNotUpdate) {
  TestWorld world;
  world.expect_errors();
  std::vector<int> calls;
  CallbackId first{};
  CallbackId second{};
  first = world.on_frame_done([&](const Frame&) {
    calls.push_back(1);
    EXPECT_TRUE(fails(world.update(tick), ErrorCode::bad_call, "callback"));
    EXPECT_TRUE(fails(world.end_update(), ErrorCode::bad_call, "callback"));
    world.remove_callback(first);
    world.remove_callback(second);
    world.on_frame_done([&](const Frame&) { calls.push_back(4); });
  });
  second = world.on_frame_done([&](const Frame&) { calls.push_back(2); });
  world.on_frame_done([&](const Frame&) { calls.push_back(3); });
  world.run(2);
  EXPECT_THAT(calls, ElementsAre(1, 3, 3, 4));
  EXPECT_TRUE(fails(world.remove_callback(first), ErrorCode::stale_id, "callback"));
}

TEST(Step, AnExceptionReachesTheCallerAndNothingIsLost) {
  TestWorld world;
  world.put(trigger, Sphere{}, {});
  world.put(kinematic, Sphere{}, {});
  world.put(kinematic, Sphere{}, {});
  int entered = 0;
  world.on_trigger([&](const TriggerEvent& event) {
    if (event.phase == PairPhase::begin && ++entered == 1) {
      throw std::out_of_range("first");
    }
  });
  EXPECT_THROW(world.update(2 * tick), std::out_of_range);
  EXPECT_EQ(entered, 2);

  const CallbackId thrower = world.on_physics_update([](double) { throw std::domain_error("second"); });
  EXPECT_THROW(world.begin_update(tick), std::domain_error);
  EXPECT_FALSE(world.is_updating());
  world.remove_callback(thrower);
  world.run(1);
  EXPECT_EQ(world.latest_frame().number, 4U);
}

TEST(Tree, TransformsComposeAndQueriesSeeThemAtOnce) {
  TestWorld world;
  const EntityId parent = *world.add_entity({{10, 0, 0}, Quat::about({0, 1, 0}, pi / 2), {2, 3, 4}});
  const EntityId child = *world.add({.pose = {{1, 0, 0}}, .shapes = {{Box{}, {{0, 1, 0}}}}}, {}, parent);
  EXPECT_TRUE(near(world.position(child), {10, 0, -2}));
  EXPECT_EQ(world.world_transform(child)->scale, (Vec3{2, 3, 4}));
  const Hit hit = *world.raycast(down_from({11.9, 10, -2}));
  EXPECT_EQ(world.entity_of(hit.body), child);
  EXPECT_NEAR(hit.position.y, 4.5, 1e-5);

  world.set_transform(parent, {{0, 5, 0}});
  EXPECT_NEAR(world.raycast(down_from({1, 10, 0}))->position.y, 6.5, 1e-5);
  world.set_world_transform(child, {{7, 7, 7}});
  EXPECT_TRUE(near(world.transform(child)->position, {7, 2, 7}));
  world.set_parent(child, {});
  EXPECT_TRUE(near(world.position(child), {7, 2, 7}));
  EXPECT_TRUE(world.children(parent)->empty());
}

TEST(Tree, AnEntityServesAsAQueryShape) {
  TestWorld world;
  world.floor();
  const EntityId parent = *world.add_entity({{0, 10, 0}, Quat::about({0, 0, 1}, pi / 2), {4, 1, 1}});
  const EntityId probe = *world.add_entity({{-1, 0, 0}}, parent);
  EXPECT_NEAR(world.sweep(*world.sweep_of(probe, Box{}, {0, -1, 0}))->distance, 4, 1e-5);
  EXPECT_FALSE(world.overlap_any(*world.volume_of(probe, Box{{1.4, 1, 1}})));
  EXPECT_TRUE(world.overlap_any(*world.volume_of(probe, Box{{1.6, 1, 1}})));
}

TEST(Tree, AStepCarriesDescendantsButNotThoseThatMoveThemselves) {
  TestWorld world;
  const EntityId carrier = world.put(dynamic, Sphere{}, {});
  const EntityId bone = *world.add_entity({{1, 0, 0}}, carrier);
  const EntityId hit_box = world.put(kinematic, Sphere{}, {1, 0, 0}, {.simulated = false}, bone);
  const EntityId loose = world.put(dynamic, Sphere{}, {0, 9, 0}, {}, bone);
  world.set_linear_velocity(carrier, {0, 0, 3});
  world.set_angular_velocity(carrier, {0, 0, pi / 2});
  world.run(60);
  EXPECT_TRUE(near(world.pose(world.body_of(hit_box))->position, {0, 2, 3}));
  EXPECT_TRUE(near(world.position(loose), {1, 9, 0}));
  EXPECT_TRUE(near((*world.world_transform(bone) * *world.transform(loose)).position, {1, 9, 0}));
}

TEST(Tree, RemovingTakesAllBelowHoweverDeep) {
  TestWorld world;
  const EntityId root = *world.add_entity();
  EntityId leaf = root;
  for (int i = 0; i < 50'000; ++i) {
    leaf = *world.add_entity({{1, 0, 0}}, leaf);
  }
  const BodyId body = world.body_of(world.put(static_body, Box{}, {}, {}, leaf));
  world.set_transform(root, {{0, 1, 0}});
  EXPECT_TRUE(near(world.pose(body)->position, {50'000, 1, 0}));
  ASSERT_TRUE(world.remove(root));
  EXPECT_NE(*world.add_entity(), root);
  EXPECT_FALSE(world.contains(leaf));
  EXPECT_FALSE(world.entity_of(body));
  EXPECT_EQ(world.body_count(), 0U);
}

TEST(Tree, ShapesKeepTheirNumbersAndTakeTheEntitysScale) {
  TestWorld world;
  const EntityId entity = world.put(static_body, Sphere{}, {});
  const BodyId body = world.body_of(entity);
  world.set_transform(entity, {.scale = {2, 2, 2}});
  EXPECT_EQ(*world.add_shape(entity, {Box{}, {{3, 0, 0}}}), 1U);
  world.remove_shape(entity, 0);
  world.set_shape(entity, 1, {Box{{1, 1, 1}}, {{3, 0, 0}}});
  const Hit hit = *world.raycast(down_from({6, 9, 0}));
  EXPECT_EQ(hit.shape, 1U);
  EXPECT_NEAR(hit.position.y, 2, 1e-5);
  world.set_shapes(entity, {{Sphere{}}, {Sphere{}}});
  EXPECT_THAT(*world.shape_numbers(body), ElementsAre(1, 2));
}

TEST(BadInput, IsNamedReportedOnceAndChangesNothing) {
  TestWorld world;
  world.expect_errors();
  const EntityId top = *world.add_entity();
  const EntityId ball = world.put(dynamic, Sphere{1e4}, {1, 2, 3}, {}, top);
  const EntityId gone = *world.add_entity();
  world.remove(gone);
  int expected = 0;
  const auto refused = [&](const Outcome& outcome, const std::string& words,
                           ErrorCode code = ErrorCode::invalid_argument) {
    EXPECT_TRUE(fails(outcome, code, words)) << words;
    EXPECT_EQ(world.errors, ++expected) << words;
  };
  refused(world.update(-1), "-1");
  refused(world.update(nan), "nan");
  refused(world.update(unlimited), "inf");
  refused(world.set_clock({0, 1}), "fixed_time_step");
  refused(world.set_clock({0.1, 0.05}), "max_sum_time_step is 0.05");
  refused(world.set_gravity({0, nan, 0}), "gravity");
  refused(world.set_parent(top, ball), "cycle");
  refused(world.set_parent(top, top), "cycle");
  refused(world.set_parent(ball, gone), "entity", ErrorCode::stale_id);
  refused(world.set_transform(gone, {}), "entity", ErrorCode::stale_id);
  refused(world.remove({}), "entity", ErrorCode::stale_id);
  refused(world.set_transform(top, {.scale = {1, 0, 1}}), "scale");
  refused(world.set_transform(top, {{5, 0, 0}, {}, {1e6, 1, 1}}), "size", ErrorCode::limit_exceeded);
  refused(world.teleport(ball, {{}, {0, 0, 0, 0}}), "rotation");
  refused(world.set_physics(ball, {.mass = -1}), "mass is -1");
  refused(world.set_physics(ball, {.collision_group = 32}), "collision_group is 32");
  refused(world.set_layer(ball, Layer(40)), "40");
  refused(world.set_shapes(ball, {{Box{}}, {Sphere{-1}}}), "radius");
  refused(world.remove_shape(ball, 7), "7", ErrorCode::stale_id);
  refused(world.apply_impulse(ball, {nan, 0, 0}), "impulse");
  refused(world.apply_force(top, {1, 0, 0}), "not a dynamic body");
  refused(world.set_movement(ball, {}), "not a character");
  refused(world.set_type(ball, character), "capsule", ErrorCode::unsupported);
  refused(world.add(body_of(trigger, Plane{}, {})), "trigger", ErrorCode::unsupported);
  refused(world.add_raycaster({.direction = {}}), "direction");
  refused(world.raycaster_hit(ball), "not a raycaster");
  refused(world.end_update(), "begin_update", ErrorCode::bad_call);
  refused(world.at(nan), "time");

  EXPECT_EQ(world.latest_frame().number, 0U);
  EXPECT_EQ(world.body_count(), 1U);
  EXPECT_EQ(*world.parent(ball), top);
  EXPECT_EQ(*world.transform(top), Transform{});
  EXPECT_EQ(*world.physics(ball), Physics{});
  EXPECT_EQ(world.update(tick)->steps, 1);
  EXPECT_NEAR(world.raycast(down_from({1, 2e4, 3}))->position.y, 1e4 + 2, 0.01);
}

TEST(BadInput, AFilterCallbackCannotEditOrUpdate) {
  TestWorld world;
  world.expect_errors();
  const EntityId floor = world.floor();
  const auto hit = world.raycast(down_from({0, 1, 0}), {.pre_filter = [&](const Candidate&) {
                                   EXPECT_TRUE(fails(world.remove(floor), ErrorCode::bad_call, ""));
                                   EXPECT_TRUE(fails(world.set_transform(floor, {}), ErrorCode::bad_call, ""));
                                   EXPECT_TRUE(fails(world.update(tick), ErrorCode::bad_call, ""));
                                   return Verdict::block;
                                 }});
  EXPECT_TRUE(hit);
  EXPECT_TRUE(near(world.position(floor), {0, -1, 0}));
}

TEST(BadInput, BadOptionsLeaveAWorldThatSaysWhy) {
  TestWorld world({.backend = lite_backend(), .clock = {0.5, 0.25}});
  world.expect_errors();
  EXPECT_TRUE(fails(world.status(), ErrorCode::invalid_argument, "max_sum_time_step"));
  EXPECT_TRUE(fails(world.update(1), ErrorCode::invalid_argument, "max_sum_time_step"));
  EXPECT_TRUE(fails(world.add_entity(), ErrorCode::invalid_argument, "max_sum_time_step"));
  EXPECT_TRUE(fails(World({.backend = nullptr}).status(), ErrorCode::unsupported, "back end"));
  EXPECT_TRUE(fails(make_backend("havok"), ErrorCode::unsupported, "lite"));
}

TEST(Rewind, FindsFramesAndTheTimesBetween) {
  TestWorld world("lite", 4);
  const EntityId runner = world.put(dynamic, Box{}, {});
  const EntityId animated = world.put(kinematic, Box{}, {0, 0, 5}, {.simulated = false});
  const EntityId jumper = world.put(kinematic, Box{}, {0, 0, 10});
  const EntityId victim = world.put(static_body, Box{}, {0, 0, 15});
  const BodyId victim_body = world.body_of(victim);
  world.set_linear_velocity(runner, {60, 0, 0});
  world.run(1);
  EXPECT_TRUE(near(world.at(tick / 2)->pose(world.body_of(runner))->position, {0.5, 0, 0}));
  world.run(8);
  world.set_transform(animated, {{0, 0, 5}, Quat::about({0, 1, 0}, 1)});
  world.teleport(jumper, {{8, 0, 10}});
  world.remove(victim);
  const BodyId newcomer = world.body_of(world.put(dynamic, Box{}, {0, 0, 20}));
  world.run(1);

  EXPECT_FALSE(world.frame(6));
  EXPECT_FALSE(world.frame(11));
  EXPECT_TRUE(near(world.frame(7)->snapshot.pose(world.body_of(runner))->position, {7, 0, 0}));
  EXPECT_FALSE(world.at(6.99 * tick));
  EXPECT_FALSE(world.at(10.01 * tick));
  EXPECT_TRUE(world.at(7 * tick - 1e-12));
  EXPECT_TRUE(world.at(10 * tick + 1e-12)->contains(newcomer));

  const Snapshot then = *world.at(9.25 * tick);
  EXPECT_NEAR(then.raycast({{0, 0, 0}, {1, 0, 0}})->distance, 8.75, 1e-5);
  EXPECT_NEAR(then.pose(world.body_of(animated))->rotation.y, std::sin(0.125), 1e-9);
  EXPECT_TRUE(near(then.pose(world.body_of(jumper))->position, {0, 0, 10}));
  EXPECT_TRUE(then.contains(victim_body));
  EXPECT_FALSE(then.contains(newcomer));
}

}  // namespace
}  // namespace sonde::world_test
