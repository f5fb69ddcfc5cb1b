// Entities that cast a ray each frame.
#include "world/state.hpp"

namespace sonde {
namespace detail {
namespace {

Error check_raycaster(const Raycaster& raycaster) {
  if (!(raycaster.max_distance >= 0)) {
    return invalid("max_distance", text(raycaster.max_distance), "0 or more");
  }
  if (raycaster.direction == Vec3{} && raycaster.max_distance > 0) {
    return invalid("direction", text(raycaster.direction), "other than zero, unless max_distance is 0");
  }
  return first_error({check_quantity("direction", raycaster.direction), check_layer(raycaster.layers.stray())});
}

Error check_is_raycaster(const WorldState& s, EntityId entity) {
  if (Error error = s.check_entity(entity)) {
    return error;
  }
  return s.raycasters.contains(entity.index)
             ? Error{}
             : s.fail({ErrorCode::invalid_argument, "entity " + text(entity) + " is not a raycaster"});
}

std::optional<Hit> cast(const WorldState& s, const EntityNode& node, const Raycaster& raycaster) {
  Filter filter{.include_static = raycaster.include_static,
                .include_dynamic = raycaster.include_dynamic,
                .layers = raycaster.layers,
                .exclude = raycaster.excluded_bodies};
  for (Index above = node.parent; raycaster.exclude_parent_body && above != no_index; above = s.nodes[above].parent) {
    if (s.nodes[above].body) {
      filter.exclude.insert(s.nodes[above].body);
    }
  }
  const Vec3 direction = node.world.rotation * times(raycaster.direction, node.world.scale);
  const auto hit = s.scene.raycast({node.world.position, direction, raycaster.max_distance}, filter);
  return hit ? std::optional(*hit) : std::nullopt;
}

}  // namespace

// All are cast before any tells, so that a callback finds every one up to date.
void WorldState::cast_raycasters() {
  std::vector<RaycasterEvent> events;
  for (auto& [index, record] : raycasters) {
    const auto hit = record.raycaster.enabled ? cast(*this, nodes[index], record.raycaster) : std::nullopt;
    if (hit != record.hit) {
      events.push_back({id_of(index), std::exchange(record.hit, hit), hit});
    }
  }
  for (const RaycasterEvent& event : events) {
    if (contains(event.raycaster)) {
      on_raycaster_change.send(event, thrown);
    }
  }
}

}  // namespace detail

Result<EntityId> World::add_raycaster(const Raycaster& raycaster, const Transform& transform, EntityId parent) {
  if (Error error = detail::check_raycaster(raycaster)) {
    return state_->fail(error);
  }
  auto entity = add_entity(transform, parent);
  if (entity) {
    state_->raycasters[entity->index].raycaster = raycaster;
  }
  return entity;
}

Result<Raycaster> World::raycaster(EntityId entity) const {
  if (Error error = detail::check_is_raycaster(*state_, entity)) {
    return error;
  }
  return state_->raycasters.at(entity.index).raycaster;
}

Status World::set_raycaster(EntityId entity, const Raycaster& raycaster) {
  if (Error error = detail::check_is_raycaster(*state_, entity)) {
    return error;
  }
  if (Error error = detail::check_raycaster(raycaster)) {
    return state_->fail(error);
  }
  state_->raycasters[entity.index].raycaster = raycaster;
  return {};
}

Result<Hit> World::raycaster_hit(EntityId entity) const {
  if (Error error = detail::check_is_raycaster(*state_, entity)) {
    return error;
  }
  const auto& hit = state_->raycasters.at(entity.index).hit;
  return hit ? Result<Hit>(*hit) : Result<Hit>();
}

}  // namespace sonde
