// A height field as a tree, and where in it a walk starts.
#if defined(SONDE_SIMD_FIELD) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_FIELD
#undef SONDE_SIMD_FIELD
#else
#define SONDE_SIMD_FIELD
#endif

#include "simd/probes-inl.hpp"
#include "simd/queue-inl.hpp"
#include "simd/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

// The most leaves of a surface that a walk has in hand.
inline constexpr unsigned leaves_at_once = 16;

// The cells under a probe's region. Directions are arithmetic, since branches on them could not be predicted.
class Footprint {
 public:
  HWY_INLINE Footprint(const FieldData& field, const Region& region) : sense_((region.heading < 0) | 1) {
    const auto nearest_cell = [&](Quad point) HWY_ATTR {
      return __builtin_convertvector(min(max(point, Quad{}), field.rough_reach - 1), QuadBits);
    };
    // A float holds a cell's number to far better than this.
    const QuadBits low = nearest_cell(region.low - 0.02F);
    const QuadBits high = nearest_cell(region.high + 0.02F);
    from_ = sense_ < 0 ? high : low;
    to_ = sense_ < 0 ? low : high;
  }

  [[nodiscard]] HWY_INLINE Ref first_tile() const { return tile(from_); }
  [[nodiscard]] HWY_INLINE Ref last_tile() const { return tile(to_); }

  // How many of a level's nodes it reaches past the first, along each axis.
  [[nodiscard]] HWY_INLINE Cell beyond(const FieldData::Level& level) const {
    const auto along = [&](int axis, unsigned shift) {
      return static_cast<std::uint32_t>(std::abs((to_[axis] >> shift) - (from_[axis] >> shift)));
    };
    return {along(0, level.shift_x), along(2, level.shift_z)};
  }
  // Whether two nodes by two are too few.
  [[nodiscard]] HWY_INLINE bool reaches_over(const FieldData::Level& level) const {
    return (beyond(level).x | beyond(level).z) > 1;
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
  static HWY_INLINE Ref tile(QuadBits cell) {
    return FieldData::ref(0, static_cast<std::uint32_t>(cell[0]), static_cast<std::uint32_t>(cell[2])) & ~leaf_bit;
  }

  QuadBits sense_;  // 1 or -1.
  QuadBits from_;
  QuadBits to_;
};

// The boxes of the children of a node whose first cell is at `x` and `z`.
struct FieldBoxes {
  const FieldData::Level& level;
  const FieldData::Ranges& ranges;
  Floats x;
  Floats z;

  [[nodiscard]] HWY_INLINE Floats plane(std::size_t axis, std::size_t side, unsigned first) const {
    return axis == 1 ? load_side(ranges.low, side, first)
                     : load_side(level.sides[axis], side, first) + (axis == 0 ? x : z);
  }
};

// Makes a height field's nodes and leaves as they are visited.
class FieldTree {
 public:
  static constexpr unsigned breadth = 16;

  explicit FieldTree(const FieldData& field) : field_(field) {}

  static HWY_INLINE bool is_eager() { return true; }

  // No query descends from the root. A short one starts from the lowest level on which two nodes by two cover it. A
  // long cast starts from the node that it sets out in and from those above that, since most end nearby.
  template <class Probe, class Nodes>
  HWY_INLINE void plant(const Probe& probe, Nodes& nodes) {
    const Region region = probe.region();
    const Footprint footprint(field_, region);
    if (Probe::casts && field_.levels.size() > 2 && footprint.reaches_over(field_.levels[2])) {
      home_ = footprint.first_tile();
      prefetch_under(field_.levels[1].node_over(home_));
      nodes.push(field_.levels[1].node_over(home_));
      nodes.push(field_.levels[2].node_over(home_));
      // One that goes down is likely to end within those.
      waits_ = region.heading[1] < 0;
      if (!waits_) {
        plant_above(footprint, nodes);
      }
      return;
    }
    unsigned depth = 1;
    while (footprint.reaches_over(field_.levels[depth])) {
      ++depth;
    }
    const Cell last = footprint.beyond(field_.levels[depth]);
    for (Cell on{}; on.z <= last.z; on = {on.x ^ last.x, on.z + (on.x == last.x ? 1 : 0)}) {
      const Ref start = footprint.node(field_, depth, on);
      prefetch_under(start);
      nodes.push(start);
    }
  }

  template <class Probe, class Nodes>
  HWY_INLINE void plant_more(const Probe& probe, Nodes& nodes) {
    if (Probe::casts && std::exchange(waits_, false)) {
      plant_above(Footprint(field_, probe.region()), nodes);
    }
  }

  template <class Probe>
  HWY_INLINE void test(Ref ref, const Probe& probe, Findings& found) const {
    const Cell cell = FieldData::cell_of(ref);
    const FieldData::Level& level = field_.levels[FieldData::level_of(ref)];
    const auto place = [&](Words doubled) HWY_ATTR {
      return hn::ConvertTo(tag, hn::And(doubled, all_words(2 * FieldData::tile_mask)));
    };
    const Words refs = all_words(ref);
    const FieldBoxes boxes{level, level.ranges_over(cell), place(refs + refs),
                           place(hn::ShiftRight<FieldData::tile_bits - 1>(refs))};
    const auto children = [&](unsigned first) HWY_ATTR { return load(level.steps, first) + refs; };
    found.fill<Probe::ranks>(
        [&](unsigned first) SONDE_IN_PLACE {
          Lanes met = probe.boxes(boxes, first);
          if constexpr (Probe::casts) {
            const Words away = hn::And(hn::Xor(children(first), all_words(home_)), all_words(level.child_place));
            met.open = hn::AndNot(hn::RebindMask(tag, away == hn::Zero(word_tag)), met.open);
          }
          return met;
        },
        children);
  }

  // The triangles last until the slot is used again.
  HWY_INLINE Leaf leaf(Ref ref, std::size_t slot) {
    return tile_triangles(field_, FieldData::cell_of(ref), packs_[slot]);
  }

 private:
  // The nodes over the start from the third level up, until one covers the footprint.
  template <class Nodes>
  HWY_INLINE void plant_above(const Footprint& footprint, Nodes& nodes) const {
    const Ref apart = home_ ^ footprint.last_tile();
    for (const FieldData::Level* level = &field_.levels[2]; (apart & level->place) != 0;) {
      nodes.push((++level)->node_over(home_));
    }
  }

  // What lies under a node is known without reading the node, so both are fetched from memory at once.
  HWY_INLINE void prefetch_under(Ref ref) const {
    const unsigned depth = FieldData::level_of(ref);
    const Cell cell = FieldData::cell_of(ref);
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
  Ref home_ = FieldData::no_tile;  // The nodes above this tile are started from, and so are not entered from above.
  bool waits_ = false;             // For `plant_more`.
  std::array<TrianglePack, leaves_at_once> packs_;
};

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
