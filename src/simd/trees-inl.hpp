// The three kinds of tree as the traversal sees them: bodies, meshes and height fields.
#if defined(SONDE_SIMD_TREES) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_TREES
#undef SONDE_SIMD_TREES
#else
#define SONDE_SIMD_TREES
#endif

#include "simd/probes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

struct BodyTree {
  const DynamicTree& tree;
  std::uint32_t layers;

  [[nodiscard]] HWY_INLINE const Node& node(Ref ref) const { return tree.node(ref); }
  HWY_INLINE void prefetch(Ref ref) const { prefetch_whole(tree.node((ref & leaf_bit) == 0 ? ref : 0)); }

  template <class Probe>
  [[nodiscard]] HWY_INLINE Lanes test(const Node& node, const Probe& probe, unsigned first) const {
    const hn::RebindToUnsigned<Tag> words;
    const auto shared = hn::And(hn::Load(words, &node.layers[first]), hn::Set(words, layers));
    const Lanes found = probe.boxes(node, first);
    return {hn::AndNot(hn::RebindMask(tag, shared == hn::Zero(words)), found.open), found.key};
  }
};

template <class Probe>
HWY_INLINE void walk(const Forest& forest, Probe& probe, ItemVisitor visit) {
  for (std::uint32_t i = 0; i < forest.trees.size(); ++i) {
    if (forest.trees[i] == nullptr) {
      continue;
    }
    BodyTree tree{*forest.trees[i], forest.layers};
    const bool more = traverse(
        tree, DynamicTree::root, probe,
        [&](Ref item) HWY_ATTR {
          const bool go_on = visit(item | (i * second_tree));
          probe.refresh();
          return go_on;
        },
        typename Probe::Order());
    if (!more) {
      return;
    }
  }
}

// Offers the triangles of `pack` that pass the probe and whose bits are in `present`. A visitor gets a lane, and
// the function that makes its triangle.
template <class Probe, class Source, class Visitor>
HWY_INLINE bool offer(Probe& probe, const TrianglePack& pack, unsigned present, const Source& triangle,
                      const Visitor& visit) {
  const auto test = [&](unsigned first) HWY_ATTR {
    alignas(32) static constexpr std::array<std::int32_t, width> lane_bits{1, 2, 4, 8, 16, 32, 64, 128};
    const auto there =
        hn::TestBit(hn::Set(word_tag, static_cast<std::int32_t>(present)), hn::Load(word_tag, &lane_bits[first]));
    return probe.triangles(pack, first, hn::RebindMask(tag, there));
  };
  if constexpr (std::is_same_v<typename Probe::Order, NearestFirst>) {
    Ranking ranking;
    ranking.fill(test);
    for (unsigned lane = 0; !ranking.empty() && ranking.take(probe.reach, lane); probe.refresh()) {
      if (!visit(triangle, lane)) {
        return false;
      }
    }
  } else {
    for (unsigned mask = passing(test); mask != 0;) {
      if (!visit(triangle, take_lowest(mask))) {
        return false;
      }
    }
  }
  return true;
}

// Surfaces have no layers, so their nodes are tested by the probe alone.
struct SurfaceTree {
  template <class Probe>
  static HWY_INLINE Lanes test(const Node& node, const Probe& probe, unsigned first) {
    return probe.boxes(node, first);
  }
};

struct MeshTree : SurfaceTree {
  const Node* nodes;
  const TrianglePack* packs;

  [[nodiscard]] HWY_INLINE const Node& node(Ref ref) const { return nodes[ref]; }
  HWY_INLINE void prefetch(Ref ref) const {
    // Chosen by index, since a branch on the kind of child could not be predicted.
    const std::array starts{reinterpret_cast<const char*>(nodes), reinterpret_cast<const char*>(packs)};
    const std::array offsets{ref * sizeof(Node), (ref & ~leaf_bit) / width * sizeof(TrianglePack)};
    prefetch_whole(*reinterpret_cast<const Node*>(starts[ref >> 31U] + offsets[ref >> 31U]));
  }
};

template <class Probe, class Visitor>
HWY_INLINE void walk(const MeshData& mesh, Probe& probe, const Visitor& visit) {
  MeshTree tree{{}, mesh.nodes.data(), mesh.packs.data()};
  traverse(
      tree, 0, probe,
      [&](Ref leaf) HWY_ATTR {
        const TrianglePack& pack = mesh.packs[leaf / width];
        __builtin_prefetch(&pack.numbers);
        const auto triangle = [&](unsigned lane) { return pack.triangle(lane); };
        return offer(probe, pack, (2U << (leaf % width)) - 1, triangle, visit);
      },
      typename Probe::Order());
}

// Makes a height field's nodes and leaves as they are visited.
class FieldTree : public SurfaceTree {
 public:
  Ref done = no_ref;  // A node that has been walked already, and is now taken as empty.

