#include "world/history.hpp"

#include <algorithm>

#include "world/support.hpp"

namespace sonde::detail {

History::History(std::size_t capacity, const Frame& first) : capacity_(std::max<std::size_t>(capacity, 1)) {
  records_.push_back(std::make_shared<const Record>(Record{first, {}}));
}

void History::add(const Frame& frame, std::vector<BodyId> travelled) {
  auto record = std::make_shared<const Record>(Record{frame, std::move(travelled)});
  const std::lock_guard lock(mutex_);
  if (records_.back()->frame.number == frame.number) {
    records_.back().swap(record);
    return;
  }
  records_.push_back(std::move(record));
  if (records_.size() > capacity_) {
    record = std::move(records_.front());
    records_.pop_front();
  }
}

Frame History::latest() const {
  const std::lock_guard lock(mutex_);
  return records_.back()->frame;
}

Result<Frame> History::find(std::uint64_t number) const {
  const std::lock_guard lock(mutex_);
  const std::uint64_t first = records_.front()->frame.number;
  if (number < first || number - first >= records_.size()) {
    return {};
  }
  return records_[number - first]->frame;
}

Result<Snapshot> History::at(double time) const {
  if (!std::isfinite(time)) {
    return report_to(latest().snapshot, invalid("time", text(time), "finite"));
  }
  // A time that the caller summed step by step still finds its frame, even the first or the last.
  const double rounding = 1e-9 + 1e-11 * std::abs(time);
  std::shared_ptr<const Record> before;
  std::shared_ptr<const Record> after;
  {
    const std::lock_guard lock(mutex_);
    const auto next =
        std::ranges::lower_bound(records_, time - rounding, {}, [](const auto& record) { return record->frame.time; });
    if (next != records_.end() && (*next)->frame.time <= time + rounding) {
      return (*next)->frame.snapshot;
    }
    if (next == records_.begin() || next == records_.end()) {
      return {};
    }
    before = *std::prev(next);
    after = *next;
  }
  const Frame& from = before->frame;
  const Frame& to = after->frame;
  const double fraction = (time - from.time) / (to.time - from.time);
  std::vector<BodyPose> poses;
  poses.reserve(after->travelled.size());
  for (const BodyId body : after->travelled) {
    if (from.snapshot.contains(body)) {
      poses.push_back({body, interpolate(*from.snapshot.pose(body), *to.snapshot.pose(body), fraction)});
    }
  }
  return from.snapshot.with_poses(poses);
}

}  // namespace sonde::detail
