#include "sources.hpp"

#include <QtQuick3DUtils/private/qssgmesh_p.h>

#include <QCryptographicHash>
#include <QDateTime>
#include <QFile>
#include <QFileInfo>
#include <QImageReader>
#include <QQmlContext>
#include <QQmlFile>
#include <QQuick3DGeometry>
#include <QtEndian>
#include <algorithm>
#include <functional>
#include <map>

#include "sonde/io.hpp"

namespace sonde::qml {
namespace {

Error badSource(const QString& message) { return {ErrorCode::bad_file, message.toStdString()}; }

template <class T>
Result<Geometry> asGeometry(const Result<T>& made) {
  return made ? Result<Geometry>(Geometry(*made)) : made.error();
}

Result<SharedGeometry> shared(const QString& key, const std::function<Result<Geometry>()>& make) {
  static std::map<QString, std::weak_ptr<const Geometry>> cache;
  static std::size_t sweepAt = 0;
  if (SharedGeometry known = cache[key].lock()) {
    return known;
  }
  if (cache.size() > sweepAt) {
    sweepAt = 2 * (cache.size() - std::erase_if(cache, [](const auto& entry) { return entry.second.expired(); }));
  }
  const auto made = make();
  if (!made) {
    return made.error();
  }
  auto geometry = std::make_shared<const Geometry>(*made);
  cache[key] = geometry;
  return geometry;
}

QString keyOf(const QString& path, const QString& use) {
  const QFileInfo file(path);
  return QString("%1 %2 %3 ").arg(use).arg(file.size()).arg(file.lastModified().toMSecsSinceEpoch()) + path;
}

Result<QString> pathOf(const QUrl& source, const QObject* owner) {
  const QQmlContext* context = qmlContext(owner);
  const QUrl url = context ? context->resolvedUrl(source) : source;
  const QString path = QQmlFile::urlToLocalFileOrQrc(url);
  if (path.isEmpty()) {
    return badSource(url.toString() + " is neither a local file nor a resource");
  }
  return QFileInfo::exists(path) ? Result<QString>(path) : badSource(path + ": no such file");
}

std::vector<TriangleIndices> trianglesOf(const MeshBuffers& buffers, std::size_t vertexCount) {
  const std::size_t width = buffers.shortIndices ? 2 : 4;
  const bool indexed = !buffers.indices.isEmpty();
  std::vector<TriangleIndices> triangles(
      (indexed ? static_cast<std::size_t>(buffers.indices.size()) / width : vertexCount) / 3);
  for (std::size_t i = 0; i < 3 * triangles.size(); ++i) {
    auto index = static_cast<std::uint32_t>(i);
    if (indexed) {
      const char* at = buffers.indices.constData() + i * width;
      index = buffers.shortIndices ? qFromUnaligned<std::uint16_t>(at) : qFromUnaligned<std::uint32_t>(at);
    }
    triangles[i / 3][i % 3] = index;
  }
  return triangles;
}

Result<Geometry> makeMesh(const MeshBuffers& buffers, MeshKind kind) {
  constexpr qsizetype size = sizeof(Vec3f);
  if (buffers.positionOffset < 0 || buffers.stride < size) {
    return badSource("the mesh has no positions of three floats");
  }
  std::vector<Vec3f> vertices;
  for (qsizetype at = buffers.positionOffset; at + size <= buffers.vertices.size(); at += buffers.stride) {
    const auto [x, y, z] = qFromUnaligned<std::array<float, 3>>(buffers.vertices.constData() + at);
    vertices.push_back({x, y, z});
  }
  if (kind == MeshKind::Hull) {
    return asGeometry(ConvexHull::make(vertices));
  }
  if (!buffers.triangleList) {
    return badSource("the mesh's primitive type must be Triangles");
  }
  return asGeometry(TriangleMesh::make(vertices, trianglesOf(buffers, vertices.size())));
}

Result<Geometry> readQtMesh(QFile& file, quint32 id, MeshKind kind) {
  using QSSGMesh::Mesh;
  const Mesh mesh = Mesh::loadMesh(&file, id);
  if (!mesh.isValid()) {
    return badSource("not a mesh that this version of Qt can read");
  }
  MeshBuffers buffers{.vertices = mesh.vertexBuffer().data,
                      .stride = static_cast<int>(mesh.vertexBuffer().stride),
                      .shortIndices = mesh.indexBuffer().componentType == Mesh::ComponentType::UnsignedInt16,
                      .triangleList = mesh.drawMode() == Mesh::DrawMode::Triangles};
  for (const auto& entry : mesh.vertexBuffer().entries) {
    if (entry.name == "attr_pos" && entry.componentType == Mesh::ComponentType::Float32) {
      buffers.positionOffset = static_cast<int>(entry.offset);
    }
  }
  // Only the subsets are the mesh: the buffer may also hold coarser levels of detail.
  const qsizetype width = buffers.shortIndices ? 2 : 4;
  for (const auto& subset : mesh.subsets()) {
    buffers.indices += mesh.indexBuffer().data.mid(subset.offset * width, subset.count * width);
  }
  return makeMesh(buffers, kind);
}

Result<Geometry> readMesh(const QString& path, quint32 id, MeshKind kind) {
  QFile file(path);
  if (!file.open(QFile::ReadOnly)) {
    return badSource(path + ": " + file.errorString());
  }
  if (path.endsWith(".mesh", Qt::CaseInsensitive)) {
    const auto mesh = readQtMesh(file, id, kind);
    return mesh ? mesh : badSource(path + ": " + QString::fromStdString(mesh.error().message));
  }
  io::Source source{QFile::encodeName(path).toStdString()};
  QByteArray resource;
  if (path.startsWith(':')) {
    resource = file.readAll();
    source.bytes = std::string_view(resource.constData(), static_cast<std::size_t>(resource.size()));
  }
  return kind == MeshKind::Hull ? asGeometry(io::load_convex_hull(source)) : asGeometry(io::load_triangle_mesh(source));
}

Result<Geometry> makeHeightField(const QImage& image) {
  HeightGrid grid{.columns = static_cast<std::uint32_t>(image.width()),
                  .rows = static_cast<std::uint32_t>(image.height()),
                  .flip_all = true};
  // A field that is too large is refused by its size, so its pixels need not be read.
  if (std::max(grid.columns, grid.rows) <= limits::max_field_side) {
    for (int z = 0; z < image.height(); ++z) {
      for (int x = 0; x < image.width(); ++x) {
        // The brightest channel, which is what HeightFieldGeometry draws.
        grid.heights.push_back(image.pixelColor(x, z).valueF() - 0.5F);
      }
    }
  }
  return asGeometry(HeightField::make(grid));
}

QString nameOf(MeshKind kind) { return kind == MeshKind::Hull ? "hull" : "triangles"; }

}  // namespace

bool MeshBuffers::sameAs(const MeshBuffers& other) const {
  const auto parts = [](const MeshBuffers& b) {
    return std::tuple(b.vertices.constData(), b.vertices.size(), b.indices.constData(), b.indices.size(), b.stride,
                      b.positionOffset, b.shortIndices, b.triangleList);
  };
  return parts(*this) == parts(other);
}

MeshBuffers buffersOf(const QQuick3DGeometry& geometry) {
  using Attribute = QQuick3DGeometry::Attribute;
  MeshBuffers buffers{.vertices = geometry.vertexData(),
                      .indices = geometry.indexData(),
                      .stride = geometry.stride(),
                      .triangleList = geometry.primitiveType() == QQuick3DGeometry::PrimitiveType::Triangles};
  for (int i = 0; i < geometry.attributeCount(); ++i) {
    const Attribute attribute = geometry.attribute(i);
    if (attribute.semantic == Attribute::PositionSemantic && attribute.componentType == Attribute::F32Type) {
      buffers.positionOffset = attribute.offset;
    } else if (attribute.semantic == Attribute::IndexSemantic) {
      buffers.shortIndices = attribute.componentType == Attribute::U16Type;
    }
  }
  return buffers;
}

Result<SharedGeometry> loadMesh(const MeshBuffers& buffers, MeshKind kind) {
  QStringList key{nameOf(kind)};
  for (const QByteArray& bytes : {buffers.vertices, buffers.indices}) {
    key << QCryptographicHash::hash(bytes, QCryptographicHash::Sha1).toHex();
  }
  for (const int number : {buffers.stride, buffers.positionOffset, +buffers.shortIndices, +buffers.triangleList}) {
    key << QString::number(number);
  }
  return shared(key.join(' '), [&] { return makeMesh(buffers, kind); });
}

Result<SharedGeometry> loadMesh(const QUrl& source, const QObject* owner, MeshKind kind) {
  // As for a Model, a fragment is the name of a primitive or the number of a mesh within its file.
  bool numbered = false;
  const quint32 id = source.fragment().toUInt(&numbered);
  const bool primitive = source.hasFragment() && !numbered;
  const auto path = pathOf(primitive ? QUrl("qrc:/res/primitives/" + source.fragment() + ".mesh") : source, owner);
  if (!path) {
    return primitive ? badSource("there is no built-in mesh #" + source.fragment()) : path.error();
  }
  return shared(keyOf(*path, nameOf(kind) + QString::number(id)), [&] { return readMesh(*path, id, kind); });
}

Result<SharedGeometry> loadHeightField(const QImage& image) {
  return shared("image " + QString::number(image.cacheKey()), [&] { return makeHeightField(image); });
}

Result<SharedGeometry> loadHeightField(const QUrl& source, const QObject* owner) {
  const auto path = pathOf(source, owner);
  if (!path) {
    return path.error();
  }
  return shared(keyOf(*path, "heights"), [&] {
    QImageReader reader(*path);
    const QImage image = reader.read();
    return image.isNull() ? badSource(*path + ": " + reader.errorString()) : makeHeightField(image);
  });
}

}  // namespace sonde::qml
