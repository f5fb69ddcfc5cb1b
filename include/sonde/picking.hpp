// From a point on the screen to a ray, and from pointer input to events on entities.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <numbers>
#include <optional>
#include <variant>
#include <vector>

#include "sonde/entity.hpp"

namespace sonde {

class World;

/// A place in a window, in logical pixels from its top left corner.
struct ScreenPoint {
  double x = 0;
  double y = 0;

  friend constexpr bool operator==(const ScreenPoint&, const ScreenPoint&) = default;
};

/// The part of a window that a camera draws, in device pixels from its top left corner.
struct Viewport {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
  double device_pixel_ratio = 1;  ///< Device pixels to a logical one.
};

/// A view that widens with distance.
struct Perspective {
  double field_of_view = std::numbers::pi / 3;  ///< From bottom to top, in radians.
};

/// A view along parallel lines.
struct Orthographic {
  double height = 10;  ///< From bottom to top.
};

/// A camera that looks along its own -Z, with +Y up.
struct Camera {
  Pose pose{};
  std::variant<Perspective, Orthographic> projection{};
  double near_plane = 0.1;
  double far_plane = unlimited;
  Viewport viewport{};
};

/// A camera as an application's own matrices: column-major, for column vectors.
struct CameraMatrices {
  std::array<double, 16> view{};
  std::array<double, 16> projection{};
  Viewport viewport{};
  double near_depth = -1;  ///< The near plane's projected depth: -1 in OpenGL, 0 in most others, 1 if reversed.
  double far_depth = 1;    ///< The far plane's: 1, or 0 if reversed.
  bool y_down = false;     ///< Whether projected Y points down the screen, as in Vulkan.
};

/// The ray under a point, from the near plane to the far one.
Result<Ray> screen_ray(const Camera& camera, const ScreenPoint& point);
/// The same for matrices.
Result<Ray> screen_ray(const CameraMatrices& camera, const ScreenPoint& point);

/// What a pointer did to an entity.
enum class PointerAction : std::uint8_t {
  enter,
  exit,   ///< The entity may have been removed by now.
  down,   ///< Pressed over it.
  up,     ///< Released over it.
  click,  ///< Released over the entity that it was pressed on, after `up`.
  drag,   ///< Moved while held after a press on it, wherever it is now.
};

/// One thing that a pointer did.
struct PointerEvent {
  PointerAction action = PointerAction::enter;
  int pointer = 0;
  EntityId entity{};
  ScreenPoint position{};
  Ray ray{};                 ///< Under the pointer.
  std::optional<Hit> hit{};  ///< What that ray hit, which for `exit` and `drag` may be another entity.
};

/// Turns the input of a mouse, or of several fingers, into events. Number the pointers as you like.
class Pointers {
 public:
  void move(int pointer, const ScreenPoint& position);
  void press(int pointer, const ScreenPoint& position);
  void release(int pointer, const ScreenPoint& position);
  /// The pointer is gone, as when it leaves the window or a finger lifts: it exits, and clicks nothing.
  void cancel(int pointer);

  /// Casts one ray for each pointer, and gives the events since the last update. Presses and releases at different
  /// places take an update each. A bad camera is an error that loses no input; input at a bad position is dropped,
  /// with an error.
  Result<std::vector<PointerEvent>> update(const World& world, const Camera& camera, const Filter& filter = no_filter);
  Result<std::vector<PointerEvent>> update(const World& world, const CameraMatrices& camera,
                                           const Filter& filter = no_filter);

 private:
  enum class Change : std::uint8_t { move, press, release, cancel };
  struct Input {
    Change change = Change::move;
    ScreenPoint position{};
  };
  struct Pointer {
    std::deque<Input> inputs{};
    ScreenPoint position{};
    EntityId over{};
    EntityId pressed{};

    [[nodiscard]] ScreenPoint next_position() const;
    bool advance(const World& world, PointerEvent event, std::vector<PointerEvent>& events);
  };

  void record(int pointer, const Input& input);
  Result<std::vector<PointerEvent>> cast(const World& world, const Callback<Result<Ray>(const ScreenPoint&)>& ray_at,
                                         const Filter& filter);

  std::map<int, Pointer> pointers_;
  Error bad_input_;
};

}  // namespace sonde
