#include "base/glm.hpp"

namespace sonde {

using detail::from_glm;
using detail::to_glm;

Quat Quat::about(const Vec3& axis, double radians) {
  return from_glm(glm::angleAxis(radians, glm::normalize(to_glm(axis))));
}

Quat operator*(const Quat& a, const Quat& b) { return from_glm(to_glm(a) * to_glm(b)); }

Vec3 operator*(const Quat& q, const Vec3& v) { return from_glm(to_glm(q) * to_glm(v)); }

Pose operator*(const Pose& parent, const Pose& local) {
  return {parent.position + parent.rotation * local.position, parent.rotation * local.rotation};
}

}  // namespace sonde
