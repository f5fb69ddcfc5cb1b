// What hulls, meshes and height fields are stored as.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/quad.hpp"
#include "bvh/node.hpp"
#include "sonde/geometry.hpp"

namespace sonde::detail {

// In the order of `Geometry`'s alternatives, then one and several triangles of a surface, then no geometry at all.
enum class Kind : std::uint8_t { sphere, capsule, cylinder, box, hull, plane, mesh, field, triangle, cloud, none };

struct GeometryData {
  dvec3 centre{0};  // Of the box around it.
  dvec3 half{0};
};

// Eight points or planes. The last block of a list is filled up with copies of the list's first entry.
template <std::size_t Rows, class Number = double>
struct alignas(64) Block {
  std::array<std::array<Number, width>, Rows> rows;

  [[nodiscard]] dvec3 vector(std::size_t lane) const { return {rows[0][lane], rows[1][lane], rows[2][lane]}; }
};

// Eight edges of a hull, filled up in the same way.
struct EdgeBlock {
  std::array<Block<4>, 2> faces;        // The planes that meet there.
  std::array<double, width> bluntness;  // The squared length of the sum of their normals.
};

struct HullData : GeometryData {
  std::vector<Block<3>> points;
  std::vector<Block<4>> planes;               // The unit outward normal, and the offset along it.
  std::vector<Block<4, float>> rough_planes;  // The same in floats, for culling.
  std::size_t plane_count = 0;
  std::vector<EdgeBlock> edges;  // None if there are many, or if the planes are a poor guide to them.
  double radius = 0;             // About `centre`.
  double inner_radius = 0;       // Of a ball about `centre` that it holds; negative if it does not hold that point.
  double thickness = 0;          // Its least width, to within a small factor.
  bool flat = false;
  std::vector<Vec3f> vertices;
  std::vector<TriangleIndices> triangles;

  [[nodiscard]] dvec3 point(std::size_t i) const { return points[i / width].vector(i % width); }
  [[nodiscard]] dvec3 normal(std::size_t i) const { return planes[i / width].vector(i % width); }
  [[nodiscard]] double offset(std::size_t i) const { return planes[i / width].rows[3][i % width]; }
};

struct SurfaceData : GeometryData {
  Kind kind = Kind::mesh;
  bool double_sided = false;
  dvec3 reach{0};       // Its largest coordinate on each axis,
  Quad rough_reach{};   // and the same in floats.
  float leaf_size = 0;  // The sum of a typical leaf's half extents.

  void set_bounds(const Aabb& box) {
    centre = box.centre();
    half = box.half();
    reach = absolute(centre) + half;
    rough_reach = to_quad(reach);
  }
};

// Up to eight triangles.
struct alignas(64) TrianglePack {
  std::array<std::array<Row, 3>, 3> corners;  // By corner, then by axis.
  std::array<std::uint32_t, width> numbers;

  [[nodiscard]] Vec3f corner(unsigned i, unsigned lane) const {
    return {corners[i][0][lane], corners[i][1][lane], corners[i][2][lane]};
  }
};

// One triangle of a pack. Reading it from there is quicker than from a copy that has just been made.
struct PackedTriangle {
  const TrianglePack* pack;
  unsigned lane;

  [[nodiscard]] dvec3 corner(unsigned i) const { return to_glm(pack->corner(i, lane)); }
  [[nodiscard]] std::uint32_t number() const { return pack->numbers[lane]; }
};

// For each child of a node, a point of a triangle under it, near the middle of its box.
struct alignas(32) Samples {
  std::array<Row, 3> rows;  // By axis.
};

struct MeshData : SurfaceData {
  std::vector<Node> nodes;       // A leaf is `width` times the index of its pack, plus its count of triangles less one.
  std::vector<Samples> samples;  // Beside the nodes.
  std::vector<TrianglePack> packs;

  static std::size_t pack_of(Ref leaf) { return (leaf & ~leaf_bit) / width; }
};

// The cells are grouped two by two into tiles, whose eight triangles are made when needed. Over the tiles lies a
// tree that stores only heights, since its other bounds follow from the grid.
struct FieldData : SurfaceData {
  // The lowest and highest samples under the eight children of a node.
  struct alignas(64) Ranges {
    Row low;
    Row high;
  };

