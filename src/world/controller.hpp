// What the world shares with the character controller.
#pragma once

#include "sonde/character.hpp"

namespace sonde::detail {

Error check_character(const Character& character);

}  // namespace sonde::detail
