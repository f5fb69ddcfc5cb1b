#include "backends/jolt_shapes.hpp"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/EmptyShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>

#include <set>

namespace sonde::detail {
namespace {

// Jolt's plane is a square. At this half width, a float still resolves the contact margin.
constexpr float plane_reach = 1e4F;

Result<JPH::ShapeRefC> create(const JPH::ShapeSettings& settings) {
  const JPH::ShapeSettings::ShapeResult result = settings.Create();
  if (result.HasError()) {
    return Error{ErrorCode::unsupported, std::string("cannot simulate this shape: ").append(result.GetError())};
  }
  return JPH::ShapeRefC(result.Get());
}

Result<JPH::ShapeRefC> create_hull(const JPH::Array<JPH::Vec3>& points) {
  return create(JPH::ConvexHullShapeSettings(points, static_cast<float>(contact_margin)));
}

// Jolt would drop the corners of a hull beyond its limit. So a larger one is cut into wedges, each the hull of the
// centre and of a patch of faces, which together fill it exactly.
Error add_wedges(const JPH::Array<JPH::Vec3>& points, JPH::Vec3 centre, std::span<TriangleIndices> faces,
                 JPH::CompoundShapeSettings& wedges) {
  std::set<std::uint32_t> corners;
  for (const TriangleIndices& face : faces) {
    corners.insert(face.begin(), face.end());
  }
  JPH::Array<JPH::Vec3> patch{centre};
  JPH::AABox box;
  for (const std::uint32_t corner : corners) {
    patch.push_back(points[corner]);
    box.Encapsulate(points[corner]);
  }
  if (patch.size() <= JPH::ConvexHullShape::cMaxPointsInHull) {
    const auto wedge = create_hull(patch);
    if (wedge) {
      wedges.AddShape(JPH::Vec3::sZero(), JPH::Quat::sIdentity(), wedge->GetPtr());
    }
    return wedge.error();
  }
  const auto axis = static_cast<JPH::uint>(box.GetSize().GetHighestComponentIndex());
  std::ranges::sort(faces, {}, [&](const TriangleIndices& face) {
    return (points[face[0]] + points[face[1]] + points[face[2]])[axis];
  });
  Error error = add_wedges(points, centre, faces.first(faces.size() / 2), wedges);
  return error ? error : add_wedges(points, centre, faces.subspan(faces.size() / 2), wedges);
}

Result<JPH::ShapeRefC> make_hull(const ConvexHull& hull, const Vec3& scale) {
  JPH::Array<JPH::Vec3> points;
  Vec3 sum;
  for (const Vec3f& vertex : hull.vertices()) {
    points.push_back(to_jolt(scaled(vertex, scale)));
    sum = sum + scaled(vertex, scale);
  }
  if (points.size() <= JPH::ConvexHullShape::cMaxPointsInHull) {
    return create_hull(points);
  }
  std::vector<TriangleIndices> faces(hull.triangles().begin(), hull.triangles().end());
  JPH::StaticCompoundShapeSettings wedges;
  Error error = add_wedges(points, to_jolt(sum / static_cast<double>(points.size())), faces, wedges);
  return error ? error : create(wedges);
}

Result<JPH::ShapeRefC> make_surface(const Shape& shape) {
  const auto* mesh = std::get_if<TriangleMesh>(&shape.geometry);
  JPH::TriangleList triangles;
  for (const auto& [a, b, c] : surface_triangles(shape)) {
    triangles.emplace_back(to_jolt(a), to_jolt(b), to_jolt(c));
    if (mesh != nullptr && mesh->is_double_sided()) {
      triangles.emplace_back(to_jolt(a), to_jolt(c), to_jolt(b));
    }
  }
  // A height field may be all holes.
  return triangles.empty() ? create(JPH::EmptyShapeSettings()) : create(JPH::MeshShapeSettings(triangles));
}

Result<JPH::ShapeRefC> make_shape(const Shape& shape) {
  const Geometry& geometry = shape.geometry;
  const JPH::Vec3 size = to_jolt(primitive_size(shape));
  const float rounding = std::min(static_cast<float>(contact_margin), size.ReduceMin() / 2);
  if (std::holds_alternative<Sphere>(geometry)) {
    return create(JPH::SphereShapeSettings(size.GetX()));
  }
  if (std::holds_alternative<Capsule>(geometry)) {
    return create(JPH::CapsuleShapeSettings(size.GetY(), size.GetX()));
  }
  if (std::holds_alternative<Cylinder>(geometry)) {
    return create(JPH::CylinderShapeSettings(size.GetY(), size.GetX(), rounding));
  }
  if (std::holds_alternative<Box>(geometry)) {
    return create(JPH::BoxShapeSettings(size, rounding));
  }
  if (std::holds_alternative<Plane>(geometry)) {
    return create(JPH::PlaneShapeSettings(JPH::Plane(JPH::Vec3::sAxisY(), 0), nullptr, plane_reach));
  }
  const auto* hull = std::get_if<ConvexHull>(&geometry);
  return hull != nullptr ? make_hull(*hull, shape.scale) : make_surface(shape);
}

}  // namespace

Result<Backend::Collider> make_jolt_collider(const Backend::Form& form, ShapeCache<JPH::ShapeRefC>& cache) {
  if (Error error = check_form(form)) {
    return error;
  }
  auto collider = std::make_shared<JoltCollider>(JoltCollider{form.type, form.mass, {}, {}});
  // A compound of one shape comes out as just that shape, with its offset if it has one.
  JPH::StaticCompoundShapeSettings compound;
  for (const Shape& shape : form.shapes) {
    const auto part = cache.get(shape, make_shape);
    if (!part) {
      return part.error();
    }
    collider->parts.push_back(*part);
    compound.AddShape(to_jolt(shape.pose.position), to_jolt(shape.pose.rotation), (*part)->GetPtr());
  }
  auto whole = form.shapes.empty() ? create(JPH::EmptyShapeSettings()) : create(compound);
  if (whole && form.type == BodyType::dynamic) {
    const JPH::ShapeRefC inner = *whole;
    if (const JPH::Vec3 offset = to_jolt(form.mass.center) - inner->GetCenterOfMass(); !offset.IsNearZero()) {
      whole = create(JPH::OffsetCenterOfMassShapeSettings(offset, inner.GetPtr()));
    }
  }
  if (!whole) {
    return whole.error();
  }
  collider->shape = *whole;
  return Backend::Collider(collider);
}

}  // namespace sonde::detail
