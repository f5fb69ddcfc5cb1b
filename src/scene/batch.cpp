#include "sonde/batch.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

namespace sonde {

struct ThreadPool::Impl {
  std::atomic<bool> busy = false;
  std::mutex mutex;
  std::condition_variable_any changed;
  // The batch under way, if any.
  const Job* job = nullptr;
  std::size_t count = 0;
  std::atomic<std::size_t> next = 0;
  unsigned working = 0;
  std::vector<std::jthread> workers;  // Last, so that they end before the rest does.

  void drain(const Job& current) {
    for (std::size_t i = next++; i < count; i = next++) {
      current(i);
    }
  }

  void work(const std::stop_token& stop) {
    std::unique_lock lock(mutex);
    while (changed.wait(lock, stop, [&] { return job != nullptr && next < count; })) {
      const Job& current = *job;
      ++working;
      lock.unlock();
      drain(current);
      lock.lock();
      if (--working == 0) {
        changed.notify_all();
      }
    }
  }
};

ThreadPool::ThreadPool(unsigned threads) : impl_(std::make_unique<Impl>()) {
  for (unsigned i = 1; i < (threads != 0 ? threads : std::thread::hardware_concurrency()); ++i) {
    impl_->workers.emplace_back([impl = impl_.get()](const std::stop_token& stop) { impl->work(stop); });
  }
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::run(std::size_t count, const Job& job) {
  if (count < 2 || impl_->busy.exchange(true)) {
    for (std::size_t i = 0; i < count; ++i) {
      job(i);
    }
    return;
  }
  std::unique_lock lock(impl_->mutex);
  impl_->job = &job;
  impl_->count = count;
  impl_->next = 0;
  lock.unlock();
  impl_->changed.notify_all();
  impl_->drain(job);
  lock.lock();
  impl_->changed.wait(lock, [&] { return impl_->working == 0; });
  impl_->job = nullptr;
  impl_->busy = false;
}

void detail::run_batch(Executor& executor, std::size_t size,
                       const std::function<void(std::size_t, std::size_t)>& piece) {
  // Pieces large enough to be worth handing over, and many enough to even out.
  const std::size_t length = std::clamp<std::size_t>(size / 64, 8, 256);
  std::atomic_flag failed;
  std::exception_ptr failure;
  executor.run((size + length - 1) / length, [&](std::size_t i) {
    try {
      piece(i * length, std::min(size, (i + 1) * length));
    } catch (...) {
      if (!failed.test_and_set()) {
        failure = std::current_exception();
      }
    }
  });
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace sonde
