// `sonde bench`: times queries as a program would make them, with all reading and sorting done beforehand.
#include <algorithm>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <set>

#include "commands.hpp"
#include "input.hpp"
#include "io/json.hpp"
#include "sonde/batch.hpp"
#include "sonde/simd.hpp"

namespace sonde::app {
namespace {

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Reading a file builds its geometry too, so the two can only be told apart by building again.

double seconds_to_build(const ConvexHull& hull) {
  return seconds_of([&] { must(ConvexHull::make(hull.vertices())); });
}

double seconds_to_build(const TriangleMesh& mesh) {
  io::MeshArrays arrays;
  for (const Triangle& triangle : mesh.triangles()) {
    const auto first = static_cast<std::uint32_t>(arrays.vertices.size());
    arrays.vertices.insert(arrays.vertices.end(), triangle.vertices.begin(), triangle.vertices.end());
    arrays.triangles.push_back({first, first + 1, first + 2});
  }
  return seconds_of([&] { must(TriangleMesh::make(arrays.vertices, arrays.triangles)); });
}

double seconds_to_build(const HeightField& field) {
  return seconds_of([grid = field.grid()] { must(HeightField::make(grid)); });
}

double seconds_to_build_geometry(const io::SceneDescription& description) {
  double seconds = 0;
  std::set<const void*> built;
  const auto add = [&](const auto& geometry) {
    if constexpr (requires { geometry.data(); }) {
      seconds += built.insert(&geometry.data()).second ? seconds_to_build(geometry) : 0;
    }
  };
  for (const io::BodyDescription& item : description.bodies) {
    for (const Shape& shape : item.body.shapes) {
      std::visit(add, shape.geometry);
    }
  }
  return seconds;
}

// Makes some queries once, and returns the number of hits.
using Pass = std::function<std::size_t()>;

// Queries of one kind and mode, all with options or all without.
struct Group {
  std::vector<const io::Query*> queries;
  std::size_t most_hits = 0;
};

template <class Item, class Count>
Pass pass_over(std::vector<Item> items, Executor* executor, Count count) {
  if (executor != nullptr) {
    return [items = std::move(items), executor, count, counts = std::vector<std::size_t>()]() mutable {
      batch(*executor, items, count, counts);
      return std::reduce(counts.begin(), counts.end());
    };
  }
  return [items = std::move(items), count] {
    std::size_t hits = 0;
    for (const Item& item : items) {
      hits += count(item);
    }
    return hits;
  };
}

template <class Subject, class Count>
Pass pass_of(const Group& group, Executor* executor, Count count) {
  using Filtered = std::pair<Subject, const Filter*>;
  std::vector<Subject> plain;
  std::vector<Filtered> filtered;
  for (const io::Query* query : group.queries) {
    if (query->options) {
      filtered.emplace_back(std::get<Subject>(query->subject), query->options.get());
    } else {
      plain.push_back(std::get<Subject>(query->subject));
    }
  }
  if (filtered.empty()) {
    return pass_over(std::move(plain), executor, [count](const Subject& item) { return count(item, no_filter); });
  }
  return pass_over(std::move(filtered), executor,
                   [count](const Filtered& item) { return count(item.first, *item.second); });
}

// Mode *all* fills a buffer that is kept from query to query.
template <class Found>
std::span<Found> buffer_of(std::size_t size) {
  thread_local std::vector<Found> buffer;
  if (buffer.size() < size) {
    buffer.resize(size);
  }
  return buffer;
}

template <class Found>
std::size_t one_if(const Found& found) {
  return found ? 1 : 0;
}

Pass make_pass(const Queries& scene, const Group& group, Executor* executor) {
  const io::Query& first = *group.queries.front();
  const std::size_t room = group.most_hits + 1;
  const auto in_mode = [&]<class Subject>(const Subject& /*kind*/, auto any, auto closest, auto all) {
    if (first.mode == Mode::any) {
      return pass_of<Subject>(group, executor, any);
    }
    return first.mode == Mode::all ? pass_of<Subject>(group, executor, all)
                                   : pass_of<Subject>(group, executor, closest);
  };
  if (const auto* ray = std::get_if<Ray>(&first.subject)) {
    return in_mode(
        *ray, [&scene](const Ray& q, const Filter& f) { return one_if(scene.raycast_any(q, f)); },
        [&scene](const Ray& q, const Filter& f) { return one_if(scene.raycast(q, f)); },
        [&scene, room](const Ray& q, const Filter& f) { return scene.raycast_all(q, f, buffer_of<Hit>(room)).size(); });
  }
  if (const auto* sweep = std::get_if<Sweep>(&first.subject)) {
    return in_mode(
        *sweep, [&scene](const Sweep& q, const Filter& f) { return one_if(scene.sweep_any(q, f)); },
        [&scene](const Sweep& q, const Filter& f) { return one_if(scene.sweep(q, f)); },
        [&scene, room](const Sweep& q, const Filter& f) { return scene.sweep_all(q, f, buffer_of<Hit>(room)).size(); });
  }
  if (const auto* volume = std::get_if<Volume>(&first.subject)) {
    const auto all = [&scene, room](const Volume& q, const Filter& f) {
      return scene.overlap_all(q, f, buffer_of<Overlap>(room)).size();
    };
    return in_mode(
        *volume, [&scene](const Volume& q, const Filter& f) { return one_if(scene.overlap_any(q, f)); }, all, all);
  }
  return pass_of<Point>(group, executor,
                        [&scene](const Point& q, const Filter& f) { return one_if(scene.closest_point(q, f)); });
}

struct Timing {
  std::size_t hits = 0;
  double seconds = unlimited;
};

Timing best_time(const Queries& scene, const std::vector<AnsweredQuery>& queries, Executor* executor, int rounds,
                 Progress progress) {
  std::map<std::tuple<std::size_t, Mode, bool>, Group> groups;
  for (const auto& [line, query, answer] : queries) {
    Group& group = groups[{query.subject.index(), query.mode, query.options != nullptr}];
    group.queries.push_back(&query);
    group.most_hits = std::max(group.most_hits, answer.hits.size());
  }
  std::vector<Pass> passes;
  for (const auto& [key, group] : groups) {
    passes.push_back(make_pass(scene, group, executor));
  }
  Timing best;
  for (int round = 0; round < rounds; ++round) {
    progress.update(static_cast<std::size_t>(round), static_cast<std::size_t>(rounds));
    best.hits = 0;
    best.seconds = std::min(best.seconds, seconds_of([&] {
                              for (const Pass& pass : passes) {
                                best.hits += pass();
                              }
                            }));
  }
  return best;
}

}  // namespace

int bench(const BenchOptions& options) {
  if (const Status chosen = options.simd.empty() ? Status() : use_instruction_set(options.simd); !chosen) {
    throw std::runtime_error("--simd: " + chosen.error().message);
  }
  const io::SceneDescription description = must(io::load_scene({options.scene}));
  Snapshot scene;
  const double build_ms =
      1e3 * (seconds_to_build_geometry(description) + seconds_of([&] { scene = make_scene(description).snapshot(); }));
  const auto pool = options.threads > 1 ? std::make_unique<ThreadPool>(options.threads) : nullptr;

  const auto row = [](const auto& file, const auto& queries, const auto& hits, const auto& time) {
    std::cout << std::left << std::setw(24) << file << std::right << std::setw(10) << queries << std::setw(10) << hits
              << std::setw(12) << time << std::endl;
  };
  std::cout << std::fixed << std::setprecision(options.json ? 3 : 1);
  if (!options.json) {
    std::cout << "Bodies: " << scene.body_count() << ", built in " << build_ms << " ms. Threads: " << options.threads
              << ". Instruction set: " << instruction_set() << ".\n";
    row("file", "queries", "hits", "ns a query");
  }
  int status = 0;
  for (const std::string& path : options.queries) {
    const std::vector<AnsweredQuery> queries = QueryFile(path, scene, description.geometries).answer_all(status);
    if (queries.empty()) {
      continue;
    }
    const Timing timing = best_time(scene, queries, pool.get(), options.passes, Progress("timing " + path));
    const double nanoseconds = 1e9 * timing.seconds / static_cast<double>(queries.size());
    const std::string stem = std::filesystem::path(path).stem().string();
    if (options.json) {
      std::cout << "{\"file\": " << io::detail::json_string(stem) << ", \"hits\": " << timing.hits
                << ", \"ns_per_query\": " << nanoseconds << ", \"build_ms\": " << build_ms << "}" << std::endl;
    } else {
      row(stem, queries.size(), timing.hits, nanoseconds);
    }
  }
  return status;
}

}  // namespace sonde::app
