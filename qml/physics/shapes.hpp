// The collision shapes.
#pragma once

#include <QQuick3DGeometry>

#include "placement.hpp"
#include "property.hpp"
#include "sources.hpp"

namespace sonde::qml {

/// The base of the shapes, for bodies and for queries.
class CollisionShape : public QQuick3DNode {
  Q_OBJECT
  QML_ELEMENT
  QML_UNCREATABLE("CollisionShape is the base of the shapes")
  SONDE_PROPERTY(bool, enableDebugDraw, false)

 public:
  CollisionShape();
  ~CollisionShape() override;

  /// The shape, given where its node is; nothing if it is empty.
  [[nodiscard]] Result<Shape> placedAt(const Placement& placement);
  /// Whether it encloses a finite volume, as dynamic bodies, triggers and query shapes must.
  [[nodiscard]] virtual bool isVolume() const { return true; }

 Q_SIGNALS:
  /// For its bodies. The prefix keeps clear of the signals that a scene declares.
  void sondeEdited(bool destroyed);

 protected:
  virtual void edited() { Q_EMIT sondeEdited(false); }
  /// The shape in its node's frame.
  [[nodiscard]] virtual std::optional<Shape> form() = 0;
};

/// A box about the origin.
class BoxShape : public sonde::qml::CollisionShape {
  Q_OBJECT
  QML_ELEMENT
  SONDE_PROPERTY_IN(size, QVector3D, extents, 100, 100, 100)

  std::optional<Shape> form() override;
};

/// A ball.
class SphereShape : public sonde::qml::CollisionShape {
  Q_OBJECT
  QML_ELEMENT
  SONDE_PROPERTY_IN(size, double, diameter, 100)

  std::optional<Shape> form() override;
};

/// A capsule along X. `height` is that of the straight part.
class CapsuleShape : public sonde::qml::CollisionShape {
  Q_OBJECT
  QML_ELEMENT
  SONDE_PROPERTY_IN(size, double, diameter, 100)
  SONDE_PROPERTY_IN(size, double, height, 100)

 public:
  [[nodiscard]] Capsule capsule() const { return {diameter() / 2, height() / 2}; }

 private:
  std::optional<Shape> form() override;
};

/// All that is behind the XY plane, which faces +Z.
class PlaneShape : public sonde::qml::CollisionShape {
  Q_OBJECT
  QML_ELEMENT

  [[nodiscard]] bool isVolume() const override { return false; }
  std::optional<Shape> form() override;
};

/// A shape that is read from `source`, or from an object that takes its place.
class LoadedShape : public sonde::qml::CollisionShape {
  Q_OBJECT
  QML_ANONYMOUS
  SONDE_PROPERTY(QUrl, source, QUrl())

 protected:
  void componentComplete() override;
  void edited() override;
  /// Loads the geometry anew if what it comes from has changed, and says whether it has.
  virtual bool reload() = 0;
  /// Keeps what was loaded, or warns and keeps nothing.
  void take(const Result<SharedGeometry>& geometry);
  [[nodiscard]] const Geometry* loaded() const { return loaded_.get(); }

 private:
  SharedGeometry loaded_;
};

/// The base of the two shapes that are made of a mesh.
class MeshShape : public sonde::qml::LoadedShape {
  Q_OBJECT
  QML_ELEMENT
  QML_UNCREATABLE("MeshShape is the base of ConvexMeshShape and TriangleMeshShape")
  SONDE_REFERENCE(QQuick3DGeometry, geometry)

 public:
  ~MeshShape() override;
  /// Has every shape look whether its `geometry` has changed, which before Qt 6.7 need not be signalled.
  static void pollGeometries();

 private:
  Q_SLOT void sondePoll();
  bool reload() override;
  std::optional<Shape> form() override;
  void watch(QQuick3DGeometry* geometry);

  QPointer<QQuick3DGeometry> watched_;
  QUrl loadedSource_;
  MeshBuffers loadedBuffers_;
};

/// The convex hull of a mesh.
class ConvexMeshShape : public sonde::qml::MeshShape {
  Q_OBJECT
  QML_ELEMENT
};

/// The triangles of a mesh.
class TriangleMeshShape : public sonde::qml::MeshShape {
  Q_OBJECT
  QML_ELEMENT

  [[nodiscard]] bool isVolume() const override { return false; }
};

/// Ground whose heights come from an image. It is centred on the origin, with the top row at -Z.
class HeightFieldShape : public sonde::qml::LoadedShape {
  Q_OBJECT
  QML_ELEMENT
  Q_PROPERTY(QVector3D extents READ extents WRITE setExtents NOTIFY extentsChanged)
  SONDE_REFERENCE(QObject, image)

 public:
  /// Unless set, the shorter side follows the image's aspect.
  [[nodiscard]] QVector3D extents() const;
  void setExtents(const QVector3D& extents);

 Q_SIGNALS:
  void extentsChanged();

 private:
  [[nodiscard]] bool isVolume() const override { return false; }
  void edited() override;
  bool reload() override;
  std::optional<Shape> form() override;

  std::optional<QVector3D> extents_;
  QUrl loadedSource_;
  qint64 loadedImage_ = 0;
  ScopedConnection imageStatus_;
  ScopedConnection imageSize_;
};

}  // namespace sonde::qml
