// Lists of the nodes, leaves or triangles that have passed a test, which are filled and searched without branches.
#if defined(SONDE_SIMD_QUEUE) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_QUEUE
#undef SONDE_SIMD_QUEUE
#else
#define SONDE_SIMD_QUEUE
#endif

#include <bit>

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

// What a test found in eight lanes.
struct Findings {
  alignas(32) std::array<std::int32_t, width> refs;
  Row keys;
  unsigned open;

  template <bool Ranks, class Test, class Name>
  HWY_INLINE void fill(const Test& test, const Name& name) {
    unsigned mask = 0;
    for (unsigned first = 0; first < width; first += step) {
      const Lanes found = test(first);
      hn::Store(name(first), word_tag, &refs[first]);
      if constexpr (Ranks) {
        store(found.key, keys, first);
      }
      mask |= bits(found.open) << first;
    }
    open = mask;
  }

  [[nodiscard]] HWY_INLINE unsigned leaf_lanes() const {
    unsigned mask = 0;
    for (unsigned first = 0; first < width; first += step) {
      mask |= bits(hn::RebindMask(tag, hn::Load(word_tag, &refs[first]) < hn::Zero(word_tag))) << first;
    }
    return mask;
  }
};

// Where a queue keeps its entries. Its size is kept apart from them, so that it can stay in a register.
template <unsigned Capacity, bool Ranks>
struct Shelf {
  static constexpr bool ranks = Ranks;

  std::array<std::int32_t, Capacity + width> refs;
  std::array<float, Ranks ? Capacity + width : 0> keys;
};

// For each set of lanes, their numbers.
static constexpr auto lanes_of = [] {
  std::array<std::array<std::uint8_t, width>, 1U << step> table{};
  for (unsigned set = 0; set < table.size(); ++set) {
    for (unsigned rest = set, count = 0; rest != 0; rest &= rest - 1) {
      table[set][count++] = static_cast<std::uint8_t>(std::countr_zero(rest));
    }
  }
  return table;
}();

// Moves a set of a vector's lanes to its front.
class Picked {
 public:
  HWY_INLINE explicit Picked(std::size_t set)
      : set_(set), order_(hn::PromoteTo(word_tag, hn::LoadU(hn::Rebind<std::uint8_t, Tag>(), lanes_of[set].data()))) {}

  template <class V>
  HWY_INLINE V operator()(V lanes) const {
    return hn::TableLookupLanes(lanes, hn::IndicesFromVec(tag_of<V>, order_));
  }
  [[nodiscard]] HWY_INLINE std::size_t count() const { return static_cast<std::size_t>(std::popcount(set_)); }

 private:
  std::size_t set_;
  Words order_;
};

// The most entries that a queue can choose the nearest of, less one.
inline constexpr std::int32_t place_bits = 511;
inline constexpr std::int32_t no_rank = std::numeric_limits<std::int32_t>::max();

// How far one has got through some entries of a queue.
struct Turn {
  std::size_t floor;
  std::size_t end;
  std::int32_t next;  // A rank or, where there are no keys, an index.
};

template <class Shelf>
class Queue {
 public:
  HWY_INLINE explicit Queue(Shelf& shelf) : shelf_(shelf) {}

  [[nodiscard]] HWY_INLINE std::size_t size() const { return size_; }
  HWY_INLINE Ref operator[](std::size_t i) const { return static_cast<Ref>(shelf_.refs[i]); }
  [[nodiscard]] HWY_INLINE std::span<const Ref> refs() const {
    return {reinterpret_cast<const Ref*>(shelf_.refs.data()), size_};
  }
  HWY_INLINE void cut(std::size_t size) { size_ = size; }

  // With no key, so it is not for `take`.
  HWY_INLINE void push(Ref ref) { shelf_.refs[size_++] = static_cast<std::int32_t>(ref); }

  // Those of `lanes` that are open.
  HWY_INLINE void push(const Findings& found, unsigned lanes) {
    for (unsigned first = 0; first < width; first += step) {
      const Picked picked((found.open & lanes) >> first & ((1U << step) - 1));
      hn::StoreU(picked(hn::Load(word_tag, &found.refs[first])), word_tag, &shelf_.refs[size_]);
      if constexpr (Shelf::ranks) {
        hn::StoreU(picked(load(found.keys, first)), tag, &shelf_.keys[size_]);
      }
      size_ += picked.count();
    }
  }

  // Starts to go through the entries from `floor` up.
  [[nodiscard]] HWY_INLINE Turn turn(std::size_t floor = 0) const {
    Turn turn{floor, size_, static_cast<std::int32_t>(floor)};
    if constexpr (Shelf::ranks) {
      turn.next = least_rank(turn, std::numeric_limits<std::int32_t>::min());
    }
    return turn;
  }

