// Builds a wide tree over boxes.
#pragma once

#include <span>
#include <vector>

#include "base/function_ref.hpp"
#include "bvh/node.hpp"

namespace sonde::detail {

struct BuildItem {
  Aabb box;
  std::uint32_t id = 0;
  std::uint32_t layers = 0;
};

// Stores the items of one leaf and returns what refers to them, without `leaf_bit`.
using MakeLeaf = FunctionRef<Ref(std::span<const BuildItem>)>;

// The root comes first, and parents before their children. Reorders `items`, of which there must be at least one.
std::vector<Node> build_tree(std::span<BuildItem> items, std::uint32_t leaf_size, MakeLeaf make_leaf);

}  // namespace sonde::detail
