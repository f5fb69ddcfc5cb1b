// What queries answer. A hit outlives its body and shape safely: they read as null.
#pragma once

#include "bodies.hpp"

namespace sonde::qml {

/// A shape that a query found. A character's hit has no shape; a miss has no body either.
class QueryHit {
  Q_GADGET
  QML_VALUE_TYPE(queryHit)
  Q_PROPERTY(sonde::qml::PhysicsNode* body READ body CONSTANT)
  Q_PROPERTY(sonde::qml::CollisionShape* shape READ shape CONSTANT)

 public:
  QueryHit() = default;
  QueryHit(PhysicsNode* body, std::optional<ShapeNumber> shape) : body_(body), shape_(body->shapeNode(shape)) {}

  [[nodiscard]] PhysicsNode* body() const { return body_; }
  [[nodiscard]] CollisionShape* shape() const { return shape_; }

 private:
  QPointer<PhysicsNode> body_;
  QPointer<CollisionShape> shape_;
};

/// Where a ray or a sweep met a shape, in the scene's frame.
class LocationHit : public sonde::qml::QueryHit {
  Q_GADGET
  QML_VALUE_TYPE(locationHit)
  Q_PROPERTY(QVector3D position READ position CONSTANT)
  Q_PROPERTY(QVector3D normal READ normal CONSTANT)
  Q_PROPERTY(double distance READ distance CONSTANT)
  Q_PROPERTY(QVector3D surfaceNormal READ surfaceNormal CONSTANT)
  Q_PROPERTY(int triangle READ triangle CONSTANT)
  Q_PROPERTY(bool initialOverlap READ initialOverlap CONSTANT)

 public:
  LocationHit() = default;
  LocationHit(PhysicsNode* body, const Hit& hit) : QueryHit(body, hit.shape), hit_(hit) {}

  [[nodiscard]] QVector3D position() const { return toQt(hit_.position); }
  [[nodiscard]] QVector3D normal() const { return toQt(hit_.normal); }
  [[nodiscard]] double distance() const { return hit_.distance; }
  [[nodiscard]] QVector3D surfaceNormal() const { return toQt(hit_.surface_normal); }
  /// The number of the triangle of a mesh or a height field, or else -1.
  [[nodiscard]] int triangle() const { return hit_.triangle ? static_cast<int>(*hit_.triangle) : -1; }
  [[nodiscard]] bool initialOverlap() const { return hit_.initial_overlap; }

  /// Whether the query hit something, which may have been destroyed since.
  [[nodiscard]] bool isHit() const { return static_cast<bool>(hit_.body); }
  friend bool operator==(const LocationHit& a, const LocationHit& b) {
    return a.body() == b.body() && a.shape() == b.shape() && a.hit_ == b.hit_;
  }

 private:
  Hit hit_;
};

}  // namespace sonde::qml
