// The fuzzing target for the scene and query readers.
#pragma once

#include <cstddef>
#include <cstdint>

/// Reads the first line as a scene, and answers the other lines as queries on it.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer looks for this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
