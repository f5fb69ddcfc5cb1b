// Sonde's shapes and vectors as Jolt's.
#pragma once

// clang-format off: Jolt.h must come before its other headers.
#include <Jolt/Jolt.h>
// clang-format on
#include <Jolt/Physics/Collision/Shape/Shape.h>

#include "backends/common.hpp"

namespace sonde::detail {

inline JPH::Vec3 to_jolt(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

inline JPH::RVec3 to_jolt_position(const Vec3& v) {
  return {static_cast<JPH::Real>(v.x), static_cast<JPH::Real>(v.y), static_cast<JPH::Real>(v.z)};
}

inline JPH::Quat to_jolt(const Quat& q) {
  return {static_cast<float>(q.x), static_cast<float>(q.y), static_cast<float>(q.z), static_cast<float>(q.w)};
}

template <class Vector>
Vec3 from_jolt(const Vector& v) {
  return {v.GetX(), v.GetY(), v.GetZ()};
}

inline Quat from_jolt(const JPH::Quat& q) { return {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}; }

struct JoltCollider {
  BodyType type = BodyType::static_body;
  MassProperties mass;
  JPH::ShapeRefC shape;
  std::vector<std::shared_ptr<JPH::ShapeRefC>> parts;  // Keeps them in the cache.
};

Result<Backend::Collider> make_jolt_collider(const Backend::Form& form, ShapeCache<JPH::ShapeRefC>& cache);

}  // namespace sonde::detail