  // With keys, only entries that are not strictly beyond the probe's reach count.
  template <class Probe>
  [[nodiscard]] static HWY_INLINE bool has_more(const Turn& turn, const Probe& probe) {
    if constexpr (Shelf::ranks) {
      return turn.next <= (std::bit_cast<std::int32_t>(probe.reach) | place_bits);
    } else {
      return static_cast<unsigned>(turn.next) != turn.end;
    }
  }

  // Gives the next entry, which is the nearest if they have keys. Finding the least each time has no branches to
  // mispredict, as sorting would, and it is done a turn ahead.
  template <class Probe>
  HWY_INLINE bool take(Turn& turn, const Probe& probe, Ref& ref) const {
    if (!has_more(turn, probe)) {
      return false;
    }
    if constexpr (Shelf::ranks) {
      if (turn.next == no_rank) {
        __builtin_unreachable();  // It is beyond every reach, which GCC cannot tell.
      }
      ref = (*this)[turn.floor + static_cast<unsigned>(turn.next & place_bits)];
      turn.next = least_rank(turn, turn.next + 1);
    } else {
      ref = (*this)[static_cast<unsigned>(turn.next++)];
    }
    return true;
  }

 private:
  // The least from `from` on. Floats order as their bits do. The place replaces the lowest of them, which only rounds a
  // bound down.
  [[nodiscard]] HWY_INLINE std::int32_t least_rank(const Turn& turn, std::int32_t from) const {
    if (turn.end == turn.floor + 1) {
      const std::int32_t rank = std::bit_cast<std::int32_t>(shelf_.keys[turn.floor]) & ~place_bits;
      return rank < from ? no_rank : rank;
    }
    const Words count = all_words(static_cast<unsigned>(turn.end - turn.floor));
    const Words none = all_words(no_rank);
    Words least = none;
    Words places = lane_numbers(0);
    std::size_t i = turn.floor;
    do {
      const Words rank =
          hn::OrAnd(places, hn::BitCast(word_tag, hn::LoadU(tag, &shelf_.keys[i])), all_words(~place_bits));
      least = hn::Min(least, hn::IfThenElse(hn::AndNot(rank < all_words(from), places < count), rank, none));
      places = places + all_words(step);
      i += step;
    } while (i < turn.end);
    return hn::GetLane(hn::MinOfLanes(word_tag, least));
  }

  Shelf& shelf_;
  std::size_t size_ = 0;
};

// The lanes of a few tests, of which the open ones are taken nearest first. Most often only one is, so they are neither
// packed nor sorted.
template <class V>
class Ranking {
 public:
  HWY_INLINE explicit Ranking(std::int32_t* room) : ranks_(room) {}

  HWY_INLINE void add(const LanesOf<V>& found) {
    const hn::Vec<Of> rank = hn::OrAnd(places_, hn::BitCast(of, found.key), hn::Set(of, ~place_bits));
    const hn::Vec<Of> kept = hn::IfThenElse(hn::RebindMask(of, found.open), rank, hn::Set(of, no_rank));
    hn::StoreU(kept, of, ranks_ + size_);
    least_ = hn::Min(least_, kept);
    places_ = places_ + hn::Set(of, std::int32_t{step});
    size_ += step;
  }

  // Gives the place of the next lane that is not strictly beyond the probe's reach. One that does not rank has keys of
  // 0.
  template <class Probe>
  HWY_INLINE bool take(const Probe& probe, unsigned& place) {
    std::int32_t last = place_bits;
    if constexpr (Probe::ranks) {
      last |= std::bit_cast<std::int32_t>(probe.reach);
    }
    if (hn::AllTrue(of, least_ > hn::Set(of, last))) {
      return false;
    }
    const hn::Vec<Of> taken = hn::MinOfLanes(of, least_);
    place = static_cast<unsigned>(hn::GetLane(taken) & place_bits);
    least_ = hn::Set(of, no_rank);
    for (std::size_t i = 0; i < size_; i += step) {
      const hn::Vec<Of> rank = hn::LoadU(of, ranks_ + i);
      least_ = hn::Min(least_, hn::IfThenElse(rank > taken, rank, hn::Set(of, no_rank)));
    }
    return true;
  }

 private:
  using Of = hn::RebindToSigned<hn::DFromV<V>>;
  static constexpr Of of{};
  static constexpr std::size_t step = hn::MaxLanes(of);

  std::int32_t* ranks_;
  std::size_t size_ = 0;
  hn::Vec<Of> places_ = lane_numbers<Of>(0);
  hn::Vec<Of> least_ = hn::Set(of, no_rank);
};

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
