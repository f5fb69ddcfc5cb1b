// Hulls, meshes and height fields from what Qt has: URLs, Geometry objects and images.
#pragma once

#include <QByteArray>
#include <QImage>
#include <QUrl>
#include <memory>

#include "sonde/geometry.hpp"

class QQuick3DGeometry;

namespace sonde::qml {

/// What to make of a mesh's vertices.
enum class MeshKind : std::uint8_t { Hull, Triangles };

/// The buffers of a mesh, and how to read them. Copies share their bytes.
struct MeshBuffers {
  QByteArray vertices{};
  QByteArray indices{};
  int stride = 0;
  int positionOffset = -1;  ///< Negative if there are no positions of three floats.
  bool shortIndices = false;
  bool triangleList = true;

  /// Whether these are the very same buffers. It reads none of them: a buffer that is shared moves when it is changed.
  [[nodiscard]] bool sameAs(const MeshBuffers& other) const;
};

/// A geometry that all shapes with the same source share, for as long as one of them holds it.
using SharedGeometry = std::shared_ptr<const Geometry>;

MeshBuffers buffersOf(const QQuick3DGeometry& geometry);
Result<SharedGeometry> loadMesh(const MeshBuffers& buffers, MeshKind kind);
/// From a file, a resource or a built-in primitive such as "#Cube". `owner` gives the base of a relative URL.
Result<SharedGeometry> loadMesh(const QUrl& source, const QObject* owner, MeshKind kind);

/// Heights from -0.5 for black to 0.5 for white.
Result<SharedGeometry> loadHeightField(const QImage& image);
Result<SharedGeometry> loadHeightField(const QUrl& source, const QObject* owner);

}  // namespace sonde::qml