  explicit FieldTree(const FieldData& field) : field_(field) {}

  HWY_INLINE const Node& node(Ref ref) {
    const unsigned depth = FieldData::level_of(ref);
    const Cell cell = FieldData::cell_of(ref);
    const FieldData::Level& level = field_.levels[depth];

    const FieldData::Ranges& ranges =
        level.nodes[(cell.z >> level.shift_z) * level.columns + (cell.x >> level.shift_x)];
    prefetch_under(depth, cell);
    const hn::RebindToUnsigned<Tag> words;
    for (unsigned first = 0; first < width; first += step) {
      const auto children = hn::Load(words, &level.steps[first]) + hn::Set(words, ref);
      const auto place = [&](auto tiles) HWY_ATTR {
        return hn::ConvertTo(tag, hn::BitCast(word_tag, hn::And(tiles, hn::Set(words, FieldData::tile_mask))));
      };
      const Floats tile_x = place(children);
      const Floats tile_z = place(hn::ShiftRight<FieldData::tile_bits>(children));
      const Floats x = tile_x + tile_x;
      const Floats z = tile_z + tile_z;
      store(x, node_.rows[0], first);
      store(x + all(level.child_x), node_.rows[1], first);
      const Mask seen = hn::RebindMask(tag, children == hn::Set(words, done));
      store(hn::IfThenElse(seen, all(far_away), load(ranges.low, first)), node_.rows[2], first);
      store(load(ranges.high, first), node_.rows[3], first);
      store(z, node_.rows[4], first);
      store(z + all(level.child_z), node_.rows[5], first);
      hn::Store(children, words, &node_.children[first]);
    }
    return node_;
  }

  static HWY_INLINE void prefetch(Ref /*ref*/) {}

  // The triangles of the tile at `cell`: lane 2c + i is triangle i of the tile's cell c.
  HWY_INLINE const TrianglePack& pack(Cell cell, unsigned flips) {
    alignas(32) static constexpr Row second{0, 1, 0, 1, 0, 1, 0, 1};
    alignas(32) static constexpr Row right{0, 0, 1, 1, 0, 0, 1, 1};
    alignas(32) static constexpr Row beyond{0, 0, 0, 0, 1, 1, 1, 1};
    alignas(32) static constexpr std::array<std::uint32_t, width> cell_bit{1, 1, 2, 2, 4, 4, 8, 8};
    const hn::RebindToUnsigned<Tag> words;
    const float* heights = &field_.heights[cell.z * field_.stride + cell.x];
    for (unsigned first = 0; first < width; first += step) {
      const Floats one = all(1.0F);
      const Mask is_second = load(second, first) == one;
      const Mask is_right = load(right, first) == one;
      const Mask is_beyond = load(beyond, first) == one;
      const Mask flipped = hn::RebindMask(tag, hn::TestBit(hn::Set(words, flips), hn::Load(words, &cell_bit[first])));
      const auto height = [&](std::size_t dx, std::size_t dz) HWY_ATTR {
        const float* near = heights + dz * field_.stride + dx;
        const float* far = near + field_.stride;
        return hn::IfThenElse(is_beyond, hn::IfThenElse(is_right, all(far[1]), all(far[0])),
                              hn::IfThenElse(is_right, all(near[1]), all(near[0])));
      };
      const Floats x = load(right, first) + all(static_cast<float>(cell.x));
      const Floats z = load(beyond, first) + all(static_cast<float>(cell.z));
      const auto set = [&](unsigned corner, const Vectors& v) HWY_ATTR {
        store(v.x, pack_.corners[corner][0], first);
        store(v.y, pack_.corners[corner][1], first);
        store(v.z, pack_.corners[corner][2], first);
      };
      // The corners as `FieldData::triangle` has them.
      const Mask both = hn::And(is_second, flipped);
      const Mask either = hn::Or(is_second, flipped);
      set(0, {hn::IfThenElse(both, x + one, x), hn::IfThenElse(both, height(1, 0), height(0, 0)), z});
      set(1, {hn::IfThenElse(either, x, x + one), hn::IfThenElse(either, height(0, 1), height(1, 1)), z + one});
      set(2, {x + one, hn::IfThenElse(is_second, height(1, 1), height(1, 0)), z + load(second, first)});
    }
    return pack_;
  }

