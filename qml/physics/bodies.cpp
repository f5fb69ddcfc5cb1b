#include "bodies.hpp"

#include <algorithm>

#include "simulation.hpp"

namespace sonde::qml {
namespace {

// Turning a node changes its scale in the scene by rounding, which must not rebuild its shapes.
bool sameScale(const Vec3& a, const Vec3& b) { return length(a - b) <= 1e-9 * length(a); }

}  // namespace

PhysicsNode::PhysicsNode() {
  // This signal comes before positionChanged and its like, so a query in a handler of those sees the move.
  connect(this, &QQuick3DNode::sceneTransformChanged, listener(), [this] {
    if (!showing) {
      touch(Place);
    }
  });
}

QQmlListProperty<CollisionShape> PhysicsNode::collisionShapes() {
  using List = QQmlListProperty<CollisionShape>;
  static constexpr auto owner = [](List* list) { return static_cast<PhysicsNode*>(list->object); };
  return {this,
          nullptr,
          [](List* list, CollisionShape* shape) { owner(list)->append(shape); },
          [](List* list) { return owner(list)->shapes_.size(); },
          [](List* list, qsizetype index) { return owner(list)->shapes_.value(index); },
          [](List* list) { owner(list)->clear(); }};
}

void PhysicsNode::append(CollisionShape* shape) {
  if (!shape) {
    return;
  }
  shapes_.append(shape);
  touch(Shapes);
  connect(shape, &CollisionShape::sondeEdited, listener(), [this, shape](bool destroyed) {
    if (destroyed) {
      shapes_.removeAll(shape);
    }
    touch(Shapes);
  });
  // A shape with no owner would be collected as garbage.
  if (!shape->parent()) {
    shape->setParent(this);
  }
  if (!shape->parentItem()) {
    shape->setParentItem(qobject_cast<QQuick3DNode*>(shape->parent()));
  }
}

void PhysicsNode::clear() {
  for (const CollisionShape* shape : std::exchange(shapes_, {})) {
    disconnect(shape, &CollisionShape::sondeEdited, listener(), nullptr);
  }
  touch(Shapes);
}

CollisionShape* PhysicsNode::shapeNode(std::optional<ShapeNumber> number) const {
  const auto part = std::ranges::lower_bound(parts_, number.value_or(0), {}, &Part::number);
  return part != parts_.end() && part->number == number ? part->node.data() : nullptr;
}

bool PhysicsNode::check(const Outcome& outcome) const {
  if (outcome.error()) {
    warn(this, QString::fromStdString(outcome.error().message));
  }
  return !outcome.error();
}

Physics PhysicsNode::physics() {
  return {.simulated = isSimulated(),
          .collision_group = filterGroup(),
          .ignored_groups = static_cast<std::uint32_t>(filterIgnoreGroups())};
}

std::vector<PhysicsNode::Part> PhysicsNode::makeParts(const Placement& placement) {
  const Placement unturned = [&] {
    Placement frame{{}, placement.axes, placement.signs};
    for (Vec3& axis : frame.axes) {
      axis = inverse(placement.pose.rotation) * axis;
    }
    return frame;
  }();
  std::vector<Part> parts;
  for (CollisionShape* node : std::as_const(shapes_)) {
    if (type() == BodyType::trigger && !node->isVolume()) {
      warn(node, "a trigger cannot have a plane, a triangle mesh or a height field");
    } else if (const auto shape = node->placedAt(unturned.child(localTransform(*node)))) {
      parts.push_back({node, *shape});
    } else if (shape.error()) {
      warn(node, QString::fromStdString(shape.error().message));
    }
  }
  return parts;
}

void PhysicsNode::sendShapes(const Placement& placement) {
  World& world = simulation()->world();
  parts_ = makeParts(placement);
  partsSerial_ = nextSerial();
  sentScale_ = placement.scale();
  std::vector<Shape> shapes;
  std::ranges::transform(parts_, std::back_inserter(shapes), &Part::shape);
  if (!check(world.set_shapes(entity(), shapes))) {
    parts_.clear();
    world.set_shapes(entity(), {});
  }
  const auto numbers = *world.shape_numbers(world.body_of(entity()));
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    parts_[i].number = numbers[i];
  }
}

void PhysicsNode::sendPose(const Pose& pose, bool jump) {
  World& world = simulation()->world();
  check(jump ? world.teleport(entity(), pose) : world.set_world_transform(entity(), {pose.position, pose.rotation}));
}

void PhysicsNode::send(unsigned changes) {
  World& world = simulation()->world();
  const Placement placement = placementOf(this);
  if (!entity()) {
    const auto added = world.add({.type = type(), .pose = placement.pose});
    if (!check(added)) {
      return;
    }
    setEntity(*added);
    simulation()->addBody(*this);
    sentType_ = type();
    changes = Jump | Shapes | Settings;
  }
  if ((changes & (Place | Jump)) != 0) {
    sendPose(placement.pose, (changes & Jump) != 0);
    changes |= sameScale(placement.scale(), sentScale_) ? 0U : Shapes;
  }
  // The old shapes may not suit the new type, nor the new shapes the old.
  if (type() != sentType_) {
    sentType_ = type();
    world.set_shapes(entity(), {});
    check(world.set_type(entity(), sentType_));
    changes |= Shapes | Settings;
  }
  if ((changes & Settings) != 0) {
    check(world.set_physics(entity(), physics()));
  }
  if ((changes & Shapes) != 0) {
    sendShapes(placement);
  }
}

void PhysicsBody::setPhysicsMaterial(PhysicsMaterial* material) {
  material_.set(material, [this] {
    edited();
    Q_EMIT physicsMaterialChanged();
  });
}

Physics PhysicsBody::physics() {
  const PhysicsMaterial* material = physicsMaterial();
  materialEdits_.reset(connect(material, &PhysicsMaterial::sondeEdited, [this] { edited(); }));
  Physics physics = PhysicsNode::physics();
  physics.material = {.friction = material->dynamicFriction(),
                      .static_friction = material->staticFriction(),
                      .restitution = std::min(material->restitution(), 1.0),
                      .combine = Combine::average};
  return physics;
}

void TriggerBody::count(PhysicsNode* body, bool inside) {
  const QPointer self(this);
  collisionCount_ += inside ? 1 : -1;
  if (body) {
    Q_EMIT inside ? bodyEntered(body) : bodyExited(body);
  }
  if (self) {
    Q_EMIT collisionCountChanged();
  }
}

}  // namespace sonde::qml
