#include "io/geometry_reader.hpp"

#include <cmath>

namespace sonde::io::detail {
namespace {

float coordinate(const Field& field) {
  const double value = field.number();
  if (std::abs(value) > limits::max_size) {
    field.fail(to_text(value) + " is past the limit of " + to_text(limits::max_size), ErrorCode::limit_exceeded);
  }
  return static_cast<float>(value);
}

std::vector<Vec3f> read_points(const Field& field) {
  std::vector<Vec3f> points;
  for (const Field& item : field.items()) {
    const std::vector<Field> xyz = item.items(3);
    points.push_back({coordinate(xyz[0]), coordinate(xyz[1]), coordinate(xyz[2])});
  }
  return points;
}

std::vector<Cell> read_cells(const Field& field) {
  std::vector<Cell> cells;
  for (const Field& item : field.items()) {
    const auto [x, z] = item.wholes<2>();
    cells.push_back({x, z});
  }
  return cells;
}

// The file that a geometry names in place of the keys that would hold its data.
std::optional<Source> source_of(const Field& field, const std::filesystem::path& folder, Words instead) {
  const auto file = field.find("file");
  for (const std::string_view key : instead) {
    if (field.find(key).has_value() == file.has_value()) {
      field.fail("give either " + cited(key) + " or \"file\"");
    }
  }
  if (!file) {
    return std::nullopt;
  }
  if (file->text().empty() || file->text().find('\0') != std::string::npos) {
    file->fail(cited(file->text()) + " is not a file's name");
  }
  return Source{folder / file->text()};
}

ConvexHull read_hull(const Field& field, const std::filesystem::path& folder) {
  field.allow({"type", "points", "file"});
  const auto source = source_of(field, folder, {"points"});
  return field.unwrap(source ? load_convex_hull(*source) : ConvexHull::make(read_points(field.at("points"))));
}

TriangleMesh read_mesh(const Field& field, const std::filesystem::path& folder) {
  field.allow({"type", "vertices", "triangles", "file", "double_sided"});
  bool double_sided = false;
  field.read("double_sided", double_sided, &Field::boolean);
  const Sides sides = double_sided ? Sides::both : Sides::front;
  if (const auto source = source_of(field, folder, {"vertices", "triangles"})) {
    return field.unwrap(load_triangle_mesh(*source, sides));
  }
  std::vector<TriangleIndices> triangles;
  for (const Field& item : field.at("triangles").items()) {
    triangles.push_back(item.wholes<3>());
  }
  return field.unwrap(TriangleMesh::make(read_points(field.at("vertices")), triangles, sides));
}

HeightGrid read_heights(const Field& field) {
  HeightGrid grid;
  for (const Field& row : field.items()) {
    for (const Field& sample : grid.rows == 0 ? row.items() : row.items(grid.columns)) {
      grid.heights.push_back(coordinate(sample));
    }
    ++grid.rows;
    grid.columns = static_cast<std::uint32_t>(grid.heights.size() / grid.rows);
  }
  return grid;
}

HeightField read_height_field(const Field& field, const std::filesystem::path& folder) {
  field.allow({"type", "heights", "file", "holes", "flipped"});
  const auto source = source_of(field, folder, {"heights"});
  HeightGrid grid = source ? field.unwrap(load_height_grid(*source)) : read_heights(field.at("heights"));
  field.read("holes", grid.holes, read_cells);
  if (const auto flipped = field.find("flipped")) {
    if (flipped->is_boolean()) {
      grid.flip_all = flipped->boolean();
    } else {
      grid.flipped = read_cells(*flipped);
    }
  }
  return field.unwrap(HeightField::make(grid));
}

template <class Round>
Round read_round(const Field& field) {
  field.allow({"type", "radius", "half_height"});
  return {field.at("radius").number(), field.at("half_height").number()};
}

Geometry build(const Field& field, const std::filesystem::path& folder) {
  enum Type : std::uint8_t { sphere, capsule, cylinder, box, plane, convex_hull, triangle_mesh };
  switch (field.at("type").one_of(
      {"sphere", "capsule", "cylinder", "box", "plane", "convex_hull", "triangle_mesh", "height_field"})) {
    case sphere:
      field.allow({"type", "radius"});
      return Sphere{field.at("radius").number()};
    case capsule:
      return read_round<Capsule>(field);
    case cylinder:
      return read_round<Cylinder>(field);
    case box:
      field.allow({"type", "half_extents"});
      return Box{field.at("half_extents").vec3()};
    case plane:
      field.allow({"type"});
      return Plane{};
    case convex_hull:
      return read_hull(field, folder);
    case triangle_mesh:
      return read_mesh(field, folder);
    default:
      return read_height_field(field, folder);
  }
}

// The engine judges sizes and scales, so that files and calls refuse the same things.
void check(const Shape& shape, const Field& field) { static_cast<void>(field.unwrap(bounds(shape))); }

}  // namespace

Geometry GeometryReader::define(const Field& field) const {
  if (!field.find("file")) {
    Geometry geometry = build(field, folder);
    check({geometry}, field);
    return geometry;
  }
  const std::string definition = field.dump();
  auto known = loaded.find(definition);
  if (known == loaded.end()) {
    known = loaded.emplace(definition, build(field, folder)).first;
  }
  return known->second;
}

Geometry GeometryReader::read(const Field& field) const {
  if (!field.is_text()) {
    return define(field);
  }
  const auto found = named.find(field.text());
  if (found == named.end()) {
    field.fail("the scene has no geometry named " + cited(field.text()));
  }
  return found->second;
}

Shape GeometryReader::read_shape(const Field& field) const {
  Shape shape{.geometry = read(field.at("geometry")), .pose = field.pose()};
  field.read("scale", shape.scale, &Field::vec3);
  check(shape, field);
  return shape;
}

}  // namespace sonde::io::detail
