#include "raycaster.hpp"

#include "simulation.hpp"

namespace sonde::qml {

QQmlListProperty<PhysicsNode> Raycaster::excludedBodies() {
  using List = QQmlListProperty<PhysicsNode>;
  static constexpr auto bodies = [](List* list) { return &static_cast<Raycaster*>(list->object)->excluded_; };
  return {this,
          nullptr,
          [](List* list, PhysicsNode* body) { bodies(list)->append(body); },
          [](List* list) { return bodies(list)->size(); },
          [](List* list, qsizetype index) { return bodies(list)->value(index).data(); },
          [](List* list) { bodies(list)->clear(); }};
}

bool Raycaster::canHit() const {
  return simulation() && enabled() && !direction().isNull() && maxDistance() > 0 &&
         (includeStatic() || includeDynamic());
}

void Raycaster::edited() {
  if (!canHit()) {
    take({});
  }
}

void Raycaster::cast() {
  const Placement placement = placementOf(this);
  const Ray ray{placement.pose.position, placement.toScene(toSonde(direction())), maxDistance()};
  if (!canHit() || ray.direction == Vec3{}) {
    take({});
    return;
  }
  const World& world = simulation()->world();
  Filter filter{.include_static = includeStatic(), .include_dynamic = includeDynamic()};
  const auto exclude = [&](const PhysicsNode* body) {
    if (body && body->simulation() == simulation() && body->entity()) {
      filter.exclude.insert(world.body_of(body->entity()));
    }
  };
  for (const PhysicsNode* body : std::as_const(excluded_)) {
    exclude(body);
  }
  for (const QQuick3DNode* node = nodeAbove(*this); node && excludeParentBody(); node = nodeAbove(*node)) {
    exclude(dynamic_cast<const PhysicsNode*>(node));
  }
  const auto found = world.raycast(ray, filter);
  take(found ? LocationHit(simulation()->bodyOf(found->body), *found) : LocationHit());
}

// Any of the handlers may destroy the raycaster or either body.
void Raycaster::take(const LocationHit& hit) {
  if (hit == hit_) {
    return;
  }
  const QPointer self(this);
  const LocationHit before = std::exchange(hit_, hit);
  const bool newBody = before.body() != hit.body();
  Q_EMIT hitChanged();
  if (self && before.isHit() != hit.isHit()) {
    Q_EMIT isCollidingChanged();
  }
  if (self && newBody && before.body()) {
    Q_EMIT bodyExited(before.body());
  }
  if (self && newBody && hit.body()) {
    Q_EMIT bodyEntered(hit.body());
  }
}

}  // namespace sonde::qml
