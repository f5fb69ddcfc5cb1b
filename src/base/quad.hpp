// A vector of floats in one register, for setting up the tests that cull. The fourth lane is spare.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "base/glm.hpp"

namespace sonde::detail {

using Quad = float __attribute__((vector_size(16)));
using QuadBits = std::int32_t __attribute__((vector_size(16)));

[[gnu::always_inline]] inline Quad to_quad(const dvec3& v, float spare = 0) {
  using Wide = double __attribute__((vector_size(32)));
  return __builtin_convertvector((Wide{v.x, v.y, v.z, spare}), Quad);
}

using Axes = std::array<Quad, 3>;  // The columns of a matrix.

[[gnu::always_inline]] inline Axes to_axes(const dmat3& m) { return {to_quad(m[0]), to_quad(m[1]), to_quad(m[2])}; }
[[gnu::always_inline]] inline Quad operator*(const Axes& m, Quad v) { return m[0] * v[0] + m[1] * v[1] + m[2] * v[2]; }

[[gnu::always_inline]] inline Quad absolute(Quad v) {
  return std::bit_cast<Quad>(std::bit_cast<QuadBits>(v) & 0x7FFFFFFF);
}
[[gnu::always_inline]] inline Axes absolute(const Axes& m) { return {absolute(m[0]), absolute(m[1]), absolute(m[2])}; }
[[gnu::always_inline]] inline Quad min(Quad a, Quad b) { return a < b ? a : b; }
[[gnu::always_inline]] inline Quad max(Quad a, Quad b) { return a > b ? a : b; }
[[gnu::always_inline]] inline float sum(Quad v) { return v[0] + v[1] + v[2]; }

// By the opposite of a unit quaternion.
[[gnu::always_inline]] inline Quad turned_back(Quad v, const dquat& rotation) {
  const auto next = [](Quad a) { return __builtin_shufflevector(a, a, 1, 2, 0, 3); };
  const auto cross = [&](Quad a, Quad b) { return next(a * next(b) - next(a) * b); };
  const Quad axis = to_quad({rotation.x, rotation.y, rotation.z});
  const Quad across = cross(v, axis + axis);
  return v + static_cast<float>(rotation.w) * across + cross(across, axis);
}

}  // namespace sonde::detail