  // A node is 4 by 2 children on one level and 2 by 4 on the next.
  struct alignas(64) Level {
    std::array<Row, 4> sides{};      // Of its children, from its first cell: low x, high x, low z, high z.
    std::array<Ref, width> steps{};  // From a node's reference to each child's.
    Ref child_place = 0;             // The bits in which a child that is a node agrees with the places under it.
    unsigned shift_x = 1;            // A node is 2^shift cells across.
    unsigned shift_z = 1;
    std::uint32_t columns = 0;  // Of nodes.
    std::uint32_t rows = 0;
    std::vector<Ranges> nodes;
    Ref origin = 0;  // The reference of its first node.
    Ref place = 0;   // The bits in which a node agrees with the tiles under it.

    [[nodiscard]] Ref node_over(Ref tile) const { return origin | (tile & place); }
    [[nodiscard]] const Ranges& ranges_over(Cell cell) const {
      return nodes[(cell.z >> shift_z) * columns + (cell.x >> shift_x)];
    }
  };

  // A reference is a level, 0 for a tile, and the position of the first tile that it covers.
  static constexpr unsigned tile_bits = 13;
  static constexpr Ref tile_mask = (1U << tile_bits) - 1;
  static constexpr Ref no_tile = 1U << 30U;  // A place that is under no node.
  static constexpr Ref ref(unsigned level, std::uint32_t cell_x, std::uint32_t cell_z) {
    return (level == 0 ? leaf_bit : level << (2 * tile_bits)) | cell_z / 2 << tile_bits | cell_x / 2;
  }
  static constexpr unsigned level_of(Ref ref) { return ref >> (2 * tile_bits); }
  static constexpr Cell cell_of(Ref ref) { return {2 * (ref & tile_mask), 2 * (ref >> tile_bits & tile_mask)}; }

  std::uint32_t columns = 0;  // Of samples.
  std::uint32_t rows = 0;
  bool has_holes = false;
  std::size_t stride = 0;  // Of `heights`, which is padded to whole tiles, and by a row of them.
  std::vector<float> heights;
  std::vector<std::uint8_t> tiles;  // Bit c: the tile's cell c is flipped. Bit 4 + c: it is there, not a hole.
  std::vector<Level> levels;        // From the tiles up to the root.

  [[nodiscard]] float height(std::uint32_t x, std::uint32_t z) const { return heights[z * stride + x]; }
  [[nodiscard]] std::size_t tile_of(Cell cell) const {
    return std::size_t{cell.z / 2} * levels[0].columns + cell.x / 2;
  }
  static unsigned bit_of(Cell cell) { return 1U << (cell.z % 2 * 2 + cell.x % 2); }
  [[nodiscard]] bool is_flipped(Cell cell) const { return (tiles[tile_of(cell)] & bit_of(cell)) != 0; }
  [[nodiscard]] bool is_there(Cell cell) const { return (tiles[tile_of(cell)] & bit_of(cell) << 4U) != 0; }
  [[nodiscard]] bool has_hole(Cell first, Cell count) const {
    for (std::uint32_t z = 0; has_holes && z < count.z; ++z) {
      for (std::uint32_t x = 0; x < count.x; ++x) {
        if (!is_there({first.x + x, first.z + z})) {
          return true;
        }
      }
    }
    return false;
  }

  // Where a corner of the first (0) or second (1) triangle of a cell lies, from the cell's first sample.
  static constexpr Cell corner_of(unsigned corner, unsigned which, unsigned flip) {
    return std::array<Cell, 3>{{{which & flip, 0}, {1 - (which | flip), 1}, {1, which}}}[corner];
  }
  [[nodiscard]] std::uint32_t first_number(Cell cell) const { return 2 * (cell.z * (columns - 1) + cell.x); }

  [[nodiscard]] Triangle triangle(Cell cell, unsigned which) const {
    const auto sample = [&](unsigned corner) {
      const auto [dx, dz] = corner_of(corner, which, is_flipped(cell) ? 1 : 0);
      return Vec3f{static_cast<float>(cell.x + dx), height(cell.x + dx, cell.z + dz), static_cast<float>(cell.z + dz)};
    };
    return {{sample(0), sample(1), sample(2)}, first_number(cell) + which};
  }
};

}  // namespace sonde::detail
