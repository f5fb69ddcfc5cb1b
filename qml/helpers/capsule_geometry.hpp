// A mesh to draw a capsule with.
#pragma once

#include <QQuick3DGeometry>

#include "property.hpp"

namespace sonde::qml {

/// A capsule along X, as CapsuleShape is. `height` is that of the straight part, which `rings` circles divide.
class CapsuleGeometry : public QQuick3DGeometry {
  Q_OBJECT
  QML_ELEMENT
  SONDE_PROPERTY_IN(size, double, diameter, 100)
  SONDE_PROPERTY_IN(size, double, height, 100)
  SONDE_PROPERTY_IN(divisions, int, rings, 1)
  SONDE_PROPERTY_IN(divisions, int, latitudes, 16)
  SONDE_PROPERTY_IN(divisions, int, longitudes, 32)
  SONDE_PROPERTY(bool, enableNormals, true)
  SONDE_PROPERTY(bool, enableUV, false)

 public:
  CapsuleGeometry() { edited(); }

 private:
  void edited();
};

}  // namespace sonde::qml
