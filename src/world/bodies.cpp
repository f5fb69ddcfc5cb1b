// Adding and editing bodies.
#include <algorithm>

#include "world/mass.hpp"
#include "world/state.hpp"

namespace sonde {
namespace detail {
namespace {

constexpr double water_density = 1000;
constexpr double min_mass = 1e-12;

Error check_physics(const Physics& physics) {
  const Material& material = physics.material;
  return first_error({
      check_range("friction", material.friction, 0, max_quantity),
      check_range("static_friction", material.static_friction.value_or(0), 0, max_quantity),
      check_range("restitution", material.restitution, 0, 1),
      check_range("mass", physics.mass.value_or(1), min_mass, max_quantity),
      check_range("density", physics.density.value_or(1), 1e-30, max_quantity),
      check_position("center_of_mass", physics.center_of_mass.value_or(Vec3{})),
      check_range("linear_damping", physics.linear_damping, 0, max_quantity),
      check_range("angular_damping", physics.angular_damping, 0, max_quantity),
      check_range("collision_group", physics.collision_group, 0, 31),
  });
}

Error check_shapes(BodyType type, std::span<const Shape> shapes) {
  if (type == BodyType::trigger && !std::ranges::all_of(shapes, is_query_shape, &Shape::geometry)) {
    return {ErrorCode::unsupported, "a trigger cannot have a plane, a triangle mesh or a height field"};
  }
  if (type == BodyType::character && !shapes.empty()) {
    const bool upright = std::abs((shapes[0].pose.rotation * Vec3{0, 1, 0}).y) > 1 - 1e-9;
    if (shapes.size() > 1 || !std::holds_alternative<Capsule>(shapes[0].geometry) || !upright) {
      return {ErrorCode::unsupported, "a character's shapes must be one upright capsule"};
    }
  }
  return {};
}

Backend::Form form_in_metres(BodyType type, const Build& built, double unit) {
  Backend::Form form{type == BodyType::character ? BodyType::kinematic : type, built.shapes, built.mass};
  for (Shape& shape : form.shapes) {
    shape.pose.position = shape.pose.position / unit;
    shape.scale = shape.scale / unit;
  }
  form.mass.center = form.mass.center / unit;
  for (Vec3& row : form.mass.inertia) {
    row = row / (unit * unit);
  }
  return form;
}

// Where a shape is in its body's list.
Result<std::size_t> place_of(const WorldState& s, EntityId entity, ShapeNumber number) {
  if (Error error = s.check_body(entity)) {
    return error;
  }
  const BodyId body = s.nodes[entity.index].body;
  if (const auto shape = s.scene.shape(body, number); !shape) {
    return shape.error();
  }
  const auto numbers = *s.scene.shape_numbers(body);
  return static_cast<std::size_t>(std::ranges::find(numbers, number) - numbers.begin());
}

}  // namespace

Result<Build> WorldState::build(BodyType type, std::span<const Shape> shapes, const Physics& physics,
                                const Vec3& scale) const {
  if (type > BodyType::character) {
    return fail(invalid("type", std::to_string(static_cast<int>(type)), "one of the five body types"));
  }
  if (Error error = check_physics(physics)) {
    return fail(error);
  }
  Build built;
  for (Shape shape : shapes) {
    shape.pose.position = times(shape.pose.position, scale);
    shape.scale = times(shape.scale, scale);
    if (const auto checked = bounds(shape); !checked) {
      return fail(at("shape " + std::to_string(built.shapes.size()), checked.error()));
    }
    shape.pose.rotation = normalized(shape.pose.rotation);
    built.shapes.push_back(shape);
  }
  if (Error error = check_shapes(type, built.shapes)) {
    return fail(error);
  }
  if (type == BodyType::dynamic) {
    built.mass = mass_of(built.shapes, physics.density.value_or(water_density / std::pow(length_unit, 3)));
    built.mass = with_mass(built.mass, physics.mass.value_or(std::clamp(built.mass.mass, min_mass, max_quantity)));
    built.mass.center = physics.center_of_mass ? times(*physics.center_of_mass, scale) : built.mass.center;
  }
  if (physics.simulated && type != BodyType::trigger) {
    auto collider = backend->make_collider(form_in_metres(type, built, length_unit));
    if (!collider) {
      return fail(at(backend->name(), collider.error()));
    }
    built.collider = *std::move(collider);
  }
  return built;
}

// Brings all that is derived from a body's record up to date with it.
void WorldState::body_changed(Index index) {
  EntityNode& node = nodes[index];
  const BodyRecord& record = *node.record;
  const Physics& physics = record.physics;
  node.simulated = physics.simulated && record.enabled && node.type != BodyType::trigger;
  node.sleeping = false;
  node.pending.rebuild = true;
  unsent.insert(index);
  changed.insert(index);
  if (node.type == BodyType::dynamic) {
    node.velocity = {unlocked(node.velocity.linear, physics.linear_locks),
                     unlocked(node.velocity.angular, physics.angular_locks)};
  } else if (node.type != BodyType::kinematic) {
    node.velocity = {};
  }

  const auto enrol = [&](std::set<Index>& set, bool member) {
    if (member) {
      set.insert(index);
    } else {
      set.erase(index);
    }
  };
  const bool kinematic = node.type == BodyType::kinematic;
  enrol(cruisers, kinematic && node.velocity != Velocity{});
  enrol(reporters,
        kinematic && node.simulated && (physics.report_static_contacts || physics.report_kinematic_contacts));
  enrol(triggers, node.type == BodyType::trigger && record.enabled);
  if (node.type == BodyType::character) {
    characters.try_emplace(index);
  } else {
    characters.erase(index);
  }
  if (record.zone) {
    zones.remove(std::exchange(node.record->zone, {}));
  }
  if (!record.enabled) {
    end_trigger_pairs(index);
  }
  if (!node.simulated) {
    end_contacts(contacts, index);
  }
}

// The one way to change what a `Build` follows from. `edit_scene` makes the same change to the scene.
Status WorldState::edit_body(Index index, BodyType type, std::vector<Shape> shapes, const Physics& physics,
                             const std::function<Status(const Build&)>& edit_scene) {
  if (Error error = check_editable()) {
    return error;
  }
  auto built = build(type, shapes, physics, nodes[index].world.scale);
  if (!built) {
    return built.error();
  }
  if (Status edited = edit_scene(*built); !edited) {
    return edited;
  }
  EntityNode& node = nodes[index];
  if (type != node.type) {
    if (type == BodyType::trigger || node.type == BodyType::trigger) {
      end_trigger_pairs(index);
    }
    end_contacts(contacts, index);
    end_contacts(kinematic_contacts, index);
    node.type = type;
    node.velocity = {};
    node.record->acceleration = {};
    std::erase_if(late_kicks, [&](const auto& late) { return late.first.index == index; });
  }
  node.record->shapes = std::move(shapes);
  node.record->physics = physics;
  node.record->build = *std::move(built);
  body_changed(index);
  return {};
}

}  // namespace detail

using detail::Build;

Result<EntityId> World::add(const Body& body, const Physics& physics, EntityId parent) {
  auto& s = *state_;
  const Transform local{body.pose.position, body.pose.rotation};
  const auto world = s.check_new(local, parent);
  if (!world) {
    return world.error();
  }
  auto built = s.build(body.type, body.shapes, physics, world->scale);
  if (!built) {
    return built.error();
  }
  Body placed = body;
  placed.pose = detail::body_pose(body.type, *world);
  placed.shapes = built->shapes;
  const auto id = s.scene.add(placed);
  if (!id) {
    return id.error();
  }
  const EntityId entity = s.create(local, *world, parent);
  detail::EntityNode& node = s.nodes[entity.index];
  node.body = *id;
  node.type = body.type;
  node.record = std::make_unique<detail::BodyRecord>(
      detail::BodyRecord{s.bodies_added++, body.shapes, physics, *std::move(built), body.enabled, {}, {}});
  s.node_of_body.resize(std::max<std::size_t>(s.node_of_body.size(), id->index + 1));
  s.node_of_body[id->index] = entity.index;
  s.body_changed(entity.index);
  return entity;
}

Status World::set_type(EntityId entity, BodyType type) {
  auto& s = *state_;
  if (Error error = s.check_body(entity)) {
    return error;
  }
  const detail::EntityNode& node = s.nodes[entity.index];
  return s.edit_body(entity.index, type, node.record->shapes, node.record->physics, [&](const Build&) {
    s.scene.set_pose(node.body, detail::body_pose(type, node.world));
    return s.scene.set_type(node.body, type);
  });
}

Status World::set_layer(EntityId entity, Layer layer) {
  Error error = state_->check_body(entity);
  return error ? error : state_->scene.set_layer(body_of(entity), layer);
}

Status World::set_user_data(EntityId entity, std::uint64_t user_data) {
  Error error = state_->check_body(entity);
  return error ? error : state_->scene.set_user_data(body_of(entity), user_data);
}

Status World::set_name(EntityId entity, std::string name) {
  Error error = state_->check_body(entity);
  return error ? error : state_->scene.set_name(body_of(entity), std::move(name));
}

Status World::set_enabled(EntityId entity, bool enabled) {
  auto& s = *state_;
  if (Error error = s.check_body(entity)) {
    return error;
  }
  Status status = s.scene.set_enabled(body_of(entity), enabled);
  if (status && std::exchange(s.nodes[entity.index].record->enabled, enabled) != enabled) {
    s.body_changed(entity.index);
  }
  return status;
}

Result<ShapeNumber> World::add_shape(EntityId entity, const Shape& shape) {
  auto& s = *state_;
  if (Error error = s.check_body(entity)) {
    return error;
  }
  const detail::EntityNode& node = s.nodes[entity.index];
  auto shapes = node.record->shapes;
  shapes.push_back(shape);
  Result<ShapeNumber> number;
  const Status status =
      s.edit_body(entity.index, node.type, std::move(shapes), node.record->physics, [&](const Build& built) {
        number = s.scene.add_shape(node.body, built.shapes.back());
        return Status(number.error());
      });
  return status ? number : status.error();
}

Status World::set_shape(EntityId entity, ShapeNumber number, const Shape& shape) {
  auto& s = *state_;
  const auto place = detail::place_of(s, entity, number);
  if (!place) {
    return place.error();
  }
  auto shapes = s.nodes[entity.index].record->shapes;
  shapes[*place] = shape;
  return set_shapes(entity, shapes);
}

Status World::remove_shape(EntityId entity, ShapeNumber number) {
  auto& s = *state_;
  const auto place = detail::place_of(s, entity, number);
  if (!place) {
    return place.error();
  }
  const detail::EntityNode& node = s.nodes[entity.index];
  auto shapes = node.record->shapes;
  shapes.erase(shapes.begin() + static_cast<std::ptrdiff_t>(*place));
  return s.edit_body(entity.index, node.type, std::move(shapes), node.record->physics,
                     [&](const Build&) { return s.scene.remove_shape(node.body, number); });
}

Status World::set_shapes(EntityId entity, const std::vector<Shape>& shapes) {
  auto& s = *state_;
  if (Error error = s.check_body(entity)) {
    return error;
  }
  const detail::EntityNode& node = s.nodes[entity.index];
  return s.edit_body(entity.index, node.type, shapes, node.record->physics, [&](const Build& built) {
    // The shapes have been checked, so none of these calls fails.
    const auto numbers = *s.scene.shape_numbers(node.body);
    for (std::size_t i = 0; i < std::max(numbers.size(), shapes.size()); ++i) {
      if (i >= shapes.size()) {
        s.scene.remove_shape(node.body, numbers[i]);
      } else if (i >= numbers.size()) {
        s.scene.add_shape(node.body, built.shapes[i]);
      } else {
        s.scene.set_shape(node.body, numbers[i], built.shapes[i]);
      }
    }
    return Status();
  });
}

Result<Physics> World::physics(EntityId entity) const {
  if (Error error = state_->check_body(entity)) {
    return error;
  }
  return state_->nodes[entity.index].record->physics;
}

Status World::set_physics(EntityId entity, const Physics& physics) {
  auto& s = *state_;
  if (Error error = s.check_body(entity)) {
    return error;
  }
  const detail::EntityNode& node = s.nodes[entity.index];
  if (physics == node.record->physics) {
    return {};
  }
  return s.edit_body(entity.index, node.type, node.record->shapes, physics, [](const Build&) { return Status(); });
}

}  // namespace sonde
