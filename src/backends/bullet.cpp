// The adapter for Bullet. It sets none of Bullet's globals, which belong to the host.
#include <btBulletDynamicsCommon.h>

#include "backends/bullet_shapes.hpp"

namespace sonde {
namespace {

using namespace detail;

// Bullet's own thresholds would stop a body that drifts at 0.8 metres a second.
constexpr double sleeping_speed = 0.03;
constexpr double sleeping_spin = 0.05;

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

struct GroupFilter final : btOverlapFilterCallback {
  bool needBroadphaseCollision(btBroadphaseProxy* first, btBroadphaseProxy* second) const override {
    const BulletBody& a = BulletBody::of(first);
    const BulletBody& b = BulletBody::of(second);
    return (a.is_dynamic() || b.is_dynamic()) && groups_meet(a.physics, b.physics);
  }
};

struct Waker final : btBroadphaseAabbCallback {
  bool process(const btBroadphaseProxy* proxy) override {
    BulletBody::of(proxy).activate();
    return true;
  }
};

class Dynamics final : public btDiscreteDynamicsWorld {
 public:
  using btDiscreteDynamicsWorld::btDiscreteDynamicsWorld;

  [[nodiscard]] std::span<btRigidBody* const> movers() const {
    const auto count = static_cast<std::size_t>(m_nonStaticRigidBodies.size());
    return {count == 0 ? nullptr : &m_nonStaticRigidBodies[0], count};
  }

  // Before the solver, each point gets Sonde's friction and restitution.
  void solveConstraints(btContactSolverInfo& info) override {
    for (int i = 0; i < getDispatcher()->getNumManifolds(); ++i) {
      btPersistentManifold& manifold = *getDispatcher()->getManifoldByIndexInternal(i);
      const BulletBody& a = BulletBody::of(manifold.getBody0());
      const BulletBody& b = BulletBody::of(manifold.getBody1());
      for (int j = 0; (a.is_awake() || b.is_awake()) && j < manifold.getNumContacts(); ++j) {
        adjust(manifold.getContactPoint(j), a, b, info.m_timeStep);
      }
    }
    btDiscreteDynamicsWorld::solveConstraints(info);
  }

  std::vector<Backend::Contact>* contacts = nullptr;

 private:
  void adjust(btManifoldPoint& point, const BulletBody& a, const BulletBody& b, double seconds) const {
    const btVector3 position = (point.m_positionWorldOnA + point.m_positionWorldOnB) / 2;
    const btVector3& normal = point.m_normalWorldOnB;
    if (contacts != nullptr) {
      contacts->push_back({a.number, b.number, from_bullet(position), from_bullet(normal), point.m_distance1});
    }
    const btVector3 velocity = a.getVelocityInLocalPoint(position - a.getCenterOfMassPosition()) -
                               b.getVelocityInLocalPoint(position - b.getCenterOfMassPosition());
    const double closing = -velocity.dot(normal);
    const bool bounces = closing > bouncing_speed && closing * seconds > point.m_distance1;
    point.m_combinedFriction = pair_friction(a.physics.material, b.physics.material, velocity.cross(normal).length());
    point.m_combinedRestitution = bounces ? pair_restitution(a.physics.material, b.physics.material) : 0;
    // Bullet would take what is left of the gap off the rebound.
    if (point.m_combinedRestitution > 0) {
      point.m_distance1 = std::min(point.m_distance1, 0.0);
    }
  }

  // The adapter sets the velocities of kinematic bodies itself.
  void saveKinematicState(btScalar /*seconds*/) override {}
  // These would slow a fast body before it arrives, and so lose its bounce. Its sweep still stops it at a wall.
  void createPredictiveContacts(btScalar /*seconds*/) override {}
  // No body has a motion state.
  void synchronizeMotionStates() override {}
};

btVector3 factors(const Axes& locks) { return to_bullet(unlocked({1, 1, 1}, locks)); }

btDefaultCollisionConstructionInfo small_pools() {
  btDefaultCollisionConstructionInfo info;
  // Beyond these, Bullet allocates as it goes.
  info.m_defaultMaxPersistentManifoldPoolSize = 256;
  info.m_defaultMaxCollisionAlgorithmPoolSize = 256;
  return info;
}

class Bullet final : public Backend {
 public:
  Bullet() {
    // With one new point a step, a box that lands flat would tip over its first corner.
    configuration_.setPlaneConvexMultipointIterations();
    configuration_.setConvexConvexMultipointIterations();
    world_.getPairCache()->setOverlapFilterCallback(&filter_);
    world_.setForceUpdateAllAabbs(false);
    world_.getDispatchInfo().m_allowedCcdPenetration = 0;
    // Overlap is undone by moving bodies apart, never by speeding them up.
    world_.getSolverInfo().m_splitImpulsePenetrationThreshold = 0;
  }

  ~Bullet() override {
    // All pairs first: each body's removal would search all that are left.
    auto& pairs = world_.getPairCache()->getOverlappingPairArray();
    while (pairs.size() > 0) {
      const btBroadphasePair& last = pairs[pairs.size() - 1];
      world_.getPairCache()->removeOverlappingPair(last.m_pProxy0, last.m_pProxy1, &dispatcher_);
    }
  }

