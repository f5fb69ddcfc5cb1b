// Events from when they are found to when they are sent.
#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include "sonde/entity.hpp"

namespace sonde::detail {

// An event of a pair, in the order of sending: by the bodies' order of adding, and an end before a new beginning.
struct PairEvent {
  std::pair<std::uint64_t, std::uint64_t> order;
  PairPhase phase = PairPhase::begin;
  EntityId first;
  EntityId second;
  std::vector<ContactPoint> points;
};

class PairEvents {
 public:
  void add(PairEvent event) { queue_.push_back(std::move(event)); }

  // Sends what is queued now. A pair that lost a body before its beginning was sent is never heard of, so that only
  // an end can name an entity that is gone.
  template <class Exists, class Send>
  void flush(const Exists& exists, const Send& send) {
    std::vector<PairEvent> events;
    events.swap(queue_);
    std::ranges::stable_sort(events, {}, &PairEvent::order);
    for (const PairEvent& event : events) {
      if (event.phase == PairPhase::end) {
        if (unheard_.erase(event.order) == 0) {
          send(event);
        }
      } else if (exists(event.first) && exists(event.second)) {
        send(event);
      } else if (event.phase == PairPhase::begin) {
        unheard_.insert(event.order);
      }
    }
  }

 private:
  std::vector<PairEvent> queue_;
  std::set<std::pair<std::uint64_t, std::uint64_t>> unheard_;
};

}  // namespace sonde::detail
