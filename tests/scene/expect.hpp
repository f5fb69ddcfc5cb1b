// Assertions about answers.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "support/dice.hpp"
#include "support/print.hpp"
#include "support/shapes.hpp"

namespace sonde::test {

/// Enough for sizes near 1, whose vertices are floats.
inline constexpr double close = 1e-6;

inline testing::AssertionResult near(const Vec3& actual, const Vec3& expected, double within = close) {
  return testing::AssertionResult(length(actual - expected) <= within) << text(actual, " against ", expected);
}

inline testing::AssertionResult hits_at(const Result<Hit>& hit, double distance, double within = close) {
  return testing::AssertionResult(hit && std::abs(hit->distance - distance) <= within)
         << text(hit, " against a distance of ", distance);
}

/// A miss, and not an error.
inline testing::AssertionResult misses(const Result<Hit>& hit) {
  return testing::AssertionResult(!hit && !hit.error()) << text(hit);
}

using Ids = std::vector<BodyId>;

template <class Range>
Ids bodies_of(const Range& hits) {
  Ids bodies;
  for (const auto& hit : hits) {
    bodies.push_back(hit.body);
  }
  return bodies;
}

inline Ray down_from(const Vec3& origin) { return {origin, down}; }

inline Sweep moving(const Geometry& geometry, const Vec3& from, const Vec3& direction, double limit = unlimited) {
  return {.geometry = geometry, .pose = {from}, .direction = direction, .max_distance = limit};
}

inline Scene scene_of(const Shape& shape, const Vec3& position = {}) {
  Scene scene;
  scene.add({.pose = {position}, .shapes = {shape}}).value();
  return scene;
}

/// Runs `check` on each of `floors()` with each of `query_shapes()`.
template <class Check>
void for_each_pair(const Check& check) {
  for (const Shape& floor : floors()) {
    const Scene scene = scene_of(floor);
    for (const Geometry& shape : query_shapes()) {
      SCOPED_TRACE(text("query shape ", shape.index(), " on geometry ", floor.geometry.index()));
      check(scene, shape);
    }
  }
}

/// Straight down onto whatever is at the origin.
inline const Ray probe = down_from({0, 10, 0});

}  // namespace sonde::test
