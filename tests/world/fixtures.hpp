// What the world's tests share.
#pragma once

#include <gmock/gmock.h>

#include <numbers>
#include <ostream>
#include <string>
#include <vector>

#include "sonde/world.hpp"

namespace sonde::world_test {

inline constexpr double tick = 1.0 / 60;
inline constexpr double pi = std::numbers::pi;

inline testing::AssertionResult near(const Vec3& actual, const Vec3& expected, double tolerance = 1e-6) {
  if (length(actual - expected) <= tolerance) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "(" << actual.x << ", " << actual.y << ", " << actual.z << ") is not ("
                                     << expected.x << ", " << expected.y << ", " << expected.z << ")";
}

// Whether a call failed in this way, with a message that has these words.
inline testing::AssertionResult fails(const Outcome& outcome, ErrorCode code, const std::string& words) {
  const Error& error = outcome.error();
  if (error.code == code && error.message.find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "error " << static_cast<int>(error.code) << ": " << error.message;
}

inline std::string by_name(const testing::TestParamInfo<std::string_view>& test) { return std::string(test.param); }

inline Body body_of(BodyType type, const Geometry& geometry, const Vec3& position) {
  return {.type = type, .pose = {position}, .shapes = {{geometry}}};
}

inline Ray down_from(const Vec3& origin) { return {origin, {0, -1, 0}}; }

// A world in which any error fails the test, unless `expect_errors` has been called.
class TestWorld : public World {
 public:
  explicit TestWorld(std::string_view backend = "lite", std::size_t history = 1, double unit = 1)
      : TestWorld({.backend = make_backend(backend).value(), .history = history, .length_unit = unit}) {}

  explicit TestWorld(WorldOptions options) : World(std::move(options)) {
    set_error_handler([](const Error& error) { ADD_FAILURE() << error.message; });
  }

  void expect_errors() {
    set_error_handler([this](const Error&) { ++errors; });
  }

  EntityId put(BodyType type, const Geometry& geometry, const Vec3& position, const Physics& physics = {},
               EntityId parent = {}) {
    return add(world_test::body_of(type, geometry, position), physics, parent).value();
  }

  // Its top is at y = 0.
  EntityId floor(const Physics& physics = {}) {
    return put(BodyType::static_body, Box{{50, 1, 50}}, {0, -1, 0}, physics);
  }

  void run(int steps) {
    for (int i = 0; i < steps; ++i) {
      update(tick);
    }
  }

  [[nodiscard]] Vec3 position(EntityId entity) const { return world_transform(entity)->position; }

  int errors = 0;
};

// The triangles of a convex hull as a mesh.
inline TriangleMesh mesh_of(const ConvexHull& hull) { return *TriangleMesh::make(hull.vertices(), hull.triangles()); }

inline ConvexHull box_hull(const Vec3& half) {
  std::vector<Vec3f> corners;
  for (int i = 0; i < 8; ++i) {
    corners.push_back({static_cast<float>(i % 2 == 0 ? half.x : -half.x),
                       static_cast<float>(i % 4 < 2 ? half.y : -half.y), static_cast<float>(i < 4 ? half.z : -half.z)});
  }
  return *ConvexHull::make(corners);
}

}  // namespace sonde::world_test
