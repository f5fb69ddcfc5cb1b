// The instruction set that queries run on. Sonde picks the best by itself, and answers are the same on all, so this
// is for benchmarks and tests.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sonde/result.hpp"

namespace sonde {

/// The instruction sets that are built in and that this processor has, best first, such as "AVX3" (AVX-512), "AVX2",
/// "SSE4" or "NEON".
std::vector<std::string> instruction_sets();

/// The one in use.
std::string instruction_set();

/// Switches the whole process to one of `instruction_sets()`.
Status use_instruction_set(std::string_view name);

}  // namespace sonde
