#include "collide/separating_axes.hpp"

#include "collide/simplex.hpp"

namespace sonde::detail {
namespace {

dvec3 squared_axes(const Convex& shape) {
  return {squared(shape.axes[0]), squared(shape.axes[1]), squared(shape.axes[2])};
}

// A box with no thickness has no frame.
bool is_solid_box(const Convex& shape) { return shape.kind == Kind::box && smallest(squared_axes(shape)) > 1e-60; }

// An uneven scale would change the angles between its planes.
bool is_small_even_hull(const Convex& shape) {
  return shape.kind == Kind::hull && !shape.hull->edges.empty() &&
         largest(squared_axes(shape)) <= smallest(squared_axes(shape)) * (1 + 1e-14);
}

// A point of a triangle or a box, which is `point` if that lies on it.
dvec3 snapped(const Convex& shape, const dvec3& point) {
  if (shape.kind == Kind::triangle) {
    const dvec3 shares =
        corner_shares(shape.axes, glm::cross(shape.axes[1] - shape.axes[0], shape.axes[2] - shape.axes[0]), point) +
        1e-300;
    return shape.axes * (shares / (shares.x + shares.y + shares.z));
  }
  return shape.centre + shape.axes * glm::clamp((point - shape.centre) * shape.axes / squared_axes(shape), -1.0, 1.0);
}

// A triangle or a box in the frame of a box, or in the coordinates of a hull.
class AxisPair {
 public:
  AxisPair(const Convex& own, const Convex& other)
      : own_(own),
        size_(glm::sqrt(squared_axes(own))),
        scale_(own.kind == Kind::hull ? size_.x : 1),
        rotation_(scaled(own.axes, 1.0 / size_)),
        other_{.kind = other.kind} {
    const dmat3 back = glm::transpose(rotation_) * (1 / scale_);
    if (other.kind == Kind::triangle) {
      other_.axes = back * seen_from(own.centre, other.axes);
    } else {
      other_.axes = back * other.axes;
      other_.centre = back * (other.centre - own.centre);
    }
  }

  // As if the own shape were the query.
  [[nodiscard]] std::optional<Contact> separation(double least) const {
    const Parting parting = widest_axis();
    if (parting.gap * scale_ < least) {
      return Contact{parting.gap * scale_};
    }
    const dvec3 outward = unit(parting.outward);
    const dvec3 point = snapped(other_, facing_point(parting, outward));
    // Where faces or edges lie flat on each other, the two may not share that point once they have been brought to
    // touch.
    if (!holds(point - outward * parting.gap, outward)) {
      return std::nullopt;
    }
    return Contact{parting.gap * scale_, rotation_ * -outward, own_.centre + rotation_ * (point * scale_)};
  }

 private:
  [[nodiscard]] Parting widest_axis() const {
    if (other_.kind == Kind::triangle) {
      return kernels().hull_triangle_gap(*own_.hull, other_.axes);
    }
    const TurnedBox box{other_.centre, other_.axes};
    if (own_.kind == Kind::hull) {
      return kernels().hull_box_gap(*own_.hull, box);
    }
    const auto [gap, inward, number] = kernels().box_box_gap(size_, box);
    if (number < 4 || number >= 16) {
      return {gap, -inward, number == 0 || number >= 16 ? Parting::Of::other_face : Parting::Of::own_face};
    }
    return {gap, -inward, Parting::Of::edges, dmat3(1)[static_cast<int>(number / 4) - 1],
            box.axes[static_cast<int>(number % 4 % 3)]};
  }

  // Of the other shape.
  [[nodiscard]] dvec3 facing_point(const Parting& parting, const dvec3& outward) const {
    const dvec3 corner = other_.support(-outward);
    if (parting.of == Parting::Of::own_face) {
      return corner;
    }
    const dmat3 axes = own_.kind == Kind::hull ? dmat3(1) : scaled(dmat3(1), size_);
    const dvec3 tip = Convex{.axes = axes, .hull = own_.hull, .kind = own_.kind}.support(outward);
    if (parting.of == Parting::Of::other_face) {
      return tip + outward * parting.gap;
    }
    const dvec3 across = glm::cross(parting.own_edge, outward);
    const double pace = glm::dot(parting.other_edge, across);
    return pace == 0 ? corner : corner + parting.other_edge * (glm::dot(tip - corner, across) / pace);
  }

  [[nodiscard]] bool holds(const dvec3& point, const dvec3& outward) const {
    const double slack = 1e-13 * (extent(other_.axes) + largest(other_.centre) + largest(point));
    if (own_.kind == Kind::box) {
      const dvec3 past = absolute(point) - size_;
      return std::max({past.x, past.y, past.z}) <= slack;
    }
    const Chord chord = kernels().hull_chord(*own_.hull, point, outward, slack);
    return chord.enter <= 0 && chord.leave >= 0;
  }

  const Convex& own_;
  dvec3 size_;
  double scale_;  // From this frame's lengths to the world's.
  dmat3 rotation_;
  Convex other_;
};

}  // namespace

std::optional<Contact> separation_by_axes(const Convex& query, const Convex& target, double least) {
  if (query.radius + target.radius > 0) {
    return std::nullopt;
  }
  if (is_small_even_hull(query) ? target.kind == Kind::triangle || is_solid_box(target)
                                : is_solid_box(query) && is_solid_box(target)) {
    return AxisPair(query, target).separation(least);
  }
  if (is_solid_box(query) && is_small_even_hull(target)) {
    if (const std::optional<Contact> swapped = AxisPair(target, query).separation(least)) {
      return Contact{swapped->distance, -swapped->normal, swapped->point + swapped->normal * swapped->distance};
    }
  }
  return std::nullopt;
}

}  // namespace sonde::detail
