#include "scene/request.hpp"

namespace sonde::detail {

Error check_limit(double max_distance) {
  return max_distance >= 0 ? Error{} : invalid("max_distance", text(max_distance), "0 or more");
}

Error check_motion(const Vec3& direction, double max_distance) {
  if (!is_finite(direction)) {
    return invalid("direction", text(direction), "finite");
  }
  if (direction == Vec3{} && max_distance > 0) {
    return invalid("direction", text(direction), "longer than that unless max_distance is 0");
  }
  return check_limit(max_distance);
}

Error check_solid(const Geometry& geometry, const Pose& pose, const Vec3& scale, Form& form) {
  if (const auto kind = static_cast<Kind>(geometry.index()); kind > Kind::hull) {
    const std::array names{"a plane", "a triangle mesh", "a height field"};
    return invalid("the query's geometry", names.at(geometry.index() - static_cast<std::size_t>(Kind::plane)),
                   "a sphere, capsule, cylinder, box or convex hull");
  }
  return within(pose.position, limits::max_position) && is_rotation(pose.rotation) ? make_form(geometry, scale, form)
                                                                                   : check_pose(pose);
}

dvec3 unit_of_any_length(const Vec3& direction) {
  const dvec3 v = to_glm(direction);
  return v == dvec3(0) ? v : unit(v / largest(v));
}

}  // namespace sonde::detail
