// All that a world keeps. Each file of this folder implements one group of its functions, and the calls of `World`
// that go with them.
#pragma once

#include <exception>
#include <future>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "sonde/world.hpp"
#include "world/containers.hpp"
#include "world/events.hpp"
#include "world/history.hpp"
#include "world/support.hpp"

namespace sonde::detail {

// What follows from a body's type, shapes, physics and scale. Making it is the part of an edit that can fail.
struct Build {
  std::vector<Shape> shapes;  // With the entity's scale.
  MassProperties mass;
  Backend::Collider collider;  // None if the back end is not to know the body.
};

// The part of a body that a step seldom reads.
struct BodyRecord {
  std::uint64_t order = 0;    // Of adding.
  std::vector<Shape> shapes;  // As given, in the order of their numbers.
  Physics physics;
  Build build;
  bool enabled = true;
  Velocity acceleration;  // From the forces for the next step.
  BodyId zone;            // A trigger's twin in `WorldState::zones`.
};

// What the back end has yet to hear of a body.
struct Pending {
  bool rebuild = false;
  bool pose = false;
  bool jump = false;
  bool velocity = false;
  bool force = false;
};

struct EntityNode {
  std::uint32_t generation = 0;
  bool alive = false;
  bool simulated = false;  // And enabled.
  bool in_backend = false;
  bool sleeping = false;
  Pending pending;
  BodyType type = BodyType::static_body;
  BodyId body;
  Index parent = no_index;
  Index first_child = no_index;
  Index next_sibling = no_index;
  Index previous_sibling = no_index;
  // Numbers of frames. Whatever happens between two frames belongs to the later.
  std::uint64_t moved_in = 0;
  std::uint64_t put_in = 0;  // By the caller, while the back end stepped.
  Transform world;
  Pose before;  // Where the move of `moved_in` began.
  Velocity velocity;
  std::uint64_t jumped_in = 0;
  std::uint64_t added_in = 0;
  Transform local;  // Only for an entity with a parent.
  std::unique_ptr<BodyRecord> record;

  [[nodiscard]] const Transform& transform() const { return parent == no_index ? world : local; }
  [[nodiscard]] bool is(BodyType kind) const { return body && type == kind; }
};

struct CharacterRecord {
  Character character;
  Vec3 movement;
  CharacterState state;
  Vec3 origin;  // Where its last move left the entity.
};

struct RaycasterRecord {
  Raycaster raycaster;
  std::optional<Hit> hit;
};

// An edit of a velocity: new values, then an addition.
struct Kick {
  std::optional<Vec3> linear{};
  std::optional<Vec3> angular{};
  Velocity change{};
};

enum class Stage : std::uint8_t {
  idle,
  busy,     // Within a call that updates, and so perhaps in a callback.
  between,  // After `begin_update`.
};

struct WorldState {
  explicit WorldState(WorldOptions& options);

  // Reports an error of the world's own. The scene reports its own.
  [[nodiscard]] Error fail(Error error) const { return report_to(scene, std::move(error)); }
  // An error, already reported, if nothing may be edited: the options were bad, or a filter callback is running.
  [[nodiscard]] Error check_editable();

  // tree.cpp
  [[nodiscard]] bool contains(EntityId id) const {
    return id.index < nodes.size() && nodes[id.index].alive && nodes[id.index].generation == id.generation;
  }
  [[nodiscard]] EntityId id_of(Index index) const { return {index, nodes[index].generation}; }
  // These checks report what they return.
  [[nodiscard]] Error check_entity(EntityId id) const;
  [[nodiscard]] Error check_body(EntityId id) const;
  [[nodiscard]] Error check_type(EntityId id, BodyType type, std::string_view what) const;
  [[nodiscard]] Result<Transform> check_new(const Transform& local, EntityId parent);
  EntityId create(const Transform& local, const Transform& world, EntityId parent);
  void destroy(Index index);
  void link(Index index, Index parent);
  void unlink(Index index);
  [[nodiscard]] bool is_below(Index index, Index ancestor) const;

  // placement.cpp
  Status place(Index index, const Transform& world, bool jump);
  Status place_in_world(Index index, const Transform& world, bool jump);
  void set_world_pose(Index index, const Pose& pose);
  void carry_descendants();
  [[nodiscard]] bool moves_itself(Index index) const;

  // bodies.cpp
  [[nodiscard]] Result<Build> build(BodyType type, std::span<const Shape> shapes, const Physics& physics,
                                    const Vec3& scale) const;
  Status edit_body(Index index, BodyType type, std::vector<Shape> shapes, const Physics& physics,
                   const std::function<Status(const Build&)>& edit_scene);
  void body_changed(Index index);

