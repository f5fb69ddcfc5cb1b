// Scenes, and the queries to time on them.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "sonde/io.hpp"

namespace sonde::bench {

/// Queries of one kind and mode: one row of the table.
struct Task {
  std::string name{};
  Mode mode = Mode::closest;
  std::variant<std::vector<Ray>, std::vector<Sweep>, std::vector<Volume>> queries{};

  [[nodiscard]] std::size_t size() const {
    return std::visit([](const auto& list) { return list.size(); }, queries);
  }
};

/// A scene and its tasks.
struct Workload {
  std::vector<Body> bodies{};
  std::vector<Task> tasks{};
};

/// Says by its name whether a task is wanted.
using Wanted = std::function<bool(const std::string&)>;
/// Workloads by name, each made only when it is asked for.
using Catalogue = std::map<std::string, std::function<Workload(const Wanted&)>>;

/// The workload in `folder`, or else those in its subfolders: each a scene.json beside any number of *.jsonl files.
Catalogue workloads_in(const std::filesystem::path& folder);

/// Five generated scenes with ten tasks each.
Catalogue own_workloads();

/// Scattered primitives and hulls at a fixed density, every tenth one dynamic.
Workload props(std::size_t count, const Wanted& wanted);

/// Rolling ground of about so many triangles, all of one size.
io::MeshArrays hills(std::size_t triangles);
/// The same ground as a height field.
HeightGrid hill_grid(std::uint32_t side);
/// Tasks in front of a mesh's faces.
std::vector<Task> tasks_near(const io::MeshArrays& mesh, double ray_length, const Wanted& wanted);

}  // namespace sonde::bench
