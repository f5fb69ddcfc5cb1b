#include "view.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <stdexcept>

#include "base/glm.hpp"

namespace sonde::app {
namespace {

using detail::dvec3;

// The least and the greatest of each coordinate that `measure` gives the points.
template <class Measure>
std::pair<dvec3, dvec3> extremes(std::span<const Vec3> points, const Measure& measure) {
  dvec3 low(unlimited);
  dvec3 high(-unlimited);
  for (const Vec3& point : points) {
    low = glm::min(low, measure(point));
    high = glm::max(high, measure(point));
  }
  return {low, high};
}

}  // namespace

Vec3 unit(const Vec3& v) {
  const double largest = std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
  return largest > 0 ? v / largest / length(v / largest) : Vec3{};
}

std::vector<Vec3> corners(const Shape& shape, const Pose& parent) {
  std::vector<Vec3> points;
  const Result<Bounds> box = bounds({.geometry = shape.geometry, .scale = shape.scale});
  if (box && !std::holds_alternative<Plane>(shape.geometry)) {
    for (const double x : {box->min.x, box->max.x}) {
      for (const double y : {box->min.y, box->max.y}) {
        for (const double z : {box->min.z, box->max.z}) {
          points.push_back((parent * shape.pose * Pose{{x, y, z}}).position);
        }
      }
    }
  }
  return points;
}

View::View(const Lens& lens, const Vec3& eye, const Vec3& target)
    : lens_(lens),
      tangent_(std::tan(lens.radians / 2)),
      range_(length(target - eye)),
      eye_(eye),
      forward_(unit(target - eye)),
      right_(forward_.x == 0 && forward_.z == 0 ? Vec3{1, 0, 0} : unit(cross(forward_, {0, 1, 0}))),
      up_(cross(right_, forward_)) {
  if (range_ == 0) {
    throw std::runtime_error("the camera is at the point that it should look at: give another --target");
  }
}

View View::framing(const Lens& lens, std::span<const Vec3> points, const std::optional<Vec3>& eye,
                   const std::optional<Vec3>& target) {
  const auto [low, high] = extremes(points, [](const Vec3& point) { return detail::to_glm(point); });
  const Vec3 middle = target.value_or(detail::from_glm((low + high) / 2.0));
  if (eye) {
    return {lens, *eye, middle};
  }
  // From above and to one side, with the scene's longer side across the picture.
  const bool is_deep = high.z - low.z > 1.5 * (high.x - low.x);
  const View turned(lens, {}, is_deep ? Vec3{-0.85, -0.9, -0.35} : Vec3{-0.45, -0.7, -0.85});

  // Each side of the view's pyramid is pushed out until it clears every point. Opposite sides then give the apex.
  const double slope_y = 0.94 * turned.tangent_;
  const double slope_x = slope_y * lens.width / lens.height;
  const auto across = [&](double sign) {
    return extremes(points, [&](const Vec3& point) {
      const Vec3 offset = point - middle;
      const double depth = dot(offset, turned.forward_);
      return dvec3(dot(offset, turned.right_) + sign * slope_x * depth,
                   dot(offset, turned.up_) + sign * slope_y * depth, depth);
    });
  };
  const dvec3 least = across(1).first;
  const dvec3 most = across(-1).second;
  const dvec3 shift = target ? dvec3(0) : (least + most) / 2.0;
  const dvec3 reach = glm::max(most - shift, shift - least);
  const double fit = std::max(reach.x / slope_x, reach.y / slope_y);
  const Vec3 centre = middle + turned.right_ * shift.x + turned.up_ * shift.y;
  return {lens, centre - turned.forward_ * (fit > 0 ? fit : 20), centre};
}

View View::finer(int factor) const {
  View view = *this;
  view.lens_.width *= factor;
  view.lens_.height *= factor;
  return view;
}

Ray View::ray(double x, double y) const {
  const Vec3 direction = forward_ * focal_length() + right_ * (x - 0.5 * width()) + up_ * (0.5 * height() - y);
  return {eye_, direction / length(direction)};
}

Spot View::project(const Vec3& point) const {
  const Vec3 offset = point - eye_;
  const double depth = dot(offset, forward_);
  return {0.5 * width() + dot(offset, right_) / pixel_size(depth),
          0.5 * height() - dot(offset, up_) / pixel_size(depth), depth};
}

}  // namespace sonde::app
