// Many queries in one call, on several threads.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <ranges>
#include <type_traits>
#include <vector>

namespace sonde {

/// One numbered piece of a batch.
using Job = std::function<void(std::size_t)>;

/// Runs a batch's jobs. Implement it to use your own job system.
class Executor {
 public:
  /// Calls `job(0)` to `job(count - 1)`, in any order and on any threads, and returns when all are done. Jobs do not
  /// throw.
  virtual void run(std::size_t count, const Job& job) = 0;
  virtual ~Executor() = default;

 protected:
  Executor() = default;
  Executor(const Executor&) = default;
  Executor& operator=(const Executor&) = default;
};

/// An executor with threads of its own. A batch that finds it busy runs on the caller's thread.
class ThreadPool final : public Executor {
 public:
  /// `threads` counts the caller's, which works too. 0 means one for each core.
  explicit ThreadPool(unsigned threads = 0);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() override;

  void run(std::size_t count, const Job& job) override;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

namespace detail {
void run_batch(Executor& executor, std::size_t size, const std::function<void(std::size_t, std::size_t)>& piece);
}

/// Answers each of `queries` with `ask`, on the executor's threads, into `answers`, which is resized to fit. A bad
/// query fails alone. If `ask` throws, the first exception reaches the caller once all jobs have ended.
template <std::ranges::random_access_range Range, class Ask, class Answer>
void batch(Executor& executor, const Range& queries, const Ask& ask, std::vector<Answer>& answers) {
  static_assert(!std::is_same_v<Answer, bool>, "threads cannot share a std::vector<bool>: keep the query's result");
  answers.resize(std::ranges::size(queries));
  detail::run_batch(executor, answers.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      answers[i] = ask(std::ranges::begin(queries)[static_cast<std::ptrdiff_t>(i)]);
    }
  });
}

/// The same, returning the answers.
///
///     auto hits = sonde::batch(pool, rays, [&](const Ray& ray) { return view.raycast(ray); });
template <std::ranges::random_access_range Range, class Ask>
auto batch(Executor& executor, const Range& queries, const Ask& ask) {
  std::vector<std::invoke_result_t<const Ask&, std::ranges::range_reference_t<const Range>>> answers;
  batch(executor, queries, ask, answers);
  return answers;
}

}  // namespace sonde
