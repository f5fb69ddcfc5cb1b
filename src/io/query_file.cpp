// Reading the lines of a query file.
#include <algorithm>

#include "io/geometry_reader.hpp"

namespace sonde::io {
namespace detail {
namespace {

using BodiesByName = std::unordered_map<std::string, BodyId>;

const Words option_keys = {
    "include_static", "include_dynamic",        "layers", "exclude",  "filter_data", "both_sides",
    "all_crossings",  "ignore_initial_overlap", "mtd",    "verdicts", "explain"};

BodyId find_body(const BodiesByName& bodies, std::string_view name, const Field& place) {
  const auto found = bodies.find(std::string(name));
  if (found == bodies.end()) {
    place.fail("the scene has no body named " + cited(name));
  }
  return found->second;
}

PreFilter read_verdicts(const Field& field, const BodiesByName& bodies, Mode mode) {
  const auto table = std::make_shared<std::unordered_map<BodyId, Verdict>>();
  for (const auto& [name, verdict] : field.members()) {
    table->emplace(find_body(bodies, name, field), static_cast<Verdict>(verdict.one_of({"ignore", "touch", "block"})));
  }
  return [table, others = mode == Mode::all ? Verdict::touch : Verdict::block](const Candidate& candidate) {
    const auto found = table->find(candidate.body);
    return found == table->end() ? others : found->second;
  };
}

void read_options(const Field& field, const BodiesByName& bodies, Query& query) {
  const auto body = [&](const Field& name) { return find_body(bodies, name.text(), name); };
  field.read("explain", query.explain, body);

  Filter filter;
  field.read("include_static", filter.include_static, &Field::boolean);
  field.read("include_dynamic", filter.include_dynamic, &Field::boolean);
  field.read("layers", filter.layers, [](const Field& list) { return Layers::from_bits(list.bit_set()); });
  std::vector<BodyId> excluded;
  for (const Field& name : field.items_at("exclude")) {
    excluded.push_back(body(name));
  }
  filter.exclude = excluded;
  field.read("filter_data", filter.filter_data, &Field::wholes<4>);
  field.read("both_sides", filter.both_sides, &Field::boolean);
  field.read("all_crossings", filter.all_crossings, &Field::boolean);
  field.read("ignore_initial_overlap", filter.ignore_initial_overlap, &Field::boolean);
  field.read("mtd", filter.mtd, &Field::boolean);
  field.read("verdicts", filter.pre_filter,
             [&](const Field& table) { return read_verdicts(table, bodies, query.mode); });
  query.options = std::make_shared<const Filter>(std::move(filter));
}

double read_max_distance(const Field& field) {
  double distance = unlimited;
  field.read("max_distance", distance, &Field::not_negative);
  return distance;
}

Mode read_mode(const Field& field) { return static_cast<Mode>(field.one_of({"any", "closest", "all"})); }

Query read_raycast(const Field& field) {
  field.allow({"query", "mode", "origin", "direction", "max_distance"}, option_keys);
  Query query{Ray{field.at("origin").vec3(), field.at("direction").vec3(), read_max_distance(field)}};
  field.read("mode", query.mode, read_mode);
  return query;
}

Query read_sweep(const Field& field, const GeometryReader& geometries) {
  field.allow({"query", "mode", "geometry", "position", "rotation", "scale", "direction", "max_distance"}, option_keys);
  const Shape shape = geometries.read_shape(field);
  Query query{Sweep{shape.geometry, shape.pose, shape.scale, field.at("direction").vec3(), read_max_distance(field)}};
  field.read("mode", query.mode, read_mode);
  return query;
}

Query read_overlap(const Field& field, const GeometryReader& geometries) {
  field.allow({"query", "mode", "geometry", "position", "rotation", "scale"}, option_keys);
  const Shape shape = geometries.read_shape(field);
  Query query{Volume{shape.geometry, shape.pose, shape.scale}, Mode::all};
  field.read("mode", query.mode,
             [](const Field& mode) { return mode.one_of({"any", "all"}) == 0 ? Mode::any : Mode::all; });
  return query;
}

Query read_closest_point(const Field& field) {
  field.allow({"query", "mode", "position", "max_distance"}, option_keys);
  if (const auto mode = field.find("mode")) {
    static_cast<void>(mode->one_of({"closest"}));
  }
  return {Point{field.at("position").vec3(), read_max_distance(field)}};
}

Query read_subject(const Field& field, const GeometryReader& geometries) {
  enum Kind : std::uint8_t { raycast, sweep, overlap };
  switch (field.at("query").one_of({"raycast", "sweep", "overlap", "closest_point"})) {
    case raycast:
      return read_raycast(field);
    case sweep:
      return read_sweep(field, geometries);
    case overlap:
      return read_overlap(field, geometries);
    default:
      return read_closest_point(field);
  }
}

std::optional<Query> read_line(std::string_view line, const GeometryReader& geometries, const BodiesByName& bodies) {
  if (line.size() > limits::max_line_bytes) {
    throw Failure("the line is longer than the limit of " + std::to_string(limits::max_line_bytes) + " bytes",
                  ErrorCode::limit_exceeded);
  }
  if (without_mark(line).find_first_not_of(" \t\r\n") == std::string_view::npos) {
    return std::nullopt;
  }
  const Document document(line);
  const Field root = document.root();
  Query query = read_subject(root, geometries);
  if (std::ranges::any_of(option_keys, [&](std::string_view key) { return root.find(key).has_value(); })) {
    read_options(root, bodies, query);
  }
  return query;
}

}  // namespace
}  // namespace detail

QueryFormat::QueryFormat(const Queries& scene, NamedGeometries geometries, std::filesystem::path folder)
    : geometries_(std::move(geometries)), folder_(std::move(folder)) {
  for (const BodyId id : scene.bodies()) {
    std::string name = scene.body(id)->name;
    bodies_.emplace(name, id);
    names_.emplace(id, std::move(name));
  }
}

Result<Query> QueryFormat::read(std::string_view line) {
  auto query = detail::guarded({}, [&] { return detail::read_line(line, {folder_, geometries_, loaded_}, bodies_); });
  if (!query) {
    // The parser counts lines within the one that it was given.
    constexpr std::string_view first_line = "parse error at line 1, ";
    Error error = query.error();
    if (error.message.starts_with(first_line)) {
      error.message.erase(0, first_line.size());
    }
    return error;
  }
  return query->has_value() ? Result<Query>(std::move(**query)) : Result<Query>();
}

std::string_view QueryFormat::name(BodyId body) const {
  const auto found = names_.find(body);
  return found == names_.end() ? std::string_view() : found->second;
}

}  // namespace sonde::io
