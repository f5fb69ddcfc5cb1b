// Bodies and their shapes.
#pragma once

#include <array>
#include <compare>
#include <concepts>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "sonde/geometry.hpp"

namespace sonde {

/// Names a body of one scene. A removed body's id never comes to mean another. The default names none.
struct BodyId {
  std::uint32_t index = 0;       ///< Small and dense, so it can index an array. Reused after a removal.
  std::uint64_t generation = 0;  ///< Counts the bodies that the scene has been given, so it is their order of adding.

  explicit constexpr operator bool() const { return generation != 0; }
  friend constexpr auto operator<=>(const BodyId&, const BodyId&) = default;
};

/// Numbers a shape within its body: 0, 1, 2... in the order of adding, and never reused.
using ShapeNumber = std::uint32_t;

/// What a body is to queries and to a world.
enum class BodyType : std::uint8_t {
  static_body,
  dynamic,
  kinematic,
  trigger,    ///< Never hit by a query.
  character,  ///< Its hits have no shape.
};

/// One of 32 layers, 0 to 31.
class Layer {
 public:
  constexpr Layer() = default;
  explicit constexpr Layer(int number) : number_(number) {}

  [[nodiscard]] constexpr int number() const { return number_; }
  [[nodiscard]] constexpr bool is_valid() const { return number_ >= 0 && number_ < 32; }
  friend constexpr bool operator==(Layer, Layer) = default;

 private:
  int number_ = 0;
};

/// A set of layers. The default is all of them.
class Layers {
 public:
  constexpr Layers() = default;

  static constexpr Layers all() { return {}; }
  static constexpr Layers none() { return from_bits(0); }
  /// The set in which bit n stands for layer n.
  static constexpr Layers from_bits(std::uint32_t bits) {
    Layers layers;
    layers.bits_ = bits;
    return layers;
  }
  /// The set of just these layers.
  static constexpr Layers of(std::same_as<Layer> auto... layers) {
    Layers set = none();
    ((set = set.with(layers)), ...);
    return set;
  }

  [[nodiscard]] constexpr Layers with(Layer layer) const { return changed(layer, bits_ | bit(layer)); }
  [[nodiscard]] constexpr Layers without(Layer layer) const { return changed(layer, bits_ & ~bit(layer)); }
  [[nodiscard]] constexpr bool contains(Layer layer) const { return (bits_ & bit(layer)) != 0; }
  [[nodiscard]] constexpr std::uint32_t bits() const { return bits_; }
  /// A layer out of range that went into this set, which makes a query with it an error; otherwise a valid layer.
  [[nodiscard]] constexpr Layer stray() const { return stray_; }

 private:
  static constexpr std::uint32_t bit(Layer layer) {
    return layer.is_valid() ? 1U << static_cast<unsigned>(layer.number()) : 0U;
  }
  [[nodiscard]] constexpr Layers changed(Layer layer, std::uint32_t bits) const {
    Layers layers = from_bits(bits);
    layers.stray_ = layer.is_valid() ? stray_ : layer;
    return layers;
  }

  std::uint32_t bits_ = ~0U;
  Layer stray_;
};

/// Four words that a query matches against a shape's.
using FilterData = std::array<std::uint32_t, 4>;

/// A geometry that is scaled, then rotated, then moved, within its body.
struct Shape {
  Geometry geometry{};
  Pose pose{};
  Vec3 scale{1, 1, 1};
  std::uint64_t user_data = 0;
  FilterData filter_data{};
};

/// All that a scene knows of a body.
struct Body {
  BodyType type = BodyType::static_body;
  Pose pose{};
  std::vector<Shape> shapes{};
  Layer layer{};
  std::uint64_t user_data = 0;
  std::string name{};
  bool enabled = true;  ///< Queries pass over a body that is not.
};

/// A body and where to put it.
struct BodyPose {
  BodyId body{};
  Pose pose{};
};

/// A box around `shape`, at its own pose. A plane's is infinite.
Result<Bounds> bounds(const Shape& shape);

}  // namespace sonde

template <>
struct std::hash<sonde::BodyId> {
  std::size_t operator()(sonde::BodyId id) const noexcept { return std::hash<std::uint64_t>{}(id.generation); }
};
