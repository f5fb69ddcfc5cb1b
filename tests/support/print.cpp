#include "support/print.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace sonde {
namespace {

// The shortest digits that give the same number back.
template <class Real>
std::string literal(Real value) {
  if (std::isinf(value) && value > 0) {
    return "unlimited";
  }
  std::array<char, 32> buffer{};
  std::string digits(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value).ptr);
  return std::is_same_v<Real, float> && digits.find_first_of(".e") != std::string::npos ? digits + "F" : digits;
}

std::string literal(const Vec3f& v) { return "{" + literal(v.x) + ", " + literal(v.y) + ", " + literal(v.z) + "}"; }
std::string literal(const Cell& cell) { return test::text("{", cell.x, ", ", cell.z, "}"); }
std::string literal(const TriangleIndices& t) { return test::text("{", t[0], ", ", t[1], ", ", t[2], "}"); }

template <class Range>
std::string list(const Range& items) {
  std::string joined;
  for (const auto& item : items) {
    joined += (joined.empty() ? "" : ", ") + literal(item);
  }
  return "{" + joined + "}";
}

std::string code(const Sphere& s) { return "Sphere{" + literal(s.radius) + "}"; }
std::string code(const Capsule& c) { return "Capsule" + list(std::array{c.radius, c.half_height}); }
std::string code(const Cylinder& c) { return "Cylinder" + list(std::array{c.radius, c.half_height}); }
std::string code(const Box& box) { return test::text("Box{", box.half_extents, "}"); }
std::string code(const Plane& /*plane*/) { return "Plane{}"; }
std::string code(const ConvexHull& hull) { return "hull_of(" + list(hull.vertices()) + ")"; }

std::string code(const TriangleMesh& mesh) {
  std::vector<Vec3f> vertices;
  std::vector<TriangleIndices> triangles;
  for (const Triangle& triangle : mesh.triangles()) {
    const auto at = static_cast<std::uint32_t>(vertices.size());
    vertices.insert(vertices.end(), triangle.vertices.begin(), triangle.vertices.end());
    triangles.resize(triangle.number);
    triangles.push_back({at, at + 1, at + 2});
  }
  return "mesh_of(" + list(vertices) + ", " + list(triangles) + (mesh.is_double_sided() ? ", Sides::both)" : ")");
}

std::string code(const HeightField& field) {
  const HeightGrid grid = field.grid();
  return test::text("field_of({", grid.columns, ", ", grid.rows, ", ", list(grid.heights), ", ", list(grid.holes), ", ",
                    list(grid.flipped), grid.flip_all ? ", true})" : "})");
}

template <class Posed>
std::string posed(const Posed& p) {
  return test::text(std::visit([](const auto& geometry) { return code(geometry); }, p.geometry), ", ", p.pose, ", ",
                    p.scale);
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Vec3& v) { return out << list(std::array{v.x, v.y, v.z}); }

std::ostream& operator<<(std::ostream& out, const Pose& pose) {
  const Quat& q = pose.rotation;
  return out << "{" << pose.position << ", " << list(std::array{q.x, q.y, q.z, q.w}) << "}";
}

std::ostream& operator<<(std::ostream& out, BodyId body) { return out << body.index << "/" << body.generation; }
std::ostream& operator<<(std::ostream& out, const Shape& shape) { return out << "Shape{" << posed(shape) << "}"; }
std::ostream& operator<<(std::ostream& out, const Volume& volume) { return out << "Volume{" << posed(volume) << "}"; }

std::ostream& operator<<(std::ostream& out, const Ray& ray) {
  return out << "Ray{" << ray.origin << ", " << ray.direction << ", " << literal(ray.max_distance) << "}";
}

std::ostream& operator<<(std::ostream& out, const Sweep& sweep) {
  return out << "Sweep{" << posed(sweep) << ", " << sweep.direction << ", " << literal(sweep.max_distance) << "}";
}

std::ostream& operator<<(std::ostream& out, const Point& point) {
  return out << "Point{" << point.position << ", " << literal(point.max_distance) << "}";
}

std::ostream& operator<<(std::ostream& out, const Filter& filter) {
  return out << "Filter{" << (filter.both_sides ? ".both_sides = true, " : "")
             << (filter.all_crossings ? ".all_crossings = true, " : "")
             << (filter.ignore_initial_overlap ? ".ignore_initial_overlap = true, " : "")
             << (filter.mtd ? "" : ".mtd = false") << "}";
}

std::ostream& operator<<(std::ostream& out, const Hit& hit) {
  out << "body " << hit.body << " at " << literal(hit.distance) << ", position " << hit.position << ", normal "
      << hit.normal << ", surface normal " << hit.surface_normal;
  if (hit.shape) {
    out << ", shape " << *hit.shape;
  }
  if (hit.triangle) {
    out << ", triangle " << *hit.triangle << " " << list(hit.barycentric);
  }
  return out << (hit.initial_overlap ? ", initial overlap" : "") << (hit.back_face ? ", back face" : "")
             << (hit.blocking ? ", blocking" : "");
}

std::ostream& operator<<(std::ostream& out, const Result<Hit>& result) {
  if (result) {
    return out << *result;
  }
  return out << (result.error() ? result.error().message : "a miss");
}

}  // namespace sonde
