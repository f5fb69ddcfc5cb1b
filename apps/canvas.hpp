// A picture with depth, and the marks that can be drawn on it.
#pragma once

#include <algorithm>
#include <glm/vec3.hpp>
#include <limits>
#include <string>
#include <vector>

#include "view.hpp"

namespace sonde::app {

/// Red, green and blue from 0 to 1, as they are displayed.
using Colour = glm::vec3;

/// One sample of the picture.
struct Pixel {
  Colour colour{};
  float depth = std::numeric_limits<float>::infinity();  ///< Of the scene there.
  glm::vec3 normal{};
  std::uint32_t body = 0;  ///< One more than the body's index; 0 for the sky.
};

/// A picture that is drawn with several samples a pixel, and averaged when it is saved.
class Canvas {
 public:
  explicit Canvas(const View& view);

  /// The view, in samples.
  [[nodiscard]] const View& view() const { return view_; }
  /// The size of the marks' unit, in samples: one pixel, or more in a large picture.
  [[nodiscard]] double pen() const { return pen_; }
  Pixel& at(int x, int y) { return pixels_[static_cast<std::size_t>(std::ptrdiff_t{y} * view_.width() + x)]; }

  /// Lays a colour over a sample; only faintly where the scene is in front of `depth`.
  void blend(int x, int y, double depth, const Colour& colour, double opacity = 1);
  /// A line with round ends, `thickness` pens wide. What is behind the camera is left out.
  void line(Vec3 from, Vec3 to, double thickness, const Colour& colour);
  /// A line with a head at `to`.
  void arrow(const Vec3& from, const Vec3& to, double thickness, const Colour& colour);
  /// ASCII text on a dark plate, with its top left corner at (x, y). Returns the plate's width.
  double label(double x, double y, std::string text, const Colour& colour);

  /// Writes a PNG file.
  void save(const std::string& path);

  /// Calls `visit(x, y)` for each sample of the picture within a rectangle.
  template <class Visit>
  void for_each_in(double left, double top, double right, double bottom, const Visit& visit) const {
    const auto within = [](double at, int size) { return static_cast<int>(at > 0 ? std::min<double>(at, size) : 0); };
    for (int y = within(top, view_.height()); y < within(bottom, view_.height()); ++y) {
      for (int x = within(left, view_.width()); x < within(right, view_.width()); ++x) {
        visit(x, y);
      }
    }
  }

 private:
  void stroke(const Spot& from, const Spot& to, double from_radius, double to_radius, const Colour& colour);

  int samples_;  // Each way, in a pixel.
  View view_;
  double pen_;
  std::vector<Pixel> pixels_;
};

}  // namespace sonde::app
