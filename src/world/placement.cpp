// Where entities are: transforms down the tree, whether the caller or a step moved them.
#include "world/state.hpp"

namespace sonde {

Transform operator*(const Transform& parent, const Transform& local) {
  return {parent.position + parent.rotation * detail::times(parent.scale, local.position),
          detail::normalized(parent.rotation * local.rotation), detail::times(parent.scale, local.scale)};
}

namespace detail {

Error check_transform(const Transform& transform) {
  Error error = check_pose(pose_of(transform));
  return error ? error : check_scale(transform.scale);
}

Transform relative(const Transform& parent, const Transform& world) {
  const Quat back = inverse(parent.rotation);
  const dvec3 scale = to_glm(parent.scale);
  return {from_glm(to_glm(back * (world.position - parent.position)) / scale), normalized(back * world.rotation),
          from_glm(to_glm(world.scale) / scale)};
}

Pose body_pose(BodyType type, const Transform& world) {
  if (type != BodyType::character) {
    return pose_of(world);
  }
  const Quat heading{0, world.rotation.y, 0, world.rotation.w};
  return {world.position, is_rotation(heading) ? normalized(heading) : Quat{}};
}

// Notes a move for this frame. The scene hears of it through `new_poses`.
void WorldState::set_world_pose(Index index, const Pose& pose) {
  EntityNode& node = nodes[index];
  if (node.moved_in != next_frame()) {
    node.moved_in = next_frame();
    node.before = pose_of(node.world);
    changed.insert(index);
  }
  node.world.position = pose.position;
  node.world.rotation = pose.rotation;
}

// Gives an entity a world transform, and those below it theirs: all or, if one is bad, none.
Status WorldState::place(Index index, const Transform& world, bool jump) {
  struct Placement {
    Index index;
    Transform world;
  };
  std::vector<Placement> plan{{index, world}};
  std::vector<std::pair<Index, Build>> rescaled;
  std::vector<BodyPose> poses;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const auto [current, target] = plan[i];
    const EntityNode& node = nodes[current];
    if (Error error = check_transform(target)) {
      return fail(at("entity " + text(id_of(current)) + " in the world", error));
    }
    if (node.body) {
      poses.push_back({node.body, body_pose(node.type, target)});
      if (target.scale != node.world.scale) {
        auto built = build(node.type, node.record->shapes, node.record->physics, target.scale);
        if (!built) {
          return built.error();
        }
        rescaled.emplace_back(current, *std::move(built));
      }
    }
    for (Index child = node.first_child; child != no_index; child = nodes[child].next_sibling) {
      plan.push_back({child, target * nodes[child].local});
    }
  }
  // A host that sets every pose on every frame must not keep its bodies awake.
  if (world == nodes[index].world && !jump && !in_flight) {
    return {};
  }
  if (Status moved_in_scene = scene.set_poses(poses); !moved_in_scene) {
    return moved_in_scene;
  }
  for (const auto& [current, target] : plan) {
    EntityNode& node = nodes[current];
    set_world_pose(current, pose_of(target));
    node.world.scale = target.scale;
    // A character that is only carried along still makes its move, from there.
    if (in_flight && (current == index || !node.is(BodyType::character))) {
      node.put_in = next_frame();
    }
    const bool sudden = jump || node.added_in == next_frame();
    if (sudden) {
      node.before = pose_of(target);
      node.jumped_in = frame == 0 && !jump ? 0 : next_frame();
    }
    if (node.simulated) {
      node.pending.pose = true;
      node.pending.jump |= sudden;
      node.sleeping = false;
      unsent.insert(current);
    }
    if (jump && node.is(BodyType::character)) {
      characters[current].state = {};
    }
  }
  for (auto& [current, built] : rescaled) {
    EntityNode& node = nodes[current];
    const auto numbers = *scene.shape_numbers(node.body);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      scene.set_shape(node.body, numbers[i], built.shapes[i]);
    }
    node.record->build = std::move(built);
    body_changed(current);
  }
  return {};
}

Status WorldState::place_in_world(Index index, const Transform& world, bool jump) {
  if (Error error = check_transform(world)) {
    return fail(error);
  }
  const Transform target{world.position, normalized(world.rotation), world.scale};
  Status placed = place(index, target, jump);
  if (EntityNode& node = nodes[index]; placed && node.parent != no_index) {
    node.local = relative(nodes[node.parent].world, target);
  }
  return placed;
}

