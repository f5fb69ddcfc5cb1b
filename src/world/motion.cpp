// Velocities, forces and impulses. All end as a new velocity, so they act alike on every back end.
#include <glm/matrix.hpp>

#include "world/mass.hpp"
#include "world/state.hpp"

namespace sonde {
namespace detail {

// The change of a dynamic body's velocity.
Velocity WorldState::response(Index index, const Vec3& impulse, const Vec3& torque_impulse) const {
  const EntityNode& node = nodes[index];
  const Physics& physics = node.record->physics;
  const MassProperties& mass = node.record->build.mass;
  const Vec3 local = inverse(node.world.rotation) * unlocked(torque_impulse, physics.angular_locks);
  const Vec3 spin = node.world.rotation * from_glm(glm::inverse(inertia_of(mass)) * to_glm(local));
  return {unlocked(impulse / mass.mass, physics.linear_locks), unlocked(spin, physics.angular_locks)};
}

// From the point that a body's linear velocity is of.
Vec3 WorldState::lever(Index index, const Vec3& point) const {
  return point - to_world(pose_of(nodes[index].world), nodes[index].record->build.mass.center);
}

void WorldState::kick(Index index, const Kick& kick) {
  EntityNode& node = nodes[index];
  node.velocity = {kick.linear.value_or(node.velocity.linear) + kick.change.linear,
                   kick.angular.value_or(node.velocity.angular) + kick.change.angular};
  if (node.type == BodyType::kinematic) {
    if (node.velocity == Velocity{}) {
      cruisers.erase(index);
    } else {
      cruisers.insert(index);
    }
    return;
  }
  node.velocity = {unlocked(node.velocity.linear, node.record->physics.linear_locks),
                   unlocked(node.velocity.angular, node.record->physics.angular_locks)};
  node.sleeping = false;
  node.pending.velocity = true;
  unsent.insert(index);
  if (in_flight) {
    late_kicks.emplace_back(id_of(index), kick);
  }
}

namespace {

enum class Push : std::uint8_t { force, impulse };

Status push(WorldState& s, EntityId entity, Push kind, const Vec3& linear, const std::optional<Vec3>& point,
            const Vec3& angular) {
  if (Error error = s.check_type(entity, BodyType::dynamic, "a dynamic body")) {
    return error;
  }
  const bool force = kind == Push::force;
  if (Error error = first_error({check_quantity(force ? "force" : "impulse", linear),
                                 check_quantity(force ? "torque" : "torque impulse", angular),
                                 check_position("point", point.value_or(Vec3{}))})) {
    return s.fail(error);
  }
  const Velocity change =
      s.response(entity.index, linear, point ? cross(s.lever(entity.index, *point), linear) : angular);
  if (Error error = first_error({check_quantity("the change of velocity", change.linear),
                                 check_quantity("the change of angular velocity", change.angular)})) {
    return s.fail(error);
  }
  if (change == Velocity{}) {
    return {};
  }
  if (force) {
    EntityNode& node = s.nodes[entity.index];
    Velocity& sum = node.record->acceleration;
    sum = {sum.linear + change.linear, sum.angular + change.angular};
    node.pending.force = true;
    s.unsent.insert(entity.index);
  } else {
    s.kick(entity.index, {.change = change});
  }
  return {};
}

Status set_velocity(WorldState& s, EntityId entity, const Kick& kick) {
  if (Error error = s.check_body(entity)) {
    return error;
  }
  if (Error error = check_quantity("velocity", kick.linear.value_or(kick.angular.value_or(Vec3{})))) {
    return s.fail(error);
  }
  const BodyType type = s.nodes[entity.index].type;
  if (type == BodyType::character && kick.linear) {
    s.characters[entity.index].state.velocity = *kick.linear;
  } else if (type == BodyType::dynamic || type == BodyType::kinematic) {
    s.kick(entity.index, kick);
  } else {
    return s.fail({ErrorCode::invalid_argument,
                   "entity " + text(entity) + " cannot have this velocity: it is neither dynamic nor kinematic"});
  }
  return {};
}

}  // namespace
}  // namespace detail

using detail::Push;

Result<Velocity> World::velocity(EntityId entity) const {
  if (Error error = state_->check_body(entity)) {
    return error;
  }
  return state_->nodes[entity.index].velocity;
}

Status World::set_linear_velocity(EntityId entity, const Vec3& velocity) {
  return detail::set_velocity(*state_, entity, {.linear = velocity});
}

Status World::set_angular_velocity(EntityId entity, const Vec3& velocity) {
  return detail::set_velocity(*state_, entity, {.angular = velocity});
}

Status World::apply_force(EntityId entity, const Vec3& force, const std::optional<Vec3>& point) {
  return detail::push(*state_, entity, Push::force, force, point, {});
}

Status World::apply_torque(EntityId entity, const Vec3& torque) {
  return detail::push(*state_, entity, Push::force, {}, {}, torque);
}

Status World::apply_impulse(EntityId entity, const Vec3& impulse, const std::optional<Vec3>& point) {
  return detail::push(*state_, entity, Push::impulse, impulse, point, {});
}

Status World::apply_torque_impulse(EntityId entity, const Vec3& impulse) {
  return detail::push(*state_, entity, Push::impulse, {}, {}, impulse);
}

Result<MassProperties> World::mass_properties(EntityId entity) const {
  if (Error error = state_->check_type(entity, BodyType::dynamic, "a dynamic body")) {
    return error;
  }
  return state_->nodes[entity.index].record->build.mass;
}

Result<bool> World::is_sleeping(EntityId entity) const {
  if (Error error = state_->check_body(entity)) {
    return error;
  }
  const detail::EntityNode& node = state_->nodes[entity.index];
  return node.type == BodyType::dynamic && node.sleeping;
}

}  // namespace sonde