 private:
  // What lies under a node is known without reading the node, so both are fetched from memory at once.
  HWY_INLINE void prefetch_under(unsigned depth, Cell cell) const {
    if (depth == 1) {
      for (std::uint32_t row = 0; row <= 4; ++row) {
        __builtin_prefetch(&field_.heights[(cell.z + row) * field_.stride + cell.x]);
      }
      __builtin_prefetch(&field_.tiles[field_.tile_of(cell)]);
    } else if (depth == 2) {
      const FieldData::Level& below = field_.levels[1];
      for (std::uint32_t row = 0; row < 4; ++row) {
        const FieldData::Ranges* first =
            &below.nodes[std::min(cell.z / 4 + row, below.rows - 1) * below.columns + cell.x / 8];
        __builtin_prefetch(first);
        __builtin_prefetch(first + 1);
      }
    }
  }

  const FieldData& field_;
  Node node_;
  TrianglePack pack_;
};

// The cells under a probe's region. Directions are arithmetic, since branches on them could not be predicted.
class Footprint {
 public:
  HWY_INLINE Footprint(const FieldData& field, const Region& region) : sense_((region.heading < 0) | 1) {
    const auto cell_at = [&](Quad point) HWY_ATTR {
      return __builtin_convertvector(min(max(point, Quad{}), quad(field.reach) - 1), QuadBits);
    };
    // A float holds a cell's number to far better than this.
    const QuadBits low = cell_at(region.low - 0.02F);
    const QuadBits high = cell_at(region.high + 0.02F);
    from_ = sense_ < 0 ? high : low;
    to_ = sense_ < 0 ? low : high;
  }

  // How many of a level's nodes it reaches past the first, along each axis.
  [[nodiscard]] HWY_INLINE Cell beyond(const FieldData::Level& level) const {
    const auto along = [&](int axis, unsigned shift) {
      return static_cast<std::uint32_t>(std::abs((to_[axis] >> shift) - (from_[axis] >> shift)));
    };
    return {along(0, level.shift_x), along(2, level.shift_z)};
  }
  // For `most` of 0 or 1.
  [[nodiscard]] HWY_INLINE bool reaches_over(unsigned most, const FieldData::Level& level) const {
    return (beyond(level).x | beyond(level).z) > most;
  }

  // The node of a level that lies so many on from where the probe starts.
  [[nodiscard]] HWY_INLINE Ref node(const FieldData& field, unsigned depth, Cell on) const {
    const auto along = [&](int axis, unsigned shift, std::uint32_t nodes) {
      return static_cast<std::uint32_t>((from_[axis] >> shift) + sense_[axis] * static_cast<int>(nodes)) << shift;
    };
    const FieldData::Level& level = field.levels[depth];
    return FieldData::ref(depth, along(0, level.shift_x, on.x), along(2, level.shift_z, on.z));
  }

 private:
  QuadBits sense_;  // 1 or -1.
  QuadBits from_;
  QuadBits to_;
};

// No query descends from the root. A short one starts from the lowest level on which two nodes by two cover it. A long
// cast starts where it sets out and climbs, since most end nearby.
template <class Probe, class Visitor>
HWY_INLINE void walk(const FieldData& field, Probe& probe, const Visitor& visit) {
  Footprint footprint(field, probe.region());
  unsigned depth = 1;
  while (footprint.reaches_over(1, field.levels[depth]) && !(Probe::casts && depth > 2)) {
    ++depth;
  }
  const bool climbs = Probe::casts && depth > 2;
  depth = climbs ? 1 : depth;
  const Cell last = climbs ? Cell{} : footprint.beyond(field.levels[depth]);

  FieldTree tree(field);
  const auto leaf = [&](Ref ref) HWY_ATTR {
    const Cell tile = FieldData::cell_of(ref);
    const unsigned flags = field.tiles[field.tile_of(tile)];
    const unsigned there = flags >> 4U;
    const unsigned mask = 3 * ((there & 1U) | (there & 2U) << 1U | (there & 4U) << 2U | (there & 8U) << 3U);
    const auto triangle = [&](unsigned lane) {
      return field.triangle({tile.x + lane / 2 % 2, tile.z + lane / 4}, lane % 2);
    };
    return offer(probe, tree.pack(tile, flags), mask, triangle, visit);
  };

  for (Cell on{}; on.z <= last.z;) {
    const Ref start = footprint.node(field, depth, on);
    if (!traverse(tree, start, probe, leaf, typename Probe::Order())) {
      return;
    }
    if (!climbs) {
      on = {on.x ^ last.x, on.z + (on.x == last.x ? 1 : 0)};
    } else if (footprint = {field, probe.region()}; !footprint.reaches_over(0, field.levels[depth])) {
      return;
    } else {
      tree.done = start;
      ++depth;
    }
  }
}

template <class Probe, class Visitor>
HWY_INLINE void walk(const SurfaceData& surface, Probe& probe, const Visitor& visit) {
  if (surface.kind == Kind::mesh) {
    walk(static_cast<const MeshData&>(surface), probe, visit);
  } else {
    walk(static_cast<const FieldData&>(surface), probe, visit);
  }
}

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
