// The commands of `sonde`. Each returns its exit status, and throws on a bad call or scene.
#pragma once

#include <string>
#include <vector>

namespace sonde::app {

inline constexpr int exit_bad_queries = 1;
inline constexpr int exit_bad_call = 2;

struct QueryOptions {
  std::string scene;
  std::string queries;  ///< Empty or "-" for standard input.
  bool text = false;
};
int query(const QueryOptions& options);

struct RenderOptions {
  std::string scene;
  std::string output;
  std::string queries;
  std::vector<int> size{1280, 800};
  // The next three are empty if not given.
  std::vector<double> camera;
  std::vector<double> target;
  std::vector<int> pick;
  double field_of_view = 35;  ///< From bottom to top, in degrees.
};
int render(const RenderOptions& options);

struct SimulateOptions {
  std::string scene;
  std::string backend;  ///< Empty for the default.
  double seconds = 0;
};
int simulate(const SimulateOptions& options);

struct BenchOptions {
  std::string scene;
  std::vector<std::string> queries;
  std::string simd;
  unsigned threads = 1;
  int passes = 7;
  bool json = false;
};
int bench(const BenchOptions& options);

}  // namespace sonde::app
