#include "canvas.hpp"

#include <stb_easy_font.h>
#include <stb_image_write.h>

#include <cerrno>
#include <fstream>
#include <glm/common.hpp>
#include <system_error>

namespace sonde::app {

Canvas::Canvas(const View& view)
    : samples_(view.width() * view.height() <= 2048 * 2048 ? 2 : 1),
      view_(view.finer(samples_)),
      pen_(samples_ * std::max(1.0, view.height() / 800.0)),
      pixels_(static_cast<std::size_t>(std::ptrdiff_t{view_.width()} * view_.height())) {}

void Canvas::blend(int x, int y, double depth, const Colour& colour, double opacity) {
  Pixel& pixel = at(x, y);
  // A mark on a surface must not sink into it.
  const bool hidden = depth - 6 * pen_ * view_.pixel_size(depth) > pixel.depth;
  pixel.colour = glm::mix(pixel.colour, colour, static_cast<float>(hidden ? 0.35 * opacity : opacity));
}

void Canvas::stroke(const Spot& from, const Spot& to, double from_radius, double to_radius, const Colour& colour) {
  const double dx = to.x - from.x;
  const double dy = to.y - from.y;
  const double squared = dx * dx + dy * dy;
  const double reach = std::max(from_radius, to_radius) + 1;
  const auto paint = [&](int x, int y) {
    const double px = x + 0.5 - from.x;
    const double py = y + 0.5 - from.y;
    const double along = squared > 0 ? (px * dx + py * dy) / squared : 0;
    const double t = std::clamp(along, 0.0, 1.0);
    // A stroke that tapers is an arrow's head, which has a straight back.
    if (std::hypot(px - t * dx, py - t * dy) <= std::lerp(from_radius, to_radius, t) &&
        (along >= 0 || from_radius == to_radius)) {
      blend(x, y, 1 / std::lerp(1 / from.depth, 1 / to.depth, t), colour);
    }
  };
  // Row by row, so that a long slanting line costs its length and not its rectangle.
  for_each_in(0, std::min(from.y, to.y) - reach, 1, std::max(from.y, to.y) + reach + 1, [&](int /*x*/, int y) {
    const double first = dy == 0 ? 0 : std::clamp((y - reach - from.y) / dy, 0.0, 1.0);
    const double last = dy == 0 ? 1 : std::clamp((y + reach + 1 - from.y) / dy, 0.0, 1.0);
    const auto [left, right] = std::minmax({from.x + first * dx, from.x + last * dx});
    for_each_in(left - reach, y, right + reach + 1, y + 1, paint);
  });
}

void Canvas::line(Vec3 from, Vec3 to, double thickness, const Colour& colour) {
  const double near = 1e-4 * view_.range();
  if (view_.project(from).depth < view_.project(to).depth) {
    std::swap(from, to);
  }
  const double from_depth = view_.project(from).depth;
  const double to_depth = view_.project(to).depth;
  if (from_depth <= near) {
    return;
  }
  if (to_depth < near) {
    to = from + (to - from) * ((from_depth - near) / (from_depth - to_depth));
  }
  stroke(view_.project(from), view_.project(to), thickness * pen_ / 2, thickness * pen_ / 2, colour);
}

void Canvas::arrow(const Vec3& from, const Vec3& to, double thickness, const Colour& colour) {
  const Spot tail = view_.project(from);
  const Spot tip = view_.project(to);
  const double head = 4 * thickness * pen_;
  const double size = std::hypot(tip.x - tail.x, tip.y - tail.y);
  if (tail.depth <= 0 || tip.depth <= 0 || size <= head) {
    line(from, to, thickness, colour);
    return;
  }
  const Spot neck{std::lerp(tip.x, tail.x, head / size), std::lerp(tip.y, tail.y, head / size), tip.depth};
  stroke(tail, neck, thickness * pen_ / 2, thickness * pen_ / 2, colour);
  stroke(neck, tip, 0.45 * head, 0, colour);
}

double Canvas::label(double x, double y, std::string text, const Colour& colour) {
  const double scale = std::round(1.5 * pen_);
  const double width = scale * (stb_easy_font_width(text.data()) + 4);
  x = std::round(x);
  y = std::round(y);
  for_each_in(x, y, x + width, y + 12 * scale, [&](int i, int j) { blend(i, j, 0, Colour(0.08F), 0.8); });

  struct Corner {
    float x, y, z;
    std::uint32_t colour;
  };
  std::vector<std::array<Corner, 4>> bars(16 * text.size());
  const int count = stb_easy_font_print(2.5F, 2.5F, text.data(), nullptr, bars.data(),
                                        static_cast<int>(bars.size() * sizeof(bars[0])));
  for (const auto& bar : std::span(bars).first(static_cast<std::size_t>(count))) {
    for_each_in(x + scale * bar[0].x, y + scale * bar[0].y, x + scale * bar[2].x, y + scale * bar[2].y,
                [&](int i, int j) { blend(i, j, 0, colour); });
  }
  return width;
}

void Canvas::save(const std::string& path) {
  const int width = view_.width() / samples_;
  const int height = view_.height() / samples_;
  std::vector<glm::vec<3, std::uint8_t>> bytes;
  for (int y = 0; y < view_.height(); y += samples_) {
    for (int x = 0; x < view_.width(); x += samples_) {
      Colour sum(0);
      for_each_in(x, y, x + samples_, y + samples_, [&](int i, int j) { sum += at(i, j).colour; });
      bytes.emplace_back(glm::round(255.0F * glm::clamp(sum / static_cast<float>(samples_ * samples_), 0.0F, 1.0F)));
    }
  }
  std::ofstream file(path, std::ios::binary);
  const auto write = [](void* stream, void* data, int size) {
    static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(data), size);
  };
  if (!file || stbi_write_png_to_func(write, &file, width, height, 3, bytes.data(), 0) == 0 || !file.flush()) {
    throw std::system_error(errno, std::generic_category(), path);
  }
}

}  // namespace sonde::app
