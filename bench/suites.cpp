#include "suites.hpp"

#include <malloc.h>

#include <cmath>
#include <numeric>
#include <stdexcept>

#include "comparison.hpp"
#include "sonde/batch.hpp"

namespace sonde::bench {
namespace {

constexpr int rounds = 5;

// Two figures and their ratio. A second figure of 0 was not measured.
void write_row(std::ostream& out, const std::string& what, double first, double second) {
  out << "| " << what << " | " << figure(first) << " | " << (second > 0 ? figure(second) : "") << " | "
      << (second > 0 ? figure(first / second) : "") << " |\n";
}

void write_head(std::ostream& out, const char* title, const char* first, const char* second) {
  out << "| " << title << " | " << first << " | " << second << " | Ratio |\n|---|--:|--:|--:|\n";
}

// The least figure from each of two measurements, taken by turns.
template <class First, class Second>
void write_best(std::ostream& out, const std::string& what, const First& first, const Second& second) {
  std::array best{unlimited, unlimited};
  for (int round = 0; round < rounds; ++round) {
    best = {std::min(best[0], first()), std::min(best[1], second())};
  }
  write_row(out, what, best[0], best[1]);
}

double nanoseconds_each(const Pass& pass, std::size_t begin, std::size_t end) {
  return seconds([&] { keep(pass(begin, end)); }) * 1e9 / static_cast<double>(end - begin);
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values.empty() ? 0 : values[values.size() / 2];
}

bool is_sample_task(const std::string& name) {
  return name == "ray_closest" || name == "sweep_capsule" || name == "overlap_box";
}

Body body_of(const io::MeshArrays& mesh) {
  return {.shapes = {{TriangleMesh::make(mesh.vertices, mesh.triangles).value()}}};
}

// Each dynamic body keeps to a level course of its own, so that neighbours part and a tree wears.
class Drift {
 public:
  explicit Drift(const std::vector<Body>& bodies) {
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      if (bodies[i].type == BodyType::dynamic) {
        moves_.push_back({i, bodies[i].pose});
      }
    }
  }

  std::span<const Move> advance() {
    for (Move& move : moves_) {
      const auto heading = static_cast<double>(move.body);
      move.pose.position = move.pose.position + Vec3{std::cos(heading), 0, std::sin(heading)} * 0.08;
    }
    return moves_;
  }

  [[nodiscard]] std::vector<Body> applied_to(std::vector<Body> bodies) const {
    for (const Move& move : moves_) {
      bodies[move.body].pose = move.pose;
    }
    return bodies;
  }

 private:
  std::vector<Move> moves_;
};

struct Churner {
  std::unique_ptr<MovingEngine> engine{};
  Pass pass{};
  std::vector<double> updates{};
  std::vector<double> queries{};

  void frame(std::span<const Move> moves, std::size_t begin, std::size_t end) {
    updates.push_back(1e3 * seconds([&] {
                        engine->move(moves);
                        engine->end_frame();
                      }));
    queries.push_back(nanoseconds_each(pass, begin, end));
  }

  [[nodiscard]] double mean_update() const {
    return updates.empty() ? 0
                           : std::accumulate(updates.begin(), updates.end(), 0.0) / static_cast<double>(updates.size());
  }

