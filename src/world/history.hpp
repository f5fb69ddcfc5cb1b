// The last frames, for any thread to read.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "sonde/world.hpp"

namespace sonde::detail {

class History {
 public:
  History(std::size_t capacity, const Frame& first);

  [[nodiscard]] bool keeps_past() const { return capacity_ > 1; }
  // `travelled` are the bodies that moved smoothly since the frame before. A frame replaces one of its number.
  void add(const Frame& frame, std::vector<BodyId> travelled);

  [[nodiscard]] Frame latest() const;
  [[nodiscard]] Result<Frame> find(std::uint64_t number) const;
  [[nodiscard]] Result<Snapshot> at(double time) const;

 private:
  struct Record {
    Frame frame;
    std::vector<BodyId> travelled;
  };

  std::size_t capacity_;
  mutable std::mutex mutex_;  // Held only to copy pointers, never while a snapshot is made or freed.
  std::deque<std::shared_ptr<const Record>> records_;
};

}  // namespace sonde::detail
