// Vectors, rotations and poses. Right-handed, Y up, in any unit of length.
#pragma once

#include <cmath>
#include <limits>

namespace sonde {

/// A `max_distance` with no limit.
inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// A position, direction or size.
struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  /// Converts any type that has members `x`, `y` and `z`.
  template <class Host>
  static constexpr Vec3 from(const Host& v) {
    return {static_cast<double>(v.x), static_cast<double>(v.y), static_cast<double>(v.z)};
  }

  friend constexpr bool operator==(const Vec3&, const Vec3&) = default;
};

/// A vertex as hulls and meshes store it.
struct Vec3f {
  float x = 0;
  float y = 0;
  float z = 0;

  friend constexpr bool operator==(const Vec3f&, const Vec3f&) = default;
};

constexpr Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(const Vec3& v) { return {-v.x, -v.y, -v.z}; }
constexpr Vec3 operator*(const Vec3& v, double s) { return {v.x * s, v.y * s, v.z * s}; }
constexpr Vec3 operator*(double s, const Vec3& v) { return v * s; }
constexpr Vec3 operator/(const Vec3& v, double s) { return {v.x / s, v.y / s, v.z / s}; }

/// The dot product.
constexpr double dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

/// The cross product.
constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The Euclidean length.
inline double length(const Vec3& v) { return std::sqrt(dot(v, v)); }

/// A rotation. Sonde normalises every one that it is given.
struct Quat {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 1;

  /// Converts any type that has members `x`, `y`, `z` and `w`, whatever their order.
  template <class Host>
  static constexpr Quat from(const Host& q) {
    return {static_cast<double>(q.x), static_cast<double>(q.y), static_cast<double>(q.z), static_cast<double>(q.w)};
  }

  /// A turn about `axis`, counter-clockwise when the axis points at the viewer.
  static Quat about(const Vec3& axis, double radians);

  friend constexpr bool operator==(const Quat&, const Quat&) = default;
};

/// The rotation `b`, then `a`.
Quat operator*(const Quat& a, const Quat& b);

/// Turns `v` by the unit quaternion `q`.
Vec3 operator*(const Quat& q, const Vec3& v);

/// A rotation followed by a translation.
struct Pose {
  Vec3 position{};
  Quat rotation{};

  friend constexpr bool operator==(const Pose&, const Pose&) = default;
};

/// Where `local` ends up inside the frame `parent`.
Pose operator*(const Pose& parent, const Pose& local);

/// An axis-aligned box.
struct Bounds {
  Vec3 min{};
  Vec3 max{};
};

}  // namespace sonde
