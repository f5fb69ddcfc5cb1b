#include "io/files.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <system_error>

namespace sonde::io::detail {
namespace {

void check_size(std::uintmax_t bytes) {
  if (bytes > limits::max_file_bytes) {
    throw Failure("the file is larger than the limit of " + std::to_string(limits::max_file_bytes) + " bytes",
                  ErrorCode::limit_exceeded);
  }
}

std::string read_from_disk(const std::filesystem::path& path) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (error) {
    throw Failure(error.message());
  }
  if (!is_regular_file(status) && !is_fifo(status)) {
    throw Failure(is_directory(status) ? "this is a folder, not a file" : "this is not a file");
  }
  std::ifstream stream(path, std::ios::binary);
  if (!stream) {
    throw Failure(std::generic_category().message(errno));
  }
  std::string bytes;
  if (const std::uintmax_t size = std::filesystem::file_size(path, error); !error) {
    check_size(size);
    bytes.reserve(size);
  }
  std::array<char, 16384> block{};
  while (stream.read(block.data(), block.size()).gcount() > 0) {
    bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    check_size(bytes.size());
  }
  if (stream.bad()) {
    throw Failure("the file could not be read to its end");
  }
  return bytes;
}

}  // namespace

Error located(std::string_view place, Error error) {
  if (!place.empty()) {
    error.message = std::string(place) + ": " + error.message;
  }
  return error;
}

std::string read_bytes(const Source& source) {
  check_size(source.bytes ? source.bytes->size() : 0);
  std::string bytes = source.bytes ? std::string(*source.bytes) : read_from_disk(source.path);
  if (bytes.empty()) {
    throw Failure("the file is empty");
  }
  return bytes;
}

std::string_view without_mark(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw Failure("the text is UTF-16 or UTF-32: save it as UTF-8");
  }
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return extension;
}

std::string abridged(std::string_view text, std::size_t length) {
  return text.size() <= length ? std::string(text) : std::string(text.substr(0, length)) + "...";
}

std::string to_text(double number) {
  std::array<char, 32> digits{};
  // Adding zero turns -0 into 0.
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number + 0.0).ptr};
}

}  // namespace sonde::io::detail
