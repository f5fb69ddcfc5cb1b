// The adapter for Bullet. It sets none of Bullet's globals, which belong to the host.
#include <BulletCollision/CollisionDispatch/btConvexConvexAlgorithm.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>

#include "backends/bullet_world.hpp"

namespace sonde {
namespace {

using namespace detail;

struct GroupFilter final : btOverlapFilterCallback {
  bool needBroadphaseCollision(btBroadphaseProxy* first, btBroadphaseProxy* second) const override {
    const BulletBody& a = BulletBody::of(first);
    const BulletBody& b = BulletBody::of(second);
    return (a.is_dynamic() || b.is_dynamic()) && groups_meet(a.physics, b.physics);
  }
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
    // With one new point a step, a flat face that lands would tip over its first corner. The search for more points
    // makes up some that are not there on a round shape or a triangle, so those do without.
    configuration_.setPlaneConvexMultipointIterations();
    flat_faces_.m_numPerturbationIterations = 3;
    for (const int a : {CONVEX_HULL_SHAPE_PROXYTYPE, CYLINDER_SHAPE_PROXYTYPE}) {
      for (const int b : {CONVEX_HULL_SHAPE_PROXYTYPE, CYLINDER_SHAPE_PROXYTYPE, BOX_SHAPE_PROXYTYPE}) {
        dispatcher_.registerCollisionCreateFunc(a, b, &flat_faces_);
        dispatcher_.registerCollisionCreateFunc(b, a, &flat_faces_);
      }
    }
    world_.getPairCache()->setOverlapFilterCallback(&filter_);
    world_.setForceUpdateAllAabbs(false);
    // Overlap is undone by moving bodies apart, never by speeding them up.
    world_.getSolverInfo().m_splitImpulsePenetrationThreshold = 0;
    // With less, a stack of ten boxes sways until it falls.
    world_.getSolverInfo().m_warmstartingFactor = 1;
    world_.getSolverInfo().m_linearSlop = contact_margin / 2;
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
      made.forceActivationState(physics.can_sleep ? ACTIVE_TAG : DISABLE_DEACTIVATION);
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
    const btBroadphaseProxy& box = *body.getBroadphaseHandle();
    world_.visit_near(box.m_aabbMin, box.m_aabbMax, 10 * contact_margin, [](BulletBody& other) { other.activate(); });
  }

  ShapeCache<BulletShape> cache_;
  std::vector<std::unique_ptr<BulletBody>> bodies_;  // Before the world, whose destructor reads them.
  std::vector<std::pair<std::uint32_t, btTransform>> targets_;
  btVector3 gravity_{0, 0, 0};
  GroupFilter filter_;
  btGjkEpaPenetrationDepthSolver depth_solver_;
  btConvexConvexAlgorithm::CreateFunc flat_faces_{&depth_solver_};
  btDefaultCollisionConfiguration configuration_{small_pools()};
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  btSequentialImpulseConstraintSolver solver_;
  BulletWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

}  // namespace

std::unique_ptr<Backend> bullet_backend() { return std::make_unique<Bullet>(); }

}  // namespace sonde
