// Sonde's shapes and vectors as Bullet's.
#pragma once

#include <BulletCollision/CollisionShapes/btCollisionShape.h>
#include <BulletCollision/CollisionShapes/btTriangleMesh.h>

#include "backends/common.hpp"

namespace sonde::detail {

inline btVector3 to_bullet(const Vec3& v) { return {v.x, v.y, v.z}; }

inline btTransform to_bullet(const Pose& pose) {
  const Quat& q = pose.rotation;
  return btTransform(btQuaternion(q.x, q.y, q.z, q.w), to_bullet(pose.position));
}

inline Vec3 from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

inline Pose from_bullet(const btTransform& transform) {
  const btQuaternion q = transform.getRotation();
  return {from_bullet(transform.getOrigin()), {q.x(), q.y(), q.z(), q.w()}};
}

// A ball that fits inside a shape.
struct Core {
  Vec3 centre;
  double radius = 0;
};

struct BulletShape {
  std::unique_ptr<btTriangleMesh> triangles;
  std::unique_ptr<btCollisionShape> shape;
  Core core{};  // Of a convex shape.
};

struct BulletCollider {
  BodyType type = BodyType::static_body;
  double mass = 0;
  btVector3 inertia{0, 0, 0};
  // Bullet's bodies sit at their centre of mass, along their principal axes. This is that frame within Sonde's.
  btTransform principal = btTransform::getIdentity();
  // In Bullet's frame of the body, for Sonde's own queries.
  std::vector<Shape> shapes;
  std::vector<Shape> surfaces;  // The meshes and height fields among those.
  std::vector<Core> cores;
  double grain = unlimited;  // A length well below the size of its smallest solid.
  std::vector<std::shared_ptr<BulletShape>> parts;
  std::unique_ptr<btCollisionShape> compound;  // None for one part with no offset.

  [[nodiscard]] btCollisionShape* shape() const { return compound ? compound.get() : parts[0]->shape.get(); }
};

Result<Backend::Collider> make_bullet_collider(const Backend::Form& form, ShapeCache<BulletShape>& cache);

}  // namespace sonde::detail
