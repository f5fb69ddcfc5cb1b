// A query's solid in floats, for the tests that cull.
#pragma once

#include "geometry/form.hpp"

namespace sonde::detail {

struct RoughSolid {
  [[gnu::always_inline]] RoughSolid(const Form& form, const dmat3& rotation)
      : turn(to_axes(rotation)), size(to_quad(form.size)), kind(form.kind) {
    if (kind == Kind::hull) {
      hull = &form.hull();
      centre = to_quad(hull->centre) * size;
      core = to_quad(hull->half) * absolute(size);
      middle = turn * centre;
      extent = min(absolute(turn) * core, Quad{} + static_cast<float>(form.outer_radius()));
      inner_radius = static_cast<float>(form.inner_radius());
    } else if (form.is_rounded()) {
      core = size * Quad{0, 1, 0, 0};
      inner_radius = radius = size[0];
      extent = absolute(turn[1]) * size[1] + radius;
    } else {
      core = size;
      inner_radius = static_cast<float>(smallest(form.size));
      extent = kind == Kind::box ? absolute(turn) * core : to_quad(turned_extent(form, rotation).half);
    }
    span = sum(absolute(centre) + core + radius);
  }

  Axes turn;
  Quad size;  // The form's.
  // In its own frame, a box with rounded edges that holds it.
  Quad centre{};
  Quad core;
  // Along the world's axes, a box that holds it.
  Quad middle{};
  Quad extent;
  float radius = 0;
  float inner_radius;  // Of a ball about that centre which it holds, if positive.
  float span;          // No less than how far it reaches from its position.
  Kind kind;
  const HullData* hull = nullptr;
};

}  // namespace sonde::detail
