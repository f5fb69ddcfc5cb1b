// What goes to the back end before its step, and what comes back. Lengths are converted here.
#include "world/state.hpp"

namespace sonde::detail {

void WorldState::send_body(Index index) {
  EntityNode& node = nodes[index];
  Pending pending = std::exchange(node.pending, {});
  if (pending.force) {
    const Velocity acceleration = std::exchange(node.record->acceleration, {});
    if (node.simulated && node.type == BodyType::dynamic) {
      node.velocity = {node.velocity.linear + acceleration.linear * step.time_step,
                       node.velocity.angular + acceleration.angular * step.time_step};
      pending.velocity = true;
    }
  }
  if (pending.rebuild && std::exchange(node.in_backend, false)) {
    backend->remove(index);
  }
  if (!node.simulated) {
    return;
  }
  const Pose pose = to_metres(body_pose(node.type, node.world));
  if (!node.in_backend) {
    Backend::Part part{node.record->build.collider, pose, node.record->physics};
    if (node.type == BodyType::character) {
      // With friction it would drag along what it stands on, which it rides in turn.
      part.physics.material = {.friction = 0, .restitution = part.physics.material.restitution};
    }
    backend->add(index, part);
    node.in_backend = true;
    pending.velocity = true;
  } else if (pending.pose) {
    if (!pending.jump && (node.type == BodyType::kinematic || node.type == BodyType::character)) {
      backend->move_to(index, pose);
    } else {
      backend->set_pose(index, pose);
      pending.velocity = true;
    }
  }
  if (pending.velocity && node.type == BodyType::dynamic) {
    node.sleeping = false;
    backend->set_velocity(index, {node.velocity.linear / length_unit, node.velocity.angular});
  }
}

void WorldState::send_to_backend() {
  step = {step_length, gravity / length_unit, !on_contact.empty()};
  for (const Index index : departed) {
    backend->remove(index);
  }
  departed.clear();
  for (const Index index : unsent) {
    send_body(index);
  }
  unsent.clear();
  cruises.clear();
  for (const Index index : cruisers) {
    const EntityNode& node = nodes[index];
    const Pose target = advance(pose_of(node.world), node.velocity, step_length);
    if (node.record->enabled && within(target.position, limits::max_position)) {
      cruises.emplace_back(id_of(index), target);
      if (node.in_backend) {
        backend->move_to(index, to_metres(target));
      }
    }
  }
}

void WorldState::take_motions() {
  const auto take_pose = [&](Index index, const Pose& pose) {
    const EntityNode& node = nodes[index];
    if (node.put_in != next_frame() && pose != pose_of(node.world)) {
      set_world_pose(index, pose);
      new_poses.push_back({node.body, pose});
      if (node.parent != no_index || node.first_child != no_index) {
        relatives.push_back(index);
      }
    }
  };
  // Those whose velocity was edited during the step, and is now overwritten: the edits are made again.
  IndexSet stepped;
  Error lost;
  for (const Backend::Motion& motion : report.motions) {
    EntityNode& node = nodes[motion.body];
    // It may have been removed or changed during the step.
    if (!node.in_backend || !node.simulated || node.type != BodyType::dynamic) {
      continue;
    }
    const Pose pose{motion.pose.position * length_unit, motion.pose.rotation};
    if (!within(pose.position, limits::max_position) || !is_rotation(pose.rotation)) {
      lost = at("entity " + text(id_of(motion.body)) + " was stopped after the back end's step", check_pose(pose));
      node.velocity = {};
      body_changed(motion.body);
      continue;
    }
    take_pose(motion.body, {pose.position, normalized(pose.rotation)});
    node.velocity = {motion.velocity.linear * length_unit, motion.velocity.angular};
    node.sleeping = motion.sleeping && !node.pending.pose && !node.pending.rebuild;
    if (node.pending.velocity) {
      stepped.insert(motion.body);
    }
  }
  for (const auto& [entity, target] : cruises) {
    if (contains(entity) && nodes[entity.index].type == BodyType::kinematic) {
      take_pose(entity.index, target);
    }
  }
  in_flight = false;
  for (const auto& [entity, late] : late_kicks) {
    if (contains(entity) && stepped.contains(entity.index)) {
      kick(entity.index, late);
    }
  }
  late_kicks.clear();
  carry_descendants();
  if (lost) {
    guard([&] { std::ignore = fail(lost); });
  }
}

}  // namespace sonde::detail
