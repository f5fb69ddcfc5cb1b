// The engines that integrate dynamic bodies and resolve their contacts, and how to plug in another.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "sonde/entity.hpp"

namespace sonde {

/// How a dynamic body's mass is spread.
struct MassProperties {
  double mass = 1;
  Vec3 center{};                                                   ///< In the body's frame.
  std::array<Vec3, 3> inertia{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  ///< About `center`, along the body's axes.
};

/// An engine. A world owns one, and gives it every length in metres. Bodies are known by small numbers, which are
/// reused. Calls come one at a time, though not always from one thread; only `make_collider` may overlap `step`.
class Backend {
 public:
  /// Whatever an engine makes of a body's shapes.
  using Collider = std::shared_ptr<void>;

  /// What a collider is made from.
  struct Form {
    BodyType type = BodyType::static_body;  ///< Static, dynamic or kinematic. Characters come as kinematic.
    std::vector<Shape> shapes{};            ///< Perhaps none.
    MassProperties mass{};                  ///< Of a dynamic body.
  };

  /// A body to simulate. It starts at rest, and awake.
  struct Part {
    Collider collider{};
    Pose pose{};
    Physics physics{};  ///< Its mass, density and centre of mass are already in the collider's form.
  };

  /// What a step is asked to do.
  struct Step {
    double time_step = 0;
    Vec3 gravity{};
    bool report_contacts = false;
  };

  /// A dynamic body after a step.
  struct Motion {
    std::uint32_t body = 0;
    bool sleeping = false;
    Pose pose{};
    Velocity velocity{};
  };

  /// A point at which two bodies touch, or nearly do.
  struct Contact {
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    Vec3 position{};
    Vec3 normal{};   ///< Unit, from the second body toward the first.
    double gap = 0;  ///< Negative in overlap.
  };

  /// What a step did. Both lists come empty, and the same calls must fill them alike.
  struct Report {
    std::vector<Motion> motions{};    ///< Of each dynamic body that is awake, or fell asleep in this step.
    std::vector<Contact> contacts{};  ///< If asked for: all those of the dynamic bodies that are awake.
  };

  [[nodiscard]] virtual std::string_view name() const = 0;

  /// Builds a collider, or says what the engine cannot simulate. This is the only call that may refuse.
  virtual Result<Collider> make_collider(const Form& form) = 0;
  /// Adds a body. Like `remove` and `set_pose`, this wakes the bodies that it disturbs.
  virtual void add(std::uint32_t body, const Part& part) = 0;
  virtual void remove(std::uint32_t body) = 0;
  /// Puts a body elsewhere at once.
  virtual void set_pose(std::uint32_t body, const Pose& pose) = 0;
  /// Sets a dynamic body's velocity and wakes it. Forces and impulses all arrive this way.
  virtual void set_velocity(std::uint32_t body, const Velocity& velocity) = 0;
  /// Has a kinematic body travel to `pose` during the next step, pushing what it meets, and stop there.
  virtual void move_to(std::uint32_t body, const Pose& pose) = 0;
  /// Advances the simulation. An error says that the step was not as it should be; the world goes on.
  virtual Status step(const Step& step, Report& report) = 0;

  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

 protected:
  Backend() = default;
};

/// Bodies move by their velocity, with no gravity or contacts. In `sonde::world`.
std::unique_ptr<Backend> lite_backend();
/// Bullet, in double precision. In `sonde::bullet`.
std::unique_ptr<Backend> bullet_backend();
/// Jolt, stepping on `threads` threads (0: one for each core). Null if this processor cannot run the Jolt that was
/// linked. In `sonde::jolt`.
std::unique_ptr<Backend> jolt_backend(unsigned threads = 1);

// These three are in `sonde::backends`, which links every back end that was built.

/// Those of "jolt", "bullet" and "lite" that were built and can run here, in that order.
std::vector<std::string_view> backend_names();
/// The back end of that name. `threads` is for those that can use several.
Result<std::unique_ptr<Backend>> make_backend(std::string_view name, unsigned threads = 1);
/// The first of `backend_names()`.
std::unique_ptr<Backend> default_backend();

}  // namespace sonde
