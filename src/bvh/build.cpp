// A binary tree by the binned surface-area heuristic (Wald 2007), collapsed to the cheapest wide tree that it
// contains by dynamic programming (Ylitie, Karras and Laine 2017).
#include "bvh/build.hpp"

#include <algorithm>
#include <bit>

namespace sonde::detail {
namespace {

constexpr unsigned max_bins = 16;
// Below this depth ranges are halved, which keeps any tree of up to 2^31 items within `max_depth`.
constexpr int heuristic_depth = max_depth - 36;

float twice_centre(const BuildItem& item, unsigned axis) { return item.box.low[axis] + item.box.high[axis]; }

struct Bin {
  Aabb box;
  std::uint32_t count = 0;

  void add(const Aabb& other, std::uint32_t items) {
    box.grow(other);
    count += items;
  }
};

// Spreads the centres of a range of items over bins, along each axis.
class Binning {
 public:
  explicit Binning(std::span<const BuildItem> items)
      : count_(static_cast<unsigned>(std::min<std::size_t>(items.size(), max_bins))) {
    Aabb centres;
    for (const BuildItem& item : items) {
      Aabb centre;
      for (unsigned axis = 0; axis < 4; ++axis) {
        centre.low[axis] = centre.high[axis] = twice_centre(item, axis);
      }
      centres.grow(centre);
    }
    for (unsigned axis = 0; axis < 3; ++axis) {
      const float span = centres.high[axis] - centres.low[axis];
      low_[axis] = centres.low[axis];
      factor_[axis] = span > 1e-30F ? static_cast<float>(count_) * 0.9999F / span : 0;
      widest_ = span > centres.high[widest_] - centres.low[widest_] ? axis : widest_;
    }
  }

  [[nodiscard]] unsigned count() const { return count_; }
  [[nodiscard]] unsigned widest() const { return widest_; }
  [[nodiscard]] unsigned bin(const BuildItem& item, unsigned axis) const {
    return static_cast<unsigned>(static_cast<int>((twice_centre(item, axis) - low_[axis]) * factor_[axis]));
  }

 private:
  unsigned count_;
  unsigned widest_ = 0;
  std::array<float, 3> low_{};
  std::array<float, 3> factor_{};
};

class Builder {
 public:
  Builder(std::span<BuildItem> items, std::uint32_t leaf_size, MakeLeaf make_leaf)
      : items_(items), leaf_size_(leaf_size), make_leaf_(make_leaf) {
    branches_.reserve(2 * items.size() / leaf_size + 1);
  }

  std::vector<Node> build() && {
    emit(split(items_, 0));
    nodes_.shrink_to_fit();
    return std::move(nodes_);
  }

 private:
  // A node of the binary tree.
  struct Branch {
    Aabb box;
    // cost[n - 1]: the least area of wide nodes with which this subtree fits in n slots.
    std::array<float, width - 1> cost{};
    std::uint32_t layers = 0;
    Ref leaf = no_ref;
    std::uint32_t left = 0;
    std::uint32_t right = 0;
  };

  struct Share {
    float cost = far_away;
    unsigned left_slots = 1;
  };

  // A leaf is tested whole, so it costs the same however full it is.
  [[nodiscard]] float cost(const Bin& bin) const {
    const std::uint32_t leaves = (bin.count + leaf_size_ - 1) >> std::countr_zero(leaf_size_);
    return bin.box.area() * static_cast<float>(leaves);
  }

  // Reorders `items` into two groups and returns the size of the first, or 0 if their centres coincide.
  std::size_t partition_by_area(std::span<BuildItem> items, const Binning& binning) {
    for (auto& row : bins_) {
      std::fill_n(row.begin(), binning.count(), Bin{});
    }
    for (const BuildItem& item : items) {
      for (unsigned axis = 0; axis < 3; ++axis) {
        bins_[axis][binning.bin(item, axis)].add(item.box, 1);
      }
    }
    float best_cost = far_away;
    unsigned best_axis = 0;
    unsigned best_bin = 0;
    for (unsigned axis = 0; axis < 3; ++axis) {
      std::array<float, max_bins> right_cost{};
      Bin side;
      for (unsigned i = binning.count() - 1; i > 0; --i) {
        side.add(bins_[axis][i].box, bins_[axis][i].count);
        right_cost[i] = side.count > 0 ? cost(side) : far_away;
      }
      side = {};
      for (unsigned i = 1; i < binning.count(); ++i) {
        side.add(bins_[axis][i - 1].box, bins_[axis][i - 1].count);
        if (const float total = cost(side) + right_cost[i]; total < best_cost) {
          best_cost = total;
          best_axis = axis;
          best_bin = i;
        }
      }
    }
    // Swapping every item is faster than branching on which side it belongs to.
    std::size_t first = 0;
    for (BuildItem& item : items) {
      const bool left = binning.bin(item, best_axis) < best_bin;
      std::swap(item, items[first]);
      first += left ? 1 : 0;
    }
    return first;
  }

