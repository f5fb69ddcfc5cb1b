// A posed, scaled geometry as a list of convex pieces.
#pragma once

#include <cstdint>
#include <vector>

#include "reference/convex.hpp"
#include "sonde/query.hpp"

namespace sonde::reference {

/// A solid, or one triangle of a surface.
struct Piece {
  Convex convex{};
  Vec3 centre{};  ///< Of a ball that holds it.
  double reach = 0;
  std::uint32_t number = 0;  ///< Of a triangle.
  Vec3 front{};              ///< Of a triangle.
};

/// The pieces are relative to `origin`, so they lose nothing far from the world's.
struct Model {
  Vec3 origin{};
  std::vector<Piece> pieces{};
  double half_extent = 0;  ///< The largest, before rotation.
  double size = 0;         ///< The largest coordinate, before rotation.
  bool hull = false;
  bool surface = false;
  bool double_sided = false;
  bool ordered = false;  ///< The points of its triangles are in an order that the caller gave.
};

/// A shape of a body at `pose`.
Model model_of(const Shape& shape, const Pose& pose);
Model model_of(const Volume& volume);
Model model_of(const Vec3& point);

}  // namespace sonde::reference
