// GLM, which does the arithmetic, and conversions between its types and the public ones.
#pragma once

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "sonde/math.hpp"

namespace sonde::detail {

using glm::dmat3;
using glm::dquat;
using glm::dvec2;
using glm::dvec3;

inline dvec3 to_glm(const Vec3& v) { return {v.x, v.y, v.z}; }
inline dvec3 to_glm(const Vec3f& v) { return {v.x, v.y, v.z}; }
inline dquat to_glm(const Quat& q) { return {q.w, q.x, q.y, q.z}; }
inline Vec3 from_glm(const dvec3& v) { return Vec3::from(v); }
inline Quat from_glm(const dquat& q) { return Quat::from(q); }

// `glm::abs`, and `glm::max` with 0, branch on each sign, which a query's direction makes unpredictable.
inline dvec3 absolute(const dvec3& v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }
inline dvec3 positive_part(const dvec3& v) { return (v + absolute(v)) * 0.5; }

inline double largest(const dvec3& v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }
inline double smallest(const dvec3& v) { return std::min({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }
inline double squared(double x) { return x * x; }
inline double squared(const dvec2& v) { return glm::dot(v, v); }
inline double squared(const dvec3& v) { return glm::dot(v, v); }

// Divides where `glm::normalize` multiplies by a reciprocal, so that a vector along an axis comes out exact.
inline dvec3 unit(const dvec3& v) { return v / glm::length(v); }

// Some unit vector at right angles to the unit vector `v` (Duff et al. 2017).
inline dvec3 perpendicular(const dvec3& v) {
  const double sign = std::copysign(1.0, v.z);
  const double a = -1 / (sign + v.z);
  return {1 + sign * v.x * v.x * a, sign * v.x * v.y * a, -sign * v.x};
}

// The half extents of the axis-aligned box around a box with these half extents, after the map `m`.
inline dvec3 mapped_extent(const dmat3& m, const dvec3& half) {
  return absolute(m[0]) * half.x + absolute(m[1]) * half.y + absolute(m[2]) * half.z;
}

// `m` applied after a scale.
inline dmat3 scaled(const dmat3& m, const dvec3& scale) { return {m[0] * scale.x, m[1] * scale.y, m[2] * scale.z}; }

}  // namespace sonde::detail
