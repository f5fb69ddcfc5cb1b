// Bullet's world, with its contacts and its sweeps brought into line with what Sonde's queries see.
#pragma once

#include <btBulletDynamicsCommon.h>

#include "backends/bullet_shapes.hpp"
#include "base/function_ref.hpp"

namespace sonde::detail {

struct BulletBody : btRigidBody {
  BulletBody(std::uint32_t body, const Backend::Part& part, std::shared_ptr<const BulletCollider> made)
      : btRigidBody(made->mass, nullptr, made->shape(), made->inertia),
        number(body),
        collider(std::move(made)),
        physics(part.physics) {}

  static BulletBody& of(const btBroadphaseProxy* proxy) {
    return *static_cast<BulletBody*>(static_cast<btCollisionObject*>(proxy->m_clientObject));
  }
  static const BulletBody& of(const btCollisionObject* object) { return *static_cast<const BulletBody*>(object); }

  [[nodiscard]] bool is_dynamic() const { return collider->type == BodyType::dynamic; }
  [[nodiscard]] bool is_awake() const { return is_dynamic() && isActive(); }

  void put(const btTransform& transform) {
    setWorldTransform(transform);
    setInterpolationWorldTransform(transform);
    updateInertiaTensor();
  }

  std::uint32_t number;
  std::shared_ptr<const BulletCollider> collider;
  Physics physics;
  bool reported_awake = false;
};

class BulletWorld final : public btDiscreteDynamicsWorld {
 public:
  using btDiscreteDynamicsWorld::btDiscreteDynamicsWorld;

  // The bodies that are not static.
  [[nodiscard]] std::span<btRigidBody* const> movers() const {
    const auto count = static_cast<std::size_t>(m_nonStaticRigidBodies.size());
    return {count == 0 ? nullptr : &m_nonStaticRigidBodies[0], count};
  }

  // Visits the bodies whose boxes are within `reach` of a box.
  void visit_near(const btVector3& low, const btVector3& high, double reach, FunctionRef<void(BulletBody&)> visit);

  void solveConstraints(btContactSolverInfo& info) override;

  std::vector<Backend::Contact>* contacts = nullptr;  // Filled by a step, if given.

 private:
  void integrateTransforms(btScalar seconds) override;
  // The adapter sets the velocities of kinematic bodies itself.
  void saveKinematicState(btScalar /*seconds*/) override {}
  // No body has a motion state.
  void synchronizeMotionStates() override {}

  void adjust(btManifoldPoint& point, const BulletBody& a, const BulletBody& b, double seconds) const;
  double free_part(const BulletBody& body, const Core& core, const btTransform& target, double seconds);
};

}  // namespace sonde::detail
