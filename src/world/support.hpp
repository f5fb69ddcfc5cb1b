// Small pieces that the world's files share.
#pragma once

#include <cmath>
#include <string_view>
#include <utility>

#include "base/check.hpp"
#include "sonde/entity.hpp"
#include "sonde/queries.hpp"

namespace sonde::detail {

inline constexpr Vec3 earth_gravity{0, -9.81, 0};

// Of a velocity, force, impulse, mass or the like: far above real use, and safe to square in a float.
inline constexpr double max_quantity = 1e15;

inline Error check_quantity(std::string_view name, const Vec3& v) {
  return within(v, max_quantity) ? Error{} : out_of_range(name, v, max_quantity);
}

inline Error check_range(std::string_view name, double value, double low, double high) {
  return value >= low && value <= high ? Error{}
                                       : invalid(name, text(value), "from " + text(low) + " to " + text(high));
}

// The first of some checks that failed.
inline Error first_error(std::initializer_list<Error> errors) {
  for (const Error& error : errors) {
    if (error) {
      return error;
    }
  }
  return {};
}

// Passes an error to the handler of a scene, snapshot or world, and returns it.
inline Error report_to(const Queries& queries, Error error) {
  struct Reporter : Queries {
    const Queries& target;
    explicit Reporter(const Queries& to) : target(to) {}
    [[nodiscard]] const View& view() const override { return view_of(target); }
    using Queries::report;
  };
  return Reporter(queries).report(std::move(error));
}

inline Vec3 times(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline Quat inverse(const Quat& q) { return {-q.x, -q.y, -q.z, q.w}; }
inline Quat normalized(const Quat& q) { return from_glm(unit(q)); }
inline Pose pose_of(const Transform& transform) { return {transform.position, transform.rotation}; }
inline Vec3 to_world(const Pose& pose, const Vec3& point) { return pose.position + pose.rotation * point; }

inline Vec3 unlocked(const Vec3& v, const Axes& locks) {
  return {locks.x ? 0 : v.x, locks.y ? 0 : v.y, locks.z ? 0 : v.z};
}

inline Pose interpolate(const Pose& from, const Pose& to, double fraction) {
  return {from.position + (to.position - from.position) * fraction,
          from_glm(glm::normalize(glm::slerp(to_glm(from.rotation), to_glm(to.rotation), fraction)))};
}

// Where a constant velocity takes a pose that turns about its origin.
inline Pose advance(const Pose& pose, const Velocity& velocity, double seconds) {
  const double rate = length(velocity.angular);
  return {pose.position + velocity.linear * seconds,
          rate > 0 ? normalized(Quat::about(velocity.angular / rate, rate * seconds) * pose.rotation) : pose.rotation};
}

// Whether neither ignores the other's collision group.
inline bool groups_meet(const Physics& a, const Physics& b) {
  return (((a.ignored_groups >> b.collision_group) | (b.ignored_groups >> a.collision_group)) & 1U) == 0;
}

inline bool averages(const Material& a, const Material& b) {
  return std::max(a.combine, b.combine) == Combine::average;
}

inline double pair_restitution(const Material& a, const Material& b) {
  return averages(a, b) ? (a.restitution + b.restitution) / 2 : std::max(a.restitution, b.restitution);
}

inline bool is_query_shape(const Geometry& geometry) {
  return !std::holds_alternative<Plane>(geometry) && !std::holds_alternative<TriangleMesh>(geometry) &&
         !std::holds_alternative<HeightField>(geometry);
}

}  // namespace sonde::detail
