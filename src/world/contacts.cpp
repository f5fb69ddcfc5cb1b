// From the back end's contact points to pairs that begin and end.
#include <algorithm>

#include "world/state.hpp"

namespace sonde::detail {
namespace {

// Engines report points some way before they touch. A pair begins within this many metres, and then lasts as long as
// the engine reports it, so that it does not flicker.
constexpr double touching_gap = 2e-3;

}  // namespace

void WorldState::queue(PairEvents& events, PairPhase phase, Index first, Index second,
                       std::vector<ContactPoint> points) {
  events.add({{nodes[first].record->order, nodes[second].record->order},
              phase,
              id_of(first),
              id_of(second),
              std::move(points)});
}

void WorldState::queue_contact(PairPhase phase, Index first, Index second, std::vector<ContactPoint> points) {
  if (nodes[first].record->order > nodes[second].record->order) {
    std::swap(first, second);
    for (ContactPoint& point : points) {
      point = {point.position, -point.normal, -point.impulse};
    }
  }
  queue(contact_events, phase, first, second, std::move(points));
}

void WorldState::end_contacts(Pairs& pairs, Index index, std::optional<std::uint64_t> unless_seen_in) {
  pairs.drop(index, unless_seen_in, [&](Index other) { queue_contact(PairPhase::end, index, other); });
}

// Takes all the points of one new pair, while the bodies still have their velocities from before the step.
void WorldState::begin_contact(std::span<const Backend::Contact> found) {
  const Index first = found[0].first;
  const Index second = found[0].second;
  const auto velocity_at = [&](Index index, const Vec3& point) {
    const EntityNode& node = nodes[index];
    Vec3 velocity = node.velocity.linear + cross(node.velocity.angular, lever(index, point));
    if (node.type == BodyType::kinematic && node.moved_in == next_frame()) {
      velocity = velocity + (node.world.position - node.before.position) / step_length;
    }
    return velocity;
  };
  const auto closing_speed = [&](const Vec3& point, const Vec3& normal) {
    return std::max(0.0, dot(velocity_at(second, point) - velocity_at(first, point), normal));
  };
  std::vector<ContactPoint> points;
  Vec3 middle;
  Vec3 normal;
  for (const Backend::Contact& contact : found) {
    const Vec3 position = contact.position * length_unit;
    if (contact.gap <= touching_gap + closing_speed(position, contact.normal) * step_length / length_unit) {
      points.push_back({position, contact.normal, {}});
      middle = middle + position;
      normal = normal + contact.normal;
    }
  }
  if (points.empty()) {
    return;
  }

  // The impulse that would make the two part at the middle of the points, shared among them.
  const auto count = static_cast<double>(points.size());
  middle = middle / count;
  normal = length(normal) > 1e-6 ? normal / length(normal) : points[0].normal;
  double yielding = 0;
  const double restitution =
      pair_restitution(nodes[first].record->physics.material, nodes[second].record->physics.material);
  for (const Index index : {first, second}) {
    if (nodes[index].type == BodyType::dynamic) {
      const Vec3 arm = lever(index, middle);
      const Velocity change = response(index, normal, cross(arm, normal));
      yielding += dot(change.linear + cross(change.angular, arm), normal);
    }
  }
  const double impulse = yielding > 0 ? (1 + restitution) * closing_speed(middle, normal) / yielding : 0;
  for (ContactPoint& point : points) {
    point.impulse = point.normal * (impulse / count);
  }
  contacts.add(first, second, next_frame());
  queue_contact(PairPhase::begin, first, second, std::move(points));
}

void WorldState::find_contacts() {
  if (!step.report_contacts) {
    contacts.clear();
    return;
  }
  const auto takes_part = [&](Index index) { return nodes[index].in_backend && nodes[index].simulated; };
  const auto pair_of = [](const Backend::Contact& contact) { return std::pair(contact.first, contact.second); };
  std::vector<Backend::Contact> fresh;
  std::pair last{no_index, no_index};
  bool known = false;
  for (const Backend::Contact& contact : report.contacts) {
    if (pair_of(contact) != last) {
      last = pair_of(contact);
      known = contacts.see(contact.first, contact.second, next_frame());
    }
    if (!known && takes_part(contact.first) && takes_part(contact.second) &&
        (nodes[contact.first].type == BodyType::dynamic || nodes[contact.second].type == BodyType::dynamic)) {
      fresh.push_back(contact.first < contact.second ? contact
                                                     : Backend::Contact{contact.second, contact.first, contact.position,
                                                                        -contact.normal, contact.gap});
    }
  }
  std::ranges::stable_sort(fresh, {}, pair_of);
  for (auto from = fresh.begin(); from != fresh.end();) {
    const auto to = std::find_if(from, fresh.end(), [&](const auto& next) { return pair_of(next) != pair_of(*from); });
    begin_contact({from, to});
    from = to;
  }
  // Only a body that was awake for the whole step has had all its contacts reported.
  for (const Backend::Motion& motion : report.motions) {
    if (!motion.sleeping && !nodes[motion.body].sleeping) {
      end_contacts(contacts, motion.body, next_frame());
    }
  }
}

}  // namespace sonde::detail
