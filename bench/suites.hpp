// The measurements beside the table of queries. Each writes a Markdown table.
#pragma once

#include <ostream>

#include "engine.hpp"

namespace sonde::bench {

/// Jolt, where it is built in and wanted; otherwise empty.
struct Rival {
  std::function<std::unique_ptr<MovingEngine>(const std::vector<Body>&)> make{};
  std::function<double(const io::MeshArrays&)> time_mesh{};
};

/// For 300 frames, moves each dynamic body of `workload` by 8 cm and then makes 1,000 queries of its first task.
void measure_churn(std::ostream& out, const Workload& workload, const Rival& rival);
/// Building meshes, and the scene of `workload`.
void measure_building(std::ostream& out, const Workload& workload, const Rival& rival);
/// Batches on one thread and on two.
void measure_batches(std::ostream& out);
/// The bytes for each triangle, height sample and body.
void measure_memory(std::ostream& out, const Workload& workload);
/// Building and querying a million bodies and ten million triangles, beside a tenth of each.
void measure_growth(std::ostream& out);

}  // namespace sonde::bench
