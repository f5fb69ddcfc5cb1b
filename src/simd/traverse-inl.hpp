// The traversal, which serves every kind of tree and of query.
//
// Going down one node at a time, a processor mostly waits: for the node to arrive, for its test, and after each branch
// on the outcome. So all the nodes that a query has reached are tested as one wave, with no such branch, and their
// waits overlap. Only a wave that has grown too wide is taken apart, and its nodes are followed one by one.
#if defined(SONDE_SIMD_TRAVERSE) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_TRAVERSE
#undef SONDE_SIMD_TRAVERSE
#else
#define SONDE_SIMD_TRAVERSE
#endif

#include "simd/queue-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

// Tests the nodes from `floor` up, and puts in their place the children that pass. Leaves go to `leaves`.
template <class Tree, class Probe, class Nodes, class Leaves>
HWY_INLINE void descend(Tree& tree, const Probe& probe, std::size_t floor, Nodes& nodes, Leaves& leaves) {
  // Two passes, since a load cannot be relied on to pass a store whose place is not known yet.
  std::array<Findings, Tree::breadth> wave;
  const std::size_t count = nodes.size() - floor;
  for (std::size_t i = 0; i < count; ++i) {
    tree.test(nodes[floor + i], probe, wave[i]);
  }
  nodes.cut(floor);
  for (std::size_t i = 0; i < count; ++i) {
    const unsigned leaf_lanes = wave[i].leaf_lanes();
    nodes.push(wave[i], ~leaf_lanes);
    leaves.push(wave[i], leaf_lanes);
  }
}

// Hands `visit` queues of the leaves whose boxes pass `probe`, until it returns false; then so does this. Nearer ones
// come first, roughly, if the probe `ranks`.
//
// `tree.plant` queues the nodes to start from, and `tree.test` tests one. A tree may hold some back for `plant_more`,
// in case the rest cut the query short. If it `is_eager`, the first wave's leaves do not wait. No wave has more than
// `Tree::breadth`, nor, after the first, than `Probe::breadth`.
template <class Tree, class Probe, class Visit>
HWY_INLINE bool traverse(Tree& tree, const Probe& probe, const Visit& visit) {
  // Above this many waiting nodes there are no more waves, which bounds the rest by the depth.
  constexpr unsigned crowded = 256;
  Shelf<crowded + width*(Tree::breadth + max_depth), Probe::ranks> node_shelf;
  Shelf<most_patience + width * Tree::breadth, Probe::ranks> leaf_shelf;
  static_assert(most_patience + width * Tree::breadth <= place_bits);
  Queue nodes(node_shelf);
  Queue leaves(leaf_shelf);
  // The waves that were taken apart.
  std::array<Turn, max_depth + 1> turns;
  unsigned parted = 0;
  std::size_t floor = 0;
  // A leaf right under the start is large or near, and may cut the query short.
  unsigned patience = tree.is_eager() ? 0 : probe.patience();
  tree.plant(probe, nodes);
  for (;; patience = probe.patience()) {
    descend(tree, probe, floor, nodes, leaves);
    if constexpr (requires { probe.holds_a_sample(); }) {
      if (probe.holds_a_sample()) {
        return false;
      }
    }
    bool goes_on = nodes.size() - floor - 1 < std::min(Tree::breadth, Probe::breadth) && floor < crowded;
    if (leaves.size() > (goes_on ? patience : 0)) {
      if (!visit(leaves)) {
        return false;
      }
      leaves.cut(0);
      // A hit may have put the whole of the next wave out of reach.
      goes_on = goes_on && nodes.has_more(nodes.turn(floor), probe);
    }
    if (goes_on) {
      continue;
    }
    if (nodes.size() > floor) {
      turns[parted++] = nodes.turn(floor);
    }
    Ref next = 0;
    while (parted > 0 && !nodes.take(turns[parted - 1], probe, next)) {
      nodes.cut(turns[--parted].floor);
    }
    floor = nodes.size();
    if (parted > 0) {
      nodes.push(next);
    } else if constexpr (requires { tree.plant_more(probe, nodes); }) {
      tree.plant_more(probe, nodes);
    }
    if (nodes.size() == 0) {
      return true;
    }
  }
}

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
