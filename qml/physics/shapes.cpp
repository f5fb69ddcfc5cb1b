#include "shapes.hpp"

#include <QtQuick/private/qquickimagebase_p.h>

#include <QMetaMethod>
#include <numbers>

namespace sonde::qml {
namespace {

constexpr double quarterTurn = std::numbers::pi / 2;

// Never destroyed, since shapes may outlive this library's statics.
QSet<MeshShape*>& shapesWithGeometry() {
  static auto* const shapes = new QSet<MeshShape*>;
  return *shapes;
}

}  // namespace

CollisionShape::CollisionShape() {
  for (const auto signal : {&QQuick3DNode::positionChanged, &QQuick3DNode::rotationChanged, &QQuick3DNode::scaleChanged,
                            &QQuick3DNode::pivotChanged}) {
    connect(this, signal, this, [this] { Q_EMIT sondeEdited(false); });
  }
}

CollisionShape::~CollisionShape() {
  disconnect(this, nullptr, this, nullptr);
  Q_EMIT sondeEdited(true);
}

Result<Shape> CollisionShape::placedAt(const Placement& placement) {
  auto shape = form();
  if (!shape) {
    return {};
  }
  const Placement placed = placement.child({shape->pose.position, shape->pose.rotation, shape->scale});
  shape->pose = placed.pose;
  shape->scale = placed.scale();
  if (std::holds_alternative<Plane>(shape->geometry)) {
    // Flat things are often given a scale of 0. A plane takes from its scale only the side that it faces.
    shape->pose.rotation = placed.pose.rotation * (placed.signs.y < 0 ? Quat{1, 0, 0, 0} : Quat{});
    shape->scale = {1, 1, 1};
  }
  const auto checked = bounds(*shape);
  return checked ? Result<Shape>(*shape) : checked.error();
}

std::optional<Shape> BoxShape::form() { return Shape{Box{toSonde(extents()) / 2}}; }

std::optional<Shape> SphereShape::form() { return Shape{Sphere{diameter() / 2}}; }

std::optional<Shape> CapsuleShape::form() { return Shape{capsule(), {{}, Quat::about({0, 0, 1}, -quarterTurn)}}; }

std::optional<Shape> PlaneShape::form() { return Shape{Plane{}, {{}, Quat::about({1, 0, 0}, quarterTurn)}}; }

void LoadedShape::componentComplete() {
  CollisionShape::componentComplete();
  edited();
}

void LoadedShape::edited() {
  if (isComponentComplete()) {
    reload();
    CollisionShape::edited();
  }
}

void LoadedShape::take(const Result<SharedGeometry>& geometry) {
  loaded_ = geometry ? *geometry : nullptr;
  if (geometry.error()) {
    warn(this, QString::fromStdString(geometry.error().message));
  }
}

MeshShape::~MeshShape() { watch(nullptr); }

void MeshShape::pollGeometries() {
  for (MeshShape* shape : QSet(shapesWithGeometry())) {
    shape->sondePoll();
  }
}

void MeshShape::sondePoll() {
  if (isComponentComplete() && reload()) {
    Q_EMIT sondeEdited(false);
  }
}

// Any signal of a geometry's own may mean new buffers.
void MeshShape::watch(QQuick3DGeometry* geometry) {
  static const QMetaMethod poll = staticMetaObject.method(staticMetaObject.indexOfSlot("sondePoll()"));
  if (watched_) {
    disconnect(watched_, {}, this, poll);
  }
  watched_ = geometry;
  if (!geometry) {
    shapesWithGeometry().remove(this);
    return;
  }
  shapesWithGeometry().insert(this);
  const QMetaObject* type = geometry->metaObject();
  for (int i = QQuick3DGeometry::staticMetaObject.methodOffset(); i < type->methodCount(); ++i) {
    if (type->method(i).methodType() == QMetaMethod::Signal) {
      connect(geometry, type->method(i), this, poll);
    }
  }
}

bool MeshShape::reload() {
  if (geometry() != watched_) {
    watch(geometry());
  }
  const QUrl url = geometry() ? QUrl() : source();
  const MeshBuffers buffers = geometry() ? buffersOf(*geometry()) : MeshBuffers{};
  if (url == loadedSource_ && buffers.sameAs(loadedBuffers_)) {
    return false;
  }
  loadedSource_ = url;
  loadedBuffers_ = buffers;
  const MeshKind kind = isVolume() ? MeshKind::Hull : MeshKind::Triangles;
  // An empty geometry is no error: many are filled later.
  if (!buffers.vertices.isEmpty()) {
    take(loadMesh(buffers, kind));
  } else {
    take(url.isEmpty() ? Result<SharedGeometry>() : loadMesh(url, this, kind));
  }
  return true;
}

std::optional<Shape> MeshShape::form() {
  sondePoll();
  return loaded() ? std::optional(Shape{*loaded()}) : std::nullopt;
}

QVector3D HeightFieldShape::extents() const {
  if (extents_ || !loaded()) {
    return extents_.value_or(QVector3D(100, 100, 100));
  }
  const auto& field = std::get<HeightField>(*loaded());
  const double longer = std::max(field.columns(), field.rows());
  return toQt(Vec3{field.columns() / longer, 1, field.rows() / longer} * 100);
}

void HeightFieldShape::setExtents(const QVector3D& extents) {
  if (extents != extents_ && accepts(this, "extents", extents, range::positive)) {
    extents_ = extents;
    Q_EMIT sondeEdited(false);
    Q_EMIT extentsChanged();
  }
}

void HeightFieldShape::edited() {
  const QVector3D before = extents();
  LoadedShape::edited();
  if (extents() != before) {
    Q_EMIT extentsChanged();
  }
}

bool HeightFieldShape::reload() {
  const auto* item = qobject_cast<QQuickImageBase*>(image());
  if (image() && !item) {
    warn(this, "image must be an Image");
  }
  const auto changed = [this] { edited(); };
  imageStatus_.reset(item ? connect(item, &QQuickImageBase::statusChanged, changed) : QMetaObject::Connection());
  imageSize_.reset(item ? connect(item, &QQuickImageBase::sourceSizeChanged, changed) : QMetaObject::Connection());

  const QUrl url = item ? QUrl() : source();
  const QImage pixels = item ? item->image() : QImage();
  if (url == loadedSource_ && pixels.cacheKey() == loadedImage_) {
    return false;
  }
  loadedSource_ = url;
  loadedImage_ = pixels.cacheKey();
  if (!pixels.isNull()) {
    take(loadHeightField(pixels));
  } else {
    take(url.isEmpty() ? Result<SharedGeometry>() : loadHeightField(url, this));
  }
  return true;
}

std::optional<Shape> HeightFieldShape::form() {
  if (!loaded()) {
    return std::nullopt;
  }
  const auto& field = std::get<HeightField>(*loaded());
  const Vec3 size = toSonde(extents());
  return Shape{
      field, {{-size.x / 2, 0, -size.z / 2}}, {size.x / (field.columns() - 1), size.y, size.z / (field.rows() - 1)}};
}

}  // namespace sonde::qml
