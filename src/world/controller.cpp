// The character controller: ride the ground, get free, rise, walk, fall. Every move is a sweep, so the capsule never
// passes through anything, and since touching blocks only motion into a surface it needs no skin.
#include "world/controller.hpp"

#include <algorithm>

#include "world/support.hpp"

namespace sonde {
namespace detail {

Error check_character(const Character& character) {
  if (!(character.max_slope >= 0 && character.max_slope < std::numbers::pi / 2)) {
    return invalid("max_slope", text(character.max_slope), "0 or more, and less than a right angle, in radians");
  }
  return first_error({check_range("step_height", character.step_height.value_or(0), 0, limits::max_size),
                      check_quantity("gravity", character.gravity.value_or(Vec3{})),
                      check_range("mass", character.mass, 0, max_quantity)});
}

namespace {

constexpr Vec3 up{0, 1, 0};
constexpr int max_slides = 8;
constexpr int max_strides = 1024;

Vec3 level(const Vec3& v) { return {v.x, 0, v.z}; }

// How a slide treats what it meets.
enum class Gait : std::uint8_t {
  free,  // Slides along anything.
  walk,  // Follows ground; all else is an upright wall, which cannot lift it.
  fall,  // Stops on ground.
};

// The motion nearest to `wish` that goes into none of the planes.
Vec3 constrain(const Vec3& wish, std::span<const Vec3> planes, Gait gait) {
  const auto allowed = [&](const Vec3& motion) {
    return std::ranges::all_of(planes, [&](const Vec3& n) { return dot(motion, n) >= -1e-9 * length(wish); });
  };
  for (const Vec3& n : planes) {
    Vec3 along = wish - n * dot(wish, n);
    if (gait == Gait::walk && n.y > 0) {
      // Up a slope it keeps its heading and its speed.
      along = wish - up * (dot(wish, n) / n.y);
      along = along * (length(wish) / length(along));
    }
    if (dot(wish, n) < 0 && allowed(along)) {
      return along;
    }
  }
  for (std::size_t i = 0; i < planes.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Vec3 crease = cross(planes[i], planes[j]);
      const double squared = dot(crease, crease);
      if (squared > 1e-12 && allowed(crease * (dot(wish, crease) / squared))) {
        return crease * (dot(wish, crease) / squared);
      }
    }
  }
  return allowed(wish) ? wish : Vec3{};
}

// Where the capsule is, and how it got there. Alternatives are tried on copies.
struct Path {
  Vec3 position;
  std::optional<Hit> ground{};
  std::vector<Hit> hits{};
  bool blocked = false;  // By something that is not ground.
};

class Mover {
 public:
  Mover(const Queries& scene, const CharacterMove& move, const Filter& filter)
      : scene_(scene),
        filter_(filter),
        capsule_(move.capsule),
        reach_(move.capsule.radius + move.capsule.half_height),
        slack_(1e-4 * reach_),
        step_(move.character.step_height.value_or(reach_ / 3)),
        min_ground_y_(std::cos(move.character.max_slope) - 1e-6),
        steepness_(std::tan(move.character.max_slope)) {}

  [[nodiscard]] const Error& error() const { return error_; }
  [[nodiscard]] bool is_gentle(const Vec3& normal) const { return normal.y >= min_ground_y_; }

  // Goes along with a body that has moved, unless something else is in the way.
  void ride(Path& path, BodyId body, const Pose& from) {
    const Pose to = *scene_.pose(body);
    if (to != from) {
      const Vec3 foot = path.position - up * reach_;
      Filter others = filter_;
      others.exclude.insert(body);
      slide(path, to_world(to, inverse(from.rotation) * (foot - from.position)) - foot, Gait::free, others);
    }
  }

  // The way out is swept too, so that nothing can press the capsule through a wall.
  void get_free(Path& path, const IsLoose& loose) {
    const Volume volume{capsule_, {path.position}};
    const auto way_out_of = [&](bool loose_ones) {
      Filter some = filter_;
      some.pre_filter = [&](Candidate& candidate) {
        if (loose(candidate.body) != loose_ones) {
          return Verdict::ignore;
        }
        return filter_.pre_filter ? filter_.pre_filter(candidate) : Verdict::block;
      };
      return scene_.penetration(volume, some);
    };
    auto way_out = scene_.penetration(volume, filter_);
    // A loose body that has sunk in from above would squeeze the capsule out sideways, by many times the depth.
    if (loose && way_out && way_out->overlapping) {
      if (const auto pressed = way_out_of(true);
          pressed && pressed->translation.y < -0.1 * length(pressed->translation)) {
        way_out = way_out_of(false);
      }
    }
    note(way_out);
    if (way_out && way_out->overlapping) {
      Filter leaving = filter_;
      leaving.ignore_initial_overlap = true;
      slide(path, way_out->translation, Gait::free, leaving);
    }
  }

  void rise(Path& path, double height) { slide(path, up * height, Gait::free, filter_); }
  void fall(Path& path, double depth) { slide(path, up * -depth, Gait::fall, filter_); }

