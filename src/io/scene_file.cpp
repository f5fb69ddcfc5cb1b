// Scene files: one JSON object, or a mesh file.
#include "io/geometry_reader.hpp"
#include "io/mesh_file.hpp"

namespace sonde::io {
namespace detail {
namespace {

// The names of the items of one list. Answers go by name, so no two may be the same.
class Names {
 public:
  explicit Names(std::string list) : list_(std::move(list)) {}

  // The next item's name, which defaults to its number.
  std::string add(const Field& item) {
    std::string name = std::to_string(numbers_.size());
    item.read("name", name, &Field::text);
    if (const auto [first, is_new] = numbers_.emplace(name, numbers_.size()); !is_new) {
      item.fail("the name " + cited(name) + " is already that of " + list_ + "[" + std::to_string(first->second) + "]");
    }
    return name;
  }

  [[nodiscard]] std::size_t find(const Field& name) const {
    const auto found = numbers_.find(name.text());
    if (found == numbers_.end()) {
      name.fail("none of the " + list_ + " is named " + cited(name.text()));
    }
    return found->second;
  }

 private:
  std::string list_;
  std::unordered_map<std::string, std::size_t> numbers_;
};

WorldDescription read_world(const Field& field) {
  field.allow({"gravity", "fixed_time_step", "max_sum_time_step", "length_unit"});
  WorldDescription world;
  field.read("gravity", world.gravity, &Field::vec3);
  field.read("fixed_time_step", world.fixed_time_step, &Field::positive);
  field.read("max_sum_time_step", world.max_sum_time_step, &Field::positive);
  field.read("length_unit", world.length_unit, &Field::positive);
  return world;
}

BodyType read_type(const Field& field) {
  return static_cast<BodyType>(field.one_of({"static", "dynamic", "kinematic", "trigger", "character"}));
}

int read_one_of_32(const Field& field) { return static_cast<int>(field.whole(31)); }

BodyDescription read_body(const Field& field, const GeometryReader& geometries, Names& names) {
  field.allow({"name", "type", "position", "rotation", "layer", "enabled", "shapes"},
              {"simulated", "collision_group", "ignored_groups", "mass", "friction", "restitution", "linear_velocity",
               "angular_velocity", "movement"});
  BodyDescription result{.body = {.pose = field.pose(), .name = names.add(field)}};
  Body& body = result.body;
  field.read("type", body.type, read_type);
  field.read("layer", body.layer, [](const Field& layer) { return Layer(read_one_of_32(layer)); });
  field.read("enabled", body.enabled, &Field::boolean);
  for (const Field& item : field.items_at("shapes")) {
    item.allow({"geometry", "position", "rotation", "scale", "filter_data"});
    body.shapes.push_back(geometries.read_shape(item));
    item.read("filter_data", body.shapes.back().filter_data, &Field::wholes<4>);
  }

  field.read("simulated", result.simulated, &Field::boolean);
  field.read("collision_group", result.collision_group, read_one_of_32);
  field.read("ignored_groups", result.ignored_groups, &Field::bit_set);
  field.read("mass", result.mass, &Field::positive);
  field.read("friction", result.friction, &Field::not_negative);
  field.read("restitution", result.restitution, &Field::not_negative);
  field.read("linear_velocity", result.linear_velocity, &Field::vec3);
  field.read("angular_velocity", result.angular_velocity, &Field::vec3);
  field.read("movement", result.movement, &Field::vec3);
  if (body.type != BodyType::character && field.find("movement")) {
    field.at("movement").fail("only a character has this; other bodies take \"linear_velocity\"");
  }
  return result;
}

RaycasterDescription read_raycaster(const Field& field, const Names& bodies, Names& names) {
  field.allow({"name", "body", "position", "rotation", "direction", "max_distance", "enabled", "include_static",
               "include_dynamic", "exclude_parent_body", "excluded_bodies"});
  RaycasterDescription raycaster{.name = names.add(field), .pose = field.pose()};
  field.read("body", raycaster.body, [&](const Field& name) { return bodies.find(name); });
  field.read("direction", raycaster.direction, &Field::vec3);
  field.read("max_distance", raycaster.max_distance, &Field::not_negative);
  field.read("enabled", raycaster.enabled, &Field::boolean);
  field.read("include_static", raycaster.include_static, &Field::boolean);
  field.read("include_dynamic", raycaster.include_dynamic, &Field::boolean);
  field.read("exclude_parent_body", raycaster.exclude_parent_body, &Field::boolean);
  for (const Field& name : field.items_at("excluded_bodies")) {
    raycaster.excluded_bodies.push_back(bodies.find(name));
  }
  return raycaster;
}

SceneDescription read_scene(const Field& root, const std::filesystem::path& path) {
  // First, since a later version may have keys that this one lacks.
  if (const auto version = root.find("version"); version && version->number() != 1) {
    version->fail("only version 1 can be read, and this is " + version->dump());
  }
  root.allow({"version", "world", "geometries", "bodies", "raycasters"});
  SceneDescription scene{.path = path};
  root.read("world", scene.world, read_world);

  const std::filesystem::path folder = path.parent_path();
  NamedGeometries loaded;
  const GeometryReader geometries{folder, scene.geometries, loaded};
  if (const auto table = root.find("geometries")) {
    for (const auto& [name, definition] : table->members()) {
      scene.geometries.emplace(name, geometries.define(definition));
    }
  }

  Names bodies("bodies");
  for (const Field& item : root.at("bodies").items()) {
    scene.bodies.push_back(read_body(item, geometries, bodies));
  }
  Names raycasters("raycasters");
  for (const Field& item : root.items_at("raycasters")) {
    scene.raycasters.push_back(read_raycaster(item, bodies, raycasters));
  }
  return scene;
}

Document parse_scene(const Source& source) {
  const std::string text = read_bytes(source);
  try {
    return Document(text);
  } catch (const Failure& failure) {
    if (extension_of(source.path) == ".json") {
      throw;
    }
    throw Failure(std::string(failure.what()) + " (a scene is JSON, or else " + mesh_formats + ")", failure.code());
  }
}

}  // namespace
}  // namespace detail

Result<SceneDescription> load_scene(const Source& source) {
  return detail::guarded(source.path, [&] {
    if (detail::is_mesh_file(source.path)) {
      return SceneDescription{.path = source.path, .bodies = detail::read_mesh_bodies(source)};
    }
    return detail::read_scene(detail::parse_scene(source).root(), source.path);
  });
}

Result<std::vector<BodyId>> add_bodies(Scene& scene, const SceneDescription& description) {
  std::vector<BodyId> ids;
  ids.reserve(description.bodies.size());
  for (const BodyDescription& item : description.bodies) {
    const Result<BodyId> id = scene.add(item.body);
    if (!id) {
      for (const BodyId added : ids) {
        scene.remove(added);
      }
      const std::string place = "bodies[" + std::to_string(ids.size()) + "]";
      return detail::located(description.path.string(), detail::located(place, id.error()));
    }
    ids.push_back(*id);
  }
  return ids;
}

}  // namespace sonde::io
