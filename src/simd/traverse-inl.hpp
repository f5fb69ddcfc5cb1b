// The one traversal, which serves every kind of tree and of query.
#if defined(SONDE_SIMD_TRAVERSE) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_TRAVERSE
#undef SONDE_SIMD_TRAVERSE
#else
#define SONDE_SIMD_TRAVERSE
#endif

#include <bit>

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

struct Waiting {
  Ref ref;
  float key;
};

HWY_INLINE unsigned take_lowest(unsigned& mask) {
  const auto lane = static_cast<unsigned>(std::countr_zero(mask));
  mask &= mask - 1;
  return lane;
}

// Pushes two or more children and returns one more to visit now: if `Sorted`, in order of their keys.
template <bool Sorted>
HWY_INLINE Ref push_children(const Node& node, const Row& keys, unsigned lane, unsigned mask, Waiting*& top) {
  Waiting nearest{node.children[lane], keys[lane]};
  Waiting* const bottom = top;
  do {
    lane = take_lowest(mask);
    Waiting other{node.children[lane], keys[lane]};
    Waiting* place = top++;
    if constexpr (Sorted) {
      if (other.key < nearest.key) {
        std::swap(other, nearest);
      }
      for (; place != bottom && place[-1].key < other.key; --place) {
        *place = place[-1];
      }
    }
    *place = other;
  } while (mask != 0);
  return nearest.ref;
}

// Visits the leaves under `ref` whose boxes pass `probe`, until `leaf` returns false; then so does this.
//
// `tree.node(ref)` gives a node. `probe.boxes(node, keys)` gives a bit for each child that may matter and, for a
// sorted walk, a lower bound on its distance. Only children strictly beyond `probe.reach` are dropped, for ties count.
template <bool Sorted, class Tree, class Probe, class Leaf>
HWY_INLINE bool traverse(Tree& tree, Ref ref, const Probe& probe, const Leaf& leaf) {
  std::array<Waiting, std::size_t{width} * max_depth> stack;  // NOLINT(*-member-init): filled as it grows.
  Waiting* top = stack.data();
  for (;;) {
    if ((ref & leaf_bit) == 0) {
      const Node& node = tree.node(ref);
      alignas(32) Row keys;  // NOLINT(*-member-init): the probe fills it.
      if (unsigned mask = tree.keep(node, probe.boxes(node, keys)); mask != 0) {
        const unsigned lane = take_lowest(mask);
        ref = mask == 0 ? node.children[lane] : push_children<Sorted>(node, keys, lane, mask, top);
        continue;
      }
    } else if (!leaf(ref & ~leaf_bit)) {
      return false;
    }
    do {
      if (top == stack.data()) {
        return true;
      }
      ref = (--top)->ref;
    } while (Sorted && top->key > probe.reach);
  }
}

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