  [[nodiscard]] std::string_view name() const override { return "bullet"; }
  Result<Collider> make_collider(const Form& form) override { return make_bullet_collider(form, cache_); }

  void add(std::uint32_t body, const Part& part) override {
    bodies_.resize(std::max<std::size_t>(bodies_.size(), body + 1));
    bodies_[body] =
        std::make_unique<BulletBody>(body, part, std::static_pointer_cast<const BulletCollider>(part.collider));
    BulletBody& made = *bodies_[body];
    const Physics& physics = part.physics;
    made.put(to_bullet(part.pose) * made.collider->principal);
    made.setFlags(BT_DISABLE_WORLD_GRAVITY);
    if (made.is_dynamic()) {
      made.setGravity(physics.gravity ? gravity_ : btVector3(0, 0, 0));
      made.setDamping(-std::expm1(-physics.linear_damping), -std::expm1(-physics.angular_damping));
      made.setLinearFactor(factors(physics.linear_locks));
      made.setAngularFactor(factors(physics.angular_locks));
      made.setSleepingThresholds(sleeping_speed, sleeping_spin);
      made.forceActivationState(physics.can_sleep ? ACTIVE_TAG : DISABLE_DEACTIVATION);
      if (physics.continuous) {
        const double core = std::max(made.collider->thickness, contact_margin) * 0.8;
        made.setCcdSweptSphereRadius(core);
        made.setCcdMotionThreshold(core);
      }
    } else if (made.collider->type == BodyType::kinematic) {
      made.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
      made.forceActivationState(ISLAND_SLEEPING);
    }
    world_.addRigidBody(&made);
    if (!made.is_dynamic()) {
      disturb(made);
    }
  }

  void remove(std::uint32_t body) override {
    disturb(*bodies_[body]);
    world_.removeRigidBody(bodies_[body].get());
    bodies_[body].reset();
  }

  void set_pose(std::uint32_t body, const Pose& pose) override {
    BulletBody& target = *bodies_[body];
    disturb(target);
    target.put(to_bullet(pose) * target.collider->principal);
    world_.updateSingleAabb(&target);
    disturb(target);
  }

  void set_velocity(std::uint32_t body, const Velocity& velocity) override {
    bodies_[body]->setLinearVelocity(to_bullet(velocity.linear));
    bodies_[body]->setAngularVelocity(to_bullet(velocity.angular));
    bodies_[body]->activate();
  }

  void move_to(std::uint32_t body, const Pose& pose) override { targets_.emplace_back(body, to_bullet(pose)); }

  Status step(const Step& step, Report& report) override {
    if (std::exchange(gravity_, to_bullet(step.gravity)) != gravity_) {
      for (btRigidBody* body : world_.movers()) {
        body->setGravity(BulletBody::of(body).physics.gravity ? gravity_ : btVector3(0, 0, 0));
      }
    }
    // A kinematic body meets others where it starts, with the velocity that takes it to its target.
    for (const auto& [body, target] : targets_) {
      btVector3 linear;
      btVector3 angular;
      btTransformUtil::calculateVelocity(bodies_[body]->getWorldTransform(), target, step.time_step, linear, angular);
      set_velocity(body, {from_bullet(linear), from_bullet(angular)});
      bodies_[body]->forceActivationState(DISABLE_DEACTIVATION);
    }
    world_.contacts = step.report_contacts ? &report.contacts : nullptr;
    world_.stepSimulation(step.time_step, 0);
    for (const auto& [body, target] : targets_) {
      set_velocity(body, {});
      bodies_[body]->put(target);
      bodies_[body]->forceActivationState(ISLAND_SLEEPING);
      world_.updateSingleAabb(bodies_[body].get());
    }
    targets_.clear();

    for (btRigidBody* mover : world_.movers()) {
      auto& body = *static_cast<BulletBody*>(mover);
      if (std::exchange(body.reported_awake, body.is_awake()) || body.is_awake()) {
        report.motions.push_back({body.number,
                                  !body.is_awake(),
                                  from_bullet(body.getWorldTransform() * body.collider->principal.inverse()),
                                  {from_bullet(body.getLinearVelocity()), from_bullet(body.getAngularVelocity())}});
      }
    }
    return {};
  }

 private:
  void disturb(const BulletBody& body) {
    const btVector3 margin = btVector3(1, 1, 1) * 10 * contact_margin;
    Waker waker;
    broad_phase_.aabbTest(body.getBroadphaseHandle()->m_aabbMin - margin,
                          body.getBroadphaseHandle()->m_aabbMax + margin, waker);
  }

  ShapeCache<BulletShape> cache_;
  std::vector<std::unique_ptr<BulletBody>> bodies_;  // Before the world, whose destructor reads them.
  std::vector<std::pair<std::uint32_t, btTransform>> targets_;
  btVector3 gravity_{0, 0, 0};
  GroupFilter filter_;
  btDefaultCollisionConfiguration configuration_{small_pools()};
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  btSequentialImpulseConstraintSolver solver_;
  Dynamics world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

}  // namespace

std::unique_ptr<Backend> bullet_backend() { return std::make_unique<Bullet>(); }

}  // namespace sonde
