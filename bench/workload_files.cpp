// Reads workloads from scene and query files.
#include <fstream>
#include <iostream>
#include <set>
#include <stdexcept>

#include "workload.hpp"

namespace sonde::bench {
namespace {

namespace fs = std::filesystem;

template <class Subject>
void append(Task& task, const Subject& subject) {
  if (task.size() == 0) {
    task.queries = std::vector<Subject>{};
  }
  std::get<std::vector<Subject>>(task.queries).push_back(subject);
}

// A task for each kind and mode of query in the file.
std::vector<Task> read_tasks(const fs::path& file, io::QueryFormat& format) {
  std::ifstream in(file);
  if (!in) {
    throw std::runtime_error("cannot read " + file.string());
  }
  std::map<std::pair<std::size_t, Mode>, Task> groups;
  std::size_t left_out = 0;
  std::string line;
  for (int number = 1; std::getline(in, line); ++number) {
    const Result<io::Query> query = format.read(line);
    if (query.error()) {
      throw std::runtime_error(file.string() + ":" + std::to_string(number) + ": " + query.error().message);
    }
    if (query && (query->options || std::holds_alternative<Point>(query->subject))) {
      ++left_out;
    } else if (query) {
      std::visit(
          [&]<class Subject>(const Subject& subject) {
            if constexpr (!std::is_same_v<Subject, Point>) {
              append(groups[{query->subject.index(), query->mode}], subject);
            }
          },
          query->subject);
    }
  }
  if (left_out > 0) {
    std::cerr << file.string() << ": left out " << left_out
              << " closest-point queries and queries with options, which the peers cannot answer.\n";
  }
  std::vector<Task> tasks;
  for (auto& [key, task] : groups) {
    const std::array kinds{" ray", " sweep", " overlap"};
    const std::array modes{" any", " closest", " all"};
    task.mode = key.second;
    task.name = file.stem().string();
    if (groups.size() > 1) {
      task.name.append(kinds.at(key.first)).append(modes.at(static_cast<std::size_t>(task.mode)));
    }
    tasks.push_back(std::move(task));
  }
  return tasks;
}

Workload read_workload(const fs::path& folder, const Wanted& wanted) {
  const io::SceneDescription description = io::load_scene({folder / "scene.json"}).value();
  Workload workload;
  for (const io::BodyDescription& body : description.bodies) {
    workload.bodies.push_back(body.body);
  }
  Scene scene;
  io::add_bodies(scene, description).value();
  io::QueryFormat format(scene, description.geometries, folder);
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    if (file.extension() == ".jsonl" && wanted(file.stem().string())) {
      for (Task& task : read_tasks(file, format)) {
        workload.tasks.push_back(std::move(task));
      }
    }
  }
  return workload;
}

}  // namespace

Catalogue workloads_in(const fs::path& folder) {
  Catalogue catalogue;
  const auto consider = [&](const fs::path& path) {
    if (fs::exists(path / "scene.json")) {
      catalogue[fs::canonical(path).filename().string()] = [path](const Wanted& wanted) {
        return read_workload(path, wanted);
      };
    }
  };
  consider(folder);
  if (catalogue.empty()) {
    for (const fs::path& path : fs::directory_iterator(folder)) {
      consider(path);
    }
  }
  if (catalogue.empty()) {
    throw std::runtime_error("no scene.json in " + folder.string() + " or in its subfolders");
  }
  return catalogue;
}

}  // namespace sonde::bench
