// Closed forms for a box, sphere or capsule against a triangle. Each answers only what it can prove, and leaves flat
// contacts, grazes and other pairs to the general searches.
#pragma once

#include "collide/convex.hpp"

namespace sonde::detail {

// As `first_contact` with no limit, except that a miss is `no_contact`.
std::optional<Contact> quick_first_contact(const Convex& query, const dmat3& corners, const Heading& heading,
                                           double tolerance);

// As `separation`, except that below `least` only the distance is given, and a gap may be understated.
std::optional<Contact> quick_separation(const Convex& query, const dmat3& corners, double least = -unlimited);

}  // namespace sonde::detail
