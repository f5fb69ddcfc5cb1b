// Outlines of the collision shapes.
#pragma once

#include <map>

#include "bodies.hpp"

class QQuick3DMaterial;
class QQuick3DModel;

namespace sonde::qml {

class Simulation;

/// Draws a world's shapes, as the world has them, with one model of lines for each body.
class DebugDraw {
 public:
  DebugDraw() = default;
  Q_DISABLE_COPY_MOVE(DebugDraw)
  ~DebugDraw() { clear(); }

  /// Adds, moves and removes models to match `bodies`.
  void update(Simulation& simulation, const Members<PhysicsNode>& bodies);
  void clear();

 private:
  struct Outline {
    QQuick3DModel* model = nullptr;
    std::uint64_t parts = 0;
    bool whole = false;
    QRgb colour = 0;
  };

  QQuick3DMaterial* material(QRgb colour);

  QPointer<QQuick3DNode> root_;  // Owns the models and materials.
  std::map<std::uint64_t, Outline> outlines_;
  std::map<QRgb, QQuick3DMaterial*> materials_;
};

}  // namespace sonde::qml
