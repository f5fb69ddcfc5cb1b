// Rays against solids, in closed form.
//
// Whether a line meets a solid is decided on one grown by the rounding error, so that a graze or a seam between two
// solids is a hit. The times are those of the solid itself.
#include "collide/solid.hpp"

namespace sonde::detail {
namespace {

// A line in the solid's frame.
struct Line {
  dvec3 origin;
  dvec3 direction;
  double slack;
};

struct Crossing {
  double time;
  dvec3 normal;  // Outward.
};

// The part of a line that is inside.
struct Passage {
  Crossing enter{-unlimited, dvec3(0)};
  Crossing leave{unlimited, dvec3(0)};
};

// A line that runs along a face crosses its plane anywhere, so such a time gives way to that of the grown solid.
Passage confined(Passage passage, double from, double to) {
  passage.enter.time = passage.enter.time > to ? from : passage.enter.time;
  passage.leave.time = passage.leave.time < from ? to : passage.leave.time;
  return passage;
}

// The last of up to three crossings, by some measure. The pick is by arithmetic, since a branch on it could not be
// predicted.
class Latest {
 public:
  explicit Latest(const Crossing& none) { crossings_[0] = none; }

  void offer(const Crossing& crossing, double measure) {
    crossings_[++count_] = crossing;
    best_ = std::max(best_, count_ * static_cast<std::size_t>(measure > measure_));
    measure_ = std::max(measure_, measure);
  }

  [[nodiscard]] const Crossing& crossing() const { return crossings_[best_]; }
  [[nodiscard]] double measure() const { return measure_; }

 private:
  std::array<Crossing, 4> crossings_;
  std::size_t count_ = 0;
  std::size_t best_ = 0;
  double measure_ = -unlimited;
};

// Cuts a line down by one boundary after another.
class Clipper {
 public:
  // With `lead`, the time by which the grown boundary comes earlier on the way in. At an edge that favours the face
  // which most opposes the line.
  void enter(const Crossing& crossing, double lead) { enter_.offer(crossing, crossing.time - lead); }
  void leave(const Crossing& crossing, double lead) { leave_.offer(crossing, -(crossing.time + lead)); }

  [[gnu::always_inline]] void slab(const Line& line, int axis, double low, double high) {
    const double speed = line.direction[axis];
    const double position = line.origin[axis];
    if (std::abs(speed) <= noise_share) {
      missed_ = missed_ || position < low - line.slack || position > high + line.slack;
      return;
    }
    dvec3 forward(0);
    forward[axis] = std::copysign(1.0, speed);
    const double lead = line.slack / std::abs(speed);
    const double first = (low - position) / speed;
    const double second = (high - position) / speed;
    enter({std::min(first, second), -forward}, lead);
    leave({std::max(first, second), forward}, lead);
  }

  [[nodiscard]] std::optional<Passage> result() const {
    const double from = enter_.measure();
    const double to = -leave_.measure();
    if (missed_ || from > to) {
      return std::nullopt;
    }
    return confined({enter_.crossing(), leave_.crossing()}, from, to);
  }

