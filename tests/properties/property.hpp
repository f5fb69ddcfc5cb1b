// Runs seeded properties. SONDE_PROPERTY_SCALE multiplies the number of cases; SONDE_PROPERTY_SEED picks other ones.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>

#include "support/dice.hpp"
#include "support/print.hpp"

namespace sonde::test {

/// One case. A failing one shrinks toward sizes of 1 at the origin.
struct Trial {
  Dice dice;
  double target_size;  ///< From a millimetre to a kilometre.
  double query_size;   ///< Likewise.
  Vec3 origin;         ///< The world's, or up to 10,000 km from it.
};

/// Fails the current test if `property` throws for any of `cases` trials.
void for_all(int cases, const std::function<void(Trial&)>& property);

/// Fails the trial, with `parts` as the message, unless `holds`.
template <class... Parts>
void require(bool holds, const Parts&... parts) {
  if (!holds) {
    throw std::logic_error(text(parts...));
  }
}

/// Adds to the number of queries that the program reports at its end.
void count_query();

/// The answer of a query that is counted, and that must not be an error.
template <class Answer>
Answer asked(Answer answer) {
  count_query();
  require(!answer.error(), "an error: ", answer.error().message);
  return answer;
}

// One name for each mode, so that a property serves rays and sweeps.
inline auto any_hit(const Queries& in, const Ray& q, const Filter& f) { return asked(in.raycast_any(q, f)); }
inline auto any_hit(const Queries& in, const Sweep& q, const Filter& f) { return asked(in.sweep_any(q, f)); }
inline auto closest_hit(const Queries& in, const Ray& q, const Filter& f) { return asked(in.raycast(q, f)); }
inline auto closest_hit(const Queries& in, const Sweep& q, const Filter& f) { return asked(in.sweep(q, f)); }
inline auto all_hits(const Queries& in, const Ray& q, const Filter& f) { return asked(in.raycast_all(q, f)); }
inline auto all_hits(const Queries& in, const Sweep& q, const Filter& f) { return asked(in.sweep_all(q, f)); }

}  // namespace sonde::test
