#include "backends/bullet_world.hpp"

namespace sonde::detail {
namespace {

// Bullet meets each triangle alone and from both sides, so bodies would trip on the seams of a flat floor, and be
// stopped by back faces. This gives the normal that the surface as a whole has, toward `other`, or none for a back
// face.
std::optional<btVector3> surface_normal(const BulletBody& owner, const BulletBody& other, const btVector3& position,
                                        const btVector3& normal) {
  const btTransform& frame = owner.getWorldTransform();
  const Vec3 point = from_bullet(frame.invXform(position));
  Vec3 outward = from_bullet(normal * frame.getBasis());
  for (const Shape& surface : owner.collider->surfaces) {
    // From a little way along a true normal, nothing is nearer than the point itself.
    const auto nearest = closest_point(surface, {point + outward * contact_margin, 1.1 * contact_margin});
    if (!nearest) {
      continue;
    }
    const Vec3 front = nearest->back_face ? -nearest->surface_normal : nearest->surface_normal;
    const bool behind = dot(from_bullet(frame.invXform(other.getCenterOfMassPosition())) - point, front) < 0;
    const auto* mesh = std::get_if<TriangleMesh>(&surface.geometry);
    if (behind && dot(outward, front) < -0.1 && (mesh == nullptr || !mesh->is_double_sided())) {
      return std::nullopt;
    }
    if (nearest->distance < 0.9999 * contact_margin || (!behind && dot(outward, front) < -0.1)) {
      outward = behind ? -front : front;
    }
  }
  return frame.getBasis() * to_bullet(outward);
}

}  // namespace

void BulletWorld::visit_near(const btVector3& low, const btVector3& high, double reach,
                             FunctionRef<void(BulletBody&)> visit) {
  struct Visitor final : btBroadphaseAabbCallback {
    explicit Visitor(FunctionRef<void(BulletBody&)> function) : call(function) {}
    bool process(const btBroadphaseProxy* proxy) override {
      call(BulletBody::of(proxy));
      return true;
    }
    FunctionRef<void(BulletBody&)> call;
  } visitor(visit);
  const btVector3 margin(reach, reach, reach);
  getBroadphase()->aabbTest(low - margin, high + margin, visitor);
}

// Gives a point its true normal, and Sonde's friction and restitution.
void BulletWorld::adjust(btManifoldPoint& point, const BulletBody& a, const BulletBody& b, double seconds) const {
  btVector3& normal = point.m_normalWorldOnB;
  if (const bool on_a = !a.collider->surfaces.empty(); on_a || !b.collider->surfaces.empty()) {
    const auto outward = on_a ? surface_normal(a, b, point.m_positionWorldOnA, -normal)
                              : surface_normal(b, a, point.m_positionWorldOnB, normal);
    if (!outward) {
      // The solver passes over a point that is this far apart.
      point.m_distance1 = unlimited;
      return;
    }
    normal = on_a ? -*outward : *outward;
    point.m_distance1 = (point.m_positionWorldOnA - point.m_positionWorldOnB).dot(normal);
  }
  const btVector3 position = (point.m_positionWorldOnA + point.m_positionWorldOnB) / 2;
  if (contacts != nullptr) {
    contacts->push_back({a.number, b.number, from_bullet(position), from_bullet(normal), point.m_distance1});
  }
  const btVector3 velocity = a.getVelocityInLocalPoint(position - a.getCenterOfMassPosition()) -
                             b.getVelocityInLocalPoint(position - b.getCenterOfMassPosition());
  const double closing = -velocity.dot(normal);
  const bool bounces = closing > bouncing_speed && closing * seconds > point.m_distance1;
  point.m_combinedFriction = pair_friction(a.physics.material, b.physics.material, velocity.cross(normal).length());
  point.m_combinedRestitution = bounces ? pair_restitution(a.physics.material, b.physics.material) : 0;
  // Bullet would take what is left of the gap, and its slop, off the rebound.
  if (point.m_combinedRestitution > 0) {
    point.m_distance1 = std::min(point.m_distance1, -getSolverInfo().m_linearSlop);
  }
}

void BulletWorld::solveConstraints(btContactSolverInfo& info) {
  // Bullet's own thresholds would stop a body that drifts at 0.8 metres a second. One in contact needs some leeway,
  // since it rocks a little as its points are replaced.
  for (btRigidBody* mover : movers()) {
    mover->setSleepingThresholds(sleeping_speed(mover->getGravity().length()), 0.05);
  }
  for (int i = 0; i < getDispatcher()->getNumManifolds(); ++i) {
    btPersistentManifold& manifold = *getDispatcher()->getManifoldByIndexInternal(i);
    const BulletBody& a = BulletBody::of(manifold.getBody0());
    const BulletBody& b = BulletBody::of(manifold.getBody1());
    // Points are kept until they are this far apart, and merged when they are nearer. By Bullet's own rule a small
    // body would keep none.
    manifold.setContactBreakingThreshold(std::min({0.02, a.collider->grain, b.collider->grain}));
    for (int j = 0; (a.is_awake() || b.is_awake()) && j < manifold.getNumContacts(); ++j) {
      adjust(manifold.getContactPoint(j), a, b, info.m_timeStep);
      // Bullet's manifolds hold its bodies as constant.
      for (const BulletBody* body : {&a, &b}) {
        const_cast<BulletBody*>(body)->setSleepingThresholds(0.08, 0.4);
      }
    }
  }
  btDiscreteDynamicsWorld::solveConstraints(info);
}

// How much of its way a body can go before a ball within it meets something. The ball is smaller than the body, so
// the next step finds a contact there.
double BulletWorld::free_part(const BulletBody& body, const Core& core, const btTransform& target, double seconds) {
  const double radius = 0.8 * core.radius;
  const double slow = std::max(radius, contact_margin) / 4;
  const btVector3 from = body.getWorldTransform() * to_bullet(core.centre);
  const btVector3 to = target * to_bullet(core.centre);
  double part = 1;
  if (from.distance(to) < slow) {
    return part;
  }
  btVector3 low = from;
  btVector3 high = from;
  low.setMin(to);
  high.setMax(to);
  visit_near(low, high, radius, [&](const BulletBody& other) {
    const btTransform& frame = other.getWorldTransform();
    const Vec3 motion = from_bullet((to - from - other.getLinearVelocity() * seconds) * frame.getBasis());
    if (&other == &body || length(motion) < slow || !groups_meet(body.physics, other.physics)) {
      return;
    }
    const Sweep ball{Sphere{radius}, {from_bullet(frame.invXform(from))}, {1, 1, 1}, motion, length(motion)};
    for (const Shape& shape : other.collider->shapes) {
      const auto hit = sweep(shape, ball);
      // Grazing is let pass, but not sinking in a little further with each step.
      if (const double inward = hit ? -dot(hit->normal, motion) : 0;
          inward > 0 && inward - std::min(hit->distance, 0.0) > slow) {
        part = std::min(part, std::max(0.0, hit->distance) / ball.max_distance);
      }
    }
  });
  return part;
}

// Bullet's own sweep leaves out bodies of several shapes, and those whose centre of mass is off their origin.
void BulletWorld::integrateTransforms(btScalar seconds) {
  std::vector<std::pair<BulletBody*, btTransform>> targets;
  for (btRigidBody* mover : movers()) {
    if (auto& body = *static_cast<BulletBody*>(mover); body.is_awake()) {
      btTransform target;
      body.predictIntegratedTransform(seconds, target);
      double part = 1;
      for (const Core& core : body.collider->cores) {
        part = body.physics.continuous ? std::min(part, free_part(body, core, target, seconds)) : 1;
      }
      if (part < 1) {
        body.predictIntegratedTransform(seconds * part, target);
      }
      targets.emplace_back(&body, target);
    }
  }
  for (const auto& [body, target] : targets) {
    body->proceedToTransform(target);
  }
}

}  // namespace sonde::detail
