// Where errors go besides the result of the call.
#include <chrono>
#include <cstdio>
#include <mutex>

#include "scene/state.hpp"

namespace sonde::detail {
namespace {

// A client that sends bad input every frame must not flood the log.
class LimitedLog {
 public:
  void write(const Error& error) {
    const std::scoped_lock lock(mutex_);
    if (const auto now = std::chrono::steady_clock::now(); written_ == 0 || now - period_start_ >= period) {
      period_start_ = now;
      written_ = 0;
    }
    if (written_ == lines_per_period) {
      ++skipped_;
      return;
    }
    ++written_;
    const std::string before = skipped_ > 0 ? " (and " + std::to_string(skipped_) + " earlier errors not shown)" : "";
    static_cast<void>(std::fprintf(stderr, "sonde: %s%s\n", error.message.c_str(), before.c_str()));
    skipped_ = 0;
  }

 private:
  static constexpr std::chrono::seconds period{10};
  static constexpr int lines_per_period = 10;

  std::mutex mutex_;
  std::chrono::steady_clock::time_point period_start_;
  int written_ = 0;
  std::uint64_t skipped_ = 0;
};

}  // namespace

std::shared_ptr<const ErrorHandler> default_error_handler() {
  return std::make_shared<const ErrorHandler>(
      [log = std::make_shared<LimitedLog>()](const Error& error) { log->write(error); });
}

Error View::report(Error error) const {
  // A handler whose own calls fail is not told of that, or it might never end.
  thread_local bool reporting = false;
  // A copy, in case the handler replaces itself.
  if (const auto current = handler; current && *current && !reporting) {
    reporting = true;
    const auto done = [](bool* flag) { *flag = false; };
    const std::unique_ptr<bool, decltype(done)> guard(&reporting);
    (*current)(error);
  }
  return error;
}

}  // namespace sonde::detail
