// Mass and inertia, worked out here so that every back end has the same.
#pragma once

#include <span>

#include "base/glm.hpp"
#include "sonde/backend.hpp"

namespace sonde::detail {

// Of shapes of even density. Shapes with no volume count as thin boxes; no shapes at all, as a ball of unit radius.
MassProperties mass_of(std::span<const Shape> shapes, double density);

// The same distribution with another total.
MassProperties with_mass(MassProperties properties, double mass);

inline dmat3 inertia_of(const MassProperties& properties) {
  return {to_glm(properties.inertia[0]), to_glm(properties.inertia[1]), to_glm(properties.inertia[2])};
}

}  // namespace sonde::detail
