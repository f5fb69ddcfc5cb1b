// `sonde simulate`: steps a scene, and writes each frame as a line of JSON.
#include <array>
#include <iostream>
#include <unordered_map>

#include "commands.hpp"
#include "input.hpp"
#include "io/files.hpp"
#include "io/json.hpp"
#include "sonde/world.hpp"

namespace sonde::app {
namespace {

using io::detail::json_string;
using io::detail::to_text;

constexpr double max_frames = 1e12;

std::string list(std::initializer_list<double> numbers) {
  std::string text;
  for (const double number : numbers) {
    text += (text.empty() ? "[" : ", ") + to_text(number);
  }
  return text + "]";
}

std::string list(const Vec3& v) { return list({v.x, v.y, v.z}); }

void append(std::string& items, const std::string& item) { items += (items.empty() ? "" : ", ") + item; }

WorldOptions options_of(const io::WorldDescription& described, const std::string& backend) {
  Clock clock;
  clock.fixed_time_step = described.fixed_time_step.value_or(clock.fixed_time_step);
  clock.max_sum_time_step =
      described.max_sum_time_step.value_or(std::max(clock.max_sum_time_step, clock.fixed_time_step));
  return {.backend = backend.empty() ? default_backend() : must(make_backend(backend)),
          .length_unit = described.length_unit.value_or(1),
          .gravity = described.gravity,
          .clock = clock};
}

class Simulation {
 public:
  Simulation(const io::SceneDescription& description, const std::string& backend)
      : description_(description), world_(options_of(description.world, backend)) {
    check(world_.status(), "world");
    world_.set_error_handler({});
    for (const io::BodyDescription& body : description.bodies) {
      add(body);
    }
    for (const io::RaycasterDescription& raycaster : description.raycasters) {
      add(raycaster);
    }
    world_.set_error_handler([](const Error& error) { std::cerr << "sonde: " << error.message << '\n'; });
    world_.on_trigger([this](const TriggerEvent& event) {
      constexpr std::array types{"trigger_enter", "trigger_stay", "trigger_exit"};
      note(types.at(static_cast<std::size_t>(event.phase)), event.trigger, event.other, "");
    });
    world_.on_contact([this](const ContactEvent& event) { note(event); });
  }

  [[nodiscard]] double time_step() const { return world_.clock().fixed_time_step; }

  void step() {
    events_.clear();
    must(world_.update(time_step()));
    std::string bodies;
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
      if (description_.bodies[i].body.type != BodyType::static_body) {
        const auto [p, q, scale] = must(world_.world_transform(bodies_[i]));
        append(bodies, json_string(names_.at(bodies_[i])) + R"(: {"position": )" + list(p) + R"(, "rotation": )" +
                           list({q.x, q.y, q.z, q.w}) + "}");
      }
    }
    std::string raycasters;
    for (const EntityId raycaster : raycasters_) {
      const auto hit = world_.raycaster_hit(raycaster);
      append(raycasters, json_string(names_.at(raycaster)) + ": " +
                             (hit ? io::to_json(*hit, names_.at(world_.entity_of(hit->body))) : "null"));
    }
    const Frame frame = world_.latest_frame();
    std::cout << R"({"frame": )" << frame.number << R"(, "time": )" << to_text(frame.time) << R"(, "bodies": {)"
              << bodies << R"(}, "events": [)" << events_ << R"(], "raycasters": {)" << raycasters << "}}\n";
  }

 private:
  void check(const Outcome& outcome, const std::string& place) const {
    if (outcome.error()) {
      throw std::runtime_error(description_.path.string() + ": " + place + ": " + outcome.error().message);
    }
  }

  void add(const io::BodyDescription& described) {
    const std::string place = "body " + io::detail::cited(described.body.name);
    Physics physics{.simulated = described.simulated,
                    .mass = described.mass,
                    .collision_group = described.collision_group,
                    .ignored_groups = described.ignored_groups};
    physics.material.friction = described.friction.value_or(physics.material.friction);
    physics.material.restitution = described.restitution.value_or(physics.material.restitution);
    const auto entity = world_.add(described.body, physics);
    check(entity, place);
    bodies_.push_back(*entity);
    names_[*entity] = described.body.name;
    if (described.linear_velocity != Vec3{}) {
      check(world_.set_linear_velocity(*entity, described.linear_velocity), place + ": linear_velocity");
    }
    if (described.angular_velocity != Vec3{}) {
      check(world_.set_angular_velocity(*entity, described.angular_velocity), place + ": angular_velocity");
    }
    if (described.movement != Vec3{}) {
      check(world_.set_movement(*entity, described.movement), place + ": movement");
    }
    if (described.body.type == BodyType::character && described.mass) {
      check(world_.set_character(*entity, {.mass = *described.mass}), place);
    }
  }

  void add(const io::RaycasterDescription& described) {
    Raycaster raycaster{.direction = described.direction,
                        .max_distance = described.max_distance,
                        .enabled = described.enabled,
                        .include_static = described.include_static,
                        .include_dynamic = described.include_dynamic,
                        .exclude_parent_body = described.exclude_parent_body};
    for (const std::size_t body : described.excluded_bodies) {
      raycaster.excluded_bodies.insert(world_.body_of(bodies_[body]));
    }
    const auto entity = world_.add_raycaster(raycaster, {described.pose.position, described.pose.rotation},
                                             described.body ? bodies_[*described.body] : EntityId{});
    check(entity, "raycaster " + io::detail::cited(described.name));
    raycasters_.push_back(*entity);
    names_[*entity] = described.name;
  }

  void note(const std::string& type, EntityId first, EntityId second, const std::string& more) {
    append(events_, R"({"type": ")" + type + R"(", "bodies": [)" + json_string(names_.at(first)) + ", " +
                        json_string(names_.at(second)) + "]" + more + "}");
  }

  void note(const ContactEvent& event) {
    std::string points;
    for (const ContactPoint& point : event.points) {
      append(points, R"({"position": )" + list(point.position) + R"(, "normal": )" + list(point.normal) +
                         R"(, "impulse": )" + list(point.impulse) + "}");
    }
    const bool begins = event.phase == PairPhase::begin;
    note(begins ? "contact_begin" : "contact_end", event.first, event.second,
         begins ? R"(, "points": [)" + points + "]" : "");
  }

  const io::SceneDescription& description_;
  World world_;
  std::vector<EntityId> bodies_;
  std::vector<EntityId> raycasters_;
  std::unordered_map<EntityId, std::string> names_;
  std::string events_;
};

}  // namespace

int simulate(const SimulateOptions& options) {
  const io::SceneDescription description = must(io::load_scene({options.scene}));
  Simulation simulation(description, options.backend);
  // As the world's clock does, forgive a millionth of a step, so that rounding loses none.
  const double steps = std::floor(options.seconds / simulation.time_step() + 1e-6);
  if (!(options.seconds >= 0 && steps <= max_frames)) {
    throw std::runtime_error("--seconds is " + std::to_string(options.seconds) + ", but must be from 0 to 1e12 steps");
  }
  const auto frames = static_cast<std::size_t>(steps);
  Progress progress("simulating");
  for (std::size_t frame = 0; frame < frames && std::cout; ++frame) {
    simulation.step();
    progress.update(frame + 1, frames);
  }
  return 0;
}

}  // namespace sonde::app