  std::size_t partition(std::span<BuildItem> items, int depth) {
    if (items.size() == 2) {
      return 1;
    }
    const Binning binning(items);
    if (const std::size_t first = depth < heuristic_depth ? partition_by_area(items, binning) : 0; first > 0) {
      return first;
    }
    const std::size_t half = (items.size() / 2 + leaf_size_ - 1) / leaf_size_ * leaf_size_;
    // A full order, where `nth_element` would leave the tree to the standard library's whim.
    std::ranges::sort(items, {},
                      [&](const BuildItem& i) { return std::pair(twice_centre(i, binning.widest()), i.id); });
    return half;
  }

  [[nodiscard]] Share best_share(const Branch& branch, unsigned slots) const {
    Share best;
    for (unsigned left = 1; left < slots; ++left) {
      const float total = branches_[branch.left].cost[left - 1] + branches_[branch.right].cost[slots - left - 1];
      best = total < best.cost ? Share{total, left} : best;
    }
    return best;
  }

  std::uint32_t split(std::span<BuildItem> items, int depth) {
    Branch branch;
    if (items.size() <= leaf_size_) {
      for (const BuildItem& item : items) {
        branch.box.grow(item.box);
        branch.layers |= item.layers;
      }
      branch.leaf = make_leaf_(items) | leaf_bit;
    } else {
      const std::size_t first = partition(items, depth);
      branch.left = split(items.first(first), depth + 1);
      branch.right = split(items.subspan(first), depth + 1);
      for (const std::uint32_t child : {branch.left, branch.right}) {
        branch.box.grow(branches_[child].box);
        branch.layers |= branches_[child].layers;
      }
      // A node costs something even if it has no area, so that points fill nodes too.
      branch.cost[0] = branch.box.area() + 1e-30F + best_share(branch, width).cost;
      for (unsigned slots = 2; slots < width; ++slots) {
        branch.cost[slots - 1] = std::min(best_share(branch, slots).cost, branch.cost[slots - 2]);
      }
    }
    branches_.push_back(branch);
    return static_cast<std::uint32_t>(branches_.size() - 1);
  }

  // Puts a subtree in up to `slots` slots of a wide node, from `slot` on, and returns the next free one.
  unsigned fill(Ref node, unsigned slot, std::uint32_t index, unsigned slots) {
    const Branch& branch = branches_[index];
    if (branch.leaf == no_ref && slots > 1) {
      if (const Share share = best_share(branch, slots); slots == width || share.cost <= branch.cost[0]) {
        slot = fill(node, slot, branch.left, share.left_slots);
        return fill(node, slot, branch.right, slots - share.left_slots);
      }
    }
    const Ref child = branch.leaf != no_ref ? branch.leaf : emit(index);
    nodes_[node].set(slot, child, branch.box, branch.layers);
    return slot + 1;
  }

  Ref emit(std::uint32_t index) {
    const auto node = static_cast<Ref>(nodes_.size());
    nodes_.push_back(Node::empty());
    fill(node, 0, index, width);
    return node;
  }

  std::span<BuildItem> items_;
  std::uint32_t leaf_size_;  // A power of two.
  MakeLeaf make_leaf_;
  std::array<std::array<Bin, max_bins>, 3> bins_;
  std::vector<Branch> branches_;
  std::vector<Node> nodes_;
};

}  // namespace

std::vector<Node> build_tree(std::span<BuildItem> items, std::uint32_t leaf_size, MakeLeaf make_leaf) {
  return Builder(items, leaf_size, make_leaf).build();
}

}  // namespace sonde::detail
