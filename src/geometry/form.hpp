// A geometry with its scale applied: what the exact tests work on.
#pragma once

#include "base/check.hpp"
#include "geometry/data.hpp"

namespace sonde::detail {

struct Form {
  // Of a box, its half extents; of a round solid, (radius, half height, radius); otherwise the scale.
  dvec3 size{0};
  const GeometryData* data = nullptr;  // Borrowed from the geometry.
  Kind kind = Kind::none;

  [[nodiscard]] const HullData& hull() const { return static_cast<const HullData&>(*data); }
  [[nodiscard]] const SurfaceData& surface() const { return static_cast<const SurfaceData&>(*data); }
  [[nodiscard]] bool is_surface() const { return kind == Kind::mesh || kind == Kind::field; }
  [[nodiscard]] bool is_rounded() const { return kind == Kind::sphere || kind == Kind::capsule; }

  // Of the box around it, in its own frame.
  [[nodiscard]] dvec3 centre() const { return data != nullptr ? data->centre * size : dvec3(0); }
  [[nodiscard]] dvec3 half() const {
    return data != nullptr ? data->half * absolute(size) : dvec3(size.x, size.y + (is_rounded() ? size.x : 0), size.z);
  }
  // Of balls about the centre of a solid's box: one that it holds, if the radius is positive, and one that holds it.
  [[nodiscard]] double inner_radius() const {
    return kind == Kind::hull ? hull().inner_radius * smallest(size) : smallest(half());
  }
  [[nodiscard]] double outer_radius() const {
    if (kind == Kind::hull) {
      return hull().radius * largest(size);
    }
    return is_rounded() ? size.x + size.y : glm::length(size);
  }
};

// Sets `form`, unless a size or the scale is bad.
Error make_form(const Geometry& geometry, const Vec3& scale, Form& form);

// An axis-aligned box.
struct Extent {
  dvec3 centre;
  dvec3 half;
};

// A box around a turned form that is not a plane. It is the least one for all but hulls and surfaces.
Extent turned_extent(const Form& form, const dmat3& rotation);

// The least box around a turned hull, which takes a pass over its vertices.
Extent tight_hull_extent(const Form& form, const dmat3& rotation);

// Checks the coordinates of points that are to become a geometry.
Error check_points(std::string_view name, std::span<const Vec3f> points);

}  // namespace sonde::detail
