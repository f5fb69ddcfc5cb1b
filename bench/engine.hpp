// What the benchmark asks of Sonde and of each peer.
#pragma once

#include <algorithm>
#include <chrono>
#include <memory>
#include <span>

#include "workload.hpp"

namespace sonde::bench {

/// Answers the queries of a task from `begin` to `end`, one call each, and returns the number of hits.
using Pass = std::function<std::size_t(std::size_t begin, std::size_t end)>;

/// The number of a body of the workload, and its new pose.
struct Move {
  std::size_t body = 0;
  Pose pose{};
};

/// One scene, built and ready for queries.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Converts the queries beforehand, so that a pass times only the calls. Empty if the engine has no such query.
  virtual Pass prepare(const Task& task) = 0;
};

/// An engine that is also timed on a changing scene.
class MovingEngine : public Engine {
 public:
  virtual void move(std::span<const Move> moves) = 0;
  /// Does what the engine does once a frame to keep queries fast and to hand them to other threads.
  virtual void end_frame() = 0;
};

std::unique_ptr<MovingEngine> make_sonde(const std::vector<Body>& bodies, const Filter& filter = no_filter);

// Each of these is defined only if its library was found.
std::unique_ptr<MovingEngine> make_jolt(const std::vector<Body>& bodies);
std::unique_ptr<Engine> make_embree(const std::vector<Body>& bodies);
std::unique_ptr<Engine> make_bullet(const std::vector<Body>& bodies);
/// The seconds that Jolt takes to build the mesh.
double time_jolt_mesh(const io::MeshArrays& mesh);

/// The peers cannot cast without a limit.
inline double finite(double max_distance) { return std::min(max_distance, 1e4); }

/// Whether queries can hit the body.
inline bool is_visible(const Body& body) { return body.enabled && body.type != BodyType::trigger; }

/// The triangles of a mesh or a height field, with equal vertices joined. None for a solid.
io::MeshArrays surface_of(const Geometry& geometry);

/// The address that instances of a hull, mesh or height field share. Null for other geometries.
const void* shared_data(const Geometry& geometry);

/// Makes the compiler work out `value`.
template <class T>
void keep(const T& value) {
  asm volatile("" : : "r"(&value) : "memory");
}

/// The pass that gives each of `queries` to `ask`, which returns its number of hits.
template <class Query, class Ask>
Pass pass_over(std::vector<Query> queries, Ask ask) {
  return [queries = std::move(queries), ask = std::move(ask)](std::size_t begin, std::size_t end) mutable {
    std::size_t hits = 0;
    for (std::size_t i = begin; i < end; ++i) {
      hits += static_cast<std::size_t>(ask(queries[i]));
    }
    return hits;
  };
}

/// Each of `items`, converted.
template <class Item, class Convert>
auto each(const std::vector<Item>& items, const Convert& convert) {
  std::vector<std::invoke_result_t<Convert, const Item&>> converted;
  converted.reserve(items.size());
  std::ranges::transform(items, std::back_inserter(converted), convert);
  return converted;
}

/// The seconds that `work` takes.
template <class Work>
double seconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace sonde::bench
