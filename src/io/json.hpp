// Typed access to JSON, with failures that name the place. Only json.cpp includes the parser, which is slow to compile.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/files.hpp"

namespace sonde::io::detail {

using Words = std::initializer_list<std::string_view>;

/// A value in a document.
class Field {
 public:
  Field(const nlohmann::json& root, const nlohmann::json& value) : root_(&root), value_(&value) {}

  /// Throws a `Failure` that starts with this value's place, such as `bodies[2].shapes[0]`.
  [[noreturn]] void fail(const std::string& message, ErrorCode code = ErrorCode::bad_file) const;

  /// The value of `result`, whose error becomes a failure here.
  template <class T>
  [[nodiscard]] T unwrap(Result<T> result) const {
    if (!result) {
      fail(result.error().message, result.error().code);
    }
    return *std::move(result);
  }

  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_boolean() const;
  /// The value as JSON, with its keys sorted.
  [[nodiscard]] std::string dump() const;

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] double positive() const;
  [[nodiscard]] double not_negative() const;
  /// A whole number from 0 to `max`.
  [[nodiscard]] std::uint32_t whole(std::uint32_t max = UINT32_MAX) const;
  [[nodiscard]] const std::string& text() const;
  /// Which of `words` the value is.
  [[nodiscard]] std::size_t one_of(Words words) const;
  [[nodiscard]] Vec3 vec3() const;
  /// A quaternion, normalised.
  [[nodiscard]] Quat rotation() const;
  /// A list of numbers from 0 to 31, as a bit for each.
  [[nodiscard]] std::uint32_t bit_set() const;

  /// The items of a list.
  [[nodiscard]] std::vector<Field> items() const;
  /// The same, where there must be `count`.
  [[nodiscard]] std::vector<Field> items(std::size_t count) const;
  /// A list of `N` whole numbers.
  template <std::size_t N>
  [[nodiscard]] std::array<std::uint32_t, N> wholes() const {
    const std::vector<Field> list = items(N);
    std::array<std::uint32_t, N> numbers{};
    for (std::size_t i = 0; i < N; ++i) {
      numbers[i] = list[i].whole();
    }
    return numbers;
  }

  /// The members of an object.
  [[nodiscard]] std::vector<std::pair<std::string_view, Field>> members() const;
  /// Fails if the object has a key that is in neither list.
  void allow(Words keys, Words more = {}) const;
  [[nodiscard]] std::optional<Field> find(std::string_view key) const;
  /// A member that must be there.
  [[nodiscard]] Field at(std::string_view key) const;
  /// The items of the list under `key`, or none if there is no such member.
  [[nodiscard]] std::vector<Field> items_at(std::string_view key) const;

  /// Sets `target` to what `get` makes of the member `key`, if there is one.
  template <class T, class Get>
  void read(std::string_view key, T& target, Get get) const {
    if (const auto member = find(key)) {
      target = std::invoke(get, *member);
    }
  }

  /// The members `position` and `rotation`.
  [[nodiscard]] Pose pose() const;

 private:
  [[noreturn]] void expected(const std::string& what) const;

  const nlohmann::json* root_;
  const nlohmann::json* value_;
};

/// A parsed text, with no key repeated in an object and no nesting past the limit.
class Document {
 public:
  explicit Document(std::string_view text);

  [[nodiscard]] Field root() const { return {*root_, *root_}; }

 private:
  std::shared_ptr<nlohmann::json> root_;
};

/// `text` as a JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

/// `text` in quotes and of a length fit for a message.
inline std::string cited(std::string_view text) { return json_string(abridged(text)); }

}  // namespace sonde::io::detail