 private:
  Latest enter_{Passage().enter};
  Latest leave_{Passage().leave};
  bool missed_ = false;
};

// Measured from the nearest approach, which keeps it exact from far away. The direction need not be a unit.
std::optional<Passage> through_ball(const dvec3& origin, const dvec3& direction, double radius, double slack) {
  const double pace = 1 / squared(direction);
  const double middle = -glm::dot(origin, direction) * pace;
  const dvec3 nearest = origin + direction * middle;
  if (squared(nearest) > squared(radius + slack)) {
    return std::nullopt;
  }
  const double half = std::sqrt(std::max(squared(radius) - squared(nearest), 0.0) * pace);
  const auto crossing = [&](double side) {
    const dvec3 outward = nearest + direction * (half * side);
    return Crossing{middle + half * side, unit(radius > slack ? outward : direction * side)};
  };
  return Passage{crossing(-1), crossing(1)};
}

// Through the endless cylinder about Y.
std::optional<Passage> through_tube(const Line& line, double radius) {
  const dvec3 flat(1, 0, 1);
  if (squared(line.direction * flat) > squared(noise_share)) {
    return through_ball(line.origin * flat, line.direction * flat, radius, line.slack);
  }
  return squared(line.origin * flat) <= squared(radius + line.slack) ? std::optional(Passage{}) : std::nullopt;
}

std::optional<Passage> through_capsule(const Line& line, const dvec3& size) {
  std::optional<Passage> passage = through_tube(line, size.x);
  if (!passage) {
    return passage;
  }
  // Where the tube is crossed beyond an end, the capsule is crossed on that end's ball or not at all.
  for (Crossing Passage::* const end : {&Passage::enter, &Passage::leave}) {
    const double height = line.origin.y + line.direction.y * ((*passage).*end).time;
    if (std::abs(height) > size.y) {
      const dvec3 origin = line.origin - dvec3(0, std::copysign(size.y, height), 0);
      const std::optional<Passage> cap = through_ball(origin, line.direction, size.x, line.slack);
      if (!cap) {
        return cap;
      }
      (*passage).*end = (*cap).*end;
    }
  }
  return passage;
}

std::optional<Passage> through_cylinder(const Line& line, const dvec3& size) {
  const std::optional<Passage> tube = through_tube(line, size.x);
  if (!tube) {
    return tube;
  }
  Clipper clipper;
  const Passage grown = through_tube(line, size.x + line.slack).value_or(*tube);
  const double lead = tube->enter.time > grown.enter.time ? tube->enter.time - grown.enter.time : 0;
  clipper.enter(tube->enter, lead);
  clipper.leave(tube->leave, lead);
  clipper.slab(line, 1, -size.y, size.y);
  return clipper.result();
}

// Planes that are moved out by a little meet far beyond a sharp edge, so a graze is measured against the hull itself.
[[gnu::cold]] std::optional<Passage> past_sharp_edge(const Line& line, const Form& form, Passage passage) {
  const Convex hull = Convex::of(form, dmat3(1), dvec3(0));
  const Convex ball{.centre = line.origin + line.direction * passage.enter.time,
                    .radius = std::max(2 * line.slack, 1e-9 * largest(form.half()))};
  if (separation(ball, hull).distance <= 0) {
    return passage;
  }
  const std::optional<Contact> first =
      first_contact(ball, hull, Heading::along(line.direction), ball.radius / 4, unlimited);
  if (!first) {
    return std::nullopt;
  }
  passage.enter.time += first->distance;
  passage.leave.time = std::max(passage.leave.time, passage.enter.time);
  return passage;
}

std::optional<Passage> through_hull(const Line& line, const Form& form) {
  const HullData& hull = form.hull();
  const dvec3 inverse = 1.0 / form.size;
  const dvec3 origin = line.origin * inverse;
  const dvec3 direction = line.direction * inverse;
  const Chord chord = kernels().hull_chord(hull, origin, direction, line.slack * largest(inverse));
  if (chord.enter > chord.leave) {
    return std::nullopt;
  }
  const auto crossing = [&](std::size_t plane) {
    const dvec3 normal = hull.normal(plane);
    return Crossing{(hull.offset(plane) - glm::dot(normal, origin)) / glm::dot(normal, direction),
                    unit(normal * inverse)};
  };
  const Passage exact{crossing(chord.enter_plane), crossing(chord.leave_plane)};
  const bool grazes = exact.leave.time - exact.enter.time < 0.5 * (chord.leave - chord.enter);
  const Passage passage = confined(exact, chord.enter, chord.leave);
  return grazes ? past_sharp_edge(line, form, passage) : passage;
}

std::optional<Passage> through(const Line& line, const Form& form) {
  Clipper clipper;
  switch (form.kind) {
    case Kind::sphere:
      return through_ball(line.origin, line.direction, form.size.x, line.slack);
    case Kind::capsule:
      return through_capsule(line, form.size);
    case Kind::cylinder:
      return through_cylinder(line, form.size);
    case Kind::hull:
      return through_hull(line, form);
    case Kind::box:
      for (int axis = 0; axis < 3; ++axis) {
        clipper.slab(line, axis, -form.size[axis], form.size[axis]);
      }
      return clipper.result();
    default:
      clipper.slab(line, 1, -unlimited, 0);
      return clipper.result();
  }
}

enum class Start : std::uint8_t { enters, inside, leaves };

// Sorts out a ray that does not plainly begin outside. One that begins on the surface and goes in enters at 0.
Start classify(const Line& line, const Target& solid, Passage& passage) {
  const double tolerance = solid.tolerance();
  if (overlaps(Convex::point(), solid, tolerance)) {
    return Start::inside;
  }
  const Contact start = separation(Convex::point(), solid);
  if (start.distance > tolerance) {
    return passage.enter.time > 0 ? Start::enters : Start::leaves;
  }
  // On an edge the line's own way in tells more than the nearest face does.
  const bool at_entry = std::abs(passage.enter.time * glm::dot(passage.enter.normal, line.direction)) <= tolerance;
  passage.enter = {0, at_entry ? passage.enter.normal : start.normal * solid.rotation};
  const double inward = -glm::dot(passage.enter.normal, line.direction);
  const double outward = glm::dot(passage.leave.normal, line.direction);
  const bool goes_in = passage.leave.time == unlimited || passage.leave.time * std::min(inward, outward) > tolerance;
  // Along a capsule's side a chord is long without being deep, and there is no seam that it must not slip through.
  const auto skims = [&] {
    const Convex middle{.centre = solid.rotation * line.direction * (passage.leave.time / 2)};
    return solid.form.kind == Kind::capsule && !overlaps(middle, solid, tolerance / 8);
  };
  return inward > parallel && goes_in && !skims() ? Start::enters : Start::leaves;
}

}  // namespace

void cast_at_solid(const RayQuery& ray, const Posed& shape, const Search& search) {
  const Target solid(shape, ray.origin);
  const Line line{-solid.offset * solid.rotation, ray.direction * solid.rotation, solid.noise};
  const bool still = ray.direction == dvec3(0);
  std::optional<Passage> passage = still ? Passage{} : through(line, solid.form);
  if (!passage || passage->leave.time < 0) {
    return;
  }
  Start start = Start::enters;
  if (still || passage->enter.time <= 0 ||
      passage->enter.time * -glm::dot(passage->enter.normal, line.direction) <= solid.tolerance()) {
    start = classify(line, solid, *passage);
  }
  if (start == Start::leaves || (start == Start::inside && search.flags.ignore_initial_overlap)) {
    return;
  }
  // Returns whether to go on.
  const auto offer = [&](double time, const dvec3& normal, bool leaving) {
    const double distance = tidy(time);
    if (distance > search.limit) {
      return false;
    }
    Hit hit = make_hit(distance, ray.origin + ray.direction * distance, normal, normal);
    hit.back_face = leaving;
    hit.initial_overlap = !leaving && start == Start::inside;
    return !search.accepts(hit) || search.report(hit);
  };
  const double entry = start == Start::inside ? 0 : passage->enter.time;
  if (offer(entry, start == Start::inside ? opposing(ray.direction) : solid.rotation * passage->enter.normal, false) &&
      search.flags.all_crossings && passage->leave.time != unlimited) {
    offer(std::max(passage->leave.time, entry), -(solid.rotation * passage->leave.normal), true);
  }
}

}  // namespace sonde::detail
