// Between Qt's vectors and nodes, and Sonde's vectors and poses.
#pragma once

#include <QtQuick3D/private/qquick3dnode_p.h>

#include <array>
#include <cmath>

#include "sonde/entity.hpp"

namespace sonde::qml {

inline Vec3 toSonde(const QVector3D& v) { return {v.x(), v.y(), v.z()}; }

/// Normalised. A null quaternion turns nothing, as in Qt.
inline Quat toSonde(const QQuaternion& rotation) {
  const Quat q{rotation.x(), rotation.y(), rotation.z(), rotation.scalar()};
  const double norm = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
  return norm == 0 ? Quat{} : Quat{q.x / norm, q.y / norm, q.z / norm, q.w / norm};
}

inline QVector3D toQt(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

inline QQuaternion toQt(const Quat& q) { return {static_cast<float>(q.w), toQt(Vec3{q.x, q.y, q.z})}; }

inline Quat inverse(const Quat& q) { return {-q.x, -q.y, -q.z, q.w}; }

inline Vec3 times(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

/// Where a node is in the scene. It agrees with `scenePosition`, `sceneRotation` and `sceneScale`, but is in doubles
/// and knows of mirroring, which those lose.
struct Placement {
  Pose pose{};
  std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vec3 signs{1, 1, 1};

  [[nodiscard]] Vec3 toScene(const Vec3& direction) const {
    return axes[0] * direction.x + axes[1] * direction.y + axes[2] * direction.z;
  }

  [[nodiscard]] Vec3 scale() const { return times(signs, {length(axes[0]), length(axes[1]), length(axes[2])}); }

  /// The placement of something at `local` within this one.
  [[nodiscard]] Placement child(const Transform& local) const {
    const auto& [position, rotation, factors] = local;
    return {{pose.position + toScene(position), pose.rotation * mirrored(rotation)},
            {toScene(rotation * Vec3{factors.x, 0, 0}), toScene(rotation * Vec3{0, factors.y, 0}),
             toScene(rotation * Vec3{0, 0, factors.z})},
            times(signs, {std::copysign(1, factors.x), std::copysign(1, factors.y), std::copysign(1, factors.z)})};
  }

  /// The pose that a child needs in order to be at `inScene`.
  [[nodiscard]] Pose fromScene(const Pose& inScene) const {
    const Vec3 offset = inScene.position - pose.position;
    const Vec3 volumes{dot(offset, cross(axes[1], axes[2])), dot(offset, cross(axes[2], axes[0])),
                       dot(offset, cross(axes[0], axes[1]))};
    const double whole = dot(axes[0], cross(axes[1], axes[2]));
    return {whole == 0 ? Vec3{} : volumes / whole, mirrored(inverse(pose.rotation) * inScene.rotation)};
  }

 private:
  [[nodiscard]] Quat mirrored(const Quat& q) const {
    return {q.x * signs.y * signs.z, q.y * signs.x * signs.z, q.z * signs.x * signs.y, q.w};
  }
};

/// How far a node's `position` lies from the origin of its frame, because of `pivot`.
inline Vec3 pivotOffset(const QQuick3DNode& node, const QVector3D& pivot) {
  return toSonde(node.rotation()) * times(toSonde(node.scale()), toSonde(pivot));
}

inline Transform localTransform(const QQuick3DNode& node) {
  return {toSonde(node.position()) - pivotOffset(node, node.pivot()), toSonde(node.rotation()), toSonde(node.scale())};
}

/// The node above, if any. Unlike `qobject_cast`, this knows a node that is being destroyed for what is left of it.
inline QQuick3DNode* nodeAbove(const QQuick3DObject& object) {
  return dynamic_cast<QQuick3DNode*>(object.parentItem());
}

inline Placement placementOf(const QQuick3DNode* node) {
  return node ? placementOf(nodeAbove(*node)).child(localTransform(*node)) : Placement{};
}

}  // namespace sonde::qml
