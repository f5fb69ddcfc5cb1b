// What all bodies have, and those that only their nodes move.
#pragma once

#include <QQmlListProperty>
#include <QVariantList>
#include <vector>

#include "member.hpp"
#include "shapes.hpp"

namespace sonde::qml {

/// The base of all bodies.
class PhysicsNode : public sonde::qml::SceneMember {
  Q_OBJECT
  QML_ELEMENT
  QML_UNCREATABLE("PhysicsNode is the base of the bodies")
  Q_PROPERTY(QQmlListProperty<sonde::qml::CollisionShape> collisionShapes READ collisionShapes)
  SONDE_PROPERTY_IN(group, int, filterGroup, 0)
  SONDE_PROPERTY(int, filterIgnoreGroups, 0)
  SONDE_PROPERTY(bool, sendContactReports, false)
  SONDE_PROPERTY(bool, receiveContactReports, false)
  SONDE_PROPERTY(bool, sendTriggerReports, false)
  SONDE_PROPERTY(bool, receiveTriggerReports, false)

 public:
  /// A shape as the world has it.
  struct Part {
    QPointer<CollisionShape> node;
    Shape shape;
    ShapeNumber number = 0;
  };

  PhysicsNode();

  QQmlListProperty<CollisionShape> collisionShapes();
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
  /// Changes whenever `parts` does.
  [[nodiscard]] std::uint64_t partsSerial() const { return partsSerial_; }
  /// The node of the shape that a hit names, or null.
  [[nodiscard]] CollisionShape* shapeNode(std::optional<ShapeNumber> number) const;
  [[nodiscard]] virtual BodyType type() const = 0;
  [[nodiscard]] virtual bool isSimulated() const { return true; }

 Q_SIGNALS:
  /// On first touch. The normals point toward this body, and the impulses are those that it receives.
  void bodyContact(sonde::qml::PhysicsNode* body, const QVariantList& positions, const QVariantList& impulses,
                   const QVariantList& normals);
  void enteredTriggerBody(sonde::qml::PhysicsNode* body);
  void exitedTriggerBody(sonde::qml::PhysicsNode* body);

 protected:
  void edited() { touch(Settings); }
  void send(unsigned changes) override;
  [[nodiscard]] const QList<CollisionShape*>& shapes() const { return shapes_; }
  [[nodiscard]] virtual Physics physics();
  /// Its shapes, given where it is, in the frame of its pose.
  [[nodiscard]] virtual std::vector<Part> makeParts(const Placement& placement);
  /// The node has moved, or has just joined the world.
  virtual void sendPose(const Pose& pose, bool jump);
  /// Whether a call succeeded. If not, warns.
  bool check(const Outcome& outcome) const;

  /// Set while the body moves its own node, which is no news to the world.
  bool showing = false;

 private:
  void append(CollisionShape* shape);
  void clear();
  void sendShapes(const Placement& placement);

  QList<CollisionShape*> shapes_;
  std::vector<Part> parts_;
  std::uint64_t partsSerial_ = 0;
  Vec3 sentScale_;
  BodyType sentType_ = BodyType::static_body;
};

/// A body's surface.
class PhysicsMaterial : public QObject {
  Q_OBJECT
  QML_ELEMENT
  SONDE_PROPERTY_IN(size, double, staticFriction, 0.5)
  SONDE_PROPERTY_IN(size, double, dynamicFriction, 0.5)
  SONDE_PROPERTY_IN(size, double, restitution, 0.5)

 public:
  using QObject::QObject;

 Q_SIGNALS:
  /// For its bodies.
  void sondeEdited();

 private:
  void edited() { Q_EMIT sondeEdited(); }
};

/// The base of the bodies that collide.
class PhysicsBody : public sonde::qml::PhysicsNode {
  Q_OBJECT
  QML_ELEMENT
  QML_UNCREATABLE("PhysicsBody is the base of the bodies that collide")
  Q_PROPERTY(sonde::qml::PhysicsMaterial* physicsMaterial READ physicsMaterial WRITE setPhysicsMaterial NOTIFY
                 physicsMaterialChanged)
  SONDE_PROPERTY(bool, simulationEnabled, true)

 public:
  /// The material that was set, or else the body's own.
  PhysicsMaterial* physicsMaterial() { return material_.get() ? material_.get() : &ownMaterial_; }
  void setPhysicsMaterial(PhysicsMaterial* material);
  [[nodiscard]] bool isSimulated() const override { return simulationEnabled(); }

 Q_SIGNALS:
  void physicsMaterialChanged();

 protected:
  Physics physics() override;

 private:
  PhysicsMaterial ownMaterial_;
  Reference<PhysicsMaterial> material_;
  ScopedConnection materialEdits_;
};

/// A body that goes only where its node is put.
class StaticRigidBody : public sonde::qml::PhysicsBody {
  Q_OBJECT
  QML_ELEMENT

  [[nodiscard]] BodyType type() const override { return BodyType::static_body; }
};

/// A region that tells of the bodies in it, of those with `sendTriggerReports`.
class TriggerBody : public sonde::qml::PhysicsNode {
  Q_OBJECT
  QML_ELEMENT
  Q_PROPERTY(int collisionCount READ collisionCount NOTIFY collisionCountChanged)

 public:
  [[nodiscard]] int collisionCount() const { return collisionCount_; }
  /// Counts a body in or out, and tells of it unless it is null.
  void count(PhysicsNode* body, bool inside);

 Q_SIGNALS:
  void bodyEntered(sonde::qml::PhysicsNode* body);
  void bodyExited(sonde::qml::PhysicsNode* body);
  void collisionCountChanged();

 private:
  [[nodiscard]] BodyType type() const override { return BodyType::trigger; }

  int collisionCount_ = 0;
};

}  // namespace sonde::qml
