// Concurrent stepping, and worlds side by side.
#include <atomic>
#include <future>
#include <thread>

#include "world/fixtures.hpp"

namespace sonde::world_test {
namespace {

using enum BodyType;

// Another back end, whose steps can be held after it has done their work.
class Held final : public Backend {
 public:
  explicit Held(std::string_view inner) : inner_(make_backend(inner).value()) {}
  [[nodiscard]] std::string_view name() const override { return "held"; }
  Result<Collider> make_collider(const Form& form) override { return inner_->make_collider(form); }
  void add(std::uint32_t body, const Part& part) override { idle().add(body, part); }
  void remove(std::uint32_t body) override { idle().remove(body); }
  void set_pose(std::uint32_t body, const Pose& pose) override { idle().set_pose(body, pose); }
  void set_velocity(std::uint32_t body, const Velocity& velocity) override { idle().set_velocity(body, velocity); }
  void move_to(std::uint32_t body, const Pose& pose) override { idle().move_to(body, pose); }

  Status step(const Step& step, Report& report) override {
    Status status = inner_->step(step, report);
    stepping = true;
    stepping.notify_all();
    hold.wait(true);
    stepping = false;
    return status;
  }

  void release() {
    hold = false;
    hold.notify_all();
  }

  std::atomic<bool> hold = false;
  std::atomic<bool> stepping = false;

 private:
  Backend& idle() {
    EXPECT_FALSE(stepping) << "the back end was called during its step";
    return *inner_;
  }

  std::unique_ptr<Backend> inner_;
};

class Concurrent : public testing::TestWithParam<std::string_view> {
 protected:
  void begin_and_hold() {
    held->hold = true;
    ASSERT_EQ(world.begin_update(tick)->steps, 1);
    held->stepping.wait(false);
  }

  void finish() {
    held->release();
    ASSERT_TRUE(world.end_update());
  }

  EntityId runner(double z) {
    const EntityId entity = world.put(dynamic, Box{}, {0, 0, z}, {.mass = 1});
    world.set_linear_velocity(entity, {60, 0, 0});
    return entity;
  }