  // motion.cpp
  [[nodiscard]] Velocity response(Index index, const Vec3& impulse, const Vec3& torque_impulse) const;
  [[nodiscard]] Vec3 lever(Index index, const Vec3& point) const;
  void kick(Index index, const Kick& kick);

  // simulation.cpp
  void send_to_backend();
  void send_body(Index index);
  void take_motions();
  [[nodiscard]] Pose to_metres(const Pose& pose) const { return {pose.position / length_unit, pose.rotation}; }

  // characters.cpp
  void move_characters();
  void move_character(Index index, CharacterRecord& record);

  // contacts.cpp
  void find_contacts();
  void begin_contact(std::span<const Backend::Contact> found);
  void queue(PairEvents& events, PairPhase phase, Index first, Index second, std::vector<ContactPoint> points = {});
  void queue_contact(PairPhase phase, Index first, Index second, std::vector<ContactPoint> points = {});
  void end_contacts(Pairs& pairs, Index index, std::optional<std::uint64_t> unless_seen_in = {});

  // sensors.cpp
  void find_trigger_events();
  void update_zone(Index index);
  void examine_trigger(Index index);
  void end_trigger_pairs(Index index, std::optional<std::uint64_t> unless_seen_in = {});
  void find_kinematic_contacts();
  void examine_kinematic(Index index);

  // raycasters.cpp
  void cast_raycasters();

  // step.cpp
  Result<Update> begin_update(double seconds, bool concurrent);
  void begin_step(bool concurrent);
  void end_step();
  void publish();
  void send_events();
  void guard(const std::function<void()>& work);
  [[nodiscard]] std::uint64_t next_frame() const { return frame + 1; }

  Scene scene;
  std::unique_ptr<Backend> backend;
  double length_unit;
  Vec3 gravity;
  Clock clock;
  Error status;
  History history;

  std::vector<EntityNode> nodes;
  std::vector<Index> free_nodes;
  std::vector<Index> node_of_body;  // By `BodyId::index`.
  std::uint64_t bodies_added = 0;
  std::map<Index, CharacterRecord> characters;
  std::map<Index, RaycasterRecord> raycasters;
  std::set<Index> cruisers;  // Kinematic bodies with a velocity.

  // What happened since the last frame. A slot may have been emptied or reused since.
  IndexSet changed;             // Moved, or with an edited body.
  IndexSet unsent;              // With something `pending`.
  std::vector<Index> departed;  // Removed, but still in the back end.
  std::vector<EntityId> moved;  // In the last frame.

  Stage stage = Stage::idle;
  std::uint64_t frame = 0;
  double step_length = 0;
  // Since when `step_length` has held. Times are multiples of it from there, so that no error adds up.
  struct {
    std::uint64_t number = 0;
    double time = 0;
  } epoch;
  double time = 0;
  double time_left = 0;
  double fraction = 0;
  std::exception_ptr thrown;

  bool in_flight = false;  // The back end has been sent this step's edits, and its report is not yet taken.
  Backend::Step step;
  Backend::Report report;
  std::vector<std::pair<EntityId, Pose>> cruises;  // Where the cruisers will be after the step.
  std::vector<std::pair<EntityId, Kick>> late_kicks;
  std::vector<BodyPose> new_poses;  // For the scene, in one call.
  std::vector<Index> relatives;     // Moved by the step, and with a parent or children.

  Pairs contacts;
  Pairs kinematic_contacts;
  Pairs trigger_pairs;
  std::set<Index> reporters;  // Kinematic bodies that ask for contacts of their own.
  std::set<Index> triggers;
  std::set<Index> occupied;  // The triggers with a body inside.
  Scene zones;               // The triggers as static bodies, to find those near a body that moved.
  PairEvents trigger_events;
  PairEvents contact_events;
  std::vector<CharacterEvent> character_events;

  std::uint64_t callbacks_added = 0;
  Signal<double> on_physics_update;
  Signal<const CharacterEvent&> on_character_hit;
  Signal<const TriggerEvent&> on_trigger;
  Signal<const ContactEvent&> on_contact;
  Signal<const RaycasterEvent&> on_raycaster_change;
  Signal<const Frame&> on_frame_done;

  std::future<Status> stepping;  // Last, so that the worker is waited for before anything is destroyed.
};

std::string text(EntityId id);
Error check_transform(const Transform& transform);
Error check_clock(const Clock& clock);
// `world` as seen from `parent`.
Transform relative(const Transform& parent, const Transform& world);
// A body's pose in the scene, where a character stays upright.
Pose body_pose(BodyType type, const Transform& world);

}  // namespace sonde::detail
