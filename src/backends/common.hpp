// What the adapters of real engines share, so that the engines act alike. Lengths are in metres.
#pragma once

#include <algorithm>
#include <glm/common.hpp>
#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "sonde/backend.hpp"
#include "world/support.hpp"

namespace sonde::detail {

// How far engines may round a corner or let bodies sink into each other. Their own defaults are 20 to 50 mm.
inline constexpr double contact_margin = 0.002;
// Slower than this, surfaces have their static friction.
inline constexpr double sticking_speed = 0.05;
// Slower than this, nothing bounces, so that bodies come to rest.
inline constexpr double bouncing_speed = 1;

// Slower than this for a while, a body falls asleep. Under weak gravity it is less, or one would sleep in mid-air, as
// it starts to fall or at the top of its flight.
inline double sleeping_speed(double gravity) { return gravity > 0 ? std::min(0.03, gravity / 40) : 0.03; }

inline double pair_friction(const Material& a, const Material& b, double sliding_speed) {
  const auto of = [&](const Material& material) {
    return sliding_speed < sticking_speed ? material.static_friction.value_or(material.friction) : material.friction;
  };
  return averages(a, b) ? (of(a) + of(b)) / 2 : std::sqrt(of(a) * of(b));
}

inline Error check_form(const Backend::Form& form) {
  if (form.type == BodyType::dynamic && !std::ranges::all_of(form.shapes, is_query_shape, &Shape::geometry)) {
    return {ErrorCode::unsupported,
            "a dynamic body cannot have a plane, a triangle mesh or a height field; make it kinematic, or use a "
            "convex hull"};
  }
  return {};
}

// A box's half extents; of a round shape the radius, the half height and the radius again. None is zero.
inline Vec3 primitive_size(const Shape& shape) {
  dvec3 size(0);
  if (const auto* sphere = std::get_if<Sphere>(&shape.geometry)) {
    size = dvec3(sphere->radius);
  } else if (const auto* capsule = std::get_if<Capsule>(&shape.geometry)) {
    size = {capsule->radius, capsule->half_height, capsule->radius};
  } else if (const auto* cylinder = std::get_if<Cylinder>(&shape.geometry)) {
    size = {cylinder->radius, cylinder->half_height, cylinder->radius};
  } else if (const auto* box = std::get_if<Box>(&shape.geometry)) {
    size = to_glm(box->half_extents);
  }
  return from_glm(glm::max(size * to_glm(effective_scale(shape.geometry, shape.scale)), 1e-5));
}

inline Vec3 scaled(const Vec3f& vertex, const Vec3& scale) { return times(Vec3::from(vertex), scale); }

// A mesh's or a height field's triangles, scaled and facing out. Height fields go to engines as meshes, since neither
// engine's own kind has a choice of diagonal for each cell, and Jolt's rounds the heights.
inline std::vector<std::array<Vec3, 3>> surface_triangles(const Shape& shape) {
  const auto* mesh = std::get_if<TriangleMesh>(&shape.geometry);
  const bool mirrored = shape.scale.x * shape.scale.y * shape.scale.z < 0;
  std::vector<std::array<Vec3, 3>> triangles;
  for (const Triangle& triangle :
       mesh != nullptr ? mesh->triangles() : std::get<HeightField>(shape.geometry).triangles()) {
    const auto& [a, b, c] = triangle.vertices;
    triangles.push_back(
        {scaled(a, shape.scale), scaled(mirrored ? c : b, shape.scale), scaled(mirrored ? b : c, shape.scale)});
  }
  return triangles;
}

// An engine's copies of hulls, meshes and height fields: one for each scale in use, however many bodies have it.
template <class Copy>
class ShapeCache {
 public:
  // `make` gives a `Result<Copy>`. Primitives are made anew each time.
  template <class Make>
  Result<std::shared_ptr<Copy>> get(const Shape& shape, const Make& make) {
    const void* data = std::visit(
        [](const auto& geometry) -> const void* {
          if constexpr (requires { geometry.data(); }) {
            return &geometry.data();
          }
          return nullptr;
        },
        shape.geometry);
    const Key key{data, shape.scale.x, shape.scale.y, shape.scale.z};
    const auto known = entries_.find(key);
    std::shared_ptr<Entry> entry = known == entries_.end() ? nullptr : known->second.lock();
    if (!entry) {
      Result<Copy> copy = make(shape);
      if (!copy) {
        return copy.error();
      }
      entry = std::make_shared<Entry>(Entry{shape.geometry, *std::move(copy)});
      if (data != nullptr) {
        remember(key, entry);
      }
    }
    return std::shared_ptr<Copy>(entry, &entry->copy);
  }

 private:
  using Key = std::tuple<const void*, double, double, double>;
  struct Entry {
    Geometry geometry;  // Held so that its address is not reused.
    Copy copy;
  };

  void remember(const Key& key, const std::shared_ptr<Entry>& entry) {
    if (entries_.size() >= tidy_at_) {
      std::erase_if(entries_, [](const auto& item) { return item.second.expired(); });
      tidy_at_ = 2 * entries_.size() + 16;
    }
    entries_[key] = entry;
  }

  std::map<Key, std::weak_ptr<Entry>> entries_;
  std::size_t tidy_at_ = 0;
};

}  // namespace sonde::detail
