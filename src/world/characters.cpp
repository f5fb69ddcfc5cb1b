// Characters in a world: the controller, run on the world's bodies.
#include "world/controller.hpp"
#include "world/state.hpp"

namespace sonde {
namespace detail {

void WorldState::move_character(Index index, CharacterRecord& record) {
  EntityNode& node = nodes[index];
  const Shape& shape = node.record->build.shapes[0];
  const Vec3 scale = effective_scale(shape.geometry, shape.scale);
  const auto& capsule = std::get<Capsule>(shape.geometry);
  CharacterMove move{{capsule.radius * std::abs(scale.x), capsule.half_height * std::abs(scale.y)},
                     record.movement,
                     step_length,
                     record.character};
  move.character.gravity = record.character.gravity.value_or(gravity);

  CharacterState& state = record.state;
  const Vec3 start = to_world(body_pose(node.type, node.world), shape.pose.position);
  const bool put =
      length(std::exchange(record.origin, node.world.position) - node.world.position) > 1e-3 * move.capsule.radius;
  // It does not ride if it was put elsewhere, perhaps along with its ground, or if its ground jumped.
  if (put || (scene.contains(state.ground) && nodes[node_of_body[state.ground.index]].jumped_in == next_frame())) {
    state.ground = {};
  }
  // A position set during the step wins over it. Merely turning the character does not stop it.
  if (put && node.put_in == next_frame()) {
    return;
  }
  state.position = start;
  const Filter filter{.pre_filter = [&](const Candidate& candidate) {
    const Index other = node_of_body[candidate.body.index];
    const bool solid = nodes[other].simulated && !is_below(other, index) &&
                       groups_meet(node.record->physics, nodes[other].record->physics);
    return solid ? Verdict::block : Verdict::ignore;
  }};
  const Vec3 fall = state.velocity;
  const auto loose = [&](BodyId body) { return nodes[node_of_body[body.index]].type == BodyType::dynamic; };
  const auto hits = detail::move_character(scene, state, move, filter, loose);
  if (!hits) {
    return;
  }

  const Vec3 intent = state.movement + fall + *move.character.gravity * step_length;
  for (const Hit& hit : *hits) {
    const Index other = node_of_body[hit.body.index];
    const double mass = record.character.mass;
    if (!on_character_hit.empty()) {
      character_events.push_back(
          {id_of(index), id_of(other), hit, hit.normal * (mass * std::min(0.0, dot(intent, hit.normal)))});
    }
    const Vec3 side{-hit.normal.x, 0, -hit.normal.z};
    if (nodes[other].type == BodyType::dynamic && hit.body != state.ground && length(side) > 0.1) {
      // A collision with no bounce, level and through the centre of mass, so that crates slide and do not topple.
      const Vec3 along = side / length(side);
      const double closing = std::max(0.0, dot(state.movement - nodes[other].velocity.linear, along));
      const double impulse = closing / (1 / mass + 1 / nodes[other].record->build.mass.mass);
      if (impulse > 0) {
        kick(other, {.change = response(other, along * impulse, {})});
      }
    }
  }

  const Vec3 shift = state.position - start;
  node.velocity = {shift / step_length, {}};
  if (shift != Vec3{} && within(node.world.position + shift, limits::max_position)) {
    set_world_pose(index, {node.world.position + shift, node.world.rotation});
    record.origin = node.world.position;
    new_poses.push_back({node.body, body_pose(node.type, node.world)});
    relatives.push_back(index);
    node.pending.pose = true;
    unsent.insert(index);
    // At once, so that the next character meets this one where it now is.
    carry_descendants();
  }
}

void WorldState::move_characters() {
  for (auto& [index, record] : characters) {
    const EntityNode& node = nodes[index];
    if (node.simulated && !node.record->build.shapes.empty()) {
      move_character(index, record);
    }
  }
}

}  // namespace detail

Result<Character> World::character(EntityId entity) const {
  if (Error error = state_->check_type(entity, BodyType::character, "a character")) {
    return error;
  }
  return state_->characters.at(entity.index).character;
}

Status World::set_character(EntityId entity, const Character& character) {
  if (Error error = state_->check_type(entity, BodyType::character, "a character")) {
    return error;
  }
  if (Error error = detail::check_character(character)) {
    return state_->fail(error);
  }
  state_->characters[entity.index].character = character;
  return {};
}

Status World::set_movement(EntityId entity, const Vec3& movement) {
  if (Error error = state_->check_type(entity, BodyType::character, "a character")) {
    return error;
  }
  if (Error error = detail::check_quantity("movement", movement)) {
    return state_->fail(error);
  }
  state_->characters[entity.index].movement = movement;
  return {};
}

Result<CharacterState> World::character_state(EntityId entity) const {
  if (Error error = state_->check_type(entity, BodyType::character, "a character")) {
    return error;
  }
  const detail::EntityNode& node = state_->nodes[entity.index];
  const auto& shapes = node.record->build.shapes;
  CharacterState state = state_->characters.at(entity.index).state;
  state.position =
      detail::to_world(detail::body_pose(node.type, node.world), shapes.empty() ? Vec3{} : shapes[0].pose.position);
  return state;
}

}  // namespace sonde
