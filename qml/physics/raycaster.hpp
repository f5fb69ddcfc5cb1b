// A node that casts a ray each frame.
#pragma once

#include "hits.hpp"

namespace sonde::qml {

/// Casts a ray from its position after each step, and keeps the nearest hit.
class Raycaster : public sonde::qml::SceneMember {
  Q_OBJECT
  QML_ELEMENT
  Q_PROPERTY(QQmlListProperty<sonde::qml::PhysicsNode> excludedBodies READ excludedBodies)
  Q_PROPERTY(sonde::qml::LocationHit hit READ hit NOTIFY hitChanged)
  Q_PROPERTY(bool isColliding READ isColliding NOTIFY isCollidingChanged)
  SONDE_PROPERTY(bool, enabled, true)
  SONDE_PROPERTY(QVector3D, direction, 0, 0, -1)
  SONDE_PROPERTY_IN(distance, double, maxDistance, 100)
  SONDE_PROPERTY(bool, excludeParentBody, true)
  SONDE_PROPERTY(bool, includeStatic, true)
  SONDE_PROPERTY(bool, includeDynamic, true)

 public:
  QQmlListProperty<PhysicsNode> excludedBodies();
  [[nodiscard]] LocationHit hit() const { return hit_; }
  [[nodiscard]] bool isColliding() const { return hit_.isHit(); }

  /// Casts the ray in its world, and tells of what has changed.
  void cast();

 Q_SIGNALS:
  void hitChanged();
  void isCollidingChanged();
  void bodyExited(sonde::qml::PhysicsNode* body);
  void bodyEntered(sonde::qml::PhysicsNode* body);

 private:
  // The world keeps nothing of a raycaster: its node is read when it is cast.
  void send(unsigned /*changes*/) override {}
  void show() override { edited(); }
  void edited();
  [[nodiscard]] bool canHit() const;
  void take(const LocationHit& hit);

  QList<QPointer<PhysicsNode>> excluded_;
  LocationHit hit_;
};

}  // namespace sonde::qml
