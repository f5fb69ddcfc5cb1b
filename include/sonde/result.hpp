// How calls report bad input: in their result, never by throwing or aborting.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace sonde {

/// The kind of an error.
enum class ErrorCode : std::uint8_t {
  none,
  invalid_argument,  ///< A NaN, a negative size, an index out of range and the like.
  stale_id,          ///< The body, shape or entity is gone, or never existed.
  limit_exceeded,    ///< Past one of the documented limits.
  bad_call,          ///< Not allowed now, such as an edit from a filter callback.
  unsupported,       ///< Something that the back end cannot do.
  bad_file,          ///< A file is missing, unreadable or malformed.
};

/// What was wrong with a call. Converts to false when nothing was.
struct Error {
  ErrorCode code = ErrorCode::none;
  std::string message{};  ///< Names the value or the place at fault.

  explicit operator bool() const { return code != ErrorCode::none; }
};

namespace detail {
[[noreturn]] void throw_missing_value(const Error& error);
}

/// The part that all results share.
class Outcome {
 public:
  /// The error, if the call was bad. A miss is not an error.
  [[nodiscard]] const Error& error() const { return error_; }

 protected:
  Outcome() = default;
  explicit Outcome(Error error) : error_(std::move(error)) {}

 private:
  Error error_;
};

/// The result of a call that gives nothing back. True on success.
class Status : public Outcome {
 public:
  Status() = default;
  Status(Error error) : Outcome(std::move(error)) {}

  explicit operator bool() const { return !error(); }
};

/// A value, or else an error, or for a query that missed, neither. Reads like `std::optional`.
template <class T>
class Result : public Outcome {
 public:
  // Not defaulted: `Result{}` would then zero the whole value on every miss.
  Result() : value_(std::nullopt) {}
  Result(const T& value) : value_(value) {}
  Result(T&& value) : value_(std::move(value)) {}
  Result(Error error) : Outcome(std::move(error)) {}

  /// Gives a result that has no error a value.
  void emplace(const T& value) { value_.emplace(value); }

  [[nodiscard]] bool has_value() const { return value_.has_value(); }
  explicit operator bool() const { return has_value(); }

  /// The value. Throws `std::runtime_error`, with the error's message, if there is none.
  [[nodiscard]] const T& value() const& { return checked(*this); }
  [[nodiscard]] T& value() & { return checked(*this); }
  T value() && { return std::move(checked(*this)); }

  const T& operator*() const& { return value(); }
  T& operator*() & { return value(); }
  T operator*() && { return std::move(value()); }
  const T* operator->() const { return &value(); }
  T* operator->() { return &value(); }

 private:
  template <class Self>
  static auto& checked(Self& self) {
    if (!self.value_.has_value()) {
      detail::throw_missing_value(self.error());
    }
    return *self.value_;
  }

  std::optional<T> value_;
};

}  // namespace sonde
