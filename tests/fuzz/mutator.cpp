// Random bytes seldom leave JSON whole, so most mutations here swap a number for an awkward one.
#include <array>
#include <cstdint>
#include <random>
#include <string>

// NOLINTBEGIN(readability-identifier-naming): these are libFuzzer's names.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  // NOLINTEND(readability-identifier-naming)
  constexpr std::array numbers{"0",     "1",     "2",      "0.5",    "3",   "32",  "1.0000001", "4294967295", "1e-6",
                               "1e-20", "1e-40", "1e-170", "5e-324", "1e6", "1e9", "1e12",      "1e39",       "1e308"};
  std::mt19937 random(seed);
  std::string text(data, data + size);
  const std::size_t start = text.find_first_of("-0123456789", random() % (size + 1));
  if (start == std::string::npos || random() % 4 == 0) {
    return LLVMFuzzerMutate(data, size, max_size);
  }
  const std::size_t end = text.find_first_not_of("-+.e0123456789", start);
  const std::string sign = random() % 4 == 0 ? "-" : "";
  text.replace(start, end - start, sign + numbers.at(random() % numbers.size()));
  return text.copy(reinterpret_cast<char*>(data), max_size);
}
