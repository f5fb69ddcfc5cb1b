#include "base/check.hpp"

#include <array>
#include <charconv>
#include <stdexcept>

namespace sonde::detail {

std::string text(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

std::string text(const Vec3& value) { return "(" + text(value.x) + ", " + text(value.y) + ", " + text(value.z) + ")"; }

std::string text(const Quat& value) {
  return "(" + text(value.x) + ", " + text(value.y) + ", " + text(value.z) + ", " + text(value.w) + ")";
}

std::string text(BodyId id) { return std::to_string(id.index) + "#" + std::to_string(id.generation); }

Error invalid(std::string_view name, const std::string& value, std::string_view rule, ErrorCode code) {
  return {code, std::string(name).append(" is ").append(value).append(", but must be ").append(rule)};
}

Error at(std::string_view place, Error error) {
  error.message = std::string(place).append(": ").append(error.message);
  return error;
}

Error out_of_range(std::string_view name, const Vec3& value, double limit) {
  return is_finite(value) ? invalid(name, text(value), "within " + text(limit) + " of 0", ErrorCode::limit_exceeded)
                          : invalid(name, text(value), "finite");
}

void throw_missing_value(const Error& error) {
  throw std::runtime_error(error ? error.message : "the query missed, so its result has no value");
}

}  // namespace sonde::detail
