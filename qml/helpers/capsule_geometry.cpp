#include "capsule_geometry.hpp"

#include <algorithm>
#include <numbers>
#include <vector>

namespace sonde::qml {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

// A circle of vertices: the centre of the ball that it lies on, and its angle from that ball's equator.
struct Circle {
  float centre;
  float latitude;
};

float part(int i, int count) { return static_cast<float>(i) / static_cast<float>(count); }

// From the pole at -X to that at +X.
std::vector<Circle> circlesOf(float halfHeight, int bandsInCap, int rings) {
  std::vector<Circle> circles;
  for (int i = bandsInCap; i >= 0; --i) {
    circles.push_back({-halfHeight, -pi / 2 * part(i, bandsInCap)});
  }
  for (int i = 1; i <= rings; ++i) {
    circles.push_back({halfHeight * (2 * part(i, rings + 1) - 1), 0});
  }
  for (int i = 0; i <= bandsInCap; ++i) {
    circles.push_back({halfHeight, pi / 2 * part(i, bandsInCap)});
  }
  return circles;
}

template <class T>
QByteArray bytesOf(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), static_cast<qsizetype>(values.size() * sizeof(T))};
}

}  // namespace

void CapsuleGeometry::edited() {
  const auto radius = static_cast<float>(diameter() / 2);
  const auto halfHeight = static_cast<float>(height() / 2);
  const int sides = std::max(longitudes(), 3);
  const std::vector<Circle> circles = circlesOf(halfHeight, std::max((latitudes() + 1) / 2, 1), rings());
  const float meridian = std::max(2 * halfHeight + pi * radius, std::numeric_limits<float>::min());

  std::vector<float> vertices;
  for (const auto [centre, latitude] : circles) {
    // The first vertex comes again at the end, where the texture has gone round.
    for (int i = 0; i <= sides; ++i) {
      const float angle = 2 * pi * part(i % sides, sides);
      const float width = std::max(std::cos(latitude), 0.0F);
      const QVector3D normal(std::sin(latitude), width * std::cos(angle), width * std::sin(angle));
      vertices.insert(vertices.end(), {centre + radius * normal.x(), radius * normal.y(), radius * normal.z()});
      if (enableNormals()) {
        vertices.insert(vertices.end(), {normal.x(), normal.y(), normal.z()});
      }
      if (enableUV()) {
        vertices.insert(vertices.end(), {part(i, sides), 0.5F + (centre + radius * latitude) / meridian});
      }
    }
  }

  std::vector<quint32> indices;
  const auto row = static_cast<quint32>(sides + 1);
  for (quint32 band = 0; band + 1 < circles.size(); ++band) {
    for (quint32 at = band * row; at + 1 < (band + 1) * row; ++at) {
      indices.insert(indices.end(), {at, at + 1, at + row, at + 1, at + row + 1, at + row});
    }
  }

  clear();
  int stride = 0;
  const auto add = [&](Attribute::Semantic semantic, int floats) {
    addAttribute(semantic, std::exchange(stride, stride + floats * int{sizeof(float)}), Attribute::F32Type);
  };
  add(Attribute::PositionSemantic, 3);
  if (enableNormals()) {
    add(Attribute::NormalSemantic, 3);
  }
  if (enableUV()) {
    add(Attribute::TexCoordSemantic, 2);
  }
  addAttribute(Attribute::IndexSemantic, 0, Attribute::U32Type);
  setStride(stride);
  setVertexData(bytesOf(vertices));
  setIndexData(bytesOf(indices));
  const QVector3D corner(halfHeight + radius, radius, radius);
  setBounds(-corner, corner);
  update();
}

}  // namespace sonde::qml
