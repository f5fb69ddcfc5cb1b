// Which shapes a query considers, and how.
#pragma once

#include <array>
#include <initializer_list>
#include <span>
#include <vector>

#include "sonde/callback.hpp"
#include "sonde/query.hpp"

namespace sonde {

/// A filter callback's answer.
enum class Verdict : std::uint8_t {
  ignore,  ///< As if the shape, or this hit, were not there.
  touch,   ///< Reported in mode *all*, where the query goes on past it; counts in *any*; not in *closest*.
  block,   ///< Ends the query there.
};

/// The options of a query that a pre-filter may change for one shape.
struct ShapeFlags {
  bool both_sides = false;
  bool all_crossings = false;
  bool ignore_initial_overlap = false;
};

/// The shape that a filter callback is asked about.
struct Candidate {
  const BodyId body;
  const std::optional<ShapeNumber> shape;  ///< None for a character.
  const BodyType type;
  const Layer layer;
  const std::uint64_t user_data;  ///< The body's.
  const std::uint64_t shape_user_data;
  const FilterData filter_data;  ///< The shape's.
  const FilterData query_filter_data;
  ShapeFlags flags;  ///< A pre-filter that takes a `Candidate&` may change these.
};

/// Called at most once a shape, before the exact test.
using PreFilter = Callback<Verdict(Candidate&)>;
/// Called for each intersection. For an overlap, only the hit's `body`, `shape` and `user_data` are set.
using PostFilter = Callback<Verdict(const Candidate&, const Hit&)>;

/// An owned set of bodies. Up to four cost no allocation.
class BodySet {
 public:
  BodySet() = default;
  BodySet(BodyId body) { insert(body); }
  BodySet(std::initializer_list<BodyId> bodies) : BodySet(std::span(bodies.begin(), bodies.size())) {}
  BodySet(const std::vector<BodyId>& bodies) : BodySet(std::span(bodies)) {}
  BodySet(std::span<const BodyId> bodies);

  void insert(BodyId body);
  [[nodiscard]] bool contains(BodyId body) const;
  [[nodiscard]] bool empty() const { return count_ == 0; }

 private:
  std::size_t count_ = 0;  // Of `first_`.
  std::array<BodyId, 4> first_{};
  std::vector<BodyId> rest_;  // Sorted.
};

/// The options of a query. It owns all that it holds, so it can be kept and used again.
struct Filter {
  bool include_static = true;
  bool include_dynamic = true;  ///< Dynamic, kinematic and character bodies.
  Layers layers{};
  BodySet exclude{};
  /// All zero passes every shape. Otherwise some word must share a bit with the same word of the shape's.
  FilterData filter_data{};
  PreFilter pre_filter{};
  PostFilter post_filter{};
  bool both_sides = false;              ///< Hit the backs of triangles too.
  bool all_crossings = false;           ///< A ray reports every crossing of a shape, and where it leaves a solid.
  bool ignore_initial_overlap = false;  ///< Skip the solids and triangles that a ray or sweep starts in.
  bool mtd = true;                      ///< A sweep that starts in overlap reports the way out.
};

/// The filter of a query that is given none.
inline const Filter no_filter{};

}  // namespace sonde
