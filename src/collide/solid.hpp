// Queries against solid targets, and the rule for sweeps that start in contact.
#pragma once

#include "collide/pair.hpp"

namespace sonde::detail {

struct Meeting {
  enum class Type : std::uint8_t { miss, hit, overlap };

  Type type = Type::miss;
  Contact contact{};  // Of a hit, with a tidy distance that may lie beyond the limit. Of an overlap, if measured.
};

// What becomes of a convex shape that sets out toward another. With `measure`, an overlap comes with its separation.
Meeting meet(const Convex& query, const Convex& target, const Heading& heading, double tolerance, double limit,
             bool measure = false);

// As for two convex shapes, but the target may be a plane.
Contact separation(const Convex& query, const Target& solid);
bool overlaps(const Convex& query, const Target& solid, double tolerance);

// The hit for a contact with a solid, with the normal of the face there that most opposes `motion`.
Hit solid_hit(const Target& solid, const dvec3& origin, const Contact& contact, const dvec3& motion);

void cast_at_solid(const SolidQuery& query, const Target& solid, const Search& search);
void nearest_of_solid(const dvec3& point, const Target& solid, const Search& search);

}  // namespace sonde::detail