  [[nodiscard]] double one_by_one(std::span<const Move> moves, std::size_t query_count) const {
    if (!engine) {
      return 0;
    }
    const double taken = seconds([&] {
      for (std::size_t i = 0; i < moves.size(); ++i) {
        engine->move(moves.subspan(i, 1));
        keep(pass(i % query_count, i % query_count + 1));
      }
    });
    engine->end_frame();
    return taken * 1e9 / static_cast<double>(moves.size());
  }
};

// What the C library has handed out.
double heap_bytes() {
  const struct mallinfo2 info = mallinfo2();
  return static_cast<double>(info.uordblks + info.hblkhd);
}

template <class Make>
void write_bytes(std::ostream& out, const char* what, std::size_t count, const Make& make) {
  const double before = heap_bytes();
  const auto made = make();
  keep(made);
  out << "| " << what << " | " << figure((heap_bytes() - before) / static_cast<double>(count)) << " |\n";
}

struct Grown {
  double milliseconds = unlimited;
  std::unique_ptr<Engine> engine{};
  std::vector<Task> tasks{};
};

// A small build would fit in memory that the last one freed, where a large one has to get it from the system. So the
// heap is trimmed first, and both pay for that.
template <class Make>
Grown grow(std::vector<Task> tasks, const Make& make) {
  Grown grown{.tasks = std::move(tasks)};
  for (int round = 0; round < 3; ++round) {
    grown.engine.reset();
    malloc_trim(0);
    grown.milliseconds = std::min(grown.milliseconds, 1e3 * seconds([&] { grown.engine = make(); }));
  }
  return grown;
}

Grown grown_props(std::size_t count) {
  Workload workload = props(count, is_sample_task);
  return grow(std::move(workload.tasks), [&] { return make_sonde(workload.bodies); });
}

Grown grown_mesh(std::size_t triangles) {
  const io::MeshArrays mesh = hills(triangles);
  return grow(tasks_near(mesh, 100, is_sample_task), [&] { return make_sonde({body_of(mesh)}); });
}

void write_growth(std::ostream& out, const std::string& what, const Grown& large, const Grown& small) {
  write_row(out, what + ": build, ms", large.milliseconds, small.milliseconds);
  for (std::size_t i = 0; i < large.tasks.size(); ++i) {
    const std::size_t count = large.tasks[i].size();
    const Pass on_large = large.engine->prepare(large.tasks[i]);
    const Pass on_small = small.engine->prepare(small.tasks[i]);
    write_best(
        out, what + ": " + large.tasks[i].name + ", ns", [&] { return nanoseconds_each(on_large, 0, count); },
        [&] { return nanoseconds_each(on_small, 0, count); });
  }
}

}  // namespace

void measure_churn(std::ostream& out, const Workload& workload, const Rival& rival) {
  Drift drift(workload.bodies);
  const std::size_t moving = drift.advance().size();
  if (workload.tasks.empty() || moving == 0) {
    throw std::runtime_error("the scene for churn needs dynamic bodies and a ray_closest.jsonl");
  }
  const Task& task = workload.tasks.front();
  const std::size_t each_frame = std::min<std::size_t>(1000, task.size());
  Churner sonde{make_sonde(workload.bodies)};
  Churner jolt{rival.make ? rival.make(workload.bodies) : nullptr};
  for (std::size_t frame = 0; frame < 300; ++frame) {
    const std::span<const Move> moves = drift.advance();
    const std::size_t begin = frame % (task.size() / each_frame) * each_frame;
    for (Churner* churner : {&sonde, &jolt}) {
      if (churner->engine) {
        churner->pass = churner->pass ? std::move(churner->pass) : churner->engine->prepare(task);
        churner->frame(moves, begin, begin + each_frame);
      }
    }
  }
  const std::unique_ptr<Engine> fresh = make_sonde(drift.applied_to(workload.bodies));
  const Pass fresh_pass = fresh->prepare(task);
  if (fresh_pass(0, task.size()) != sonde.pass(0, task.size())) {
    throw std::runtime_error("after the churn, the hits differ from those of a fresh scene");
  }
  write_head(out, "Wear", "After 300 frames", "Fresh");
  write_best(
      out, "A ray, ns", [&] { return nanoseconds_each(sonde.pass, 0, task.size()); },
      [&] { return nanoseconds_each(fresh_pass, 0, task.size()); });
  out << '\n';
  write_head(out, "Churn", "Sonde", "Jolt");
  write_row(out,
            "Move " + std::to_string(moving) + " of " + std::to_string(workload.bodies.size()) +
                " bodies and publish, mean ms",
            sonde.mean_update(), jolt.mean_update());
  write_row(out, "The same, median ms", median(sonde.updates), median(jolt.updates));
  write_row(out, "A ray meanwhile, median ns", median(sonde.queries), median(jolt.queries));
  std::span<const Move> moves;
  write_best(
      out, "Move one body, then a ray, ns", [&] { return sonde.one_by_one(moves = drift.advance(), task.size()); },
      [&] { return jolt.one_by_one(moves, task.size()); });
}

