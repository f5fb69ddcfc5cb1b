#include "world/mass.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <numbers>

namespace sonde::detail {
namespace {

using std::numbers::pi;

// The integrals of 1, p and p p' over a volume.
struct Moments {
  double volume = 0;
  dvec3 first{0};
  dmat3 second{0};

  void operator+=(const Moments& other) {
    volume += other.volume;
    first += other.first;
    second += other.second;
  }

  [[nodiscard]] Moments moved(const dmat3& turn, const dvec3& by) const {
    const dvec3 turned = turn * first;
    return {volume, turned + by * volume,
            turn * second * glm::transpose(turn) + glm::outerProduct(turned, by) + glm::outerProduct(by, turned) +
                glm::outerProduct(by, by) * volume};
  }
};

// Of a solid about the origin, from the mean squares of its coordinates.
Moments centred(double volume, const dvec3& mean_squares) {
  const dvec3 d = mean_squares * volume;
  return {volume, dvec3(0), dmat3(d.x, 0, 0, 0, d.y, 0, 0, 0, d.z)};
}

Moments box(const dvec3& half) { return centred(8 * half.x * half.y * half.z, half * half / 3.0); }

Moments cylinder(double r, double h) { return centred(2 * pi * r * r * h, {r * r / 4, h * h / 3, r * r / 4}); }

Moments capsule(double r, double h) {
  // Each cap's centroid lies 3r/8 beyond the straight part.
  Moments sum = centred(4 * pi * r * r * r / 3, dvec3(r * r / 5) + dvec3(0, h * h + 0.75 * h * r, 0));
  sum += cylinder(r, h);
  return sum;
}

// A sum over the tetrahedra from one corner to each face.
Moments hull(const ConvexHull& shape, const dvec3& scale) {
  const auto vertices = shape.vertices();
  const dvec3 apex = to_glm(vertices[0]) * scale;
  Moments sum;
  for (const TriangleIndices& face : shape.triangles()) {
    const dmat3 edges(to_glm(vertices[face[0]]) * scale - apex, to_glm(vertices[face[1]]) * scale - apex,
                      to_glm(vertices[face[2]]) * scale - apex);
    const double volume = std::abs(glm::determinant(edges)) / 6;
    const dvec3 total = edges * dvec3(1);
    sum += {volume, total * (volume / 4),
            (edges * glm::transpose(edges) + glm::outerProduct(total, total)) * (volume / 20)};
  }
  return sum.moved(dmat3(1), apex);
}

Moments thin_box(const Shape& shape) {
  const Bounds around = *bounds(Shape{.geometry = shape.geometry, .scale = shape.scale});
  const dvec3 half = to_glm(around.max - around.min) / 2.0;
  const double thickness = std::max({half.x, half.y, half.z}) / 100;
  return box(glm::max(half, thickness)).moved(dmat3(1), to_glm(around.min) + half);
}

Moments moments_of(const Shape& shape) {
  const dvec3 scale = to_glm(effective_scale(shape.geometry, shape.scale));
  const dvec3 size = glm::abs(scale);
  Moments moments;
  if (const auto* sphere = std::get_if<Sphere>(&shape.geometry)) {
    moments = capsule(sphere->radius * size.x, 0);
  } else if (const auto* pill = std::get_if<Capsule>(&shape.geometry)) {
    moments = capsule(pill->radius * size.x, pill->half_height * size.y);
  } else if (const auto* drum = std::get_if<Cylinder>(&shape.geometry)) {
    moments = cylinder(drum->radius * size.x, drum->half_height * size.y);
  } else if (const auto* block = std::get_if<Box>(&shape.geometry)) {
    moments = box(to_glm(block->half_extents) * size);
  } else if (const auto* solid = std::get_if<ConvexHull>(&shape.geometry); solid != nullptr && !solid->is_flat()) {
    moments = hull(*solid, scale);
  } else if (std::holds_alternative<Plane>(shape.geometry)) {
    return {};
  }
  return moments.volume > 0 ? moments : thin_box(shape);
}

}  // namespace

MassProperties mass_of(std::span<const Shape> shapes, double density) {
  Moments sum;
  for (const Shape& shape : shapes) {
    sum += moments_of(shape).moved(glm::mat3_cast(to_glm(shape.pose.rotation)), to_glm(shape.pose.position));
  }
  if (!(sum.volume > 0)) {
    return {.mass = 1, .inertia = {{{0.4, 0, 0}, {0, 0.4, 0}, {0, 0, 0.4}}}};
  }
  const dvec3 center = sum.first / sum.volume;
  const dmat3 spread = sum.moved(dmat3(1), -center).second * density;
  const dmat3 inertia = dmat3(spread[0][0] + spread[1][1] + spread[2][2]) - spread;
  return {sum.volume * density, from_glm(center), {from_glm(inertia[0]), from_glm(inertia[1]), from_glm(inertia[2])}};
}

MassProperties with_mass(MassProperties properties, double mass) {
  for (Vec3& row : properties.inertia) {
    row = row * (mass / properties.mass);
  }
  properties.mass = mass;
  return properties;
}

}  // namespace sonde::detail
