// The translation that frees a shape from many convex obstacles at once.
#pragma once

#include "collide/convex.hpp"

namespace sonde::detail {

// The way out of one obstacle.
struct Way {
  Contact contact;
  bool snug;  // It ends touching the obstacle, so it is no longer than it has to be.
};

// Positions are translations of the shape from where it starts.
struct Obstacles {
  // The way out of one obstacle that the shape overlaps at a position, if there is one.
  FunctionRef<std::optional<Way>(const dvec3& position)> overlap;
  // What stops the shape on a move from a free position.
  FunctionRef<std::optional<Contact>(const dvec3& from, const dvec3& direction, double limit)> cast;
  double size;  // Of the shape.
  int slides;   // How many casts may be spent on shortening a push.
};

struct Push {
  dvec3 translation;
  bool frees;  // If not, it is only the way out of some of the obstacles.
};

// Starts from the ways out of one or more obstacles. The push is the least for one convex obstacle or a corner between
// planes.
Push push_out(std::span<const Way> first, const Obstacles& obstacles);

}  // namespace sonde::detail
