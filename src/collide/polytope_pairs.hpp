// A quicker search for boxes, small hulls and triangles. It answers only what it can prove, and leaves grazes, ties and
// other pairs to the general one.
#pragma once

#include "collide/convex.hpp"

namespace sonde::detail {

// As `first_contact`, except that a miss is `no_contact`.
std::optional<Contact> first_contact_of_polytopes(const Convex& query, const Convex& target, const Heading& heading,
                                                  double tolerance, double limit);

}  // namespace sonde::detail
