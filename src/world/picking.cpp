#include "sonde/picking.hpp"

#include <glm/gtc/type_ptr.hpp>
#include <glm/mat4x4.hpp>

#include "sonde/world.hpp"
#include "world/support.hpp"

namespace sonde {
namespace {

using namespace detail;

constexpr double max_pixels = 1e9;

Error check_point(const ScreenPoint& point) {
  return first_error({check_range("the point's x", point.x, -max_pixels, max_pixels),
                      check_range("the point's y", point.y, -max_pixels, max_pixels)});
}

// From -1 to 1 across the viewport, with Y up.
Result<dvec2> project(const Viewport& viewport, const ScreenPoint& point) {
  if (Error error =
          first_error({check_point(point), check_range("the viewport's x", viewport.x, -max_pixels, max_pixels),
                       check_range("the viewport's y", viewport.y, -max_pixels, max_pixels),
                       check_range("the viewport's width", viewport.width, 1e-6, max_pixels),
                       check_range("the viewport's height", viewport.height, 1e-6, max_pixels),
                       check_range("device_pixel_ratio", viewport.device_pixel_ratio, 1e-6, 1e6)})) {
    return error;
  }
  return dvec2(2 * (point.x * viewport.device_pixel_ratio - viewport.x) / viewport.width - 1,
               1 - 2 * (point.y * viewport.device_pixel_ratio - viewport.y) / viewport.height);
}

Error check_camera(const Camera& camera) {
  const auto* perspective = std::get_if<Perspective>(&camera.projection);
  if (perspective != nullptr && !(perspective->field_of_view > 0 && perspective->field_of_view < std::numbers::pi)) {
    return invalid("field_of_view", text(perspective->field_of_view), "between 0 and pi, in radians");
  }
  const double far = limits::max_position;
  return first_error({
      check_pose(camera.pose),
      perspective != nullptr ? Error{}
                             : check_range("height", std::get<Orthographic>(camera.projection).height, 1e-12, far),
      check_range("near_plane", camera.near_plane, perspective != nullptr ? 0 : -far, far),
      camera.far_plane > camera.near_plane ? Error{}
                                           : invalid("far_plane", text(camera.far_plane), "beyond near_plane"),
  });
}

}  // namespace

Result<Ray> screen_ray(const Camera& camera, const ScreenPoint& point) {
  const auto on_screen = project(camera.viewport, point);
  if (Error error = first_error({on_screen.error(), check_camera(camera)})) {
    return error;
  }
  const Vec3 across{on_screen->x * camera.viewport.width / camera.viewport.height, on_screen->y, 0};
  Vec3 eye;
  Vec3 per_depth{0, 0, -1};
  if (const auto* perspective = std::get_if<Perspective>(&camera.projection)) {
    per_depth = per_depth + across * std::tan(perspective->field_of_view / 2);
  } else {
    eye = across * (std::get<Orthographic>(camera.projection).height / 2);
  }
  const Pose pose{camera.pose.position, normalized(camera.pose.rotation)};
  return Ray{to_world(pose, eye + per_depth * camera.near_plane), pose.rotation * (per_depth / length(per_depth)),
             (camera.far_plane - camera.near_plane) * length(per_depth)};
}

Result<Ray> screen_ray(const CameraMatrices& camera, const ScreenPoint& point) {
  const auto on_screen = project(camera.viewport, point);
  if (!on_screen) {
    return on_screen.error();
  }
  // The two are inverted apart, so that a camera far from the origin keeps its precision.
  const glm::dmat4 to_eye = glm::inverse(glm::make_mat4(camera.projection.data()));
  const glm::dmat4 from_eye = glm::inverse(glm::make_mat4(camera.view.data()));
  const auto unproject = [&](double depth) {
    return to_eye * glm::dvec4(on_screen->x, camera.y_down ? -on_screen->y : on_screen->y, depth, 1);
  };
  const glm::dvec4 near = unproject(camera.near_depth);
  const glm::dvec4 far = unproject(camera.far_depth);
  const dvec3 start = dvec3(near) / near.w;
  // The far point stays homogeneous, since it may be at infinity or, by rounding, beyond.
  const double weight = far.w / near.w;
  const Vec3 origin = from_glm(dvec3(from_eye * glm::dvec4(start, 1)));
  const Vec3 toward = from_glm(dmat3(from_eye) * (dvec3(far) / near.w - start * weight));
  if (!is_finite(origin) || !is_finite(toward) || !(length(toward) > 0)) {
    return Error{ErrorCode::invalid_argument,
                 "the view and projection matrices must be finite and invertible, and the two depths must differ"};
  }
  return Ray{origin, toward / length(toward), weight > 0 ? length(toward) / weight : unlimited};
}

void Pointers::record(int pointer, const Input& input) {
  if (Error error = check_point(input.position)) {
    bad_input_ = at("pointer " + std::to_string(pointer), error);
    return;
  }
  auto& inputs = pointers_[pointer].inputs;
  if (!inputs.empty() && inputs.back().change == Change::move) {
    inputs.pop_back();
  }
  inputs.push_back(input);
}

void Pointers::move(int pointer, const ScreenPoint& position) { record(pointer, {Change::move, position}); }

void Pointers::press(int pointer, const ScreenPoint& position) { record(pointer, {Change::press, position}); }

void Pointers::release(int pointer, const ScreenPoint& position) { record(pointer, {Change::release, position}); }

void Pointers::cancel(int pointer) {
  if (pointers_.contains(pointer)) {
    record(pointer, {Change::cancel, {}});
  }
}

ScreenPoint Pointers::Pointer::next_position() const {
  return inputs.empty() || inputs.front().change == Change::cancel ? position : inputs.front().position;
}

// Takes the input at the event's position. False if the pointer is gone.
bool Pointers::Pointer::advance(const World& world, PointerEvent event, std::vector<PointerEvent>& events) {
  const auto tell = [&](PointerAction action, EntityId entity) {
    if (entity) {
      event.action = action;
      event.entity = entity;
      events.push_back(event);
    }
  };
  pressed = world.contains(pressed) ? pressed : EntityId{};
  if (inputs.empty() || inputs.front().change != Change::cancel) {
    const EntityId under = event.hit ? world.entity_of(event.hit->body) : EntityId{};
    if (under != over) {
      tell(PointerAction::exit, std::exchange(over, under));
      tell(PointerAction::enter, under);
    }
  }
  if (std::exchange(position, event.position) != event.position) {
    tell(PointerAction::drag, pressed);
  }
  while (!inputs.empty() && next_position() == position) {
    const Change change = inputs.front().change;
    inputs.pop_front();
    if (change == Change::press) {
      pressed = over;
      tell(PointerAction::down, over);
    } else if (change == Change::release) {
      tell(PointerAction::up, over);
      tell(PointerAction::click, std::exchange(pressed, {}) == over ? over : EntityId{});
    } else if (change == Change::cancel) {
      tell(PointerAction::exit, std::exchange(over, {}));
      pressed = {};
      return !inputs.empty();
    }
  }
  return true;
}

Result<std::vector<PointerEvent>> Pointers::cast(const World& world,
                                                 const Callback<Result<Ray>(const ScreenPoint&)>& ray_at,
                                                 const Filter& filter) {
  if (bad_input_) {
    return report_to(world, std::exchange(bad_input_, {}));
  }
  // All that can fail comes before any input is taken.
  std::vector<PointerEvent> aims;
  for (const auto& [number, pointer] : pointers_) {
    const auto ray = ray_at(pointer.next_position());
    if (!ray) {
      return report_to(world, ray.error());
    }
    const auto hit = world.raycast(*ray, filter);
    if (hit.error()) {
      return hit.error();
    }
    aims.push_back({.pointer = number,
                    .position = pointer.next_position(),
                    .ray = *ray,
                    .hit = hit ? std::optional(*hit) : std::nullopt});
  }
  std::vector<PointerEvent> events;
  for (const PointerEvent& aim : aims) {
    if (!pointers_[aim.pointer].advance(world, aim, events)) {
      pointers_.erase(aim.pointer);
    }
  }
  return events;
}

Result<std::vector<PointerEvent>> Pointers::update(const World& world, const Camera& camera, const Filter& filter) {
  return cast(world, [&](const ScreenPoint& point) { return screen_ray(camera, point); }, filter);
}

Result<std::vector<PointerEvent>> Pointers::update(const World& world, const CameraMatrices& camera,
                                                   const Filter& filter) {
  return cast(world, [&](const ScreenPoint& point) { return screen_ray(camera, point); }, filter);
}

}  // namespace sonde
