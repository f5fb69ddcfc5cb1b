#include "member.hpp"

#include <QCoreApplication>
#include <QSet>

#include "simulation.hpp"

namespace sonde::qml {
namespace {

// Showing one body can move another that hangs from it. Scenes need a pass or two; a binding loop must end too.
constexpr int maxPasses = 16;

struct Registry {
  Members<SceneMember> complete;
  Members<SceneMember> unsent;
  Members<SceneMember> unshown;
  QSet<const QObject*> watched;
  bool rehome = false;
  bool settling = false;  // A call of `settle` is in the event queue.
};

// Nodes live on the GUI thread. Never destroyed, since they may outlive this library's statics.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

void touchTree(QQuick3DObject* top) {
  if (auto* member = dynamic_cast<SceneMember*>(top)) {
    member->touch(SceneMember::Home | SceneMember::Place);
  }
  for (QQuick3DObject* child : top->childItems()) {
    touchTree(child);
  }
}

// A node's sceneTransformChanged tells of all that happens above it, but for a new parent and a mirroring.
void watch(QQuick3DNode* node) {
  // Qt signals a change only of a transform that has been read since the last.
  std::ignore = node->sceneTransform();
  if (!registry().watched.contains(node)) {
    registry().watched.insert(node);
    QObject::connect(node, &QQuick3DObject::parentChanged, node, [node] { touchTree(node); });
    QObject::connect(node, &QQuick3DNode::scaleChanged, node, [node] { touchTree(node); });
    QObject::connect(node, &QObject::destroyed, [](const QObject* gone) { registry().watched.remove(gone); });
  }
}

}  // namespace

std::uint64_t nextSerial() {
  static std::uint64_t last = 0;
  return ++last;
}

SceneMember::~SceneMember() {
  leave();
  for (auto* members : {&registry().complete, &registry().unsent, &registry().unshown}) {
    members->erase(serial_);
  }
}

void SceneMember::componentComplete() {
  registry().complete[serial_] = this;
  touch(Home);
  QQuick3DNode::componentComplete();
}

void SceneMember::touch(unsigned changes) {
  if (changes_ == 0) {
    if (!registry().complete.contains(serial_)) {
      return;
    }
    registry().unsent[serial_] = this;
    settleSoon();
  }
  changes_ |= changes;
}

void SceneMember::leave() {
  if (simulation_) {
    std::exchange(simulation_, nullptr)->remove(*this);
    entity_ = {};
    touch(Home);
  }
}

void SceneMember::findHome() {
  Simulation* home = nullptr;
  for (QQuick3DNode* node = this; node; node = nodeAbove(*node)) {
    watch(node);
    home = home ? home : Simulation::over(node);
  }
  if (home != simulation_) {
    leave();
    simulation_ = home;
    if (home) {
      home->add(*this);
    }
  }
}

void SceneMember::rehomeAll() {
  registry().rehome = true;
  settleSoon();
}

void SceneMember::sendChanges() {
  Registry& all = registry();
  if (std::exchange(all.rehome, false)) {
    Simulation::warnOfSharedScenes();
    forEach(all.complete, [](SceneMember& member) { member.touch(Home); });
  }
  while (!all.unsent.empty()) {
    SceneMember* member = all.unsent.begin()->second;
    if ((member->changes_ & Home) != 0) {
      member->findHome();
    }
    // It stays marked meanwhile, so that what it finds changed does not bring it back here.
    if (member->simulation_) {
      member->send(member->changes_);
    }
    member->changes_ = 0;
    all.unshown.insert(all.unsent.extract(member->serial_));
  }
}

void SceneMember::settle() {
  Registry& all = registry();
  sendChanges();
  for (int pass = 0; pass < maxPasses && !all.unshown.empty(); ++pass) {
    forEach(all.unshown, [&](SceneMember& member) {
      all.unshown.erase(member.serial_);
      member.show();
    });
    sendChanges();
  }
}

void SceneMember::settleSoon() {
  if (QCoreApplication::instance() && !std::exchange(registry().settling, true)) {
    const auto run = [] {
      registry().settling = false;
      settle();
      Simulation::drawAll();
    };
    QMetaObject::invokeMethod(QCoreApplication::instance(), run, Qt::QueuedConnection);
  }
}

}  // namespace sonde::qml
