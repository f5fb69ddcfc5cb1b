// The pairs that Sonde's own queries find: those of triggers, and of kinematic bodies that ask.
#include "world/state.hpp"

namespace sonde::detail {
namespace {

Volume volume_in_world(const EntityNode& node, const Shape& shape) {
  return {shape.geometry, body_pose(node.type, node.world) * shape.pose, shape.scale};
}

// With room to spare, since what counts as mere touching depends on which of two shapes asks.
Volume box_around(const Volume& volume) {
  const Bounds box =
      *bounds(Shape{.geometry = volume.geometry, .pose = {{}, volume.pose.rotation}, .scale = volume.scale});
  const Vec3 size = box.max - box.min;
  return {Box{size / 2 + Vec3{1, 1, 1} * (length(size) / 100)}, {volume.pose.position + box.min + size / 2}};
}

}  // namespace

void WorldState::end_trigger_pairs(Index index, std::optional<std::uint64_t> unless_seen_in) {
  trigger_pairs.drop(index, unless_seen_in, [&](Index other) {
    const auto [trigger, body] =
        nodes[index].type == BodyType::trigger ? std::pair(index, other) : std::pair(other, index);
    queue(trigger_events, PairPhase::end, trigger, body);
  });
}

void WorldState::update_zone(Index index) {
  const EntityNode& node = nodes[index];
  if (node.record->zone) {
    zones.set_pose(node.record->zone, pose_of(node.world));
  } else {
    node.record->zone =
        *zones.add({.pose = pose_of(node.world), .shapes = node.record->build.shapes, .user_data = index});
  }
}

void WorldState::examine_trigger(Index index) {
  const EntityNode& node = nodes[index];
  const Filter filter{.pre_filter = [&](const Candidate& candidate) {
    const Physics& other = nodes[node_of_body[candidate.body.index]].record->physics;
    return groups_meet(node.record->physics, other) ? Verdict::touch : Verdict::ignore;
  }};
  for (const Shape& shape : node.record->build.shapes) {
    for (const Overlap& overlap : scene.overlap_all(volume_in_world(node, shape), filter)) {
      const Index other = node_of_body[overlap.body.index];
      if (!trigger_pairs.see(index, other, frame)) {
        trigger_pairs.add(index, other, frame);
        queue(trigger_events, PairPhase::begin, index, other);
        occupied.insert(index);
      }
    }
  }
  end_trigger_pairs(index, frame);
}

void WorldState::find_trigger_events() {
  if (triggers.empty()) {
    return;
  }
  // Ask each trigger what is in it, or each changed body which triggers it is in: whichever are fewer.
  bool all = changed.size() >= triggers.size();
  IndexSet due;
  for (const Index index : changed) {
    if (nodes[index].is(BodyType::trigger) && nodes[index].record->enabled) {
      update_zone(index);
      due.insert(index);
    }
  }
  for (auto next = changed.begin(); next != changed.end() && !all; ++next) {
    const EntityNode& node = nodes[*next];
    if (!node.body || node.type == BodyType::trigger) {
      continue;
    }
    for (const Pairs::Link& link : trigger_pairs.of(*next)) {
      due.insert(link.other);
    }
    for (const Shape& shape : node.record->build.shapes) {
      all = all || !is_query_shape(shape.geometry);
      if (!all) {
        for (const Overlap& zone : zones.overlap_all(box_around(volume_in_world(node, shape)))) {
          due.insert(static_cast<Index>(zone.user_data));
        }
      }
    }
  }

  std::erase_if(occupied, [&](Index index) { return !triggers.contains(index) || trigger_pairs.of(index).empty(); });
  std::vector<std::pair<Index, Index>> before;
  if (!on_trigger.empty()) {
    for (const Index index : occupied) {
      for (const Pairs::Link& link : trigger_pairs.of(index)) {
        before.emplace_back(index, link.other);
      }
    }
  }
  if (all) {
    std::ranges::for_each(triggers, [&](Index index) { examine_trigger(index); });
  } else {
    std::ranges::for_each(due, [&](Index index) { examine_trigger(index); });
  }
  for (const auto& [trigger, other] : before) {
    if (trigger_pairs.see(trigger, other, frame)) {
      queue(trigger_events, PairPhase::stay, trigger, other);
    }
  }
}

void WorldState::examine_kinematic(Index index) {
  const EntityNode& node = nodes[index];
  const Physics& physics = node.record->physics;
  const Filter filter{.exclude = node.body, .pre_filter = [&](const Candidate& candidate) {
                        const EntityNode& other = nodes[node_of_body[candidate.body.index]];
                        const bool wanted = other.type == BodyType::static_body ? physics.report_static_contacts
                                                                                : physics.report_kinematic_contacts &&
                                                                                      other.type == BodyType::kinematic;
                        return wanted && other.simulated && groups_meet(physics, other.record->physics)
                                   ? Verdict::touch
                                   : Verdict::ignore;
                      }};
  std::map<Index, std::vector<ContactPoint>> fresh;
  for (const Shape& shape : node.record->build.shapes) {
    if (!is_query_shape(shape.geometry)) {
      continue;
    }
    const Volume volume = volume_in_world(node, shape);
    for (const Hit& hit : scene.sweep_all({volume.geometry, volume.pose, volume.scale, {}, 0}, filter)) {
      const Index other = node_of_body[hit.body.index];
      if (hit.initial_overlap && !kinematic_contacts.see(index, other, frame)) {
        fresh[other].push_back({hit.position, hit.normal, {}});
      }
    }
  }
  for (auto& [other, points] : fresh) {
    kinematic_contacts.add(index, other, frame);
    queue_contact(PairPhase::begin, index, other, std::move(points));
  }
}

void WorldState::find_kinematic_contacts() {
  if (changed.size() == 0) {
    return;
  }
  // Either body of a pair may be the one that sees it, so none ends until all have looked.
  for (const Index index : reporters) {
    examine_kinematic(index);
  }
  for (const Index index : reporters) {
    end_contacts(kinematic_contacts, index, frame);
  }
  // A body that has ceased to ask is among the changed.
  for (const Index index : changed) {
    end_contacts(kinematic_contacts, index, frame);
  }
}

}  // namespace sonde::detail
