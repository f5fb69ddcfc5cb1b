// A sonde::World with the nodes that are in it.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <unordered_map>

#include "debug_draw.hpp"
#include "sonde/world.hpp"

namespace sonde::qml {

class Raycaster;

/// Steps a world, and turns what happens there into moves and signals of nodes. No QML runs inside a call of the
/// world, so a handler may do anything, even destroy the PhysicsWorld or spin an event loop.
class Simulation : public std::enable_shared_from_this<Simulation> {
 public:
  /// What every dynamic body takes from its world.
  struct BodyDefaults {
    double density = 0;
    bool continuous = false;
    bool reportStatic = false;
    bool reportKinematic = false;

    friend bool operator==(const BodyDefaults&, const BodyDefaults&) = default;
  };

  /// What can change in a world's life. Times are in milliseconds.
  struct Settings {
    QPointer<QQuick3DNode> scene{};
    std::uint64_t claim = 0;  ///< Of the worlds that name one scene, the one with the least has it.
    QPointer<QQuick3DNode> viewport{};
    bool running = false;
    bool debugDraw = false;
    Vec3 gravity{};
    double step = 0;
    double cap = 0;
    BodyDefaults bodies{};
  };

  /// Warnings name `owner`.
  Simulation(QObject* owner, WorldOptions options, std::function<void(double)> frameDone);
  Q_DISABLE_COPY_MOVE(Simulation)
  /// Sends all members away. To be called before the owner lets go.
  void close();

  /// The simulation that has `node` as its scene, or null.
  static Simulation* over(const QQuick3DNode* node);
  static void warnOfSharedScenes();
  /// Brings every world's outlines up to date.
  static void drawAll();

  [[nodiscard]] World& world() { return world_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  void configure(const Settings& settings);

  /// Completes the step in progress, runs those that are due, and leaves the last running on a worker.
  void advance(double milliseconds);
  [[nodiscard]] bool hasStepped() const { return stepsBegun_ > 0; }
  /// Whether a step has begun since the body joined.
  [[nodiscard]] bool hasStepped(const PhysicsNode& body) const;

  void add(SceneMember& member);
  /// For a member that has just been given its entity.
  void addBody(PhysicsNode& body);
  void remove(const SceneMember& member);
  /// The node of a body that a query has just found.
  [[nodiscard]] PhysicsNode* bodyOf(BodyId body) const { return nodeOf(world_.entity_of(body)); }

 private:
  struct Resident {
    PhysicsNode* node = nullptr;
    std::uint64_t joinedAfter = 0;  // So many steps had begun.
  };

  // A body in a trigger, and which of the two has been told so.
  struct Visit {
    QPointer<TriggerBody> trigger;
    QPointer<PhysicsNode> body;
    bool counted = false;
    bool told = false;
  };

  [[nodiscard]] PhysicsNode* nodeOf(EntityId entity) const;
  void finishStep();
  void queue(const ContactEvent& event);
  void tell(const TriggerEvent& event);
  void tell(const CharacterEvent& event) const;

  QPointer<QObject> owner_;
  std::function<void(double)> frameDone_;
  Settings settings_;
  bool warnedOfSharing_ = false;
  World world_;

  double owed_ = 0;      // Time that has passed and has not been stepped.
  double stepping_ = 0;  // The length of the step in progress.
  bool updating_ = false;
  std::uint64_t stepsBegun_ = 0;

  Members<SceneMember> members_;
  Members<PhysicsNode> bodies_;
  Members<PhysicsNode> moving_;
  Members<Raycaster> raycasters_;
  std::unordered_map<EntityId, Resident> residents_;
  std::map<std::pair<EntityId, EntityId>, Visit> visits_;
  std::deque<std::function<void()>> news_;  // Signals that wait until the nodes show the frame.
  DebugDraw debugDraw_;
};

}  // namespace sonde::qml
