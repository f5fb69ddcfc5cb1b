// What a world costs beyond its engine's step. Usage: world_bench [BACKEND]
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

#include "sonde/world.hpp"

namespace {

using namespace sonde;

template <class Work>
double milliseconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// Times another back end's steps.
class Timed final : public Backend {
 public:
  Timed(std::string_view inner, double& last_step) : inner_(make_backend(inner).value()), last_step_(last_step) {}

  [[nodiscard]] std::string_view name() const override { return inner_->name(); }
  Result<Collider> make_collider(const Form& form) override { return inner_->make_collider(form); }
  void add(std::uint32_t body, const Part& part) override { inner_->add(body, part); }
  void remove(std::uint32_t body) override { inner_->remove(body); }
  void set_pose(std::uint32_t body, const Pose& pose) override { inner_->set_pose(body, pose); }
  void set_velocity(std::uint32_t body, const Velocity& velocity) override { inner_->set_velocity(body, velocity); }
  void move_to(std::uint32_t body, const Pose& pose) override { inner_->move_to(body, pose); }

  Status step(const Step& step, Report& report) override {
    Status status;
    last_step_ = milliseconds([&] { status = inner_->step(step, report); });
    return status;
  }

 private:
  std::unique_ptr<Backend> inner_;
  double& last_step_;
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// Boxes and balls, in 50 by 50 columns.
void add_columns(World& world, double height, double spacing) {
  for (int i = 0; i < 10'000; ++i) {
    const int column = i % 50;
    const int row = i / 50 % 50;
    const int level = i / 2500;
    const Vec3 position{column * 1.2 + level * 0.2, height + level * spacing, row * 1.2 + level * 0.15};
    world.add({.type = BodyType::dynamic,
               .pose = {position, Quat::about({1, 2, 3}, i)},
               .shapes = {{i % 3 == 0 ? Geometry(Sphere{0.4}) : Box{{0.3, 0.3, 0.3}}}}},
              {.can_sleep = false});
  }
}

void pile(World& world) { add_columns(world, 0.6, 1.1); }

void free_fall(World& world) { add_columns(world, 500, 2); }

void at_rest(World& world) {
  for (int i = 0; i < 100'000; ++i) {
    const int column = i % 400;
    const int row = i / 400;
    world.add({.type = i % 10 == 0 ? BodyType::dynamic : BodyType::static_body,
               .pose = {{column * 2.0 - 400, 0.5, row * 2.0 - 250}},
               .shapes = {{Box{}}}});
  }
}

// Every frame has listeners for its events, a trigger, a raycaster, and 60 frames of history.
void measure(const char* title, std::string_view backend, void (*fill)(World&), int warm_up) {
  double engine = 0;
  World world({.backend = std::make_unique<Timed>(backend, engine), .history = 60});
  world.add({.pose = {{0, -1, 0}}, .shapes = {{Box{{500, 1, 500}}}}});
  fill(world);
  world.add({.type = BodyType::trigger, .pose = {{10, 2, 10}}, .shapes = {{Box{{2, 1.9, 2}}}}});
  world.add_raycaster({.direction = {0, -1, 0}}, {{20, 50, 20}});
  world.on_trigger([](const TriggerEvent&) {});
  world.on_contact([](const ContactEvent&) {});

  std::vector<double> engines;
  std::vector<double> rests;
  for (int frame = -warm_up; frame < 100; ++frame) {
    const double whole = milliseconds([&] { world.update(1.0 / 60); });
    if (frame >= 0) {
      engines.push_back(engine);
      rests.push_back(whole - engine);
    }
  }
  std::printf("%-32s %8zu %10.3f %10.4f %9.1f%%\n", title, world.moved_entities().size(), median(engines),
              median(rests), 100 * median(rests) / median(engines));
}

}  // namespace

int main(int argc, char** argv) {
  const std::string backend(argc > 1 ? argv[1] : backend_names().front());
  if (const auto made = make_backend(backend); !made) {
    std::fprintf(stderr, "%s\n", made.error().message.c_str());
    return 2;
  }
  std::printf("%-32s %8s %10s %10s %10s\n", (backend + ", median of 100 frames").c_str(), "moved", "engine ms",
              "world ms", "ratio");
  measure("10,000 awake, in a pile", backend, pile, 70);
  measure("10,000 awake, in free fall", backend, free_fall, 70);
  measure("90,000 static, 10,000 asleep", backend, at_rest, 200);
}
