#include "moving_bodies.hpp"

#include <QtMath>
#include <algorithm>

#include "simulation.hpp"

namespace sonde::qml {
namespace {

// A mass of 0 means one that nothing can push.
constexpr double immovableMass = 1e12;
// What Qt's bodies have, so that a ball rolls to a stop.
constexpr double angularDamping = 0.05;
// In degrees. An upright wall is never ground.
constexpr double steepestSlope = 89;

Axes axesOf(int locks) {
  return {(locks & DynamicRigidBody::LockX) != 0, (locks & DynamicRigidBody::LockY) != 0,
          (locks & DynamicRigidBody::LockZ) != 0};
}

}  // namespace

void MovingBody::sendPose(const Pose& pose, bool jump) {
  const bool stepped = simulationEnabled() && simulation()->settings().running && simulation()->hasStepped(*this);
  if (jump || !stepped || type() == BodyType::kinematic) {
    PhysicsBody::sendPose(pose, jump);
    const Transform taken = *simulation()->world().world_transform(entity());
    agreed_ = {taken.position, taken.rotation};
    strayed_ = false;
  } else {
    strayed_ = true;
  }
}

bool MovingBody::moveNode(const Pose& pose, bool turn) {
  const QPointer self(this);
  const Pose before = agreed_;
  const Pose local = placementOf(nodeAbove(*this)).fromScene(pose);
  showing = true;
  if (turn) {
    setRotation(toQt(local.rotation));
  }
  // A handler may have put the body elsewhere, which wins.
  if (self && agreed_ == before) {
    setPosition(toQt(local.position + pivotOffset(*this, pivot())));
  }
  if (self) {
    showing = false;
  }
  return self;
}

bool MovingBody::showPose(bool turn) {
  const Transform now = *simulation()->world().world_transform(entity());
  const Pose pose{now.position, now.rotation};
  const bool moved = std::exchange(agreed_, pose) != pose;
  return !(std::exchange(strayed_, false) || moved) || moveNode(pose, turn);
}

BodyType DynamicRigidBody::type() const {
  const bool canBeDynamic = std::ranges::all_of(shapes(), &CollisionShape::isVolume);
  return isKinematic() || !canBeDynamic ? BodyType::kinematic : BodyType::dynamic;
}

Physics DynamicRigidBody::physics() {
  const auto& world = simulation()->settings();
  Physics physics = MovingBody::physics();
  if (massMode() == Mass) {
    physics.mass = mass() > 0 ? mass() : immovableMass;
  }
  physics.density = massMode() == CustomDensity ? density() : world.bodies.density;
  if (centerOfMass_) {
    physics.center_of_mass = toSonde(*centerOfMass_);
  }
  physics.gravity = gravityEnabled();
  physics.angular_damping = angularDamping;
  physics.linear_locks = axesOf(linearAxisLock());
  physics.angular_locks = axesOf(angularAxisLock());
  physics.continuous = world.bodies.continuous || ccd() != None;
  physics.report_static_contacts = world.bodies.reportStatic;
  physics.report_kinematic_contacts = world.bodies.reportKinematic;
  return physics;
}

void DynamicRigidBody::componentComplete() {
  MovingBody::componentComplete();
  // What was left at its default waits for `show`, so that a handler can still copy it from the node.
  followKinematic(!kinematicPosition_.isNull(), !kinematicRotation_.isIdentity());
}

void DynamicRigidBody::send(unsigned changes) {
  MovingBody::send(changes);
  for (const Command& command : std::exchange(commands_, {})) {
    if (entity() && type() == BodyType::dynamic) {
      check(command(simulation()->world()));
    }
  }
}

void DynamicRigidBody::show() {
  const QPointer self(this);
  if (type() == BodyType::kinematic && !isKinematic()) {
    warn(this, "a body with a plane, a triangle mesh or a height field cannot be dynamic: making it kinematic");
    isKinematicWrite(true);
  }
  if (self) {
    followKinematic(true, true);
  }
  if (!self || !entity() || (!isKinematic() && !showPose(true)) || !entity()) {
    return;
  }
  const bool sleeping = *simulation()->world().is_sleeping(entity());
  if (std::exchange(sleeping_, sleeping) != sleeping) {
    Q_EMIT isSleepingChanged(sleeping);
  }
}

void DynamicRigidBody::setCenterOfMassPosition(const QVector3D& position) {
  if (position != centerOfMass_ && accepts(this, "centerOfMassPosition", position)) {
    centerOfMass_ = position;
    edited();
    Q_EMIT centerOfMassPositionChanged();
  }
}

// The kinematic properties move the node at once, and the world follows the node, so queries agree with the picture.
void DynamicRigidBody::followKinematic(bool move, bool turn) {
  if (!isKinematic() || !isComponentComplete()) {
    return;
  }
  const QPointer self(this);
  // Not for a difference of rounding: `kinematicEulerRotation: eulerRotation` would be a binding loop.
  const QQuaternion target = toQt(toSonde(kinematicRotation_));
  if (turn && std::min((rotation() - target).length(), (rotation() + target).length()) > 1e-6F) {
    setRotation(target);
  }
  if (self && (move || !kinematicPivot_.isNull())) {
    setPosition(toQt(toSonde(kinematicPosition_) + pivotOffset(*this, pivot() - kinematicPivot_)));
  }
}

void DynamicRigidBody::setKinematicPosition(const QVector3D& position) {
  if (position != kinematicPosition_ && accepts(this, "kinematicPosition", position)) {
    const QPointer self(this);
    kinematicPosition_ = position;
    followKinematic(true, false);
    if (self) {
      Q_EMIT kinematicPositionChanged(position);
    }
  }
}

void DynamicRigidBody::setKinematicPivot(const QVector3D& pivot) {
  if (pivot != kinematicPivot_ && accepts(this, "kinematicPivot", pivot)) {
    const QPointer self(this);
    kinematicPivot_ = pivot;
    followKinematic(true, false);
    if (self) {
      Q_EMIT kinematicPivotChanged(pivot);
    }
  }
}

void DynamicRigidBody::turnTo(const QQuaternion& rotation, const QVector3D& angles) {
  const QPointer self(this);
  kinematicRotation_ = rotation;
  kinematicEulerRotation_ = angles;
  followKinematic(false, true);
  if (self) {
    Q_EMIT kinematicRotationChanged(rotation);
  }
  if (self) {
    Q_EMIT kinematicEulerRotationChanged(angles);
  }
}

void DynamicRigidBody::setKinematicRotation(const QQuaternion& rotation) {
  if (rotation != kinematicRotation_ && accepts(this, "kinematicRotation", rotation)) {
    turnTo(rotation, rotation.toEulerAngles());
  }
}

void DynamicRigidBody::setKinematicEulerRotation(const QVector3D& angles) {
  if (angles != kinematicEulerRotation_ && accepts(this, "kinematicEulerRotation", angles)) {
    turnTo(QQuaternion::fromEulerAngles(angles), angles);
  }
}

void DynamicRigidBody::order(Command command) {
  commands_.push_back(std::move(command));
  touch(Settings);
}

// Pushes must not pile up on a body that is not simulated.
void DynamicRigidBody::push(Command command) {
  order([this, run = std::move(command)](World& world) { return simulationEnabled() ? run(world) : Status(); });
}

void DynamicRigidBody::applyCentralForce(const QVector3D& force) {
  if (accepts(this, "force", force)) {
    push([=, this](World& world) { return world.apply_force(entity(), toSonde(force)); });
  }
}

void DynamicRigidBody::applyForce(const QVector3D& force, const QVector3D& position) {
  if (accepts(this, "force", force) && accepts(this, "position", position)) {
    push([=, this](World& world) { return world.apply_force(entity(), toSonde(force), toSonde(position)); });
  }
}

void DynamicRigidBody::applyTorque(const QVector3D& torque) {
  if (accepts(this, "torque", torque)) {
    push([=, this](World& world) { return world.apply_torque(entity(), toSonde(torque)); });
  }
}

void DynamicRigidBody::applyCentralImpulse(const QVector3D& impulse) {
  if (accepts(this, "impulse", impulse)) {
    push([=, this](World& world) { return world.apply_impulse(entity(), toSonde(impulse)); });
  }
}

void DynamicRigidBody::applyImpulse(const QVector3D& impulse, const QVector3D& position) {
  if (accepts(this, "impulse", impulse) && accepts(this, "position", position)) {
    push([=, this](World& world) { return world.apply_impulse(entity(), toSonde(impulse), toSonde(position)); });
  }
}

void DynamicRigidBody::applyTorqueImpulse(const QVector3D& impulse) {
  if (accepts(this, "impulse", impulse)) {
    push([=, this](World& world) { return world.apply_torque_impulse(entity(), toSonde(impulse)); });
  }
}

void DynamicRigidBody::setLinearVelocity(const QVector3D& linearVelocity) {
  if (accepts(this, "linearVelocity", linearVelocity)) {
    order([=, this](World& world) { return world.set_linear_velocity(entity(), toSonde(linearVelocity)); });
  }
}

void DynamicRigidBody::setAngularVelocity(const QVector3D& angularVelocity) {
  if (accepts(this, "angularVelocity", angularVelocity)) {
    order([=, this](World& world) { return world.set_angular_velocity(entity(), toSonde(angularVelocity)); });
  }
}

void DynamicRigidBody::reset(const QVector3D& position, const QVector3D& eulerRotation) {
  if (!accepts(this, "position", position) || !accepts(this, "eulerRotation", eulerRotation)) {
    return;
  }
  const QPointer self(this);
  commands_.clear();
  setLinearVelocity({});
  setAngularVelocity({});
  setEulerRotation(eulerRotation);
  if (self) {
    setPosition(position);
  }
  if (self) {
    touch(Jump);
    sendChanges();
  }
}

// As in Qt, the capsule stands upright about the character's origin, whatever its own transform.
std::vector<PhysicsNode::Part> CharacterController::makeParts(const Placement& placement) {
  auto* capsule = shapes().size() == 1 ? qobject_cast<CapsuleShape*>(shapes().front()) : nullptr;
  if (!capsule) {
    warn(this, "collisionShapes must be one CapsuleShape");
    return {};
  }
  return {{capsule, {.geometry = capsule->capsule(), .scale = placement.scale()}}};
}

void CharacterController::send(unsigned changes) {
  MovingBody::send(changes);
  if (!entity()) {
    return;
  }
  Character character{.max_slope = qDegreesToRadians(std::min(slopeLimit(), steepestSlope)),
                      .gravity = toSonde(gravity()),
                      .mid_air_control = midAirControl()};
  for (const Part& part : parts()) {
    character.step_height = std::get<Capsule>(part.shape.geometry).half_height * std::abs(part.shape.scale.y) / 2;
  }
  if (maximumStepHeight() >= 0) {
    character.step_height = maximumStepHeight();
  }
  World& world = simulation()->world();
  // Losing its gravity ends a fall, which is how a character takes hold of a ladder.
  if (gravity().isNull()) {
    check(world.set_linear_velocity(entity(), {}));
  }
  check(world.set_character(entity(), character));
  check(world.set_movement(entity(), placementOf(this).pose.rotation * toSonde(movement())));
}

void CharacterController::show() {
  if (!entity() || !showPose(false) || !entity()) {
    return;
  }
  const CharacterContacts contacts = simulation()->world().character_state(entity())->contacts;
  const auto flag = [](bool set, Collision collision) { return set ? static_cast<int>(collision) : 0; };
  const int collisions =
      flag(contacts.side, Collision::Side) | flag(contacts.up, Collision::Up) | flag(contacts.down, Collision::Down);
  if (std::exchange(collisions_, collisions) != collisions) {
    Q_EMIT collisionsChanged();
  }
}

void CharacterController::teleport(const QVector3D& position) {
  if (accepts(this, "position", position) && moveNode({toSonde(position)}, false)) {
    touch(Jump);
    sendChanges();
  }
}

}  // namespace sonde::qml
