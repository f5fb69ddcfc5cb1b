#include "support/allocations.hpp"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

struct Counters {
  std::atomic<std::int64_t> allocated;
  std::atomic<std::int64_t> freed;
};

Counters& counters() {
  static constinit Counters instance;
  return instance;
}

std::int64_t size_of(void* block) { return static_cast<std::int64_t>(malloc_usable_size(block)); }

void* try_take(std::size_t size, std::align_val_t alignment = {}) noexcept {
  void* block = nullptr;
  const std::size_t boundary = std::max(static_cast<std::size_t>(alignment), alignof(std::max_align_t));
  if (posix_memalign(&block, boundary, std::max<std::size_t>(size, 1)) != 0) {
    return nullptr;
  }
  counters().allocated.fetch_add(size_of(block), std::memory_order_relaxed);
  return block;
}

void* take(std::size_t size, std::align_val_t alignment = {}) {
  void* block = try_take(size, alignment);
  if (block == nullptr) {
    throw std::bad_alloc();
  }
  return block;
}

void give_back(void* block) noexcept {
  counters().freed.fetch_add(size_of(block), std::memory_order_relaxed);
  std::free(block);
}

}  // namespace

std::int64_t sonde::test::allocated_bytes() { return counters().allocated; }
std::int64_t sonde::test::live_bytes() { return counters().allocated - counters().freed; }

// Every form, since a sanitizer's own would otherwise be paired with these.
void* operator new(std::size_t size) { return take(size); }
void* operator new[](std::size_t size) { return take(size); }
void* operator new(std::size_t size, std::align_val_t to) { return take(size, to); }
void* operator new[](std::size_t size, std::align_val_t to) { return take(size, to); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return try_take(size); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return try_take(size); }
void* operator new(std::size_t size, std::align_val_t to, const std::nothrow_t&) noexcept { return try_take(size, to); }
void* operator new[](std::size_t size, std::align_val_t to, const std::nothrow_t&) noexcept {
  return try_take(size, to);
}
void operator delete(void* block) noexcept { give_back(block); }
void operator delete[](void* block) noexcept { give_back(block); }
void operator delete(void* block, std::size_t) noexcept { give_back(block); }
void operator delete[](void* block, std::size_t) noexcept { give_back(block); }
void operator delete(void* block, std::align_val_t) noexcept { give_back(block); }
void operator delete[](void* block, std::align_val_t) noexcept { give_back(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { give_back(block); }
void operator delete[](void* block, std::size_t, std::align_val_t) noexcept { give_back(block); }
