// The physics manager: a scene, a tree of entities, a clock and a back end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sonde/backend.hpp"
#include "sonde/character.hpp"
#include "sonde/entity.hpp"
#include "sonde/scene.hpp"

namespace sonde {

namespace detail {
struct WorldState;
}

/// How a world divides time, in seconds.
struct Clock {
  double fixed_time_step = 1.0 / 60;
  double max_sum_time_step = 1.0 / 3;  ///< The most that one update takes on. From one step to a million.
};

/// What a world is made with.
struct WorldOptions {
  std::unique_ptr<Backend> backend = default_backend();
  std::size_t history = 1;        ///< How many frames to keep for rewinding. The latest is always kept.
  double length_unit = 1;         ///< How many units make a metre: 100 for centimetres.
  std::optional<Vec3> gravity{};  ///< Unset: 9.81 metres a second squared, along -Y.
  Clock clock{};
};

/// What an update did with its time.
struct Update {
  int steps = 0;
  double dropped = 0;   ///< The seconds beyond the cap.
  double fraction = 0;  ///< The time left over, as a part of a step.
};

/// The scene as one step left it. Frame 0 is the scene before the first.
struct Frame {
  std::uint64_t number = 0;
  double time = 0;
  Snapshot snapshot{};
};

/// Names a callback of one world, to remove it by.
enum class CallbackId : std::uint64_t {};

/// A world that steps, and answers queries with its entities where they were last put. A call that fails changes
/// nothing. One thread uses it at a time; any may call `latest_frame`, `frame` and `at`, at any time.
class World : public Queries {
 public:
  /// With bad options, `status()` says why, and nothing can be added or updated.
  explicit World(WorldOptions options = {});
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  /// Waits for a step in progress, and calls no callback. Not to be called from one.
  ~World() override;

  /// Whether the options were good.
  [[nodiscard]] Status status() const;
  [[nodiscard]] std::string_view backend_name() const;
  [[nodiscard]] double length_unit() const;
  [[nodiscard]] Vec3 gravity() const;
  /// Also wakes every body.
  Status set_gravity(const Vec3& gravity);
  [[nodiscard]] Clock clock() const;
  /// Takes effect with the next update.
  Status set_clock(const Clock& clock);
  /// As `Scene::set_error_handler`.
  Status set_error_handler(ErrorHandler handler);

  // The tree.

  /// Adds an entity with a body, at `body.pose` within `parent`. A character has one upright capsule (or, until it is
  /// given one, no shape and no motion); a trigger has only shapes that can be query shapes.
  Result<EntityId> add(const Body& body, const Physics& physics = {}, EntityId parent = {});
  /// Adds an entity with no body: a bone, a group, a query shape.
  Result<EntityId> add_entity(const Transform& transform = {}, EntityId parent = {});
  /// Adds an entity that casts a ray each frame.
  Result<EntityId> add_raycaster(const Raycaster& raycaster, const Transform& transform = {}, EntityId parent = {});
  /// Removes an entity and all below it. Their pairs end with the next events that are sent.
  Status remove(EntityId entity);

  using Queries::contains;
  /// Whether the id names an entity here. Never an error.
  [[nodiscard]] bool contains(EntityId entity) const;
  /// The entity of a hit's body, or none if it is gone. Never an error.
  [[nodiscard]] EntityId entity_of(BodyId body) const;
  /// An entity's body, or none if it has none or is gone. Never an error.
  [[nodiscard]] BodyId body_of(EntityId entity) const;
  /// The entity above, which for a root names none.
  [[nodiscard]] Result<EntityId> parent(EntityId entity) const;
  [[nodiscard]] Result<std::vector<EntityId>> children(EntityId entity) const;
  /// Moves an entity under another, or under none. It keeps its local transform.
  Status set_parent(EntityId entity, EntityId parent);

  /// Where an entity is within its parent.
  [[nodiscard]] Result<Transform> transform(EntityId entity) const;
  [[nodiscard]] Result<Transform> world_transform(EntityId entity) const;
  /// The world transform between the last two frames, by the last update's `fraction`: where to draw it.
  [[nodiscard]] Result<Transform> interpolated_transform(EntityId entity) const;
  /// Puts an entity, and all below it, elsewhere. In the next step a kinematic body travels there, pushing others.
  Status set_transform(EntityId entity, const Transform& transform);
  Status set_world_transform(EntityId entity, const Transform& transform);
  /// Sets the world pose as a jump: nothing on the way is pushed, rides along or is interpolated, and a character's
  /// fall ends. Other bodies keep their velocity.
  Status teleport(EntityId entity, const Pose& pose);
  /// The entities that the last frame shows elsewhere than the one before, whoever moved them. Some may be gone since.
  [[nodiscard]] std::span<const EntityId> moved_entities() const;

  /// A query shape with an entity's world pose and scale.
  [[nodiscard]] Result<Volume> volume_of(EntityId entity, const Geometry& geometry) const;
  /// The same, moving along a direction in the world.
  [[nodiscard]] Result<Sweep> sweep_of(EntityId entity, const Geometry& geometry, const Vec3& direction,
                                       double max_distance = unlimited) const;

