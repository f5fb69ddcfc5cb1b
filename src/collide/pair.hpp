// One query against one posed shape. Inside, positions are relative to the query's, with the world's axes: the two are
// subtracted first, in doubles, so accuracy does not depend on where in the world the pair is.
#pragma once

#include <bit>

#include "base/in_memory.hpp"
#include "collide/convex.hpp"
#include "sonde/filter.hpp"

namespace sonde::detail {

// How near counts as touching, but for rounding. It is kept well below a query's own size, or a tiny one could never
// hit anything.
inline double touch_distance(double target_part, double query_size) {
  return query_size > 0 ? std::min(target_part + touch_share * query_size, 0.01 * query_size) : target_part;
}

// Rounds a distance to about 14 digits. That takes off the rounding error, so that distances which are equal on paper
// tie, and one that equals `max_distance` on paper is within it.
inline double tidy(double distance) {
  static constexpr std::array<double, 23> powers{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                                 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  const int exponent = static_cast<int>(std::bit_cast<std::uint64_t>(distance) >> 52U & 0x7FFU) - 1023;
  const double scale = powers[static_cast<std::size_t>(std::clamp(13 - (exponent * 1233 >> 12), 0, 22))];
  constexpr double whole = 0x1.8p52;  // Adding this leaves no room for a fraction.
  return ((distance * scale + whole) - whole) / scale;
}

// A volume at its place. That is all that most overlaps need.
struct PlacedSolid {
  [[gnu::always_inline]] PlacedSolid(const Form& scaled_form, const dvec3& at, const Quat& turn)
      : form(scaled_form),
        position(at),
        rotation(form.kind == Kind::sphere ? dmat3(1) : matrix_of(turn)),
        size(largest(form.half())),
        rough(form, rotation) {}

  // At the origin.
  [[nodiscard, gnu::always_inline]] Convex make_convex() const { return Convex::of(form, rotation, dvec3(0)); }

  Form form;
  dvec3 position;
  dmat3 rotation;
  double size;  // Its largest half extent.
  RoughSolid rough;
};

// The same, ready to move.
struct SolidQuery : PlacedSolid {
  [[gnu::always_inline]] SolidQuery(const Form& scaled_form, const dvec3& at, const Quat& turn, const dvec3& direction)
      : PlacedSolid(scaled_form, at, turn), heading(Heading::along(direction)) {}
  explicit SolidQuery(const PlacedSolid& solid, const dvec3& direction = dvec3(0))
      : PlacedSolid(solid), heading(Heading::along(direction)) {}

  Convex convex = make_convex();
  Heading heading;
};

// A shape, relative to a query.
struct Target {
  [[gnu::always_inline]] Target(const Posed& shape, const dvec3& query_position)
      : posed(shape),
        form(shape.form),
        is_turned(shape.pose.is_turned()),
        rotation(is_turned ? glm::mat3_cast(shape.pose.rotation) : dmat3(1)),
        offset(shape.pose.position - query_position),
        noise(shape.noise(query_position)),
        touch(shape.touch),
        reach(shape.reach) {}

  [[nodiscard]] double tolerance(double query_size = 0) const { return touch_distance(touch, query_size) + noise; }
  [[nodiscard]] Convex convex() const { return Convex::of(form, rotation, offset); }

  const Posed& posed;
  const Form& form;
  bool is_turned;
  dmat3 rotation;
  dvec3 offset;
  double noise;
  double touch;
  double reach;
};

inline constexpr Hit bare_hit;

// What is wanted of one target, and where its hits go. Their body and shape are left for the receiver to fill in.
struct Search {
  double limit;  // Not negative.
  ShapeFlags flags{};
  bool mtd = true;
  bool any = false;                        // Any one hit will do.
  FunctionRef<bool(Hit&)> accept{};        // If set, sees each hit before it counts.
  FunctionRef<bool(const Hit&)> report{};  // Takes the hit last accepted, and returns whether more are wanted.

  // Otherwise a reported hit is only a yes, and may be `bare_hit`.
  [[nodiscard]] bool wants_details() const { return !any || static_cast<bool>(accept); }
  [[nodiscard]] bool accepts(Hit& hit) const { return !accept || accept(hit); }
};

void cast_at_surface(const RayQuery& ray, const Posed& surface, const Search& search);
void cast_at_solid(const RayQuery& ray, const Posed& shape, const Search& search);

inline void cast(const RayQuery& ray, const Posed& shape, const Search& search) {
  if (shape.form.is_surface()) {
    cast_at_surface(ray, shape, search);
  } else {
    cast_at_solid(ray, shape, search);
  }
}

void cast(const SolidQuery& query, const Target& target, const Search& search);

bool overlaps_surface(const PlacedSolid& query, const Posed& shape);
bool overlaps_solid(const PlacedSolid& query, const Posed& shape);

inline bool overlaps(const PlacedSolid& query, const Posed& shape) {
  return shape.form.is_surface() ? overlaps_surface(query, shape) : overlaps_solid(query, shape);
}

// The point of the target nearest to `point`, if within the limit.
void nearest(const dvec3& point, const Target& target, const Search& search);
// The gap, or minus the depth, between the target and the query where it is.
Hit distance(const PlacedSolid& query, const Target& target);
// The least gap between them while the query moves up to `limit`; 0 if they meet.
double closest_approach(const SolidQuery& query, const Target& target, double limit);

// The direction against the motion, or up if there is none.
inline dvec3 opposing(const dvec3& direction) { return direction == dvec3(0) ? dvec3(0, 1, 0) : 0.0 - direction; }

// Adding 0 turns a negative zero, which is ugly in print, into a plain one.
[[gnu::always_inline]] inline Hit make_hit(double distance, const dvec3& position, const dvec3& normal,
                                           const dvec3& surface_normal) {
  Hit hit = in_memory(bare_hit);  // GCC would clear a new one with a slow string instruction.
  hit.distance = distance;
  hit.position = from_glm(position);
  hit.normal = from_glm(normal + 0.0);
  hit.surface_normal = from_glm(surface_normal + 0.0);
  return hit;
}

}  // namespace sonde::detail