  // The ground within `depth`, if any, and where the capsule would rest on it.
  Path ground_below(const Vec3& position, double depth) {
    Path lower{position};
    fall(lower, depth + slack_);
    return {lower.position, lower.ground};
  }

  // In short strides, so that steps and slopes are met alike at any speed.
  void walk(Path& path, const Vec3& motion, bool keeps_to_ground, bool floats) {
    const int strides =
        static_cast<int>(std::min<double>(std::ceil(4 * length(motion) / capsule_.radius), max_strides));
    for (int i = 0; i < strides; ++i) {
      const Vec3 from = path.position;
      stride(path, motion / strides, path.ground.has_value() && keeps_to_ground, floats);
      if (path.position == from) {
        break;
      }
    }
  }

 private:
  void note(const Outcome& outcome) { error_ = error_ ? error_ : outcome.error(); }
  [[nodiscard]] double foot(const Path& path) const { return path.position.y - reach_; }

  // Whether a hit is no more than a step above the capsule's foot.
  [[nodiscard]] bool is_low(const Hit& hit, const Path& path) const {
    return hit.position.y - foot(path) <= step_ + slack_;
  }

  // Whether the capsule can stand on what it came down on: a gentle face, or the top of a low obstacle.
  bool is_ground(const Hit& hit, const Path& path) {
    if (hit.normal.y <= 0) {
      return false;
    }
    if (is_gentle(hit.normal) || !is_low(hit, path)) {
      return is_gentle(hit.normal);
    }
    if (is_gentle(hit.surface_normal)) {
      return true;
    }
    // A steep face is a log or a kerb if it ends below the height of a step, and otherwise a slope.
    const double far = capsule_.radius + step_ / std::max(steepness_, 0.25);
    const Vec3 origin = path.position + up * (step_ + slack_ - reach_);
    const auto above = scene_.raycast({origin, -level(hit.normal), far}, filter_);
    return !above && length(level(hit.normal)) > 0;
  }

  // The first thing in the way. What the capsule is stuck in stops it only from going deeper.
  Result<Hit> cast(const Vec3& from, const Vec3& motion, const Filter& filter) {
    const Sweep sweep{.geometry = capsule_, .pose = {from}, .direction = motion, .max_distance = length(motion)};
    auto hit = scene_.sweep(sweep, filter);
    if (hit && hit->initial_overlap && dot(hit->normal, motion) > -1e-6 * sweep.max_distance) {
      Filter leaving = filter;
      leaving.ignore_initial_overlap = true;
      hit = scene_.sweep(sweep, leaving);
    }
    note(hit);
    return hit;
  }

  // The plane that a walk follows at a hit. The capsule's round foot would roll over an edge that is too high.
  Vec3 walking_plane(const Hit& hit, Path& path) const {
    const bool on_face = dot(hit.normal, hit.surface_normal) > 1 - 1e-6;
    if (is_gentle(hit.normal) && (on_face || hit.position.y <= ceiling_ || is_low(hit, path))) {
      return hit.normal;
    }
    path.blocked = true;
    const double across = length(level(hit.normal));
    return across > 1e-3 ? level(hit.normal) / across : hit.normal;
  }

  void slide(Path& path, Vec3 wish, Gait gait, const Filter& filter) {
    std::vector<Vec3> planes;
    Vec3 motion = wish;
    for (int i = 0; i < max_slides && length(motion) > 1e-9 * reach_ && !error_; ++i) {
      const auto hit = cast(path.position, motion, filter);
      const double part = hit ? std::max(0.0, hit->distance) / length(motion) : 1;
      path.position = path.position + motion * part;
      if (!hit) {
        return;
      }
      path.hits.push_back(*hit);
      if (gait == Gait::fall && is_ground(*hit, path)) {
        path.ground = *hit;
        return;
      }
      if (hit->distance > slack_) {
        planes.clear();
      }
      const Vec3 plane = gait == Gait::walk ? walking_plane(*hit, path) : hit->normal;
      const bool again = std::ranges::any_of(planes, [&](const Vec3& n) { return dot(n, plane) > 1 - 1e-10; });
      if (!again) {
        planes.push_back(plane);
      }
      wish = wish * (1 - part);
      // Rounding can leave a slide pointing into its own plane, which is then left at a slight angle.
      motion = again ? (motion + plane * (1e-4 * length(motion))) * ((1 - part) / std::sqrt(1 + 1e-8))
                     : constrain(wish, planes, gait);
    }
  }

