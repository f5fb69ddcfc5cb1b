// The queries, as scenes, snapshots and worlds all answer them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sonde/filter.hpp"

namespace sonde {

namespace detail {
struct View;
}

/// The base of `Scene`, `Snapshot` and `World`. Take a `const Queries&` to work with any of them.
///
/// Hits are ordered by distance, then by the body added first, then by shape and triangle number. Bad input comes
/// back in the result's `error()` and also goes to the scene's error handler.
class Queries {
 public:
  /// Whether the ray hits anything. Stops at the first hit that it finds.
  [[nodiscard]] AnyHit raycast_any(const Ray& ray, const Filter& filter = no_filter) const;
  /// The nearest blocking hit.
  [[nodiscard]] Result<Hit> raycast(const Ray& ray, const Filter& filter = no_filter) const;
  /// Every hit, up to and including the nearest block.
  [[nodiscard]] Hits raycast_all(const Ray& ray, const Filter& filter = no_filter) const;
  /// The first of those hits that fit in `buffer`, with no allocation.
  [[nodiscard]] BufferedHits raycast_all(const Ray& ray, const Filter& filter, std::span<Hit> buffer) const;

  /// Whether the moving volume hits anything.
  [[nodiscard]] AnyHit sweep_any(const Sweep& sweep, const Filter& filter = no_filter) const;
  /// The nearest blocking hit; of those that it starts in, the deepest.
  [[nodiscard]] Result<Hit> sweep(const Sweep& sweep, const Filter& filter = no_filter) const;
  /// Every hit, up to and including the nearest block.
  [[nodiscard]] Hits sweep_all(const Sweep& sweep, const Filter& filter = no_filter) const;
  /// The first of those hits that fit in `buffer`, with no allocation.
  [[nodiscard]] BufferedHits sweep_all(const Sweep& sweep, const Filter& filter, std::span<Hit> buffer) const;

  /// Whether the volume overlaps anything. Touching is not overlapping.
  [[nodiscard]] AnyHit overlap_any(const Volume& volume, const Filter& filter = no_filter) const;
  /// Every shape that it overlaps, in the order of adding.
  [[nodiscard]] Overlaps overlap_all(const Volume& volume, const Filter& filter = no_filter) const;
  /// The first of those that fit in `buffer`, with no allocation.
  [[nodiscard]] BufferedOverlaps overlap_all(const Volume& volume, const Filter& filter,
                                             std::span<Overlap> buffer) const;

  /// The nearest point of any shape. Inside a solid, the point itself, at distance 0.
  [[nodiscard]] Result<Hit> closest_point(const Point& point, const Filter& filter = no_filter) const;
  /// One translation that frees the volume from all that it overlaps.
  [[nodiscard]] Result<Penetration> penetration(const Volume& volume, const Filter& filter = no_filter) const;

  /// Why the query does or does not report `body`. Runs the filter's callbacks, perhaps several times.
  [[nodiscard]] Result<Explanation> explain(const Ray& ray, BodyId body, const Filter& filter = no_filter,
                                            Mode mode = Mode::closest) const;
  [[nodiscard]] Result<Explanation> explain(const Sweep& sweep, BodyId body, const Filter& filter = no_filter,
                                            Mode mode = Mode::closest) const;
  [[nodiscard]] Result<Explanation> explain(const Volume& volume, BodyId body, const Filter& filter = no_filter) const;
  [[nodiscard]] Result<Explanation> explain(const Point& point, BodyId body, const Filter& filter = no_filter) const;

  /// Whether the id names a body here. Never an error.
  [[nodiscard]] bool contains(BodyId body) const;
  [[nodiscard]] std::size_t body_count() const;
  /// Every body, in the order of adding.
  [[nodiscard]] std::vector<BodyId> bodies() const;
  /// A copy of a body, with its shapes in the order of `shape_numbers`.
  [[nodiscard]] Result<Body> body(BodyId body) const;
  [[nodiscard]] Result<Pose> pose(BodyId body) const;
  /// The numbers of a body's shapes, ascending.
  [[nodiscard]] Result<std::vector<ShapeNumber>> shape_numbers(BodyId body) const;
  [[nodiscard]] Result<Shape> shape(BodyId body, ShapeNumber number) const;

  virtual ~Queries() = default;

 protected:
  Queries() = default;
  Queries(const Queries&) = default;
  Queries& operator=(const Queries&) = default;

  /// What to answer from. A class that wraps a scene or a snapshot returns `view_of` that.
  [[nodiscard]] virtual const detail::View& view() const = 0;
  static const detail::View& view_of(const Queries& other) { return other.view(); }
  /// The same for reading bodies, which need not wait for edits to reach the trees.
  [[nodiscard]] virtual const detail::View& contents() const { return view(); }
  static const detail::View& contents_of(const Queries& other) { return other.contents(); }
  /// Passes `error` to the error handler and returns it.
  [[nodiscard]] Error report(Error error) const;
};

// The same questions of one shape at its own pose, with no scene. Hits have no body, and errors are only returned.

/// Where the ray first meets `target`.
Result<Hit> raycast(const Shape& target, const Ray& ray, const Filter& filter = no_filter);
/// Where the moving volume first meets `target`.
Result<Hit> sweep(const Shape& target, const Sweep& sweep, const Filter& filter = no_filter);
/// Whether the volume overlaps `target`.
AnyHit overlap(const Shape& target, const Volume& volume);
/// The point of `target` nearest to a point.
Result<Hit> closest_point(const Shape& target, const Point& point);
/// The point of `target` nearest to the volume. The hit's `distance` is the gap, or in overlap minus the depth.
Result<Hit> distance(const Shape& target, const Volume& volume);

}  // namespace sonde
