// A form at its place in the world, and how exactly that is known.
#pragma once

#include "geometry/form.hpp"

namespace sonde::detail {

// Shapes touch when their gap or depth is within these shares of the query's size and the target's reach. That covers
// float vertices and rotations written with six decimals. The target's part has a cap, so that a wide floor is as exact
// as a small one.
inline constexpr double touch_share = 1e-6;
inline constexpr double target_touch_share = 3e-6;
inline constexpr double target_touch_cap = 2.9e-5;
// The rounding error of a coordinate and of a few steps of arithmetic on it.
inline constexpr double noise_share = 1e-15;

struct Placement {
  dvec3 position{0};
  dquat rotation{1, 0, 0, 0};

  [[nodiscard]] bool is_turned() const {
    return std::abs(rotation.x) + std::abs(rotation.y) + std::abs(rotation.z) > 0;
  }
};

// A shape where it is in the world.
struct Posed {
  Placement pose{};
  float touch = 0;                    // Its part of the touching tolerance.
  float reach = 0;                    // The radius of a ball about its origin that holds it, unless it is a plane.
  [[no_unique_address]] Form form{};  // What follows starts in its padding.
  std::uint8_t core = 0;              // The radius of such a ball that it holds, in 256ths of the reach.

  void set_form(const Form& scaled);

  // The rounding error of its coordinates, taken from a query's position.
  [[nodiscard]] double noise(const dvec3& query_position) const {
    return noise_share * (largest(pose.position) + largest(query_position) + reach) + 1e-30;
  }
};

}  // namespace sonde::detail
