// Counts what a program allocates. Link `sonde_test_allocations`, which replaces operator new.
#pragma once

#include <cstdint>

namespace sonde::test {

/// The bytes that operator new has given out and operator delete has not had back.
std::int64_t live_bytes();
/// The bytes that operator new has ever given out.
std::int64_t allocated_bytes();

/// The bytes that `work` allocates, freed or not.
template <class Work>
std::int64_t bytes_allocated_by(const Work& work) {
  const std::int64_t before = allocated_bytes();
  work();
  return allocated_bytes() - before;
}

}  // namespace sonde::test
