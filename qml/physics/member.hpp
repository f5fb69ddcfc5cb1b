// Nodes that belong to the world whose scene they are under, and how their changes reach it.
#pragma once

#include <cstdint>
#include <map>

#include "placement.hpp"
#include "property.hpp"

namespace sonde::qml {

class Simulation;

/// A number that is larger than every one given before.
std::uint64_t nextSerial();

/// A body or a raycaster. A change only marks it; the marked ones are sent together before a query or a step.
class SceneMember : public QQuick3DNode {
  Q_OBJECT
  QML_ANONYMOUS

 public:
  /// What may have changed.
  enum Change : unsigned { Home = 1, Place = 2, Jump = 4, Shapes = 8, Settings = 16 };

  ~SceneMember() override;

  /// Brings the worlds up to date with the nodes. It runs no QML, so it is safe anywhere.
  static void sendChanges();
  /// The same, and then brings the nodes up to date with the worlds, which runs bindings and handlers.
  static void settle();
  /// Has the event loop call `settle`.
  static void settleSoon();
  /// Has every member look for its world again.
  static void rehomeAll();

  void touch(unsigned changes);
  /// Leaves its world.
  void leave();
  /// Takes the state that its world has for it. Runs QML.
  virtual void show() {}

  /// Its place in the order of creation, which is the order of declaration.
  [[nodiscard]] std::uint64_t serial() const { return serial_; }
  [[nodiscard]] Simulation* simulation() const { return simulation_; }
  /// Its entity in that world, if it is a body and has a valid pose.
  [[nodiscard]] EntityId entity() const { return entity_; }

 protected:
  void componentComplete() override;
  /// Passes changes to its world. Must not run QML.
  virtual void send(unsigned changes) = 0;
  void setEntity(EntityId entity) { entity_ = entity; }
  /// The context for its connections. Unlike `this`, it ends them before Node's destructor emits anything.
  [[nodiscard]] QObject* listener() { return &listener_; }

 private:
  void findHome();

  std::uint64_t serial_ = nextSerial();
  unsigned changes_ = 0;
  Simulation* simulation_ = nullptr;
  EntityId entity_;
  QObject listener_;
};

/// Members in the order of creation.
template <class Member>
using Members = std::map<std::uint64_t, Member*>;

/// Calls `visit`, which may add and remove members, for each.
template <class Member, class Visit>
void forEach(const Members<Member>& members, const Visit& visit) {
  for (auto next = members.begin(); next != members.end();) {
    const auto [serial, member] = *next;
    visit(*member);
    next = members.upper_bound(serial);
  }
}

}  // namespace sonde::qml
