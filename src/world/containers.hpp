// Collections whose cost follows what changes, not what they hold.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "sonde/world.hpp"

namespace sonde::detail {

// The slot of an entity.
using Index = std::uint32_t;
inline constexpr Index no_index = ~Index{0};

// Slots, each once, in the order of insertion.
class IndexSet {
 public:
  void insert(Index index) {
    if (index >= member_.size()) {
      member_.resize(std::size_t{index} + 1);
    }
    if (member_[index] == 0) {
      member_[index] = 1;
      items_.push_back(index);
    }
  }

  void clear() {
    for (const Index index : items_) {
      member_[index] = 0;
    }
    items_.clear();
  }

  [[nodiscard]] bool contains(Index index) const { return index < member_.size() && member_[index] != 0; }
  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }
  [[nodiscard]] std::size_t size() const { return items_.size(); }

 private:
  std::vector<Index> items_;
  std::vector<std::uint8_t> member_;
};

// Unordered pairs of slots, found from either side, each with the frame in which it was last seen.
class Pairs {
 public:
  struct Link {
    Index other = 0;
    std::uint32_t seen = 0;  // Only ever compared with the present frame, so it may wrap.
  };

  [[nodiscard]] std::span<const Link> of(Index index) const {
    return index < links_.size() ? std::span(links_[index]) : std::span<const Link>();
  }

  // Marks a pair as seen. False if there is no such pair.
  bool see(Index a, Index b, std::uint64_t frame) {
    if (std::max(a, b) >= links_.size()) {
      return false;
    }
    const auto link = find(a, b);
    if (link == links_[a].end() || link->other != b) {
      return false;
    }
    link->seen = find(b, a)->seen = static_cast<std::uint32_t>(frame);
    return true;
  }

  void add(Index a, Index b, std::uint64_t frame) {
    links_.resize(std::max(links_.size(), std::size_t{std::max(a, b)} + 1));
    links_[a].insert(find(a, b), {b, static_cast<std::uint32_t>(frame)});
    links_[b].insert(find(b, a), {a, static_cast<std::uint32_t>(frame)});
  }

  // Removes those of a slot's pairs that were not seen in `frame`, or with no frame all, telling `ended` the partners.
  template <class Ended>
  void drop(Index index, std::optional<std::uint64_t> frame, const Ended& ended) {
    if (index < links_.size()) {
      std::erase_if(links_[index], [&](const Link& link) {
        if (frame && link.seen == static_cast<std::uint32_t>(*frame)) {
          return false;
        }
        links_[link.other].erase(find(link.other, index));
        ended(link.other);
        return true;
      });
    }
  }

  void clear() { links_.clear(); }

 private:
  std::vector<Link>::iterator find(Index a, Index b) {
    return std::ranges::lower_bound(links_[a], b, {}, &Link::other);
  }

  std::vector<std::vector<Link>> links_;  // Each sorted.
};

// Callbacks that may add and remove callbacks, themselves included.
template <class Argument>
class Signal {
 public:
  using Function = std::function<void(Argument)>;

  void add(CallbackId id, Function function) {
    entries_.push_back({id, std::make_shared<const Function>(std::move(function))});
  }

  bool remove(CallbackId id) {
    return std::erase_if(entries_, [&](const Entry& entry) { return entry.id == id; }) != 0;
  }

  [[nodiscard]] bool empty() const { return entries_.empty(); }

  // Calls those that are there now, unless removed meanwhile. Keeps the first exception in `thrown`.
  void send(Argument argument, std::exception_ptr& thrown) {
    if (empty()) {
      return;
    }
    const CallbackId last = entries_.back().id;
    for (auto next = entries_.begin(); next != entries_.end() && next->id <= last;) {
      const Entry entry = *next;
      try {
        (*entry.function)(argument);
      } catch (...) {
        thrown = thrown ? thrown : std::current_exception();
      }
      next = std::ranges::upper_bound(entries_, entry.id, {}, &Entry::id);
    }
  }

 private:
  struct Entry {
    CallbackId id;
    std::shared_ptr<const Function> function;
  };
  std::vector<Entry> entries_;  // By id.
};

}  // namespace sonde::detail
