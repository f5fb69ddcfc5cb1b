// The character controller. It needs only something to query, so it serves with or without a world.
#pragma once

#include <numbers>
#include <optional>
#include <vector>

#include "sonde/queries.hpp"

namespace sonde {

/// How a character moves. Up is +Y.
struct Character {
  std::optional<double> step_height{};      ///< The highest ledge that it climbs. Unset: a sixth of its full height.
  double max_slope = std::numbers::pi / 4;  ///< The steepest ground, in radians; less than a right angle.
  std::optional<Vec3> gravity{};            ///< Unset: the world's, or with no world (0, -9.81, 0).
  bool mid_air_control = true;              ///< If not, it keeps the movement that it left the ground with.
  double mass = 80;                         ///< How hard it pushes dynamic bodies, in a world.
};

/// Where a character was stopped in its last move.
struct CharacterContacts {
  bool side = false;
  bool up = false;
  bool down = false;  ///< It stands on ground that is not too steep.

  friend constexpr bool operator==(const CharacterContacts&, const CharacterContacts&) = default;
};

/// What a character carries from one move to the next. To teleport it, start anew from a position.
struct CharacterState {
  Vec3 position{};  ///< Of the capsule's centre.
  Vec3 velocity{};  ///< Gained by falling, on top of its movement. Set it to jump.
  CharacterContacts contacts{};
  BodyId ground{};     ///< What it stands on, and rides.
  Pose ground_pose{};  ///< Where that body was.
  Vec3 ground_normal{};
  Vec3 movement{};  ///< The movement last obeyed.
};

/// One move of a character.
struct CharacterMove {
  Capsule capsule{};
  Vec3 movement{};  ///< The velocity that it tries to walk at.
  double time_step = 1.0 / 60;
  Character character{};
};

/// Moves a character among the bodies that pass `filter`, which should exclude its own. Gives what it ran into, in
/// order. An error leaves `state` as it was.
Result<std::vector<Hit>> move_character(const Queries& scene, CharacterState& state, const CharacterMove& move,
                                        const Filter& filter = no_filter);

}  // namespace sonde
