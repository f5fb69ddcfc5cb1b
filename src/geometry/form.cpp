#include "geometry/form.hpp"

namespace sonde {
namespace detail {
namespace {

bool is_size(double size) { return size >= 0 && size <= limits::max_size; }

[[gnu::cold]] Error bad_size(std::string_view name, const std::string& value, double size) {
  const bool too_large = std::isfinite(size) && size > limits::max_size;
  return invalid(name, value, "from 0 to " + text(limits::max_size),
                 too_large ? ErrorCode::limit_exceeded : ErrorCode::invalid_argument);
}

Error round_size(double radius, double half_height, dvec3& size) {
  if (!is_size(radius)) {
    return bad_size("radius", text(radius), radius);
  }
  if (!is_size(half_height)) {
    return bad_size("half_height", text(half_height), half_height);
  }
  size = {radius, half_height, radius};
  return {};
}

Error describe(const Sphere& sphere, Form& form) { return round_size(sphere.radius, 0, form.size); }
Error describe(const Capsule& capsule, Form& form) {
  return round_size(capsule.radius, capsule.half_height, form.size);
}
Error describe(const Cylinder& tube, Form& form) { return round_size(tube.radius, tube.half_height, form.size); }
Error describe(const Plane& /*plane*/, Form& /*form*/) { return {}; }

Error describe(const Box& box, Form& form) {
  form.size = to_glm(box.half_extents);
  for (int axis = 0; axis < 3; ++axis) {
    if (!is_size(form.size[axis])) {
      return bad_size("half_extents", text(box.half_extents), form.size[axis]);
    }
  }
  return {};
}

template <class Shared>
Error describe(const Shared& shared, Form& form) {
  form.data = &shared.data();
  return {};
}

}  // namespace

Error make_form(const Geometry& geometry, const Vec3& scale, Form& form) {
  form = {.size = dvec3(1), .kind = static_cast<Kind>(geometry.index())};
  Error error = std::visit([&](const auto& alternative) { return describe(alternative, form); }, geometry);
  if (error || scale == Vec3{1, 1, 1}) {
    return error;
  }
  if (Error bad = check_scale(scale)) {
    return bad;
  }
  form.size *= to_glm(effective_scale(geometry, scale));
  if (const double size = largest(absolute(form.centre()) + form.half()); size > 2 * limits::max_size) {
    return bad_size("the size after scaling", text(size), size);
  }
  return error;
}

Extent turned_extent(const Form& form, const dmat3& rotation) {
  const dvec3 axis = absolute(rotation[1]);
  switch (form.kind) {
    case Kind::sphere:
    case Kind::capsule:
      return {dvec3(0), axis * form.size.y + form.size.x};
    case Kind::cylinder:
      return {dvec3(0),
              axis * form.size.y + glm::sqrt(rotation[0] * rotation[0] + rotation[2] * rotation[2]) * form.size.x};
    case Kind::hull:
      return {rotation * form.centre(), glm::min(mapped_extent(rotation, form.half()), form.outer_radius())};
    default:
      return {rotation * form.centre(), mapped_extent(rotation, form.half())};
  }
}

Extent tight_hull_extent(const Form& form, const dmat3& rotation) {
  const dmat3 map = scaled(rotation, form.size);
  dvec3 low(unlimited);
  dvec3 high(-unlimited);
  for (const Vec3f& vertex : form.hull().vertices) {
    const dvec3 point = map * to_glm(vertex);
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  return {(low + high) * 0.5, (high - low) * 0.5};
}

Error check_points(std::string_view name, std::span<const Vec3f> points) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (const Vec3 point = Vec3::from(points[i]); !within(point, limits::max_size)) {
      return out_of_range(std::string(name) + " " + std::to_string(i), point, limits::max_size);
    }
  }
  return {};
}

}  // namespace detail

Vec3 effective_scale(const Geometry& geometry, const Vec3& scale) {
  using detail::Kind;
  const Vec3 size{std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)};
  const double across = std::max(size.x, size.z);
  switch (static_cast<Kind>(geometry.index())) {
    case Kind::sphere:
      return Vec3{1, 1, 1} * std::max(across, size.y);
    case Kind::capsule:
    case Kind::cylinder:
      return {across, size.y, across};
    case Kind::box:
      return size;
    case Kind::plane:
      return {1, 1, 1};
    default:
      return scale;
  }
}

Result<Bounds> bounds(const Shape& shape) {
  using namespace detail;
  Form form;
  if (Error error = check_pose(shape.pose)) {
    return error;
  }
  if (Error error = make_form(shape.geometry, shape.scale, form)) {
    return error;
  }
  if (form.kind == Kind::plane) {
    return Bounds{{-unlimited, -unlimited, -unlimited}, {unlimited, unlimited, unlimited}};
  }
  const dmat3 rotation = glm::mat3_cast(unit(shape.pose.rotation));
  const Extent box = form.kind == Kind::hull ? tight_hull_extent(form, rotation) : turned_extent(form, rotation);
  const dvec3 centre = to_glm(shape.pose.position) + box.centre;
  return Bounds{from_glm(centre - box.half), from_glm(centre + box.half)};
}

}  // namespace sonde
