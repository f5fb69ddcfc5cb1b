// The node of the wide tree, and the boxes that it holds.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "base/glm.hpp"

namespace sonde::detail {

inline constexpr unsigned width = 8;  // Children a node, and triangles a leaf.
inline constexpr int max_depth = 80;  // Of any tree, which bounds the traversal's stack.
inline constexpr float far_away = std::numeric_limits<float>::infinity();

// One value for each child or triangle, as the vector units load them.
using Row = std::array<float, width>;

// The index of a node or, with `leaf_bit`, whatever the tree's owner keeps in its leaves.
using Ref = std::uint32_t;
inline constexpr Ref leaf_bit = 1U << 31U;
inline constexpr Ref no_ref = ~0U;

// Empty by default. A fourth, unused lane lets the compiler keep each corner in one register.
struct alignas(16) Aabb {
  std::array<float, 4> low{far_away, far_away, far_away, far_away};
  std::array<float, 4> high{-far_away, -far_away, -far_away, -far_away};

  // Rounded outward.
  static Aabb around(const dvec3& centre, const dvec3& half) {
    const dvec3 padded = half + (absolute(centre) + half) * 1.2e-7 + 1e-30;
    const glm::vec3 low(centre - padded);
    const glm::vec3 high(centre + padded);
    return {{low.x, low.y, low.z, 0}, {high.x, high.y, high.z, 0}};
  }

  static Aabb at(const Vec3f& p) { return {{p.x, p.y, p.z, 0}, {p.x, p.y, p.z, 0}}; }

  void grow(const Aabb& other) {
    Aabb both;
    for (unsigned axis = 0; axis < 4; ++axis) {
      both.low[axis] = low[axis] < other.low[axis] ? low[axis] : other.low[axis];
      both.high[axis] = high[axis] > other.high[axis] ? high[axis] : other.high[axis];
    }
    *this = both;
  }

  // Half the surface area; meaningless for an empty box.
  [[nodiscard]] float area() const {
    const float x = high[0] - low[0];
    const float y = high[1] - low[1];
    const float z = high[2] - low[2];
    return x * y + z * (x + y);
  }

  [[nodiscard]] dvec3 min() const { return {low[0], low[1], low[2]}; }
  [[nodiscard]] dvec3 max() const { return {high[0], high[1], high[2]}; }
  [[nodiscard]] dvec3 centre() const { return (min() + max()) * 0.5; }
  [[nodiscard]] dvec3 half() const { return (max() - min()) * 0.5; }
};

// Eight children in four cache lines. A slot with no child has an empty box, which no test passes.
struct alignas(64) Node {
  std::array<Row, 6> rows;  // Low x, high x, low y, high y, low z, high z.
  std::array<Ref, width> children;
  std::array<std::uint32_t, width> layers;  // Of all that is below each child.

  static Node empty() {
    Node node{};
    for (unsigned slot = 0; slot < width; ++slot) {
      node.set(slot, no_ref, {}, 0);
    }
    return node;
  }

  [[nodiscard]] Aabb box(unsigned slot) const {
    return {{rows[0][slot], rows[2][slot], rows[4][slot], 0}, {rows[1][slot], rows[3][slot], rows[5][slot], 0}};
  }

  void set(unsigned slot, Ref child, const Aabb& box, std::uint32_t layer_bits) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      rows[2 * axis][slot] = box.low[axis];
      rows[2 * axis + 1][slot] = box.high[axis];
    }
    children[slot] = child;
    layers[slot] = layer_bits;
  }
};

static_assert(sizeof(Node) == 256);

}  // namespace sonde::detail
