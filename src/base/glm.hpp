// GLM, which does the arithmetic, and conversions between its types and the public ones.
#pragma once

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

}  // namespace sonde::detail
