#include "simulation.hpp"

#include <QElapsedTimer>
#include <algorithm>

#include "moving_bodies.hpp"
#include "raycaster.hpp"

namespace sonde::qml {
namespace {

// The part of a step that may be missing through rounding.
constexpr double rounding = 1e-6;

// Never destroyed, since worlds may outlive this library's statics.
std::vector<Simulation*>& simulations() {
  static auto* const all = new std::vector<Simulation*>;
  return *all;
}

}  // namespace

Simulation::Simulation(QObject* owner, WorldOptions options, std::function<void(double)> frameDone)
    : owner_(owner), frameDone_(std::move(frameDone)), world_(std::move(options)) {
  simulations().push_back(this);
  // Other errors come back to their callers, which can name a better place.
  world_.set_error_handler([this](const Error& error) {
    if (updating_) {
      warn(owner_, QString::fromStdString(error.message));
    }
  });
  world_.on_character_hit([this](const CharacterEvent& event) { news_.emplace_back([=, this] { tell(event); }); });
  world_.on_trigger([this](const TriggerEvent& event) { news_.emplace_back([=, this] { tell(event); }); });
  world_.on_contact([this](const ContactEvent& event) { queue(event); });
}

void Simulation::close() {
  std::erase(simulations(), this);
  settings_ = {};
  frameDone_ = [](double) {};
  news_.clear();
  forEach(members_, [](SceneMember& member) { member.leave(); });
  SceneMember::rehomeAll();
  debugDraw_.clear();
  for (const auto& [pair, visit] : std::exchange(visits_, {})) {
    if (visit.trigger && visit.counted) {
      visit.trigger->count(nullptr, false);
    }
  }
}

Simulation* Simulation::over(const QQuick3DNode* node) {
  Simulation* first = nullptr;
  for (Simulation* other : simulations()) {
    if (other->settings_.scene == node && (!first || other->settings_.claim < first->settings_.claim)) {
      first = other;
    }
  }
  return first;
}

void Simulation::warnOfSharedScenes() {
  for (Simulation* simulation : simulations()) {
    const bool shared = simulation->settings_.scene && over(simulation->settings_.scene) != simulation;
    if (!std::exchange(simulation->warnedOfSharing_, shared) && shared) {
      warn(simulation->owner_, "another PhysicsWorld already has this scene, so this one has no bodies");
    }
  }
}

void Simulation::drawAll() {
  // By index, since drawing can run handlers, which can make and destroy worlds.
  for (std::size_t i = 0; i < simulations().size(); ++i) {  // NOLINT(modernize-loop-convert)
    const auto simulation = simulations()[i]->shared_from_this();
    simulation->debugDraw_.update(*simulation, simulation->bodies_);
  }
}

void Simulation::configure(const Settings& settings) {
  const Settings before = std::exchange(settings_, settings);
  if (settings.claim != before.claim) {
    SceneMember::rehomeAll();
  }
  if (settings.bodies != before.bodies) {
    forEach(moving_, [](PhysicsNode& body) { body.touch(SceneMember::Settings); });
  }
  if (settings.gravity != world_.gravity()) {
    if (const Status status = world_.set_gravity(settings.gravity); !status) {
      warn(owner_, QString::fromStdString(status.error().message));
    }
  }
  // Half a step ahead, the jitter of a display that has the same rate never makes a frame of no steps or of two.
  if (settings.step != before.step || settings.running != before.running) {
    owed_ = settings.step / 2;
  }
  SceneMember::settleSoon();
}

// The world is given one step at a time, so that a handler that stops it, or changes its step, is obeyed at once.
void Simulation::advance(double milliseconds) {
  const auto alive = shared_from_this();
  QElapsedTimer spent;
  spent.start();
  owed_ += std::min(milliseconds, settings_.cap);
  MeshShape::pollGeometries();
  const auto due = [this] { return settings_.running && owed_ >= settings_.step * (1 - rounding); };
  do {
    finishStep();
    SceneMember::settle();
    if (!due() || world_.is_updating()) {
      break;
    }
    stepping_ = settings_.step;
    // Steps that take longer than they stand for must not keep the window from being drawn.
    owed_ = static_cast<double>(spent.elapsed()) > settings_.cap ? 0 : owed_ - stepping_;
    ++stepsBegun_;
    updating_ = true;
    world_.set_clock({stepping_ / 1000, stepping_ / 1000});
    world_.begin_update(stepping_ / 1000);
    updating_ = false;
  } while (due());
  debugDraw_.update(*this, bodies_);
}

void Simulation::finishStep() {
  // What was done to the nodes while the step ran wins over it.
  SceneMember::settle();
  if (!settings_.running || !world_.is_updating()) {
    return;
  }
  const double length = stepping_;
  updating_ = true;
  world_.end_update();
  updating_ = false;

  forEach(moving_, [](PhysicsNode& body) { body.show(); });
  SceneMember::settle();
  while (!news_.empty()) {
    const auto signal = std::move(news_.front());
    news_.pop_front();
    signal();
    // A body that a handler took out of this world is in no later report.
    SceneMember::sendChanges();
  }
  forEach(raycasters_, [this](Raycaster& raycaster) {
    SceneMember::sendChanges();
    if (raycaster.simulation() == this) {
      raycaster.cast();
    }
  });
  // A copy, since the handler may close this simulation.
  std::function{frameDone_}(length);
}

void Simulation::add(SceneMember& member) {
  members_[member.serial()] = &member;
  if (auto* raycaster = dynamic_cast<Raycaster*>(&member)) {
    raycasters_[member.serial()] = raycaster;
  }
}

void Simulation::addBody(PhysicsNode& body) {
  residents_[body.entity()] = {&body, stepsBegun_};
  bodies_[body.serial()] = &body;
  if (dynamic_cast<MovingBody*>(&body)) {
    moving_[body.serial()] = &body;
  }
}

void Simulation::remove(const SceneMember& member) {
  members_.erase(member.serial());
  raycasters_.erase(member.serial());
  bodies_.erase(member.serial());
  moving_.erase(member.serial());
  if (residents_.erase(member.entity()) > 0) {
    world_.remove(member.entity());
  }
}

bool Simulation::hasStepped(const PhysicsNode& body) const {
  return stepsBegun_ > residents_.at(body.entity()).joinedAfter;
}

PhysicsNode* Simulation::nodeOf(EntityId entity) const {
  const auto resident = residents_.find(entity);
  return resident == residents_.end() ? nullptr : resident->second.node;
}

void Simulation::queue(const ContactEvent& event) {
  const auto report = [&](EntityId to, EntityId from, double sign) {
    if (!nodeOf(to)->receiveContactReports() || !nodeOf(from)->sendContactReports()) {
      return;
    }
    QVariantList positions;
    QVariantList impulses;
    QVariantList normals;
    for (const ContactPoint& point : event.points) {
      positions << toQt(point.position);
      impulses << toQt(point.impulse * sign);
      normals << toQt(point.normal * sign);
    }
    news_.emplace_back([=, this] {
      if (nodeOf(to) && nodeOf(from)) {
        Q_EMIT nodeOf(to)->bodyContact(nodeOf(from), positions, impulses, normals);
      }
    });
  };
  if (event.phase == PairPhase::begin && nodeOf(event.first) && nodeOf(event.second)) {
    report(event.first, event.second, 1);
    report(event.second, event.first, -1);
  }
}

// The flags are read as a body enters, so that whoever is told of an entry is told of the exit, and nobody else.
void Simulation::tell(const TriggerEvent& event) {
  const std::pair pair(event.trigger, event.other);
  const Visit before = visits_[pair];
  Visit now;
  PhysicsNode* body = nodeOf(event.other);
  if (event.phase != PairPhase::end && body && body->isSimulated() && nodeOf(event.trigger)) {
    if (before.body) {
      return;
    }
    now = {static_cast<TriggerBody*>(nodeOf(event.trigger)), body, body->sendTriggerReports(),
           body->receiveTriggerReports()};
    visits_[pair] = now;
  } else {
    now = {before.trigger, before.body};
    visits_.erase(pair);
  }
  if (now.trigger && now.counted != before.counted) {
    now.trigger->count(now.body, now.counted);
  }
  if (now.trigger && now.body && now.told != before.told) {
    Q_EMIT now.told ? now.body->enteredTriggerBody(now.trigger) : now.body->exitedTriggerBody(now.trigger);
  }
}

void Simulation::tell(const CharacterEvent& event) const {
  auto* character = static_cast<CharacterController*>(nodeOf(event.character));
  PhysicsNode* body = nodeOf(event.other);
  if (character && character->enableShapeHitCallback() && body && body->type() != BodyType::character) {
    Q_EMIT character->shapeHit(body, toQt(event.hit.position), toQt(event.impulse), toQt(event.hit.normal));
  }
}

}  // namespace sonde::qml
