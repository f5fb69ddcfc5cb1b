// The traversal, in two orders, which serves every kind of tree and of query.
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

// A probe's `Order`.
struct NearestFirst {};
struct TreeOrder {};

HWY_INLINE unsigned take_lowest(unsigned& mask) {
  const auto lane = static_cast<unsigned>(std::countr_zero(mask));
  mask &= mask - 1;
  return lane;
}

// The lanes that passed a test, handed out nearest first. Finding the least each time has no branches to mispredict,
// as sorting would, and most lanes are never asked for.
class Ranking {
 public:
  template <class Test>
  HWY_INLINE unsigned fill(const Test& test) {
    unsigned mask = 0;
    alignas(32) static constexpr std::array<std::int32_t, width> lanes{0, 1, 2, 3, 4, 5, 6, 7};
    for (unsigned first = 0; first < width; first += step) {
      const Lanes found = test(first);
      // Floats order as their bits do. The lane takes the place of the lowest, which only rounds a bound down.
      const Words rank = hn::OrAnd(hn::Load(word_tag, &lanes[first]), hn::BitCast(word_tag, found.key), all_words(-8));
      hn::Store(hn::IfThenElse(hn::RebindMask(word_tag, found.open), rank, all_words(spent)), word_tag, &ranks_[first]);
      mask |= bits(found.open) << first;
    }
    count_ = static_cast<unsigned>(std::popcount(mask));
    return mask;
  }

  [[nodiscard]] HWY_INLINE bool empty() const { return count_ == 0; }

  // Takes out the nearest lane. False if that is beyond `reach`.
  HWY_INLINE bool take(float reach, unsigned& lane) {
    Words least = ranks(0);
    for (unsigned first = step; first < width; first += step) {
      least = hn::Min(least, ranks(first));
    }
    least = hn::MinOfLanes(word_tag, least);
    for (unsigned first = 0; first < width; first += step) {
      hn::Store(hn::IfThenElse(ranks(first) == least, all_words(spent), ranks(first)), word_tag, &ranks_[first]);
    }
    --count_;
    lane = static_cast<unsigned>(hn::GetLane(least)) % width;
    return hn::GetLane(least) <= (std::bit_cast<std::int32_t>(reach) | 7);
  }

 private:
  static constexpr std::int32_t spent = std::numeric_limits<std::int32_t>::max();
  static HWY_INLINE Words all_words(std::int32_t value) { return hn::Set(word_tag, value); }

  [[nodiscard]] HWY_INLINE Words ranks(unsigned first) const { return hn::Load(word_tag, &ranks_[first]); }

  // Not vectors: on Arm, GCC cannot inline their constructor into an array's.
  alignas(32) std::array<std::int32_t, width> ranks_;
  unsigned count_;
};

// These visit the leaves under `ref` whose boxes pass `probe`, until `leaf` returns false; then so do they.
//
// `tree.node(ref)` gives a node, and `tree.test(node, probe, first)` the `Lanes` of its children.

// Nearer children first. Only those strictly beyond `probe.reach` are dropped, for ties count.
template <class Tree, class Probe, class Leaf>
HWY_INLINE bool traverse(Tree& tree, Ref ref, const Probe& probe, const Leaf& leaf, NearestFirst /*order*/) {
  struct Waiting {
    Ranking ranking;
    std::array<Ref, width> children;
  };
  std::array<Waiting, max_depth + 1> stack;
  Waiting* top = stack.data();
  unsigned lane = 0;
  for (;;) {
    if ((ref & leaf_bit) == 0) {
      const Node& node = tree.node(ref);
      Ranking& ranking = top->ranking;
      if (const unsigned mask = ranking.fill([&](unsigned first) HWY_ATTR { return tree.test(node, probe, first); });
          mask != 0) {
        tree.prefetch(node.children[static_cast<unsigned>(std::countr_zero(mask))]);
        tree.prefetch(node.children[static_cast<unsigned>(std::bit_width(mask) - 1)]);
        ranking.take(probe.reach, lane);
        ref = node.children[lane];
        top->children = node.children;
        top += ranking.empty() ? 0 : 1;
        continue;
      }
    } else if (!leaf(ref & ~leaf_bit)) {
      return false;
    }
    do {
      if (top == stack.data()) {
        return true;
      }
    } while (!(--top)->ranking.take(probe.reach, lane));
    ref = top->children[lane];
    top += top->ranking.empty() ? 0 : 1;
  }
}

// In an order that depends on the tree alone.
template <class Tree, class Probe, class Leaf>
HWY_INLINE bool traverse(Tree& tree, Ref ref, const Probe& probe, const Leaf& leaf, TreeOrder /*order*/) {
  std::array<Ref, std::size_t{width} * max_depth> stack;
  Ref* top = stack.data();
  for (;; ref = *--top) {
    if ((ref & leaf_bit) == 0) {
      const Node& node = tree.node(ref);
      for (unsigned mask = passing([&](unsigned first) HWY_ATTR { return tree.test(node, probe, first); });
           mask != 0;) {
        *top = node.children[take_lowest(mask)];
        tree.prefetch(*top++);
      }
    } else if (!leaf(ref & ~leaf_bit)) {
      return false;
    }
    if (top == stack.data()) {
      return true;
    }
  }
}

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
