// Times Sonde beside Jolt, Embree and Bullet in one run.
#include <CLI/CLI.hpp>
#include <fstream>
#include <iostream>
#include <sstream>

#include "comparison.hpp"
#include "sonde/simd.hpp"
#include "suites.hpp"

namespace sonde::bench {
namespace {

using Names = std::vector<std::string>;

// A folder's scene of this name serves the other suites, and is left out of the table unless asked for.
constexpr const char* churn_scene = "churn";

struct Options {
  std::filesystem::path folder{};
  std::filesystem::path output{};
  Names suites{"queries", "churn", "build", "batch", "memory", "growth"};
  Names scenes{};
  Names kinds{};
  Names peers{};
  Names instruction_sets{};
  int rounds = 5;
};

bool has(const Names& names, const std::string& name) { return std::ranges::find(names, name) != names.end(); }

std::map<std::string, Contender> built_in_peers() {
  std::map<std::string, Contender> peers;
#ifdef SONDE_BENCH_JOLT
  peers.emplace("jolt", Contender{"Jolt", Role::physics, make_jolt});
#endif
#ifdef SONDE_BENCH_EMBREE
  peers.emplace("embree", Contender{"Embree", Role::ray_tracer, make_embree});
#endif
#ifdef SONDE_BENCH_BULLET
  peers.emplace("bullet", Contender{"Bullet", Role::own_rules, make_bullet});
#endif
  return peers;
}

Rival rival_of([[maybe_unused]] const Options& options) {
#ifdef SONDE_BENCH_JOLT
  if (has(options.peers, "jolt")) {
    return {make_jolt, time_jolt_mesh};
  }
#endif
  return {};
}

Options default_options() {
  Options options{.instruction_sets = {instruction_set()}};
  if (instruction_set() != "AVX2" && has(instruction_sets(), "AVX2")) {
    options.instruction_sets.emplace_back("AVX2");
  }
  for (const char* peer : {"jolt", "embree", "bullet"}) {
    if (built_in_peers().contains(peer)) {
      options.peers.emplace_back(peer);
    }
  }
  return options;
}

void describe(CLI::App& app, Options& options) {
  const auto add_list = [&](const char* name, Names& names, const char* help) {
    return app.add_option(name, names, help)->delimiter(',')->allow_extra_args(false)->capture_default_str();
  };
  Names peers = options.peers;
  peers.emplace_back("none");
  app.add_option("folder", options.folder,
                 "A scene.json with *.jsonl queries, or folders of such; else generated scenes")
      ->check(CLI::ExistingDirectory);
  app.add_option("-o,--output", options.output, "A folder for results.md, results.csv and results.svg")->take_last();
  app.add_option("--rounds", options.rounds, "Each time is the best of so many")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  add_list("--suites", options.suites, "What to measure")->check(CLI::IsMember(options.suites));
  add_list("--scenes", options.scenes, "Only these scenes");
  add_list("--kinds", options.kinds, "Only the tasks whose names start with one of these, such as ray or sweep_box");
  add_list("--peers", options.peers, "Whom to compare with")->check(CLI::IsMember(peers));
  add_list("--instruction-sets", options.instruction_sets, "Sonde's; suites other than queries use the first")
      ->check(CLI::IsMember(instruction_sets()));
}

Comparison compare_queries(const Options& options, const Catalogue& catalogue) {
  Comparison comparison{each(options.instruction_sets, [](const std::string& set) {
    return Contender{"Sonde " + (set.starts_with("AVX3") ? "AVX-512" : set), Role::sonde, {}, set};
  })};
  for (const std::string& peer : options.peers) {
    if (peer != "none") {
      comparison.contenders.push_back(built_in_peers().at(peer));
    }
  }
  for (const std::string& scene : options.scenes) {
    if (!catalogue.contains(scene)) {
      throw std::runtime_error("there is no scene named " + scene);
    }
  }
  const auto wanted = [&](const std::string& task) {
    return options.kinds.empty() ||
           std::ranges::any_of(options.kinds, [&](const std::string& kind) { return task.starts_with(kind); });
  };
  for (const auto& [name, make] : catalogue) {
    if (options.scenes.empty() ? name != churn_scene || catalogue.size() == 1 : has(options.scenes, name)) {
      comparison.run(name, make(wanted), options.rounds);
    }
  }
  if (comparison.rows.empty()) {
    throw std::runtime_error("there are no such queries to time");
  }
  return comparison;
}

void save(const Options& options, const char* name, const std::function<void(std::ostream&)>& write) {
  if (options.output.empty()) {
    return;
  }
  std::ofstream file(options.output / name);
  write(file);
  if (!file.flush()) {
    throw std::runtime_error("cannot write " + (options.output / name).string());
  }
}

int run(const Options& options) {
  use_instruction_set(options.instruction_sets.at(0));
  if (!options.output.empty()) {
    std::filesystem::create_directories(options.output);
  }
  const Catalogue catalogue = options.folder.empty() ? own_workloads() : workloads_in(options.folder);
  std::optional<Workload> loaded;
  const auto crowd = [&]() -> const Workload& {
    const auto rays = [](const std::string& task) { return task == "ray_closest"; };
    if (!loaded) {
      loaded = catalogue.contains(churn_scene) ? catalogue.at(churn_scene)(rays) : props(100'000, rays);
    }
    return *loaded;
  };
  bool hits_agree = true;
  const std::map<std::string, std::function<void(std::ostream&)>> suites{
      {"queries",
       [&](std::ostream& out) {
         const Comparison comparison = compare_queries(options, catalogue);
         hits_agree = comparison.hits_agree();
         write_markdown(out, comparison);
         save(options, "results.csv", [&](std::ostream& file) { write_csv(file, comparison); });
         save(options, "results.svg", [&](std::ostream& file) { write_chart(file, comparison); });
       }},
      {"churn", [&](std::ostream& out) { measure_churn(out, crowd(), rival_of(options)); }},
      {"build", [&](std::ostream& out) { measure_building(out, crowd(), rival_of(options)); }},
      {"batch", measure_batches},
      {"memory", [&](std::ostream& out) { measure_memory(out, crowd()); }},
      {"growth", measure_growth}};
  std::string markdown;
  for (const std::string& suite : options.suites) {
    std::cerr << "Measuring " << suite << '\n';
    std::ostringstream section;
    suites.at(suite)(section);
    std::cout << section.str() << '\n' << std::flush;
    markdown += section.str() + '\n';
    save(options, "results.md", [&](std::ostream& file) { file << markdown; });
  }
  if (!hits_agree) {
    std::cerr << "The numbers of hits differ by over 1%, so the times are not of the same work.\n";
  }
  return hits_agree ? 0 : 1;
}

}  // namespace
}  // namespace sonde::bench

int main(int argc, char** argv) {
  CLI::App app("Times Sonde beside Jolt, Embree and Bullet.");
  try {
    sonde::bench::Options options = sonde::bench::default_options();
    describe(app, options);
    app.parse(argc, argv);
    return run(options);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
