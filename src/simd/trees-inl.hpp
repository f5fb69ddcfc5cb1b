// Walks over the three kinds of tree: bodies, meshes and height fields.
#if defined(SONDE_SIMD_TREES) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_TREES
#undef SONDE_SIMD_TREES
#else
#define SONDE_SIMD_TREES
#endif

#include "simd/field-inl.hpp"
#include "simd/traverse-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

// Both trees of a forest as one. References into the second have `second_tree`.
struct BodyTree {
  static constexpr unsigned breadth = 32;
  const Forest& forest;

  // Otherwise a large shape, such as the ground, is better tested while the small ones are on their way from memory.
  [[nodiscard]] HWY_INLINE bool is_eager() const { return forest.stops_at_first_hit; }

  template <class Probe, class Nodes>
  HWY_INLINE void plant(const Probe& /*probe*/, Nodes& nodes) const {
    for (std::uint32_t i = 0; i < forest.trees.size(); ++i) {
      if (forest.trees[i].pages != nullptr) {
        nodes.push(DynamicTree::root + i * second_tree);
      }
    }
  }

  template <class Probe>
  HWY_INLINE void test(Ref ref, const Probe& probe, Findings& found) const {
    const Node& node = forest.trees[ref / second_tree][ref % second_tree];
    found.fill<Probe::ranks>(
        [&](unsigned first) HWY_ATTR {
          const Words shared = hn::And(load(node.layers, first), all_words(forest.layers));
          const Lanes met = probe.boxes(NodeBoxes{node}, first);
          return Lanes{hn::AndNot(hn::RebindMask(tag, shared == hn::Zero(word_tag)), met.open), met.key};
        },
        [&](unsigned first) HWY_ATTR { return hn::Or(load(node.children, first), all_words(ref & second_tree)); });
  }
};

template <class Probe>
HWY_INLINE void walk(const Forest& forest, Probe& probe, ItemVisitor visit) {
  BodyTree tree{forest};
  traverse(tree, probe, [&](auto& leaves) HWY_ATTR {
    forest.expect(leaves.refs());
    Turn turn = leaves.turn();
    for (Ref leaf = 0; leaves.take(turn, probe, leaf); probe.refresh()) {
      if (!visit(leaf & ~leaf_bit)) {
        return false;
      }
    }
    return true;
  });
}

class MeshTree {
 public:
  static constexpr unsigned breadth = 16;

  explicit MeshTree(const MeshData& mesh)
      : nodes_(mesh.nodes.data()), samples_(mesh.samples.data()), packs_(mesh.packs.data()) {}

  static HWY_INLINE bool is_eager() { return true; }

  template <class Probe, class Nodes>
  static HWY_INLINE void plant(const Probe& /*probe*/, Nodes& nodes) {
    nodes.push(0);
  }

  template <class Probe>
  HWY_INLINE void test(Ref ref, const Probe& probe, Findings& found) const {
    if constexpr (requires { probe.holds_a_sample(); }) {
      probe.sample(samples_[ref]);
    }
    const Node& node = nodes_[ref];
    found.fill<Probe::ranks>([&](unsigned first) SONDE_IN_PLACE { return probe.boxes(NodeBoxes{node}, first); },
                             [&](unsigned first) HWY_ATTR { return load(node.children, first); });
  }

  [[nodiscard]] HWY_INLINE Leaf leaf(Ref ref, std::size_t /*slot*/) const {
    alignas(64) static constexpr std::array<std::int32_t, 2 * std::size_t{width}> window{-1, -1, -1, -1,
                                                                                         -1, -1, -1, -1};
    return {&packs_[MeshData::pack_of(ref)], &window[~ref % width]};
  }

 private:
  const Node* nodes_;
  const Samples* samples_;
  const TrianglePack* packs_;
};

// Offers the triangles of up to `Most` leaves that pass the probe.
template <unsigned Most, class Tree, class Probe, class Visitor>
HWY_INLINE bool offer(Tree& tree, Probe& probe, std::span<const Ref> leaves, const Visitor& visit) {
  std::array<const TrianglePack*, Most> packs;
  std::array<std::int32_t, Most * width> ranks;
  using Some = Leaves<typename Probe::LeafLanes>;
  Ranking<typename Probe::LeafLanes> triangles(ranks.data());
  for (std::size_t i = 0; i < leaves.size(); i += Some::count) {
    Some some;
    some.each[0] = tree.leaf(leaves[i], i);
    packs[i] = some.each[0].pack;
    if constexpr (Some::count > 1) {
      // An odd one is taken twice, which needs no branch, and left out the second time.
      static constexpr std::array<std::int32_t, width> none{};
      some.each[1] = tree.leaf(leaves[std::min(i + 1, leaves.size() - 1)], i + 1);
      some.each[1].present = i + 1 < leaves.size() ? some.each[1].present : none.data();
      packs[i + 1] = some.each[1].pack;
    }
    for (unsigned first = 0; first < width; first += step) {
      triangles.add(probe.triangles(some, first, some.present(first)));
    }
    if constexpr (requires { probe.ended(); }) {
      if (probe.ended()) {
        return false;
      }
    }
  }
  for (unsigned next = 0; triangles.take(probe, next); probe.refresh()) {
    const PackedTriangle triangle{packs[Most > 1 ? next / width : 0], next % width};
    bool goes_on = false;
    if constexpr (std::is_same_v<Visitor, SunkVisitor>) {
      goes_on = visit(triangle, probe.is_sure(next));
    } else {
      goes_on = visit(triangle);
    }
    if (!goes_on) {
      return false;
    }
  }
  return true;
}

template <class Tree, class Probe, class Visitor>
HWY_INLINE void walk_surface(Tree tree, Probe& probe, const Visitor& visit) {
  traverse(tree, probe, [&](auto& leaves) HWY_ATTR {
    // Where the test of a leaf is cheap and has no branches, several are one more wave.
    if constexpr (requires { Probe::leaves_in_waves; }) {
      if (leaves.size() <= leaves_at_once) {
        return offer<leaves_at_once>(tree, probe, leaves.refs(), visit);
      }
    }
    // Otherwise the nearest come first, as many as one test takes.
    constexpr unsigned abreast = Leaves<typename Probe::LeafLanes>::count;
    Turn turn = leaves.turn();
    for (std::array<Ref, abreast> some{}; leaves.take(turn, probe, some[0]);) {
      const std::size_t count = abreast > 1 && leaves.take(turn, probe, some.back()) ? 2 : 1;
      if (!offer<abreast>(tree, probe, {some.data(), count}, visit)) {
        return false;
      }
    }
    return true;
  });
}

template <class Probe, class Visitor>
HWY_INLINE void walk(const SurfaceData& surface, Probe& probe, const Visitor& visit) {
  if (surface.kind == Kind::mesh) {
    walk_surface(MeshTree(static_cast<const MeshData&>(surface)), probe, visit);
  } else {
    walk_surface(FieldTree(static_cast<const FieldData&>(surface)), probe, visit);
  }
}

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
