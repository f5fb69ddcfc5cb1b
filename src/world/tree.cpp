// Making, linking and removing entities.
#include "world/state.hpp"

namespace sonde {
namespace detail {

std::string text(EntityId id) { return std::to_string(id.index) + ":" + std::to_string(id.generation); }

Error WorldState::check_entity(EntityId id) const {
  return contains(id) ? Error{} : fail({ErrorCode::stale_id, "entity " + text(id) + " is not in this world"});
}

Error WorldState::check_body(EntityId id) const {
  if (Error error = check_entity(id)) {
    return error;
  }
  return nodes[id.index].body ? Error{} : fail({ErrorCode::invalid_argument, "entity " + text(id) + " has no body"});
}

Error WorldState::check_type(EntityId id, BodyType type, std::string_view what) const {
  if (Error error = check_entity(id)) {
    return error;
  }
  return nodes[id.index].is(type)
             ? Error{}
             : fail({ErrorCode::invalid_argument, "entity " + text(id) + " is not " + std::string(what)});
}

// Gives the world transform of an entity that may be added.
Result<Transform> WorldState::check_new(const Transform& local, EntityId parent) {
  if (Error error = check_editable()) {
    return error;
  }
  if (Error error = parent ? check_entity(parent) : Error{}) {
    return error;
  }
  if (Error error = check_transform(local)) {
    return fail(error);
  }
  Transform world{local.position, normalized(local.rotation), local.scale};
  world = parent ? nodes[parent.index].world * world : world;
  if (Error error = check_transform(world)) {
    return fail(at("in the world", error));
  }
  return world;
}

EntityId WorldState::create(const Transform& local, const Transform& world, EntityId parent) {
  auto index = static_cast<Index>(nodes.size());
  if (free_nodes.empty()) {
    nodes.emplace_back();
  } else {
    index = free_nodes.back();
    free_nodes.pop_back();
  }
  EntityNode& node = nodes[index];
  ++node.generation;
  node.alive = true;
  node.added_in = next_frame();
  node.local = {local.position, normalized(local.rotation), local.scale};
  node.world = world;
  link(index, parent ? parent.index : no_index);
  return id_of(index);
}

// Leaves the links of the entity's relatives to the caller.
void WorldState::destroy(Index index) {
  EntityNode& node = nodes[index];
  if (node.body) {
    end_trigger_pairs(index);
    end_contacts(contacts, index);
    end_contacts(kinematic_contacts, index);
    scene.remove(node.body);
    if (node.record->zone) {
      zones.remove(node.record->zone);
    }
  }
  if (node.in_backend) {
    departed.push_back(index);
  }
  characters.erase(index);
  raycasters.erase(index);
  cruisers.erase(index);
  reporters.erase(index);
  triggers.erase(index);
  const std::uint32_t generation = node.generation;
  node = EntityNode();
  node.generation = generation;
  // A slot that has run out of generations is retired.
  if (generation != ~std::uint32_t{0}) {
    free_nodes.push_back(index);
  }
}

void WorldState::link(Index index, Index parent) {
  EntityNode& node = nodes[index];
  node.parent = parent;
  node.previous_sibling = no_index;
  node.next_sibling = parent == no_index ? no_index : std::exchange(nodes[parent].first_child, index);
  if (node.next_sibling != no_index) {
    nodes[node.next_sibling].previous_sibling = index;
  }
}

void WorldState::unlink(Index index) {
  const EntityNode& node = nodes[index];
  if (node.next_sibling != no_index) {
    nodes[node.next_sibling].previous_sibling = node.previous_sibling;
  }
  if (node.previous_sibling != no_index) {
    nodes[node.previous_sibling].next_sibling = node.next_sibling;
  } else if (node.parent != no_index) {
    nodes[node.parent].first_child = node.next_sibling;
  }
}

// An entity counts as below itself.
bool WorldState::is_below(Index index, Index ancestor) const {
  while (index != no_index && index != ancestor) {
    index = nodes[index].parent;
  }
  return index == ancestor;
}

}  // namespace detail

using detail::Index;
using detail::no_index;

Result<EntityId> World::add_entity(const Transform& transform, EntityId parent) {
  const auto world = state_->check_new(transform, parent);
  if (!world) {
    return world.error();
  }
  return state_->create(transform, *world, parent);
}

Status World::remove(EntityId entity) {
  auto& s = *state_;
  if (Error error = s.check_entity(entity)) {
    return error;
  }
  if (Error error = s.check_editable()) {
    return error;
  }
  s.unlink(entity.index);
  for (std::vector<Index> doomed{entity.index}; !doomed.empty();) {
    const Index index = doomed.back();
    doomed.pop_back();
    for (Index child = s.nodes[index].first_child; child != no_index; child = s.nodes[child].next_sibling) {
      doomed.push_back(child);
    }
    s.destroy(index);
  }
  return {};
}

bool World::contains(EntityId entity) const { return state_->contains(entity); }

EntityId World::entity_of(BodyId body) const {
  const auto& s = *state_;
  const bool known = body && body.index < s.node_of_body.size() && s.nodes[s.node_of_body[body.index]].body == body;
  return known ? s.id_of(s.node_of_body[body.index]) : EntityId{};
}

BodyId World::body_of(EntityId entity) const { return contains(entity) ? state_->nodes[entity.index].body : BodyId{}; }

Result<EntityId> World::parent(EntityId entity) const {
  if (Error error = state_->check_entity(entity)) {
    return error;
  }
  const Index above = state_->nodes[entity.index].parent;
  return above == no_index ? EntityId{} : state_->id_of(above);
}

Result<std::vector<EntityId>> World::children(EntityId entity) const {
  const auto& s = *state_;
  if (Error error = s.check_entity(entity)) {
    return error;
  }
  std::vector<EntityId> found;
  for (Index child = s.nodes[entity.index].first_child; child != no_index; child = s.nodes[child].next_sibling) {
    found.push_back(s.id_of(child));
  }
  std::ranges::reverse(found);
  return found;
}

Status World::set_parent(EntityId entity, EntityId parent) {
  auto& s = *state_;
  if (Error error = s.check_entity(entity)) {
    return error;
  }
  if (Error error = parent ? s.check_entity(parent) : Error{}) {
    return error;
  }
  if (parent && s.is_below(parent.index, entity.index)) {
    return s.fail({ErrorCode::invalid_argument, "entity " + detail::text(parent) + " cannot be the parent of " +
                                                    detail::text(entity) + ": that would make a cycle"});
  }
  const Transform local = s.nodes[entity.index].transform();
  Status status = s.place(entity.index, parent ? s.nodes[parent.index].world * local : local, false);
  if (status) {
    s.unlink(entity.index);
    s.link(entity.index, parent ? parent.index : no_index);
    s.nodes[entity.index].local = local;
  }
  return status;
}

}  // namespace sonde
