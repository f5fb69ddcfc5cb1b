// What all readers share: getting a file's bytes, and failing with a message.
#pragma once

#include <filesystem>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include "sonde/io.hpp"

namespace sonde::io::detail {

/// Unwinds a reader to the public call, where `guarded` turns it into an `Error`.
class Failure : public std::runtime_error {
 public:
  explicit Failure(const std::string& message, ErrorCode code = ErrorCode::bad_file)
      : std::runtime_error(message), code_(code) {}

  [[nodiscard]] ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

/// `error`, said of a file or of a place in one. An empty place adds nothing.
Error located(std::string_view place, Error error);

/// What `read` returns, or its failure as an error in `file`.
template <class Read>
Result<std::invoke_result_t<Read>> guarded(const std::filesystem::path& file, const Read& read) {
  try {
    return read();
  } catch (const Failure& failure) {
    return located(file.string(), {failure.code(), failure.what()});
  } catch (const std::bad_alloc&) {
    return located(file.string(), {ErrorCode::limit_exceeded, "there is not enough memory to read it"});
  }
}

/// The value of `result`, whose error becomes a failure.
template <class T>
T unwrap(Result<T> result) {
  if (!result) {
    throw Failure(result.error().message, result.error().code);
  }
  return *std::move(result);
}

/// The contents of a source, which must not be empty.
std::string read_bytes(const Source& source);

/// UTF-8 text less its byte-order mark. Fails on the mark of another encoding.
std::string_view without_mark(std::string_view text);

/// A path's extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// The start of a text of any length, to repeat in a message.
std::string abridged(std::string_view text, std::size_t length = 80);

/// The shortest text that reads back as `number`.
std::string to_text(double number);

}  // namespace sonde::io::detail