  // An entity's body, as in a `Scene`. Shapes are given in the entity's frame, and take on its scale.

  Status set_type(EntityId entity, BodyType type);
  Status set_layer(EntityId entity, Layer layer);
  Status set_user_data(EntityId entity, std::uint64_t user_data);
  Status set_name(EntityId entity, std::string name);
  /// A disabled body is found by nothing, and stays where it is.
  Status set_enabled(EntityId entity, bool enabled);
  Result<ShapeNumber> add_shape(EntityId entity, const Shape& shape);
  Status set_shape(EntityId entity, ShapeNumber number, const Shape& shape);
  Status remove_shape(EntityId entity, ShapeNumber number);
  /// Replaces all the shapes. The first ones take over the numbers that the body has.
  Status set_shapes(EntityId entity, const std::vector<Shape>& shapes);
  [[nodiscard]] Result<Physics> physics(EntityId entity) const;
  Status set_physics(EntityId entity, const Physics& physics);

  // Motion, in the world's frame. Forces and impulses are for dynamic bodies; with no point, at the centre of mass.

  [[nodiscard]] Result<Velocity> velocity(EntityId entity) const;
  /// For a dynamic body; a kinematic one, which then keeps moving so; or a character, whose fall it sets.
  Status set_linear_velocity(EntityId entity, const Vec3& velocity);
  /// For a dynamic or kinematic body.
  Status set_angular_velocity(EntityId entity, const Vec3& velocity);
  /// Acts for the next step only: call it from `on_physics_update` for a lasting force.
  Status apply_force(EntityId entity, const Vec3& force, const std::optional<Vec3>& point = {});
  /// Likewise.
  Status apply_torque(EntityId entity, const Vec3& torque);
  /// Changes the velocity at once.
  Status apply_impulse(EntityId entity, const Vec3& impulse, const std::optional<Vec3>& point = {});
  /// Likewise.
  Status apply_torque_impulse(EntityId entity, const Vec3& impulse);
  /// Of a dynamic body.
  [[nodiscard]] Result<MassProperties> mass_properties(EntityId entity) const;
  /// Whether a body is dynamic and asleep. Setting its velocity or pose, or pushing it, wakes it.
  [[nodiscard]] Result<bool> is_sleeping(EntityId entity) const;

  // Characters: bodies of that type.

  [[nodiscard]] Result<Character> character(EntityId entity) const;
  Status set_character(EntityId entity, const Character& character);
  /// The velocity, in the world's frame, that a character tries to walk at from now on.
  Status set_movement(EntityId entity, const Vec3& movement);
  [[nodiscard]] Result<CharacterState> character_state(EntityId entity) const;

  // Raycasters.

  [[nodiscard]] Result<Raycaster> raycaster(EntityId entity) const;
  Status set_raycaster(EntityId entity, const Raycaster& raycaster);
  /// What a raycaster hit in the last frame.
  [[nodiscard]] Result<Hit> raycaster_hit(EntityId entity) const;

  // Callbacks, in the order in which a step calls them, on the thread that updates. They may edit anything, but not
  // update. If one throws, the update is completed and then throws the first exception.

  /// Before each step, with its length.
  CallbackId on_physics_update(std::function<void(double)> callback);
  CallbackId on_character_hit(std::function<void(const CharacterEvent&)> callback);
  CallbackId on_trigger(std::function<void(const TriggerEvent&)> callback);
  /// Contacts are tracked only while there is such a callback.
  CallbackId on_contact(std::function<void(const ContactEvent&)> callback);
  CallbackId on_raycaster_change(std::function<void(const RaycasterEvent&)> callback);
  CallbackId on_frame_done(std::function<void(const Frame&)> callback);
  Status remove_callback(CallbackId callback);

  // Time.

  /// Adds `seconds`, up to the cap, to the time left over, and runs as many steps as fit.
  Result<Update> update(double seconds);
  /// The same, but leaves the back end's last step running on a worker. Meanwhile the world shows the last completed
  /// frame, and can be queried and edited; a pose or velocity that is set wins over the step's.
  Result<Update> begin_update(double seconds);
  /// Waits for that step and completes its frame.
  Status end_update();
  /// Whether a `begin_update` awaits its `end_update`.
  [[nodiscard]] bool is_updating() const;

  /// The scene as it is now, with the edits made since the last frame.
  [[nodiscard]] Snapshot snapshot() const;
  /// The last completed frame.
  [[nodiscard]] Frame latest_frame() const;
  /// A frame of the history, or nothing.
  [[nodiscard]] Result<Frame> frame(std::uint64_t number) const;
  /// The scene at a time within the history, with moving bodies interpolated; at any other time, nothing.
  [[nodiscard]] Result<Snapshot> at(double time) const;

 private:
  [[nodiscard]] const detail::View& view() const override;
  [[nodiscard]] const detail::View& contents() const override;

  std::unique_ptr<detail::WorldState> state_;
};

}  // namespace sonde
