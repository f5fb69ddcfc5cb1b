// Times tasks on Sonde and its peers by turns, and presents the outcome.
#pragma once

#include <optional>
#include <ostream>

#include "engine.hpp"

namespace sonde::bench {

/// What a contender's time and hits are held against.
enum class Role : std::uint8_t {
  sonde,       ///< On one instruction set.
  physics,     ///< A physics engine that follows Sonde's rules.
  own_rules,   ///< A physics engine that cannot, so that its hits may differ.
  ray_tracer,  ///< Hits back faces too.
};

/// One column of the table.
struct Contender {
  std::string name;
  Role role;
  std::function<std::unique_ptr<Engine>(const std::vector<Body>&)> make{};  ///< For a peer.
  std::string instruction_set{};                                            ///< For Sonde.
};

/// One cell of the table.
struct Timing {
  double nanoseconds = unlimited;  ///< A query, in the best round.
  std::size_t hits = 0;
  std::size_t expected_hits = 0;  ///< Sonde's, under that contender's rules.

  /// The share by which the hits differ.
  [[nodiscard]] double deviation() const;
  /// Rounding decides a few grazing hits, and Jolt's height fields are quantised.
  [[nodiscard]] bool agrees() const { return std::abs(deviation()) <= 0.01; }
};

/// One task, on each contender that has such a query.
struct Row {
  std::string name;
  std::size_t kind;  ///< The index of the task's queries: rays, sweeps or overlaps.
  std::vector<std::optional<Timing>> timings;
};

/// Sonde comes first among the contenders.
struct Comparison {
  std::vector<Contender> contenders;
  std::vector<Row> rows{};

  /// Adds a row for each task.
  void run(const std::string& name, const Workload& workload, int rounds);

  /// Whether each contender that follows Sonde's rules found its hits.
  [[nodiscard]] bool hits_agree() const;

  /// How many times as fast as the fastest physics engine the contender was.
  [[nodiscard]] std::optional<double> lead(const Row& row, std::size_t contender) const;
};

void write_markdown(std::ostream& out, const Comparison& comparison);
void write_csv(std::ostream& out, const Comparison& comparison);
void write_chart(std::ostream& out, const Comparison& comparison);

/// `value` with three significant digits, or all of those before the point.
std::string figure(double value);

}  // namespace sonde::bench
