// Height maps, which stb reads.
#include <stb_image.h>

#include <algorithm>
#include <cstdlib>

#include "io/files.hpp"

namespace sonde::io {
namespace {

using detail::Failure;

// Feeds stb, which in most formats would make up zeros for whatever a truncated file lacks.
struct Feed {
  std::string_view rest;
  bool ran_out = false;
};

constexpr stbi_io_callbacks feeding{
    [](void* self, char* to, int size) {
      Feed& feed = *static_cast<Feed*>(self);
      const std::size_t count = feed.rest.copy(to, static_cast<std::size_t>(size));
      feed.rest.remove_prefix(count);
      feed.ran_out |= count == 0 && size > 0;
      return static_cast<int>(count);
    },
    [](void* self, int count) {
      Feed& feed = *static_cast<Feed*>(self);
      feed.rest.remove_prefix(std::min(feed.rest.size(), static_cast<std::size_t>(count)));
    },
    [](void* self) { return static_cast<int>(static_cast<Feed*>(self)->rest.empty()); }};

void check_header(std::string_view bytes) {
  int width = 0;
  int height = 0;
  Feed feed{bytes};
  // stb also reads Radiance and Netpbm files, but changes their values.
  if (bytes.starts_with("#?") || bytes.starts_with('P') ||
      stbi_info_from_callbacks(&feeding, &feed, &width, &height, nullptr) == 0) {
    throw Failure("this is not a PNG, JPEG, BMP or TGA image, or its header is damaged or claims too large a size");
  }
  const std::int64_t rows = std::abs(std::int64_t{height});  // A top-down BMP has a negative height.
  const std::string size = std::to_string(width) + " by " + std::to_string(rows) + " pixels";
  if (std::min<std::int64_t>(width, rows) < 2 || std::max<std::int64_t>(width, rows) > limits::max_field_side) {
    throw Failure("the image has " + size + "; each side must have from 2 to " + std::to_string(limits::max_field_side),
                  ErrorCode::limit_exceeded);
  }
  // Nothing is denser than one bit a pixel, deflated 1,032 times.
  if (static_cast<std::size_t>(width * rows) > bytes.size() * 8 * 1032) {
    throw Failure("the file is truncated: its header claims " + size);
  }
}

HeightGrid read_grid(const Source& source) {
  const std::string bytes = detail::read_bytes(source);
  check_header(bytes);
  int width = 0;
  int height = 0;
  int channels = 0;
  Feed feed{bytes};
  // Eight bits are widened exactly, and a colour becomes its brightness.
  const std::unique_ptr<stbi_us, void (*)(void*)> pixels(
      stbi_load_16_from_callbacks(&feeding, &feed, &width, &height, &channels, 1), stbi_image_free);
  if (feed.ran_out || !pixels) {
    throw Failure("the image is truncated or damaged");
  }
  HeightGrid grid{.columns = static_cast<std::uint32_t>(width), .rows = static_cast<std::uint32_t>(height)};
  grid.heights.resize(std::size_t{grid.columns} * grid.rows);
  std::transform(pixels.get(), pixels.get() + grid.heights.size(), grid.heights.begin(),
                 [](stbi_us level) { return static_cast<float>(level) / 65535.0F; });
  return grid;
}

}  // namespace

Result<HeightGrid> load_height_grid(const Source& source) {
  return detail::guarded(source.path, [&] { return read_grid(source); });
}

}  // namespace sonde::io
