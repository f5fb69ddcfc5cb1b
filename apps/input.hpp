// What the commands share: a scene from a file, the queries of a file, and progress.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>

#include "sonde/io.hpp"

namespace sonde::app {

/// The value of `result`. Its error is thrown, for `main` to print.
template <class T>
T must(Result<T> result) {
  if (result.error()) {
    throw std::runtime_error(result.error().message);
  }
  return *std::move(result);
}

/// A scene of the described bodies, which prints no errors: the commands do, with the line at fault.
Scene make_scene(const io::SceneDescription& description);

/// A query of a file, and what it found.
struct AnsweredQuery {
  std::size_t line = 0;
  io::Query query;
  io::Answer answer;
};

/// A file of queries for one scene.
class QueryFile {
 public:
  /// An empty path, or "-", stands for standard input.
  QueryFile(const std::string& path, const Queries& scene, const io::NamedGeometries& geometries);

  /// Answers each line as it arrives. A bad one gives an error that names it. Returns the number of those.
  std::size_t answer_each(const std::function<void(Result<AnsweredQuery>)>& receive);
  /// The good queries. The errors of the others go to standard error, and set `status`.
  std::vector<AnsweredQuery> answer_all(int& status);

  [[nodiscard]] const io::QueryFormat& format() const { return format_; }

 private:
  std::string path_;
  const Queries* scene_;
  io::QueryFormat format_;
};

/// Tells standard error, once a second, how far a piece of work has come. Short work says nothing.
class Progress {
 public:
  explicit Progress(std::string work) : work_(std::move(work)) {}

  /// Not for several threads at once.
  void update(std::size_t done, std::size_t total);

 private:
  std::string work_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace sonde::app
