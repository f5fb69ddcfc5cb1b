// The gap or depth of a box or a small hull and a box, or of such a hull and a triangle, from all the axes that can
// part them. Flat contacts and other pairs are left to the general searches.
#pragma once

#include "collide/convex.hpp"

namespace sonde::detail {

// As `separation`, except that below `least` only the distance is given, and a gap may be understated.
std::optional<Contact> separation_by_axes(const Convex& query, const Convex& target, double least = -unlimited);

}  // namespace sonde::detail
