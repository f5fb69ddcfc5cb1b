#include "physics_world.hpp"

#include <QQmlContext>
#include <algorithm>

#include "simulation.hpp"

namespace sonde::qml {
namespace {

// The limits of the world's clock, in milliseconds.
constexpr double shortestStep = 1e-3;
constexpr double longestStep = 1e9;

// Tells how much time has passed, at the pace of the animations and so of the display.
class Ticker : public QAbstractAnimation {
 public:
  explicit Ticker(std::function<void(double)> tick) : tick_(std::move(tick)) {}

 private:
  [[nodiscard]] int duration() const override { return -1; }

  // Queued, so that handlers do not run inside Qt's animation timer, which stands still until they return.
  void updateCurrentTime(int now) override {
    const int passed = now - std::exchange(last_, now);
    if (passed > 0 && std::exchange(untold_, untold_ + passed) == 0) {
      QMetaObject::invokeMethod(
          this, [this] { std::function{tick_}(std::exchange(untold_, 0)); }, Qt::QueuedConnection);
    }
  }

  std::function<void(double)> tick_;
  int last_ = 0;
  int untold_ = 0;
};

Error badArgument(const char* message) { return {ErrorCode::invalid_argument, message}; }

Result<Ray> rayOf(const QVector3D& origin, const QVector3D& direction, double maxDistance) {
  return Ray{toSonde(origin), toSonde(direction), maxDistance};
}

Result<Volume> volumeOf(QObject* object) {
  auto* node = dynamic_cast<CollisionShape*>(object);
  if (!node) {
    return badArgument(object ? "the shape is not a CollisionShape" : "the shape is null");
  }
  if (!node->isVolume()) {
    return badArgument("a plane, a triangle mesh or a height field cannot be a query shape");
  }
  const auto shape = node->placedAt(placementOf(node));
  if (!shape) {
    return shape.error() ? shape.error() : badArgument("the shape is empty");
  }
  return Volume{shape->geometry, shape->pose, shape->scale};
}

Result<Sweep> sweepOf(QObject* shape, const QVector3D& direction, double maxDistance) {
  const auto volume = volumeOf(shape);
  if (!volume) {
    return volume.error();
  }
  return Sweep{volume->geometry, volume->pose, volume->scale, toSonde(direction), maxDistance};
}

bool toAnswer(const Simulation& /*simulation*/, const AnyHit& hit) { return static_cast<bool>(hit); }

LocationHit toAnswer(const Simulation& simulation, const Hit& hit) { return {simulation.bodyOf(hit.body), hit}; }

QueryHit toAnswer(const Simulation& simulation, const Overlap& hit) { return {simulation.bodyOf(hit.body), hit.shape}; }

LocationHit toAnswer(const Simulation& simulation, const Result<Hit>& hit) {
  return hit ? toAnswer(simulation, *hit) : LocationHit();
}

template <class Storage>
QVariantList toAnswer(const Simulation& simulation, const HitRange<Storage>& hits) {
  QVariantList list;
  list.reserve(static_cast<qsizetype>(hits.size()));
  for (const auto& hit : hits) {
    list.append(QVariant::fromValue(toAnswer(simulation, hit)));
  }
  return list;
}

QString toAnswer(const Simulation& /*simulation*/, const Result<Explanation>& explanation) {
  return QString::fromStdString(explanation->text);
}

// Its objectName, or else its id.
std::string nameOf(const PhysicsNode& body) {
  const QQmlContext* context = qmlContext(&body);
  return (body.objectName().isEmpty() && context ? context->nameForObject(&body) : body.objectName()).toStdString();
}

}  // namespace

PhysicsWorld::PhysicsWorld()
    : ticker_(std::make_unique<Ticker>([this](double milliseconds) { simulation_->advance(milliseconds); })) {}

PhysicsWorld::~PhysicsWorld() {
  if (simulation_) {
    std::exchange(simulation_, nullptr)->close();
  }
}

void PhysicsWorld::componentComplete() {
  claimed_ = scene();
  start();
  edited();
}

void PhysicsWorld::start() {
  startedWith_ = {typicalLength(), numThreads()};
  const auto threads = static_cast<unsigned>(numThreads() < 0 ? 0 : std::clamp(numThreads(), 1, 256));
  WorldOptions options{.backend = *make_backend(backend_names().front(), threads), .length_unit = typicalLength()};
  const auto done = [this](double timestep) { Q_EMIT frameDone(timestep); };
  if (const auto old = std::exchange(simulation_, std::make_shared<Simulation>(this, std::move(options), done))) {
    old->close();
  }
}

void PhysicsWorld::edited() {
  if (!simulation_) {
    return;
  }
  if (const std::pair now(typicalLength(), numThreads()); std::exchange(startedWith_, now) != now) {
    if (simulation_->hasStepped()) {
      warn(this, "typicalLength and numThreads have no effect once the world has stepped");
    } else {
      start();
    }
  }
  if (std::exchange(claimed_, scene()) != scene()) {
    claim_ = nextSerial();
  }
  const double wanted = minimumTimestep() > 0 ? minimumTimestep() : 1000.0 / 60;
  const double step = std::clamp(std::min(wanted, maximumTimestep()), shortestStep, longestStep);
  simulation_->configure({.scene = scene(),
                          .claim = claim_,
                          .viewport = viewport(),
                          .running = running(),
                          .debugDraw = forceDebugDraw(),
                          .gravity = toSonde(gravity()),
                          .step = step,
                          .cap = maximumTimestep(),
                          .bodies = {defaultDensity(), enableCCD(), reportStaticKinematicCollisions(),
                                     reportKinematicKinematicCollisions()}});
  running() ? ticker_->start() : ticker_->stop();
}

template <class Answer, class Subject, class Run>
Answer PhysicsWorld::ask(const char* name, const Result<Subject>& subject, bool includeStatic, bool includeDynamic,
                         const Run& run) {
  const auto refuse = [&](const Error& error) {
    const QString cause = QString::fromStdString(error.message).replace("max_distance", "maxDistance");
    warn(this, QString("%1: %2").arg(name, cause));
    return Answer();
  };
  // A binding may ask while the scene is still being made.
  if (!simulation_) {
    return {};
  }
  if (!subject) {
    return refuse(subject.error());
  }
  SceneMember::sendChanges();
  const Filter filter{.include_static = includeStatic, .include_dynamic = includeDynamic};
  const auto found = std::invoke(run, simulation_->world(), *subject, filter);
  return found.error() ? refuse(found.error()) : toAnswer(*simulation_, found);
}

template <class Subject>
QString PhysicsWorld::explain(const char* name, const QObject* body, const Result<Subject>& subject, bool includeStatic,
                              bool includeDynamic) {
  const auto run = [&](World& world, const Subject& query, const Filter& filter) -> Result<Explanation> {
    const auto* node = dynamic_cast<const PhysicsNode*>(body);
    if (!node) {
      return badArgument(body ? "the body is not a PhysicsNode" : "the body is null");
    }
    if (node->simulation() != simulation_.get() || !node->entity()) {
      return Explanation{.text = "The body is not in this world."};
    }
    // Bodies are given their names only here, where they are needed.
    const BodyId id = world.body_of(node->entity());
    const auto unnamed = world.explain(query, id, filter);
    for (const BodyId named : {id, unnamed ? unnamed->blocker : BodyId{}}) {
      if (named) {
        world.set_name(world.entity_of(named), nameOf(*simulation_->bodyOf(named)));
      }
    }
    return world.explain(query, id, filter);
  };
  return ask<QString>(name, subject, includeStatic, includeDynamic, run);
}

bool PhysicsWorld::testRaycastQuery(const QVector3D& origin, const QVector3D& direction, double maxDistance,
                                    bool includeStatic, bool includeDynamic) {
  return ask<bool>(__func__, rayOf(origin, direction, maxDistance), includeStatic, includeDynamic, &World::raycast_any);
}

LocationHit PhysicsWorld::singleRaycastQuery(const QVector3D& origin, const QVector3D& direction, double maxDistance,
                                             bool includeStatic, bool includeDynamic) {
  return ask<LocationHit>(__func__, rayOf(origin, direction, maxDistance), includeStatic, includeDynamic,
                          &World::raycast);
}

QVariantList PhysicsWorld::multiRaycastQuery(const QVector3D& origin, const QVector3D& direction, double maxDistance,
                                             bool includeStatic, bool includeDynamic) {
  return ask<QVariantList>(__func__, rayOf(origin, direction, maxDistance), includeStatic, includeDynamic,
                           qOverload<const Ray&, const Filter&>(&World::raycast_all));
}

QString PhysicsWorld::explainRaycastQuery(QObject* body, const QVector3D& origin, const QVector3D& direction,
                                          double maxDistance, bool includeStatic, bool includeDynamic) {
  return explain(__func__, body, rayOf(origin, direction, maxDistance), includeStatic, includeDynamic);
}

bool PhysicsWorld::testSweepQuery(QObject* shape, const QVector3D& direction, double maxDistance, bool includeStatic,
                                  bool includeDynamic) {
  return ask<bool>(__func__, sweepOf(shape, direction, maxDistance), includeStatic, includeDynamic, &World::sweep_any);
}

LocationHit PhysicsWorld::singleSweepQuery(QObject* shape, const QVector3D& direction, double maxDistance,
                                           bool includeStatic, bool includeDynamic) {
  return ask<LocationHit>(__func__, sweepOf(shape, direction, maxDistance), includeStatic, includeDynamic,
                          &World::sweep);
}

QVariantList PhysicsWorld::multiSweepQuery(QObject* shape, const QVector3D& direction, double maxDistance,
                                           bool includeStatic, bool includeDynamic) {
  return ask<QVariantList>(__func__, sweepOf(shape, direction, maxDistance), includeStatic, includeDynamic,
                           qOverload<const Sweep&, const Filter&>(&World::sweep_all));
}

QString PhysicsWorld::explainSweepQuery(QObject* body, QObject* shape, const QVector3D& direction, double maxDistance,
                                        bool includeStatic, bool includeDynamic) {
  return explain(__func__, body, sweepOf(shape, direction, maxDistance), includeStatic, includeDynamic);
}

bool PhysicsWorld::testOverlapQuery(QObject* shape, bool includeStatic, bool includeDynamic) {
  return ask<bool>(__func__, volumeOf(shape), includeStatic, includeDynamic, &World::overlap_any);
}

QVariantList PhysicsWorld::multiOverlapQuery(QObject* shape, bool includeStatic, bool includeDynamic) {
  return ask<QVariantList>(__func__, volumeOf(shape), includeStatic, includeDynamic,
                           qOverload<const Volume&, const Filter&>(&World::overlap_all));
}

QString PhysicsWorld::explainOverlapQuery(QObject* body, QObject* shape, bool includeStatic, bool includeDynamic) {
  return explain(__func__, body, volumeOf(shape), includeStatic, includeDynamic);
}

}  // namespace sonde::qml
