// The three modes, as ways of keeping hits. Each writes its `Answer` in place, and completes it at `finish`.
#pragma once

#include <algorithm>
#include <tuple>
#include <utility>

#include "sonde/query.hpp"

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

class AnyCollector {
 public:
  using Answer = AnyHit;
  static constexpr Mode mode = Mode::any;

  explicit AnyCollector(Answer& answer) : answer_(answer) {}

  bool add(const Hit& /*hit*/, double& /*limit*/) {
    found_ = true;
    return false;
  }
  void finish() { answer_ = AnyHit(found_); }

 private:
  Answer& answer_;
  bool found_ = false;
};

class ClosestCollector {
 public:
  using Answer = Result<Hit>;
  static constexpr Mode mode = Mode::closest;

  explicit ClosestCollector(Answer& answer) : answer_(answer) {}

  bool add(const Hit& hit, double& limit) {
    if (!answer_ || comes_before(hit, *answer_)) {
      answer_.emplace(hit);
      limit = std::max(hit.distance, 0.0);
    }
    return false;
  }
  void finish() {
    if (answer_) {
      unmark(*answer_);
    }
  }

 private:
  Answer& answer_;
};

// Keeps every item.
template <class Item>
class Growing {
 public:
  using Storage = std::vector<Item>;

  void add(const Item& item) {
    if (items_.empty()) {
      items_.reserve(960 / sizeof(Item));  // The most that allocators keep a cache for, about.
    }
    items_.push_back(item);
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

  void add(const Item& item) {
    const auto before = [](const Item& a, const Item& b) { return comes_before(a, b); };
    if (!is_full()) {
      buffer_[size_++] = item;
      return;
    }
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

  template <class... Buffer>
  explicit AllCollector(Answer& answer, Buffer... buffer) : answer_(answer), store_(buffer...) {}

  bool add(const Hit& hit, double& limit) {
    if constexpr (of_overlaps) {
      store_.add({hit.body, hit.shape, hit.user_data});
    } else if (!hit.blocking) {
      store_.add(hit);
    } else if (!block_ || comes_before(hit, *block_)) {
      block_.emplace(hit);
      limit = std::max(hit.distance, 0.0);
    }
    return true;
  }

  void finish() {
    const auto items = store_.items();
    std::ranges::sort(items, [](const auto& a, const auto& b) { return comes_before(a, b); });
    bool truncated = store_.overflowed();
    if constexpr (!of_overlaps) {
      if (block_) {
        const auto beyond = std::ranges::upper_bound(items, block_->distance, {}, &Hit::distance);
        store_.keep(static_cast<std::size_t>(beyond - items.begin()));
        truncated = store_.is_full();
        if (!truncated) {
          store_.add(*block_);
        }
      }
    }
    std::ranges::for_each(store_.items(), [](auto& item) { unmark(item); });
    answer_ = Answer(store_.take(), truncated);
  }

 private:
  static constexpr bool of_overlaps = std::is_same_v<typename Answer::value_type, Overlap>;

  Answer& answer_;
  Store store_;
  Result<Hit> block_;
};

}  // namespace sonde::detail
