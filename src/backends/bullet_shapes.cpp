#include "backends/bullet_shapes.hpp"

#include <btBulletCollisionCommon.h>

namespace sonde::detail {
namespace {

BulletShape make_hull(const ConvexHull& hull, const Vec3& scale) {
  const auto vertex = [&](std::size_t i) { return scaled(hull.vertices()[i], scale); };
  auto shape = std::make_unique<btConvexHullShape>();
  Vec3 centre;
  for (std::size_t i = 0; i < hull.vertices().size(); ++i) {
    shape->addPoint(to_bullet(vertex(i)), false);
    centre = centre + vertex(i) / static_cast<double>(hull.vertices().size());
  }
  shape->setMargin(contact_margin);
  shape->recalcLocalAabb();
  double thickness = unlimited;
  for (const auto& [a, b, c] : hull.triangles()) {
    const Vec3 normal = cross(vertex(b) - vertex(a), vertex(c) - vertex(a));
    if (length(normal) > 0) {
      thickness = std::min(thickness, std::abs(dot(vertex(a) - centre, normal)) / length(normal));
    }
  }
  return {nullptr, std::move(shape), {centre, thickness}};
}

BulletShape make_surface(const Shape& shape) {
  auto triangles = std::make_unique<btTriangleMesh>();
  for (const auto& [a, b, c] : surface_triangles(shape)) {
    triangles->addTriangle(to_bullet(a), to_bullet(b), to_bullet(c));
  }
  // A height field may be all holes.
  if (triangles->getNumTriangles() == 0) {
    return {nullptr, std::make_unique<btEmptyShape>()};
  }
  // The compact tree has only this many bits for a triangle's number.
  const bool compact = triangles->getNumTriangles() < 1 << (31 - MAX_NUM_PARTS_IN_BITS);
  auto mesh = std::make_unique<btBvhTriangleMeshShape>(triangles.get(), compact);
  return {std::move(triangles), std::move(mesh)};
}

Result<BulletShape> make_shape(const Shape& shape) {
  const Geometry& geometry = shape.geometry;
  const btVector3 size = to_bullet(primitive_size(shape));
  const double least = size[size.minAxis()];
  const auto sharpened = [&](std::unique_ptr<btCollisionShape> solid) {
    solid->setMargin(std::min(contact_margin, least / 2));
    return BulletShape{nullptr, std::move(solid), {{}, least}};
  };
  if (std::holds_alternative<Sphere>(geometry)) {
    return BulletShape{nullptr, std::make_unique<btSphereShape>(size.x()), {{}, size.x()}};
  }
  if (std::holds_alternative<Capsule>(geometry)) {
    return BulletShape{nullptr, std::make_unique<btCapsuleShape>(size.x(), 2 * size.y()), {{}, size.x()}};
  }
  if (std::holds_alternative<Cylinder>(geometry)) {
    return sharpened(std::make_unique<btCylinderShape>(size));
  }
  if (std::holds_alternative<Box>(geometry)) {
    return sharpened(std::make_unique<btBoxShape>(size));
  }
  if (std::holds_alternative<Plane>(geometry)) {
    return BulletShape{nullptr, std::make_unique<btStaticPlaneShape>(btVector3(0, 1, 0), 0)};
  }
  const auto* hull = std::get_if<ConvexHull>(&geometry);
  return hull != nullptr ? make_hull(*hull, shape.scale) : make_surface(shape);
}

}  // namespace

Result<Backend::Collider> make_bullet_collider(const Backend::Form& form, ShapeCache<BulletShape>& cache) {
  if (Error error = check_form(form)) {
    return error;
  }
  auto collider = std::make_shared<BulletCollider>();
  collider->type = form.type;
  if (form.type == BodyType::dynamic) {
    const auto& rows = form.mass.inertia;
    btMatrix3x3 inertia(to_bullet(rows[0]), to_bullet(rows[1]), to_bullet(rows[2]));
    inertia.diagonalize(collider->principal.getBasis(), 1e-9, 50);
    collider->principal.setOrigin(to_bullet(form.mass.center));
    collider->mass = form.mass.mass;
    collider->inertia = {inertia[0][0], inertia[1][1], inertia[2][2]};
  }
  auto compound = std::make_unique<btCompoundShape>(form.shapes.size() > 8);
  for (const Shape& shape : form.shapes) {
    const auto& part = collider->parts.emplace_back(*cache.get(shape, make_shape));
    const btTransform offset = collider->principal.inverseTimes(to_bullet(shape.pose));
    compound->addChildShape(offset, part->shape.get());
    collider->shapes.push_back({shape.geometry, from_bullet(offset), shape.scale});
    if (is_query_shape(shape.geometry)) {
      collider->grain = std::min(collider->grain, std::max(part->core.radius / 2, contact_margin));
    }
    if (part->triangles) {
      collider->surfaces.push_back(collider->shapes.back());
    }
    collider->cores.push_back({from_bullet(offset * to_bullet(part->core.centre)), part->core.radius});
  }
  if (form.shapes.size() != 1 || !(compound->getChildTransform(0) == btTransform::getIdentity())) {
    collider->compound = std::move(compound);
  }
  return Backend::Collider(collider);
}

}  // namespace sonde::detail
