// The back end with no library: bodies move by their velocity, with no gravity or contacts.
#include <map>

#include "sonde/backend.hpp"
#include "world/support.hpp"

namespace sonde {
namespace {

using namespace detail;

class Lite final : public Backend {
 public:
  [[nodiscard]] std::string_view name() const override { return "lite"; }

  // All that matters of a body's form is the point that it turns about.
  Result<Collider> make_collider(const Form& form) override {
    return Collider(std::make_shared<Vec3>(form.mass.center));
  }

  void add(std::uint32_t body, const Part& part) override {
    bodies_.resize(std::max<std::size_t>(bodies_.size(), body + 1));
    bodies_[body] = {part.pose, *static_cast<const Vec3*>(part.collider.get()), part.physics.linear_damping,
                     part.physics.angular_damping, part.physics.can_sleep};
  }

  void remove(std::uint32_t body) override { awake_.erase(body); }
  void set_pose(std::uint32_t body, const Pose& pose) override { bodies_[body].pose = pose; }
  void set_velocity(std::uint32_t body, const Velocity& velocity) override { awake_[body] = velocity; }
  void move_to(std::uint32_t /*body*/, const Pose& /*pose*/) override {}

  Status step(const Step& step, Report& report) override {
    for (auto next = awake_.begin(); next != awake_.end();) {
      Mover& body = bodies_[next->first];
      Velocity& velocity = next->second;
      const bool still = velocity == Velocity{};
      if (!still) {
        velocity = {velocity.linear * std::exp(-body.linear_damping * step.time_step),
                    velocity.angular * std::exp(-body.angular_damping * step.time_step)};
        const Pose center = advance({to_world(body.pose, body.center), body.pose.rotation}, velocity, step.time_step);
        body.pose = {to_world(center, -body.center), center.rotation};
      }
      report.motions.push_back({next->first, still && body.can_sleep, body.pose, velocity});
      next = still ? awake_.erase(next) : std::next(next);
    }
    return {};
  }

 private:
  struct Mover {
    Pose pose;
    Vec3 center;
    double linear_damping = 0;
    double angular_damping = 0;
    bool can_sleep = true;
  };

  std::vector<Mover> bodies_;
  std::map<std::uint32_t, Velocity> awake_;
};

}  // namespace

std::unique_ptr<Backend> lite_backend() { return std::make_unique<Lite>(); }

}  // namespace sonde
