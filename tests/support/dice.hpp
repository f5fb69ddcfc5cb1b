// Seeded inputs. They use no libm and no standard distribution, so a seed gives the same bits on every machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>

#include "sonde/scene.hpp"

namespace sonde::test {

/// The alternatives of `Geometry`, in its order.
enum class Kind : std::uint8_t { sphere, capsule, cylinder, box, hull, plane, mesh, field };

/// Draw at most once in an expression, or else within braces: elsewhere compilers choose the order.
class Dice {
 public:
  /// `aligned` dice keep sizes and places on a grid and turn by right angles, which makes exact contacts and ties.
  explicit Dice(std::uint64_t seed, bool aligned = false) : engine_(seed), aligned_(aligned) {}

  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(engine_() % count); }
  bool one_in(std::size_t count) { return below(count) == 0; }
  double between(double low, double high);
  /// 2 to a power from `low` to `high`.
  double power_of_two(int low, int high);
  /// Often 0, and otherwise of either sign and up to 2 to a power from `low` to `high`.
  double hair(int low, int high);
  /// From a quarter of `size` to all of it.
  double extent(double size);
  /// A point of the cube that reaches `half` each way.
  Vec3 offset(double half);
  /// A unit vector.
  Vec3 direction();
  Quat rotation();
  /// None, or even or uneven and perhaps mirrored.
  Vec3 scale();

  Geometry geometry(Kind kind, double size);
  /// A ball or a prism of up to about `most` vertices.
  ConvexHull round_hull(double size, std::size_t most);
  /// Turned, moved and scaled within its body.
  Shape shape(Kind kind, double size);
  /// One of the five query shapes.
  Kind convex_kind() { return static_cast<Kind>(below(5)); }
  /// Any geometry, a plane seldom.
  Kind any_kind();
  /// A body of any type and layer with one to three shapes, placed within `spread` of the origin.
  Body body(double size, double spread);
  Volume volume(Kind kind, double size, const Vec3& position);

 private:
  ConvexHull hull(double size);
  TriangleMesh mesh(double size);
  HeightField field();

  std::mt19937_64 engine_;
  bool aligned_;
};

/// `volume`, moving.
inline Sweep sweep_of(const Volume& volume, const Vec3& direction, double max_distance = unlimited) {
  return {volume.geometry, volume.pose, volume.scale, direction, max_distance};
}

}  // namespace sonde::test
