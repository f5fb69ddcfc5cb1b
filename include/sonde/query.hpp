// What a query asks and what it answers.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sonde/body.hpp"

namespace sonde {

/// A half line, or a piece of one.
struct Ray {
  Vec3 origin{};
  Vec3 direction{};                 ///< Of any length; zero only with a `max_distance` of 0.
  double max_distance = unlimited;  ///< Inclusive.

  /// The ray from one point to another, which may be the same.
  static Ray between(const Vec3& from, const Vec3& to) { return {from, to - from, length(to - from)}; }
};

/// A posed, scaled sphere, capsule, cylinder, box or convex hull.
struct Volume {
  Geometry geometry{};
  Pose pose{};
  Vec3 scale{1, 1, 1};
};

/// A volume that moves in a line, without turning.
struct Sweep {
  Geometry geometry{};
  Pose pose{};
  Vec3 scale{1, 1, 1};
  Vec3 direction{};                 ///< Of any length; zero only with a `max_distance` of 0.
  double max_distance = unlimited;  ///< Inclusive.
};

/// A point to search around.
struct Point {
  Vec3 position{};
  double max_distance = unlimited;  ///< Inclusive.
};

/// A shape that a volume overlaps.
struct Overlap {
  BodyId body{};
  std::optional<ShapeNumber> shape{};  ///< None for a character.
  std::uint64_t user_data = 0;         ///< The body's.

  friend bool operator==(const Overlap&, const Overlap&) = default;
};

/// Where a ray or a sweep meets a shape.
struct Hit {
  BodyId body{};
  std::optional<ShapeNumber> shape{};  ///< None for a character.
  std::uint64_t user_data = 0;         ///< The body's.
  /// How far the query went. Minus the depth for a sweep that starts in overlap: move by `normal * -distance`.
  double distance = 0;
  Vec3 position{};                          ///< On the shape that was hit.
  Vec3 normal{};                            ///< Unit, from that shape toward the query.
  Vec3 surface_normal{};                    ///< Of the face hit; at an edge, of the one that most opposes the motion.
  std::optional<std::uint32_t> triangle{};  ///< On a mesh or a height field.
  std::array<double, 3> barycentric{};      ///< Weights of that triangle's vertices, in the caller's order.
  bool initial_overlap = false;             ///< The query started inside.
  bool blocking = false;                    ///< The verdict was `block`.
  bool back_face = false;                   ///< The back of a triangle, or where a ray leaves a solid.

  friend bool operator==(const Hit&, const Hit&) = default;
};

/// The result of a query in mode *any*. True if something was hit.
class AnyHit : public Outcome {
 public:
  AnyHit() = default;
  explicit AnyHit(bool hit) : hit_(hit) {}
  AnyHit(Error error) : Outcome(std::move(error)) {}

  explicit operator bool() const { return hit_; }

 private:
  bool hit_ = false;
};

/// The result of a query in mode *all*: a sorted range, empty after an error.
template <class Storage>
class HitRange : public Outcome {
 public:
  using value_type = typename Storage::value_type;

  HitRange() = default;
  explicit HitRange(Storage hits, bool truncated = false) : hits_(std::move(hits)), truncated_(truncated) {}
  HitRange(Error error) : Outcome(std::move(error)) {}

  [[nodiscard]] auto begin() const { return hits_.begin(); }
  [[nodiscard]] auto end() const { return hits_.end(); }
  [[nodiscard]] std::size_t size() const { return hits_.size(); }
  [[nodiscard]] bool empty() const { return hits_.empty(); }
  [[nodiscard]] const value_type& front() const { return hits_.front(); }
  [[nodiscard]] const value_type& back() const { return hits_.back(); }
  const value_type& operator[](std::size_t i) const { return hits_[i]; }
  explicit operator bool() const { return !empty(); }
  /// Whether there were more hits than the caller's buffer holds.
  [[nodiscard]] bool truncated() const { return truncated_; }

 private:
  Storage hits_{};
  bool truncated_ = false;
};

using Hits = HitRange<std::vector<Hit>>;                ///< Owns its hits.
using Overlaps = HitRange<std::vector<Overlap>>;        ///< Owns its overlaps.
using BufferedHits = HitRange<std::span<Hit>>;          ///< Views the caller's buffer.
using BufferedOverlaps = HitRange<std::span<Overlap>>;  ///< Views the caller's buffer.

/// How to get a volume out of what it overlaps.
struct Penetration {
  bool overlapping = false;  ///< Whether it overlaps anything where it is.
  bool resolved = true;      ///< False if no translation that frees it was found.
  Vec3 translation{};        ///< Zero unless `overlapping` and `resolved`.
};

/// Why a query does or does not report a body.
enum class Reason : std::uint8_t {
  reported,
  trigger,
  disabled,
  no_shapes,
  type,  ///< `include_static` or `include_dynamic` is off.
  layer,
  excluded,
  filter_data,
  pre_filter,      ///< Its verdict was `ignore`, or `touch` in mode *closest*.
  post_filter,     ///< Likewise.
  back_face,       ///< It would be hit with `both_sides`.
  started_inside,  ///< It would be hit without `ignore_initial_overlap`.
  too_short,       ///< By `distance`.
  passes,          ///< At `distance`, which is 0 if the query only touches it.
  behind,          ///< Behind `blocker`.
};

/// The answer of `explain`.
struct Explanation {
  Reason reason = Reason::reported;
  double distance = 0;  ///< For `too_short` and `passes`.
  BodyId blocker{};     ///< For `behind`.
  std::string text{};   ///< The same as a sentence, with the bodies' names.
};

/// The three modes of a query, for `explain`.
enum class Mode : std::uint8_t { any, closest, all };

}  // namespace sonde