void measure_building(std::ostream& out, const Workload& workload, const Rival& rival) {
  // What is built is destroyed outside the timing.
  const auto milliseconds = [](const auto& make) {
    std::optional<decltype(make())> made;
    return 1e3 * seconds([&] { made = make(); });
  };
  write_head(out, "Building, ms", "Sonde", "Jolt");
  for (const std::size_t triangles : {20'000U, 500'000U}) {
    const io::MeshArrays mesh = hills(triangles);
    write_best(
        out, "A mesh of " + std::to_string(mesh.triangles.size()) + " triangles",
        [&] { return milliseconds([&] { return body_of(mesh); }); },
        [&] { return rival.time_mesh ? 1e3 * rival.time_mesh(mesh) : 0; });
  }
  write_best(
      out, "A scene of " + std::to_string(workload.bodies.size()) + " bodies",
      [&] { return milliseconds([&] { return make_sonde(workload.bodies); }); },
      [&] { return rival.make ? milliseconds([&] { return rival.make(workload.bodies); }) : 0; });
}

void measure_batches(std::ostream& out) {
  const Workload town = own_workloads().at("town")(is_sample_task);
  Scene scene;
  for (const Body& body : town.bodies) {
    scene.add(body).value();
  }
  const Snapshot view = scene.snapshot();
  ThreadPool one(1);
  ThreadPool two(2);
  const auto compare = [&]<class Query>(const Task& task, const std::vector<Query>& queries, const auto& ask) {
    std::vector<decltype(ask(queries[0]))> answers;
    const auto time_on = [&](ThreadPool& pool) {
      return seconds([&] { batch(pool, queries, ask, answers); }) * 1e9 / static_cast<double>(queries.size());
    };
    write_best(out, "town/" + task.name, [&] { return time_on(one); }, [&] { return time_on(two); });
  };
  write_head(out, "Batches, ns a query", "One thread", "Two threads");
  for (const Task& task : town.tasks) {
    if (const auto* rays = std::get_if<std::vector<Ray>>(&task.queries)) {
      compare(task, *rays, [&](const Ray& ray) { return view.raycast(ray); });
    } else if (const auto* sweeps = std::get_if<std::vector<Sweep>>(&task.queries)) {
      compare(task, *sweeps, [&](const Sweep& sweep) { return view.sweep(sweep); });
    }
  }
}

void measure_memory(std::ostream& out, const Workload& workload) {
  const io::MeshArrays mesh = hills(500'000);
  const HeightGrid grid = hill_grid(1000);
  out << "| Memory | Bytes |\n|---|--:|\n";
  write_bytes(out, "A triangle", mesh.triangles.size(), [&] { return body_of(mesh); });
  write_bytes(out, "A height sample", grid.heights.size(), [&] { return HeightField::make(grid).value(); });
  write_bytes(out, "A body of one shape", workload.bodies.size(), [&] {
    Scene scene;
    for (const Body& body : workload.bodies) {
      scene.add(body).value();
    }
    keep(scene.snapshot());
    return scene;
  });
}

void measure_growth(std::ostream& out) {
  write_head(out, "Growth", "Full size", "A tenth");
  write_growth(out, "1,000,000 bodies", grown_props(1'000'000), grown_props(100'000));
  write_growth(out, "10,000,000 triangles", grown_mesh(10'000'000), grown_mesh(1'000'000));
}

}  // namespace sonde::bench