  void stride(Path& path, const Vec3& motion, bool grounded, bool floats) {
    // Steps are measured from the ground that is touched, which on a slope or an edge is above the foot.
    const bool firm = path.ground && is_gentle(path.ground->surface_normal);
    ceiling_ = std::max(foot(path), firm ? path.ground->position.y : foot(path)) + step_ + slack_;
    // Going down, the capsule may slip sideways off something steep, which must not speed it up.
    const auto land = [&](Path& way, double depth) {
      const Path lower = ground_below(way.position, depth);
      if (lower.ground && length(level(lower.position - path.position)) <= length(motion) + 2 * slack_) {
        way.position = lower.position;
        way.ground = lower.ground;
      }
    };
    Path direct{path.position};
    slide(direct, motion, Gait::walk, filter_);
    if (direct.blocked && (grounded || floats) && step_ > 0) {
      Path over{path.position};
      rise(over, ceiling_ - foot(path));
      over.hits.clear();
      slide(over, motion, Gait::walk, filter_);
      land(over, over.position.y - path.position.y);
      const bool further = dot(over.position - direct.position, motion) > 1e-3 * dot(motion, motion);
      if (over.ground && over.ground->position.y <= ceiling_ && further) {
        direct = std::move(over);
      }
    }
    if (grounded && !direct.ground) {
      land(direct, std::max(0.0, direct.position.y - path.position.y) + step_ + length(motion) * steepness_);
    }
    // Since every stride that is taken gains ground, the capsule cannot go to and fro in a corner.
    if (dot(direct.position - path.position, motion) > 0) {
      path.position = direct.position;
      path.ground = direct.ground;
    }
    path.blocked |= direct.blocked;
    path.hits.insert(path.hits.end(), direct.hits.begin(), direct.hits.end());
  }

  const Queries& scene_;
  const Filter& filter_;
  Capsule capsule_;
  double reach_;  // From the centre to the foot.
  double slack_;  // A length too small to matter, but beyond rounding.
  double step_;
  double min_ground_y_;
  double steepness_;
  double ceiling_ = 0;  // The highest ground that this stride may climb to.
  Error error_;
};

Error check_move(const CharacterState& state, const CharacterMove& move) {
  return first_error(
      {check_range("radius", move.capsule.radius, 1e-9, limits::max_size),
       check_range("half_height", move.capsule.half_height, 0, limits::max_size),
       check_range("time_step", move.time_step, 0, 1e6), check_quantity("movement", move.movement),
       check_quantity("velocity", state.velocity), check_quantity("the state's movement", state.movement),
       check_position("position", state.position), check_pose(state.ground_pose), check_character(move.character)});
}

// Each face once, however often it was met.
std::vector<Hit> distinct(const std::vector<Hit>& hits) {
  std::vector<Hit> kept;
  for (const Hit& hit : hits) {
    if (std::ranges::none_of(kept, [&](const Hit& other) {
          return other.body == hit.body && other.shape == hit.shape && dot(other.normal, hit.normal) > 0.99;
        })) {
      kept.push_back(hit);
    }
  }
  return kept;
}

}  // namespace

Result<std::vector<Hit>> move_character(const Queries& scene, CharacterState& state, const CharacterMove& move,
                                        const Filter& filter, const IsLoose& loose) {
  if (Error error = check_move(state, move)) {
    return report_to(scene, error);
  }
  const Vec3 gravity = move.character.gravity.value_or(earth_gravity);
  const bool floats = gravity.y >= 0;
  const bool in_control = move.character.mid_air_control || state.contacts.down || gravity == Vec3{};
  CharacterState next{.velocity = state.velocity + gravity * move.time_step,
                      .movement = in_control ? move.movement : state.movement};
  const Vec3 motion = (next.movement + next.velocity) * move.time_step;

  Mover mover(scene, move, filter);
  Path path{state.position};
  if (scene.contains(state.ground)) {
    mover.ride(path, state.ground, state.ground_pose);
  }
  mover.get_free(path, loose);
  if (motion.y > 0) {
    mover.rise(path, motion.y);
  } else if (level(motion) != Vec3{}) {
    path.ground = mover.ground_below(path.position, 0).ground;
  }
  mover.walk(path, level(motion), !floats, floats);
  if (motion.y >= 0) {
    path.ground.reset();
  } else if (path.ground) {
    path.hits.push_back(*path.ground);
  } else {
    mover.fall(path, -motion.y);
  }
  if (mover.error()) {
    return mover.error();
  }

  next.position = path.position;
  next.contacts.side = path.blocked;
  for (const Hit& hit : path.hits) {
    const bool is_ground = mover.is_gentle(hit.normal) || (path.ground && hit == *path.ground);
    const bool overhead = mover.is_gentle(-hit.normal) || (hit.normal.y < -1e-3 && motion.y > 0);
    next.contacts.up |= overhead;
    next.contacts.side |= !is_ground && !overhead;
    next.velocity = next.velocity - hit.normal * std::min(0.0, dot(next.velocity, hit.normal));
  }
  if (path.ground) {
    next.contacts.down = true;
    next.velocity = {};
    next.ground = path.ground->body;
    next.ground_pose = *scene.pose(next.ground);
    next.ground_normal = path.ground->surface_normal;
  }
  state = next;
  return distinct(path.hits);
}

}  // namespace detail

Result<std::vector<Hit>> move_character(const Queries& scene, CharacterState& state, const CharacterMove& move,
                                        const Filter& filter) {
  return detail::move_character(scene, state, move, filter, {});
}

}  // namespace sonde
