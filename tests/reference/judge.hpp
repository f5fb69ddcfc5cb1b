// Holds the engine's answers against the reference. Within the touching tolerance more than one answer is right, so
// the judge checks an answer instead of giving its own.
#pragma once

#include <string>

#include "reference/model.hpp"
#include "sonde/filter.hpp"

namespace sonde::reference {

/// What is wrong with an answer. Empty if nothing is.
using Fault = std::string;

/// Judges the answers about one query shape, or point, and one target. Both must outlive it.
class Judge {
 public:
  Judge(const Model& query, const Model& target);

  /// A raycast's or a sweep's nearest hit on the target; null for a miss.
  [[nodiscard]] Fault cast(const Vec3& direction, double max_distance, const Filter& filter, const Hit* hit) const;
  [[nodiscard]] Fault overlap(bool overlapping) const;
  /// The answer of `closest_point` or `distance`.
  [[nodiscard]] Fault distance(const Hit& hit) const;

  /// The least gap to any piece, with the query moved by `move`. Past `range` it may be too great.
  [[nodiscard]] double least_gap(const Vec3& move, double range) const;
  /// Shapes that are farther apart than this, or deeper, do not count as touching.
  [[nodiscard]] double band() const { return band_; }
  /// Whether the query may be hardly thicker than the tolerance.
  [[nodiscard]] bool is_thin() const { return is_thin_; }

 private:
  struct Path {
    Vec3 direction;
    double limit;
    bool two_sided;
  };

  [[nodiscard]] bool is_near(const Piece& piece, const Path& path) const;
  [[nodiscard]] bool slides_over(const Piece& piece, const Piece& carrier, const Vec3& direction) const;
  [[nodiscard]] bool must_stop(const Piece& piece, double start, const Path& path) const;
  [[nodiscard]] Fault passed_through(const Path& path, const Filter& filter, const Hit* hit) const;
  [[nodiscard]] Fault contact(const Piece& piece, const Path& path, const Hit& hit) const;
  [[nodiscard]] bool only_touches(const Piece& piece, const Vec3& there, const Vec3& direction,
                                  const Vec3& normal) const;
  [[nodiscard]] Fault faces(const Piece& piece, const Path& path, const Hit& hit) const;
  [[nodiscard]] Fault initial_overlap(const Piece& piece, const Path& path, const Filter& filter, const Hit& hit) const;
  [[nodiscard]] const Piece* piece_of(const Hit& hit) const;
  [[nodiscard]] double accuracy(double travelled) const { return accuracy_ + 2e-13 * travelled; }

  const Piece* query_;
  const Model* target_;
  Vec3 shift_;       // The query's position in the target's frame.
  bool is_point_;    // The query is a ray or a point.
  double accuracy_;  // Of a distance.
  double band_;
  double touching_;  // A gap above this is not an overlap.
  double tilt_;      // What the error of a normal may cost, across both shapes.
  bool is_thin_;
};

}  // namespace sonde::reference
