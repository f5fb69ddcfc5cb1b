// Checks of input. Each returns no error for a good value, quickly, and otherwise one that names the value.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>

#include "base/glm.hpp"
#include "sonde/body.hpp"

namespace sonde::detail {

// The shortest text that reads back as the same value.
std::string text(double value);
std::string text(const Vec3& value);
std::string text(const Quat& value);
std::string text(BodyId id);

// "NAME is VALUE, but must be RULE".
[[gnu::cold]] Error invalid(std::string_view name, const std::string& value, std::string_view rule,
                            ErrorCode code = ErrorCode::invalid_argument);

// Puts "PLACE: " before the message.
[[gnu::cold]] Error at(std::string_view place, Error error);

[[gnu::cold]] Error out_of_range(std::string_view name, const Vec3& value, double limit);

inline bool is_finite(const Vec3& v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

// False for a NaN.
inline bool within(const Vec3& v, double limit) {
  return std::abs(v.x) <= limit && std::abs(v.y) <= limit && std::abs(v.z) <= limit;
}

inline bool is_rotation(const Quat& q) {
  const double sum = std::abs(q.x) + std::abs(q.y) + std::abs(q.z) + std::abs(q.w);
  return sum >= 1e-150 && sum <= 1e150;
}

inline Error check_position(std::string_view name, const Vec3& v) {
  return within(v, limits::max_position) ? Error{} : out_of_range(name, v, limits::max_position);
}

inline Error check_rotation(std::string_view name, const Quat& q) {
  return is_rotation(q) ? Error{} : invalid(name, text(q), "finite and not zero");
}

inline Error check_pose(const Pose& pose) {
  return is_rotation(pose.rotation) ? check_position("position", pose.position)
                                    : check_rotation("rotation", pose.rotation);
}

inline Error check_scale(const Vec3& s) {
  const bool good =
      within(s, limits::max_scale) && std::min({std::abs(s.x), std::abs(s.y), std::abs(s.z)}) >= limits::min_scale;
  return good ? Error{} : invalid("scale", text(s), "between 1e-6 and 1e6 in magnitude on each axis");
}

inline Error check_layer(Layer layer) {
  return layer.is_valid() ? Error{} : invalid("layer", std::to_string(layer.number()), "from 0 to 31");
}

// A checked rotation at unit length. One that already is stays as it is, so a pose read back and set again keeps
// its bits.
inline dquat unit(const Quat& rotation) {
  const dquat q = to_glm(rotation);
  const double squared = glm::dot(q, q);
  return std::abs(squared - 1) <= 2e-15 ? q : q / std::sqrt(squared);
}

// The matrix of a checked rotation of any length, which takes no square root.
[[gnu::always_inline]] inline dmat3 matrix_of(const Quat& q) {
  const auto [x, y, z, w] = q;
  const double s = 2 / ((x * x + y * y) + (z * z + w * w));
  return {{1 - (y * y + z * z) * s, (x * y + z * w) * s, (x * z - y * w) * s},
          {(x * y - z * w) * s, 1 - (x * x + z * z) * s, (y * z + x * w) * s},
          {(x * z + y * w) * s, (y * z - x * w) * s, 1 - (x * x + y * y) * s}};
}

}  // namespace sonde::detail