  std::unique_ptr<Held> backend = std::make_unique<Held>(GetParam());
  Held* held = backend.get();
  TestWorld world{{.backend = std::move(backend), .history = 8, .gravity = Vec3{}}};
};

INSTANTIATE_TEST_SUITE_P(, Concurrent, testing::ValuesIn(backend_names()), by_name);

const Ray along_x{{-0.5, 0, 0}, {1, 0, 0}};

TEST_P(Concurrent, QueriesDuringAStepAnswerFromTheLastFrame) {
  const EntityId box = runner(0);
  world.run(3);
  begin_and_hold();
  EXPECT_TRUE(world.is_updating());
  EXPECT_NEAR(world.raycast(along_x)->distance, 3, 1e-4);
  EXPECT_NEAR(world.position(box).x, 3, 1e-4);
  std::thread([&] {
    EXPECT_EQ(world.latest_frame().number, 3U);
    EXPECT_NEAR(world.latest_frame().snapshot.raycast(along_x)->distance, 3, 1e-4);
    EXPECT_NEAR(world.at(2.5 * tick)->raycast(along_x)->distance, 2.5, 1e-4);
    EXPECT_NEAR(world.raycast(along_x)->distance, 3, 1e-4);
  }).join();
  world.expect_errors();
  EXPECT_TRUE(fails(world.update(tick), ErrorCode::bad_call, "end_update"));
  finish();
  EXPECT_NEAR(world.raycast(along_x)->distance, 4, 1e-4);
}

TEST_P(Concurrent, EditsDuringAStepShowAtOnceAndWinOverIt) {
  const EntityId placed = runner(0);
  const EntityId removed = runner(5);
  const EntityId stopped = runner(10);
  const EntityId kicked = runner(15);
  const EntityId reshaped = runner(20);
  const EntityId turned = world.put(character, Capsule{}, {0, 0, 25});
  world.set_movement(turned, {60, 0, 0});
  world.run(1);
  begin_and_hold();
  world.set_transform(placed, {{50, 0, 0}});
  world.remove(removed);
  const EntityId added = world.put(dynamic, box_hull({1, 1, 1}), {0, 9, 0});
  ASSERT_EQ(added.index, removed.index);
  world.set_linear_velocity(stopped, {});
  world.apply_impulse(kicked, {60, 0, 0});
  world.set_shapes(reshaped, {{Sphere{}}});
  world.set_transform(turned, {world.position(turned), Quat::about({0, 1, 0}, 1)});
  EXPECT_NEAR(world.raycast(along_x)->distance, 50, 1e-4);
  EXPECT_NEAR(world.latest_frame().snapshot.raycast(along_x)->distance, 1, 1e-4);
  finish();
  EXPECT_TRUE(near(world.position(placed), {50, 0, 0}));
  world.run(1);
  EXPECT_TRUE(near(world.position(placed), {51, 0, 0}, 1e-4));
  EXPECT_TRUE(near(world.position(added), {0, 9, 0}, 1e-4));
  EXPECT_NEAR(world.position(stopped).x, 2, 1e-4);
  EXPECT_NEAR(world.position(kicked).x, 4, 1e-4);
  EXPECT_NEAR(world.position(reshaped).x, 3, 1e-4);
  EXPECT_NEAR(world.position(turned).x, 3, 1e-4);
}

TEST_P(Concurrent, ReadersFollowAWorldThatStepsAndEndsInMidStep) {
  runner(0);
  world.run(1);
  std::atomic<std::uint64_t> seen = 0;
  std::thread reader([&] {
    while (seen < 200) {
      const Frame frame = world.latest_frame();
      EXPECT_NEAR(frame.snapshot.raycast(along_x)->distance, static_cast<double>(frame.number), 0.01);
      if (const auto then = world.at(frame.time - tick / 2)) {
        EXPECT_NEAR(then->raycast(along_x)->distance, static_cast<double>(frame.number) - 0.5, 0.01);
      }
      seen = frame.number;
    }
  });
  for (int i = 0; i < 199; ++i) {
    world.begin_update(tick);
    const EntityId visitor = world.put(static_body, Sphere{}, {0, 9, 0});
    world.end_update();
    world.remove(visitor);
  }
  reader.join();
  EXPECT_TRUE(world.begin_update(tick));
}

// Every pose and event of a busy scene, bit for bit.
std::vector<double> record_of(std::string_view backend, bool concurrent) {
  TestWorld world(backend);
  std::vector<double> record;
  const auto note = [&](const Vec3& v) { record.insert(record.end(), {v.x, v.y, v.z}); };
  world.put(static_body, mesh_of(box_hull({20, 1, 20})), {0, -1, 0});
  world.put(trigger, Box{{3, 0.5, 3}}, {0, 2, 0});
  world.set_movement(world.put(character, Capsule{}, {-3, 1, 0}), {2, 0, 0});
  world.set_angular_velocity(world.put(kinematic, Box{{2, 0.3, 0.1}}, {1, 0.4, 1}), {0, 2, 0});
  world.on_trigger(
      [&](const TriggerEvent& event) { note({static_cast<double>(event.phase), 1.0 * event.other.index, 0}); });
  world.on_contact([&](const ContactEvent& event) {
    note({static_cast<double>(event.phase), 1.0 * event.first.index, 1.0 * event.second.index});
    note(event.points.empty() ? Vec3{} : event.points[0].impulse);
  });
  world.on_frame_done([&](const Frame& frame) {
    for (const BodyId body : frame.snapshot.bodies()) {
      note(frame.snapshot.pose(body)->position);
    }
  });
  std::vector<EntityId> bodies;
  for (int i = 0; i < 100; ++i) {
    bodies.push_back(world.put(dynamic, i % 2 == 0 ? Geometry(Box{{0.3, 0.2, 0.25}}) : Sphere{0.3},
                               {i % 3 * 0.5, 3, i % 5 * 0.4}, {.mass = 5}));
    world.apply_impulse(bodies[bodies.size() / 2], {1, -4, 2}, Vec3{});
    if (i % 4 == 3) {
      world.remove(bodies.front());
      bodies.erase(bodies.begin());
    }
    const double seconds = (i % 4) * 0.013;
    if (concurrent) {
      world.begin_update(seconds);
      EXPECT_TRUE(world.raycast_any(down_from({0, 9, 0})));
      world.end_update();
    } else {
      world.update(seconds);
    }
  }
  return record;
}

TEST_P(Concurrent, RunsRepeatWhateverTheThreads) {
  const std::vector<double> alone = record_of(GetParam(), false);
  EXPECT_GT(alone.size(), 10'000U);
  EXPECT_TRUE(record_of(GetParam(), false) == alone);
  EXPECT_TRUE(record_of(GetParam(), true) == alone);
  auto beside = std::async(std::launch::async, record_of, GetParam(), true);
  EXPECT_TRUE(record_of(GetParam(), false) == alone);
  EXPECT_TRUE(beside.get() == alone);
}

}  // namespace
}  // namespace sonde::world_test
