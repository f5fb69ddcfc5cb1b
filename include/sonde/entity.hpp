// What a world holds, and what it tells of it.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "sonde/filter.hpp"

namespace sonde {

/// Names an entity of one world. A removed entity's id never comes to mean another. The default names none.
struct EntityId {
  std::uint32_t index = 0;  ///< Small and dense, so it can index an array. Reused after a removal.
  std::uint32_t generation = 0;

  explicit constexpr operator bool() const { return generation != 0; }
  friend constexpr auto operator<=>(const EntityId&, const EntityId&) = default;
};

/// A scale, then a rotation, then a translation.
struct Transform {
  Vec3 position{};
  Quat rotation{};
  Vec3 scale{1, 1, 1};

  friend constexpr bool operator==(const Transform&, const Transform&) = default;
};

/// Where `local` ends up inside `parent`. Rotations compose, scales multiply by axis, and shear is dropped.
Transform operator*(const Transform& parent, const Transform& local);

/// How fast a body moves, along the world's axes.
struct Velocity {
  Vec3 linear{};   ///< Of a dynamic body's centre of mass; of any other's origin.
  Vec3 angular{};  ///< In radians a second.

  friend constexpr bool operator==(const Velocity&, const Velocity&) = default;
};

/// A choice among the world's axes.
struct Axes {
  bool x = false;
  bool y = false;
  bool z = false;

  friend constexpr bool operator==(const Axes&, const Axes&) = default;
};

/// How two materials make the friction and restitution of a pair. If they differ in this, the later one here holds.
enum class Combine : std::uint8_t {
  natural,  ///< The geometric mean of the frictions and the larger restitution: ice slips and rubber bounces on
            ///< anything.
  average,  ///< The mean of each, as in PhysX.
};

/// A body's surface.
struct Material {
  double friction = 0.5;                    ///< While sliding.
  std::optional<double> static_friction{};  ///< At rest. Unset: the same as `friction`.
  double restitution = 0;                   ///< From 0 to 1.
  Combine combine = Combine::natural;

  friend constexpr bool operator==(const Material&, const Material&) = default;
};

/// What a world knows of a body beyond what queries do.
struct Physics {
  bool simulated = true;  ///< If not, queries and triggers find the body, but the back end and characters do not.
  Material material{};
  std::optional<double> mass{};            ///< In kilograms. Unset: the shapes' volume times `density`.
  std::optional<double> density{};         ///< In kilograms a cubic unit. Unset: that of water.
  std::optional<Vec3> center_of_mass{};    ///< In the entity's frame. Unset: the centre of the shapes' volume.
  bool gravity = true;                     ///< Whether a dynamic body falls.
  double linear_damping = 0;               ///< The rate at which velocity decays, per second.
  double angular_damping = 0;              ///< The same for spin.
  Axes linear_locks{};                     ///< Axes that a dynamic body does not move along.
  Axes angular_locks{};                    ///< Axes that it does not turn about.
  bool continuous = true;                  ///< Sweep a fast dynamic body, so that it cannot jump through a wall.
  bool can_sleep = true;                   ///< Whether a dynamic body at rest may stop being simulated until disturbed.
  int collision_group = 0;                 ///< From 0 to 31.
  std::uint32_t ignored_groups = 0;        ///< With bit n set, the body neither collides nor triggers with group n.
  bool report_static_contacts = false;     ///< A kinematic body reports the static bodies that it overlaps.
  bool report_kinematic_contacts = false;  ///< A kinematic body reports the kinematic bodies that it overlaps.

  friend constexpr bool operator==(const Physics&, const Physics&) = default;
};

/// A ray from an entity's position, cast once a frame as a closest raycast.
struct Raycaster {
  Vec3 direction{0, 0, -1};   ///< In the entity's frame.
  double max_distance = 100;  ///< Not scaled with the entity.
  bool enabled = true;        ///< One that is not has no hit.
  bool include_static = true;
  bool include_dynamic = true;
  Layers layers{};
  BodySet excluded_bodies{};
  bool exclude_parent_body = true;  ///< Pass through every body above it in the tree.
};

/// Where a pair of bodies is in its time together.
enum class PairPhase : std::uint8_t {
  begin,
  stay,  ///< Each frame between the other two. For triggers only.
  end,   ///< Either entity may have been removed by now.
};

/// A body enters a trigger, stays in it or leaves it.
struct TriggerEvent {
  PairPhase phase = PairPhase::begin;
  EntityId trigger{};
  EntityId other{};
};

/// One of the points at which two bodies meet.
struct ContactPoint {
  Vec3 position{};
  Vec3 normal{};   ///< Unit, from the second body toward the first.
  Vec3 impulse{};  ///< An estimate of what the first body receives here. The second receives the opposite.
};

/// Two bodies begin or cease to touch.
struct ContactEvent {
  PairPhase phase = PairPhase::begin;
  EntityId first{};  ///< The one that was added first.
  EntityId second{};
  std::span<const ContactPoint> points{};  ///< Valid during the callback. Empty at the end.
};

/// A raycaster's hit differs, in any field, from the last frame's.
struct RaycasterEvent {
  EntityId raycaster{};
  std::optional<Hit> previous{};
  std::optional<Hit> hit{};
};

/// A character runs into something.
struct CharacterEvent {
  EntityId character{};
  EntityId other{};
  Hit hit{};
  Vec3 impulse{};  ///< The character's momentum into the surface.
};

}  // namespace sonde

template <>
struct std::hash<sonde::EntityId> {
  std::size_t operator()(sonde::EntityId id) const noexcept {
    return std::hash<sonde::BodyId>{}({id.index, id.generation});
  }
};
