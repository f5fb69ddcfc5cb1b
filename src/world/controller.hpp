// What the world shares with the character controller.
#pragma once

#include "sonde/character.hpp"

namespace sonde::detail {

Error check_character(const Character& character);

// Whether an engine moves a body out of a character's way.
using IsLoose = Callback<bool(BodyId)>;

// The public call, for which no body is loose.
Result<std::vector<Hit>> move_character(const Queries& scene, CharacterState& state, const CharacterMove& move,
                                        const Filter& filter, const IsLoose& loose);

}  // namespace sonde::detail
