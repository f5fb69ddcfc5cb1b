// The camera of `sonde render`: pixels to rays, points to pixels, and framing.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "sonde/query.hpp"

namespace sonde::app {

/// A place in a picture, in pixels from its top left corner, and how far in front of the camera it is.
struct Spot {
  double x = 0;
  double y = 0;
  double depth = 0;
};

/// The size of a picture, and the angle that it spans from bottom to top.
struct Lens {
  int width = 0;
  int height = 0;
  double radians = 0;
};

/// An upright perspective camera.
class View {
 public:
  View(const Lens& lens, const Vec3& eye, const Vec3& target);

  /// A view of all of `points`, which must not be empty. What is not given is chosen.
  static View framing(const Lens& lens, std::span<const Vec3> points, const std::optional<Vec3>& eye,
                      const std::optional<Vec3>& target);

  /// The same view with `factor` times the pixels each way.
  [[nodiscard]] View finer(int factor) const;

  /// The ray through a place in the picture, with a unit direction.
  [[nodiscard]] Ray ray(double x, double y) const;
  /// Where a point appears. Only the depth has a meaning if that is not positive.
  [[nodiscard]] Spot project(const Vec3& point) const;
  /// The length that one pixel covers at a depth.
  [[nodiscard]] double pixel_size(double depth) const { return depth / focal_length(); }

  [[nodiscard]] int width() const { return lens_.width; }
  [[nodiscard]] int height() const { return lens_.height; }
  /// How far away the target is: the scale of what is seen.
  [[nodiscard]] double range() const { return range_; }

 private:
  [[nodiscard]] double focal_length() const { return 0.5 * lens_.height / tangent_; }

  Lens lens_;
  double tangent_;
  double range_;
  Vec3 eye_;
  Vec3 forward_;
  Vec3 right_;
  Vec3 up_;
};

/// The corners of a box around `shape`, which turns with it, within the frame `parent`. None for a plane.
std::vector<Vec3> corners(const Shape& shape, const Pose& parent = {});

/// `v` at unit length, or zero.
Vec3 unit(const Vec3& v);

}  // namespace sonde::app
