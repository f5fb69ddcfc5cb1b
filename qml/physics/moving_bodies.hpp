// The bodies that a step moves.
#pragma once

#include <functional>

#include "bodies.hpp"

namespace sonde {
class World;
}

namespace sonde::qml {

/// A body whose node follows the world. Only while nothing simulates it does the world follow its node instead.
class MovingBody : public sonde::qml::PhysicsBody {
  Q_OBJECT
  QML_ANONYMOUS

 protected:
  void sendPose(const Pose& pose, bool jump) override;
  /// Moves the node to where the world has the body. False if a handler has destroyed it meanwhile.
  bool showPose(bool turn);
  /// Gives the node a pose in the scene, or only the position of one. Likewise false.
  bool moveNode(const Pose& pose, bool turn);

 private:
  Pose agreed_;           // Where the node and the world last both had it.
  bool strayed_ = false;  // The node has been moved since, to no effect.
};

/// A body with mass, or if `isKinematic` one that pushes others along a path that it is given.
class DynamicRigidBody : public sonde::qml::MovingBody {
  Q_OBJECT
  QML_ELEMENT

 public:
  enum MassMode { DefaultDensity, CustomDensity, Mass };
  Q_ENUM(MassMode)
  enum AxisLock : int { LockNone = 0, LockX = 1, LockY = 2, LockZ = 4 };
  Q_ENUM(AxisLock)
  /// Both kinds sweep the body.
  enum CCDType { None, SpeculativeCCD, SweepBasedCCD };
  Q_ENUM(CCDType)

 private:
  SONDE_PROPERTY(MassMode, massMode, DefaultDensity)
  SONDE_PROPERTY_IN(size, double, mass, 1)
  SONDE_PROPERTY_IN(positive, double, density, 0.001)
  SONDE_PROPERTY(CCDType, ccd, None)
  SONDE_PROPERTY(bool, isKinematic, false)
  SONDE_PROPERTY(bool, gravityEnabled, true)
  SONDE_PROPERTY(AxisLock, linearAxisLock, LockNone)
  SONDE_PROPERTY(AxisLock, angularAxisLock, LockNone)
  Q_PROPERTY(QVector3D centerOfMassPosition READ centerOfMassPosition WRITE setCenterOfMassPosition NOTIFY
                 centerOfMassPositionChanged)
  Q_PROPERTY(bool isSleeping READ isSleeping NOTIFY isSleepingChanged)
  Q_PROPERTY(
      QVector3D kinematicPosition MEMBER kinematicPosition_ WRITE setKinematicPosition NOTIFY kinematicPositionChanged)
  Q_PROPERTY(QVector3D kinematicPivot MEMBER kinematicPivot_ WRITE setKinematicPivot NOTIFY kinematicPivotChanged)
  Q_PROPERTY(QQuaternion kinematicRotation MEMBER kinematicRotation_ WRITE setKinematicRotation NOTIFY
                 kinematicRotationChanged)
  Q_PROPERTY(QVector3D kinematicEulerRotation MEMBER kinematicEulerRotation_ WRITE setKinematicEulerRotation NOTIFY
                 kinematicEulerRotationChanged)

 public:
  /// Unless it is set, the centre of mass is that of the shapes.
  [[nodiscard]] QVector3D centerOfMassPosition() const { return centerOfMass_.value_or(QVector3D()); }
  void setCenterOfMassPosition(const QVector3D& position);
  [[nodiscard]] bool isSleeping() const { return sleeping_; }
  void setKinematicPosition(const QVector3D& position);
  void setKinematicPivot(const QVector3D& pivot);
  void setKinematicRotation(const QQuaternion& rotation);
  void setKinematicEulerRotation(const QVector3D& angles);

  // All in the scene's frame. A force acts for the next step.
  Q_INVOKABLE void applyCentralForce(const QVector3D& force);
  Q_INVOKABLE void applyForce(const QVector3D& force, const QVector3D& position);
  Q_INVOKABLE void applyTorque(const QVector3D& torque);
  Q_INVOKABLE void applyCentralImpulse(const QVector3D& impulse);
  Q_INVOKABLE void applyImpulse(const QVector3D& impulse, const QVector3D& position);
  Q_INVOKABLE void applyTorqueImpulse(const QVector3D& impulse);
  Q_INVOKABLE void setLinearVelocity(const QVector3D& linearVelocity);
  Q_INVOKABLE void setAngularVelocity(const QVector3D& angularVelocity);
  /// Puts the body at rest at a pose within its parent.
  Q_INVOKABLE void reset(const QVector3D& position, const QVector3D& eulerRotation);

 Q_SIGNALS:
  void centerOfMassPositionChanged();
  void isSleepingChanged(bool);
  void kinematicPositionChanged(const QVector3D&);
  void kinematicPivotChanged(const QVector3D&);
  void kinematicRotationChanged(const QQuaternion&);
  void kinematicEulerRotationChanged(const QVector3D&);

 private:
  using Command = std::function<Status(World&)>;

  [[nodiscard]] BodyType type() const override;
  Physics physics() override;
  void componentComplete() override;
  void send(unsigned changes) override;
  void show() override;
  void order(Command command);
  void push(Command command);
  void turnTo(const QQuaternion& rotation, const QVector3D& angles);
  void followKinematic(bool move, bool turn);

  std::optional<QVector3D> centerOfMass_;
  bool sleeping_ = false;
  QVector3D kinematicPosition_;
  QVector3D kinematicPivot_;
  QQuaternion kinematicRotation_;
  QVector3D kinematicEulerRotation_;
  std::vector<Command> commands_;  // They wait for the body's world, shapes and mass.
};

/// An upright capsule that walks, slides and climbs steps.
class CharacterController : public sonde::qml::MovingBody {
  Q_OBJECT
  QML_ELEMENT
  Q_PROPERTY(int collisions READ collisions NOTIFY collisionsChanged)
  SONDE_PROPERTY(QVector3D, movement, 0, 0, 0)
  SONDE_PROPERTY(QVector3D, gravity, 0, 0, 0)
  SONDE_PROPERTY(double, maximumStepHeight, -1)
  SONDE_PROPERTY_IN(slope, double, slopeLimit, 45)
  SONDE_PROPERTY(bool, midAirControl, true)
  SONDE_PROPERTY(bool, enableShapeHitCallback, false)

 public:
  enum class Collision { None = 0, Side = 1, Up = 2, Down = 4 };
  Q_ENUM(Collision)

  [[nodiscard]] int collisions() const { return collisions_; }
  /// Puts the character at a position in the scene, and ends its fall.
  Q_INVOKABLE void teleport(const QVector3D& position);

 Q_SIGNALS:
  void collisionsChanged();
  void shapeHit(sonde::qml::PhysicsNode* body, const QVector3D& position, const QVector3D& impulse,
                const QVector3D& normal);

 private:
  [[nodiscard]] BodyType type() const override { return BodyType::character; }
  std::vector<Part> makeParts(const Placement& placement) override;
  void send(unsigned changes) override;
  void show() override;

  int collisions_ = 0;
};

}  // namespace sonde::qml
