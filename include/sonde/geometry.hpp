// The eight geometries. Hulls, meshes and height fields are immutable handles: copies share their data.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "sonde/math.hpp"
#include "sonde/result.hpp"

namespace sonde {

namespace detail {
struct HullData;
struct MeshData;
struct FieldData;
}  // namespace detail

/// Sonde refuses input past these.
namespace limits {
inline constexpr double max_position = 1e12;  ///< Of each coordinate of a position.
inline constexpr double max_size = 1e9;       ///< Of a radius, half extent or vertex coordinate, scaled or not.
inline constexpr double min_scale = 1e-6;     ///< Of the magnitude of a scale factor.
inline constexpr double max_scale = 1e6;      ///< Of the magnitude of a scale factor.
inline constexpr std::size_t max_hull_points = std::size_t{1} << 24U;
inline constexpr std::size_t max_triangles = std::size_t{1} << 28U;  ///< In one mesh.
inline constexpr std::uint32_t max_field_side = 16385;               ///< Samples along one side of a height field.
}  // namespace limits

/// A ball. Scales by the largest absolute factor.
struct Sphere {
  double radius = 0.5;
};

/// A capsule along Y. Its radius scales by the larger of X and Z, its height by Y.
struct Capsule {
  double radius = 0.5;
  double half_height = 0.5;  ///< Of the straight part; may be 0.
};

/// A truly round cylinder along Y. Scales as a capsule does.
struct Cylinder {
  double radius = 0.5;
  double half_height = 0.5;
};

/// A box about the origin.
struct Box {
  Vec3 half_extents{0.5, 0.5, 0.5};
};

/// Everything at or below y = 0. Ignores scale.
struct Plane {};

/// Three indices into a list of vertices, counter-clockwise as seen from the front.
using TriangleIndices = std::array<std::uint32_t, 3>;

/// The convex hull of a set of points.
class ConvexHull {
 public:
  /// Points may repeat and may lie in one plane, but not all on one line.
  static Result<ConvexHull> make(std::span<const Vec3f> points);

  /// The corners: a subset of the points given.
  [[nodiscard]] std::span<const Vec3f> vertices() const;
  /// The boundary, as indices into `vertices()`. A flat hull has both of its sides.
  [[nodiscard]] std::span<const TriangleIndices> triangles() const;
  /// Whether the hull has no volume.
  [[nodiscard]] bool is_flat() const;
  /// The shared data. Its address identifies the hull.
  [[nodiscard]] const detail::HullData& data() const { return *data_; }

  // No moves, so that a handle is never empty.
  ConvexHull(const ConvexHull&) = default;
  ConvexHull& operator=(const ConvexHull&) = default;
  ~ConvexHull() = default;

 private:
  explicit ConvexHull(std::shared_ptr<const detail::HullData> data) : data_(std::move(data)) {}
  std::shared_ptr<const detail::HullData> data_;
};

/// One triangle of a surface.
struct Triangle {
  std::array<Vec3f, 3> vertices{};
  std::uint32_t number = 0;  ///< As hits report it.
};

/// Which sides of a mesh's triangles can be hit.
enum class Sides : std::uint8_t { front, both };

/// A hollow surface of triangles.
class TriangleMesh {
 public:
  /// Triangles of zero area keep their numbers and are never hit. At least one must have an area.
  static Result<TriangleMesh> make(std::span<const Vec3f> vertices, std::span<const TriangleIndices> triangles,
                                   Sides sides = Sides::front);

  /// A copy of the triangles that have an area, by number.
  [[nodiscard]] std::vector<Triangle> triangles() const;
  [[nodiscard]] bool is_double_sided() const;
  /// The shared data. Its address identifies the mesh.
  [[nodiscard]] const detail::MeshData& data() const { return *data_; }

  TriangleMesh(const TriangleMesh&) = default;
  TriangleMesh& operator=(const TriangleMesh&) = default;
  ~TriangleMesh() = default;

 private:
  explicit TriangleMesh(std::shared_ptr<const detail::MeshData> data) : data_(std::move(data)) {}
  std::shared_ptr<const detail::MeshData> data_;
};

/// The cell of a height field between samples (x, z) and (x + 1, z + 1).
struct Cell {
  std::uint32_t x = 0;
  std::uint32_t z = 0;
};

/// What a height field is made from.
struct HeightGrid {
  std::uint32_t columns = 0;     ///< Samples along X, at least 2.
  std::uint32_t rows = 0;        ///< Samples along Z, at least 2.
  std::vector<float> heights{};  ///< Row by row: sample (x, z) is `heights[z * columns + x]`.
  std::vector<Cell> holes{};
  std::vector<Cell> flipped{};  ///< Cells whose diagonal runs from (x + 1, z) to (x, z + 1).
  bool flip_all = false;
};

/// A surface that faces up, with sample (x, z) at (x, height, z). Cell c, counted along X first, has triangles 2c
/// (the one along the cell's edge of least z) and 2c + 1.
class HeightField {
 public:
  static Result<HeightField> make(const HeightGrid& grid);

  [[nodiscard]] std::uint32_t columns() const;
  [[nodiscard]] std::uint32_t rows() const;
  /// A copy of the triangles of the cells that are not holes, by number.
  [[nodiscard]] std::vector<Triangle> triangles() const;
  /// A copy of the samples, holes and flipped cells.
  [[nodiscard]] HeightGrid grid() const;
  /// The shared data. Its address identifies the field.
  [[nodiscard]] const detail::FieldData& data() const { return *data_; }

  HeightField(const HeightField&) = default;
  HeightField& operator=(const HeightField&) = default;
  ~HeightField() = default;

 private:
  explicit HeightField(std::shared_ptr<const detail::FieldData> data) : data_(std::move(data)) {}
  std::shared_ptr<const detail::FieldData> data_;
};

/// Any geometry. The first five can also be query shapes.
using Geometry = std::variant<Sphere, Capsule, Cylinder, Box, ConvexHull, Plane, TriangleMesh, HeightField>;

/// The factors that `scale` really applies to `geometry`: a sphere, for one, stays round.
Vec3 effective_scale(const Geometry& geometry, const Vec3& scale);

}  // namespace sonde