// Such a body keeps its place in the world when a step moves its parent.
bool WorldState::moves_itself(Index index) const {
  const EntityNode& node = nodes[index];
  return (node.simulated && (node.type == BodyType::dynamic || node.type == BodyType::character)) ||
         cruisers.contains(index);
}

// After a step has moved `relatives`, brings along what hangs from them, and updates the scene.
void WorldState::carry_descendants() {
  const auto keep_place = [&](EntityNode& node) {
    const Transform local = relative(nodes[node.parent].world, node.world);
    node.local.position = local.position;
    node.local.rotation = local.rotation;
  };
  for (std::vector<Index> parents = relatives; !parents.empty();) {
    const Index parent = parents.back();
    parents.pop_back();
    for (Index child = nodes[parent].first_child; child != no_index; child = nodes[child].next_sibling) {
      EntityNode& node = nodes[child];
      if (moves_itself(child)) {
        keep_place(node);
        continue;
      }
      const Pose pose = pose_of(nodes[parent].world * node.local);
      if (!within(pose.position, limits::max_position)) {
        continue;
      }
      set_world_pose(child, pose);
      if (node.body) {
        new_poses.push_back({node.body, body_pose(node.type, node.world)});
      }
      if (node.simulated) {
        node.pending.pose = true;
        unsent.insert(child);
      }
      parents.push_back(child);
    }
  }
  for (const Index index : relatives) {
    if (nodes[index].parent != no_index) {
      keep_place(nodes[index]);
    }
  }
  relatives.clear();
  if (!new_poses.empty()) {
    scene.set_poses(new_poses);
    new_poses.clear();
  }
}

}  // namespace detail

Result<Transform> World::transform(EntityId entity) const {
  if (Error error = state_->check_entity(entity)) {
    return error;
  }
  return state_->nodes[entity.index].transform();
}

Result<Transform> World::world_transform(EntityId entity) const {
  if (Error error = state_->check_entity(entity)) {
    return error;
  }
  return state_->nodes[entity.index].world;
}

Result<Transform> World::interpolated_transform(EntityId entity) const {
  const auto& s = *state_;
  if (Error error = s.check_entity(entity)) {
    return error;
  }
  const detail::EntityNode& node = s.nodes[entity.index];
  // While a step runs, the moment to draw lies beyond the last frame.
  if (node.moved_in != s.frame || s.frame == 0 || s.in_flight) {
    return node.world;
  }
  const Pose pose = detail::interpolate(node.before, detail::pose_of(node.world), s.fraction);
  return Transform{pose.position, pose.rotation, node.world.scale};
}

Status World::set_transform(EntityId entity, const Transform& transform) {
  auto& s = *state_;
  if (Error error = s.check_entity(entity)) {
    return error;
  }
  if (Error error = detail::check_transform(transform)) {
    return s.fail(error);
  }
  const Transform local{transform.position, detail::normalized(transform.rotation), transform.scale};
  const detail::Index above = s.nodes[entity.index].parent;
  Status status = s.place(entity.index, above == detail::no_index ? local : s.nodes[above].world * local, false);
  if (status) {
    s.nodes[entity.index].local = local;
  }
  return status;
}

Status World::set_world_transform(EntityId entity, const Transform& transform) {
  if (Error error = state_->check_entity(entity)) {
    return error;
  }
  return state_->place_in_world(entity.index, transform, false);
}

Status World::teleport(EntityId entity, const Pose& pose) {
  if (Error error = state_->check_entity(entity)) {
    return error;
  }
  const Vec3 scale = state_->nodes[entity.index].world.scale;
  return state_->place_in_world(entity.index, {pose.position, pose.rotation, scale}, true);
}

std::span<const EntityId> World::moved_entities() const { return state_->moved; }

Result<Volume> World::volume_of(EntityId entity, const Geometry& geometry) const {
  const auto where = world_transform(entity);
  if (!where) {
    return where.error();
  }
  return Volume{geometry, detail::pose_of(*where), where->scale};
}

Result<Sweep> World::sweep_of(EntityId entity, const Geometry& geometry, const Vec3& direction,
                              double max_distance) const {
  const auto volume = volume_of(entity, geometry);
  if (!volume) {
    return volume.error();
  }
  return Sweep{geometry, volume->pose, volume->scale, direction, max_distance};
}

}  // namespace sonde
