// The three modes, as ways of keeping hits.
//
// A collector's `answer(run)` has `run` offer it hits, and returns what it made of them. Its `add` may lower the limit,
// and says whether the shape may give more.
#pragma once

#include <algorithm>
#include <tuple>
#include <utility>
#include <variant>

#include "scene/state.hpp"

namespace sonde::detail {

// Until a query ends, a character's hit keeps its shape's number, with this added, because ties are broken by it.
inline constexpr ShapeNumber character_mark = 1U << 31U;

template <class Item>
void unmark(Item& item) {
  if (item.shape >= character_mark) {
    item.shape.reset();
  }
}

inline bool comes_before(const Hit& a, const Hit& b) {
  return std::tie(a.distance, a.body.generation, a.shape, a.triangle, a.back_face) <
         std::tie(b.distance, b.body.generation, b.shape, b.triangle, b.back_face);
}

inline bool comes_before(const Overlap& a, const Overlap& b) {
  return a.body.generation != b.body.generation ? a.body.generation < b.body.generation : a.shape < b.shape;
}

// Names the shape that a hit or an overlap is on.
template <class Item>
Item& sign(Item& item, const Collider& collider) {
  item.body = collider.body();
  item.shape = collider.number | (collider.type == BodyType::character ? character_mark : 0);
  item.user_data = collider.user_data;
  return item;
}

class AnyCollector {
 public:
  using Answer = AnyHit;
  static constexpr Mode mode = Mode::any;

  template <class Run>
  [[gnu::always_inline]] static Answer answer(const Run& run) {
    AnyCollector collector;
    run(collector);
    return AnyHit(collector.found_);
  }

  bool add(const Hit& /*hit*/, const Collider& /*collider*/, bool /*blocking*/, double& /*limit*/) {
    found_ = true;
    return false;
  }

 private:
  bool found_ = false;
};

// Keeps the first in order of the hits that it is given, and shortens the query to it.
inline void keep_nearest(Result<Hit>& nearest, const Hit& hit, const Collider& collider, double& limit) {
  if (nearest && hit.distance >= nearest->distance) {
    if (Hit rival = hit; !comes_before(sign(rival, collider), *nearest)) {
      return;
    }
  }
  nearest.emplace(hit);
  sign(*nearest, collider).blocking = true;
  limit = std::max(hit.distance, 0.0);
}

class ClosestCollector {
 public:
  using Answer = Result<Hit>;
  static constexpr Mode mode = Mode::closest;

  template <class Run>
  [[gnu::always_inline]] static Answer answer(const Run& run) {
    Answer nearest;
    ClosestCollector collector(nearest);
    run(collector);
    if (nearest) {
      unmark(*nearest);
    }
    return nearest;
  }

  // Only blocking hits get here.
  bool add(const Hit& hit, const Collider& collider, bool /*blocking*/, double& limit) {
    keep_nearest(nearest_, hit, collider, limit);
    return false;
  }

 private:
  explicit ClosestCollector(Answer& nearest) : nearest_(nearest) {}

  Answer& nearest_;
};

// Keeps every item. Like the next, it has one written in place.
template <class Item>
class Growing {
 public:
  using Storage = std::vector<Item>;

  template <class Write>
  void add(const Write& write) {
    if (items_.empty()) {
      items_.reserve(960 / sizeof(Item));  // The most that allocators keep a cache for, about.
    }
    write(items_.emplace_back());
  }
  [[nodiscard]] std::span<Item> items() { return items_; }
  [[nodiscard]] static bool is_full() { return false; }
  [[nodiscard]] static bool overflowed() { return false; }
  void keep(std::size_t count) { items_.resize(count); }
  Storage take() { return std::move(items_); }

 private:
  Storage items_;
};

// Keeps the first items that fit in the caller's buffer. Once that is full it is a heap with the last on top.
template <class Item>
class Bounded {
 public:
  using Storage = std::span<Item>;

  explicit Bounded(Storage buffer) : buffer_(buffer) {}

  template <class Write>
  void add(const Write& write) {
    const auto before = [](const Item& a, const Item& b) { return comes_before(a, b); };
    if (!is_full()) [[likely]] {
      write(buffer_[size_++]);
      return;
    }
    Item item;
    write(item);
    if (!std::exchange(overflowed_, true)) {
      std::ranges::make_heap(buffer_, before);
    }
    if (!buffer_.empty() && before(item, buffer_.front())) {
      std::ranges::pop_heap(buffer_, before);
      buffer_.back() = item;
      std::ranges::push_heap(buffer_, before);
    }
  }
  [[nodiscard]] std::span<Item> items() { return buffer_.first(size_); }
  [[nodiscard]] bool is_full() const { return size_ == buffer_.size(); }
  [[nodiscard]] bool overflowed() const { return overflowed_; }
  void keep(std::size_t count) { size_ = count; }
  Storage take() { return items(); }

 private:
  Storage buffer_;
  std::size_t size_ = 0;
  bool overflowed_ = false;
};

template <class Store>
class AllCollector {
 public:
  using Answer = HitRange<typename Store::Storage>;
  static constexpr Mode mode = Mode::all;

  template <class Run, class... Buffer>
  [[gnu::always_inline]] static Answer answer(const Run& run, Buffer... buffer) {
    AllCollector collector(buffer...);
    run(collector);
    return collector.finish();
  }

  bool add(const Hit& hit, const Collider& collider, bool blocking, double& limit) {
    if constexpr (of_overlaps) {
      store_.add([&](Overlap& overlap) { sign(overlap, collider); });
    } else if (blocking) {
      keep_nearest(block_, hit, collider, limit);
    } else {
      store_.add([&](Hit& touch) { sign(touch = hit, collider).blocking = false; });
    }
    return true;
  }

 private:
  static constexpr bool of_overlaps = std::is_same_v<typename Answer::value_type, Overlap>;

  template <class... Buffer>
  explicit AllCollector(Buffer... buffer) : store_(buffer...) {}

  Answer finish() {
    const auto items = store_.items();
    if (items.size() > 1) {
      std::ranges::sort(items, [](const auto& a, const auto& b) { return comes_before(a, b); });
    }
    bool truncated = store_.overflowed();
    if constexpr (!of_overlaps) {
      if (block_) {
        const auto beyond = std::ranges::upper_bound(items, block_->distance, {}, &Hit::distance);
        store_.keep(static_cast<std::size_t>(beyond - items.begin()));
        truncated = store_.is_full();
        if (!truncated) {
          store_.add([&](Hit& last) { last = *block_; });
        }
      }
    }
    std::ranges::for_each(store_.items(), [](auto& item) { unmark(item); });
    return Answer(store_.take(), truncated);
  }

  Store store_;
  [[no_unique_address]] std::conditional_t<of_overlaps, std::monostate, Result<Hit>> block_;
};

}  // namespace sonde::detail
