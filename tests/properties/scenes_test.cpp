// Properties of whole scenes: the tree finds what brute force does, and history leaves no trace.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "properties/aim.hpp"
#include "properties/property.hpp"
#include "reference/judge.hpp"
#include "support/allocations.hpp"
#include "support/shapes.hpp"

namespace sonde::test {
namespace {

using reference::Judge;
using reference::Model;
using reference::model_of;

// Static and moving shapes from a millimetre to a kilometre, each put near one before it.
class Crowd {
 public:
  explicit Crowd(Trial& trial) {
    Dice& dice = trial.dice;
    for (std::uint32_t count = 2 + dice.below(40); count > 0; --count) {
      const double size = dice.one_in(2) ? trial.target_size : dice.power_of_two(-10, 10);
      const Vec3 position = models_.empty() ? trial.origin : aim(size, dice).start;
      Body body{.type = dice.one_in(2) ? BodyType::dynamic : BodyType::static_body,
                .pose = {position, dice.rotation()},
                .shapes = {dice.shape(dice.any_kind(), size)}};
      if (!bodies_.empty() && dice.one_in(8)) {
        body.pose = bodies_.back().pose;
        body.shapes = bodies_.back().shapes;
      }
      body.user_data = bodies_.size();
      scene_.add(body).value();
      models_.push_back(model_of(body.shapes[0], body.pose));
      bodies_.push_back(body);
    }
  }

  [[nodiscard]] Aim aim(double size, Dice& dice) const {
    return aim_at(models_[dice.below(models_.size())], size, dice);
  }

  template <class Cast>
  void check_cast(const Model& model, const Cast& query, const Filter& filter) const {
    const Hits all = all_hits(scene_, query, filter);
    const auto out_of_order = [](const Hit& a, const Hit& b) {
      return std::tie(a.distance, a.user_data) >= std::tie(b.distance, b.user_data);
    };
    require(std::ranges::adjacent_find(all, out_of_order) == all.end(), "hits are out of order for ", query);
    for (std::size_t i = 0; i < models_.size(); ++i) {
      const auto found = std::ranges::find(all, i, &Hit::user_data);
      const Hit* hit = found == all.end() ? nullptr : &*found;
      check(Judge(model, models_[i]).cast(query.direction, query.max_distance, filter, hit), i, query, filter);
    }
    require(static_cast<bool>(any_hit(scene_, query, filter)) != all.empty(), "any disagrees with all for ", query);
    Result<Hit> closest = closest_hit(scene_, query, filter);
    require(closest.has_value() != all.empty(), "closest disagrees with all for ", query);
    if (closest) {
      closest->blocking = false;
      check(*closest == all.front() ? "" : text("closest is ", closest, "\nbut all starts with ", all.front()),
            all.front().user_data, query, filter);
    }
  }

  void check_overlap(const Model& model, const Volume& volume) const {
    const Overlaps all = asked(scene_.overlap_all(volume));
    require(std::ranges::is_sorted(all, {}, &Overlap::user_data), "overlaps are out of order for ", volume);
    require(static_cast<bool>(asked(scene_.overlap_any(volume))) != all.empty(), "any disagrees for ", volume);
    for (std::size_t i = 0; i < models_.size(); ++i) {
      check(Judge(model, models_[i]).overlap(std::ranges::count(all, i, &Overlap::user_data) == 1), i, volume, {});
    }
  }

  void check_closest_point(const Model& model, const Point& point) const {
    const Hit hit = *asked(scene_.closest_point(point));
    check(Judge(model, models_[hit.user_data]).distance(hit), hit.user_data, point, {});
    for (std::size_t i = 0; i < models_.size(); ++i) {
      const Judge judge(model, models_[i]);
      const double least = std::max(judge.least_gap({}, hit.distance), 0.0);
      check(least < hit.distance - judge.band() ? text("this is nearer than ", hit) : "", i, point, {});
    }
  }

 private:
  template <class Query>
  void check(const std::string& fault, std::size_t body, const Query& query, const Filter& filter) const {
    require(fault.empty(), fault, "\n  scene.add({.pose = ", bodies_[body].pose, ", .shapes = {",
            bodies_[body].shapes[0], "}});  // among others\n  auto query = ", query, ";\n  auto filter = ", filter,
            ";");
  }

  std::vector<Body> bodies_;
  std::vector<Model> models_;
  Scene scene_;
};

TEST(Scenes, ShapesOfAllSizesAgreeWithTheReference) {
  for_all(400, [](Trial& trial) {
    const Crowd crowd(trial);
    for (int i = 0; i < 6; ++i) {
      const Aim aim = crowd.aim(trial.query_size, trial.dice);
      const Model point = model_of(aim.start);
      crowd.check_cast(point, Ray{aim.start, aim.direction, aim.max_distance}, aim.filter);
      crowd.check_closest_point(point, {aim.start});
      const Volume volume = trial.dice.volume(trial.dice.convex_kind(), trial.query_size, aim.start);
      const Model model = model_of(volume);
      crowd.check_cast(model, sweep_of(volume, aim.direction, aim.max_distance), aim.filter);
      crowd.check_overlap(model, volume);
    }
  });
}

// A closed surface about the origin, every part of which faces away from it.
Soup lumpy_ball(double size, Dice& dice) {
  Soup soup = cube_soup(1, 1U << dice.below(3));
  std::map<std::tuple<float, float, float>, Vec3f> moved;
  for (Vec3f& v : soup.vertices) {
    v = moved.try_emplace({v.x, v.y, v.z}, narrow(Vec3::from(v) * (size / 2 + dice.extent(size / 2)))).first->second;
  }
  return soup;
}

TEST(Scenes, RaysAtEdgesAndVerticesCrossAClosedMeshOnce) {
  for_all(1000, [](Trial& trial) {
    Dice& dice = trial.dice;
    const Soup soup = lumpy_ball(trial.target_size, dice);
    const Shape shape{soup.mesh(), {trial.origin, dice.rotation()}, dice.scale()};
    const Model model = model_of({.geometry = shape.geometry, .scale = shape.scale}, shape.pose);
    Scene scene;
    scene.add({.shapes = {shape}}).value();
    for (int i = 0; i < 40; ++i) {
      const std::vector<Vec3>& corners = model.pieces[dice.below(model.pieces.size())].convex.points;
      const std::uint32_t corner = dice.below(3);
      const Vec3 edge = corners[(corner + 1) % 3] - corners[corner];
      const Vec3 spot = corners[corner] + edge * (dice.one_in(2) ? 0 : dice.extent(1));
      const Ray outward{trial.origin, spot};
      const Hits crossings = all_hits(scene, outward, {.both_sides = true, .all_crossings = true});
      require(crossings.size() == 1, crossings.size(), " crossings of ", shape, "\nby ", outward);
      require(!any_hit(scene, outward, {}), "a front face from within ", shape, "\nby ", outward);
      const Ray inward{trial.origin + spot * 3, -spot, 3 * length(spot)};
      require(any_hit(scene, inward, {}) && closest_hit(scene, inward, {}), "a leak in ", shape, "\nby ", inward);
    }
  });
}

TEST(Scenes, ThePushOutOfRollingGroundFreesTheShape) {
  for_all(2000, [](Trial& trial) {
    Dice& dice = trial.dice;
    const HeightGrid grid = grid_of(9, [&](double, double) { return dice.offset(0.2).y; });
    const Shape ground{field_of(grid), {}, Vec3{1, 1, 1} * trial.target_size};
    const Model model = model_of(ground, {});
    const Vec3 place = (Vec3{4, 0.2, 4} + dice.offset(0.4)) * trial.target_size;
    const Volume volume = dice.volume(dice.convex_kind(), trial.target_size * 0.75, place);
    const Result<Hit> hit = asked(sweep(ground, sweep_of(volume, down, 0)));
    const Model moving = model_of(volume);
    const Judge judge(moving, model);
    const double after = judge.least_gap(hit ? hit->normal * -hit->distance : Vec3{}, 0);
    require(after >= -judge.band(), "a depth of ", -after, " is left in ", ground, "\nby ", volume, "\nafter ", hit);
  });
}

// What a scene should hold, kept beside it by plain means.
class Ledger {
 public:
  struct Entry {
    BodyId id;
    Body body;
    std::vector<ShapeNumber> numbers;
    ShapeNumber next_number;
  };

  void add(Scene& scene, const Body& body) {
    Entry& entry = entries_.emplace_back(Entry{scene.add(body).value(), body, {}, 0});
    while (entry.next_number < body.shapes.size()) {
      entry.numbers.push_back(entry.next_number++);
    }
  }

  void edit(Scene& scene, Dice& dice) {
    if (entries_.empty() || dice.one_in(4)) {
      add(scene, dice.body(1, 8));
      return;
    }
    const auto entry = entries_.begin() + dice.below(entries_.size());
    if (dice.one_in(5)) {
      require(!scene.remove(entry->id).error(), "a removal failed");
      entries_.erase(entry);
    } else if (dice.one_in(10)) {
      require(!scene.set_poses(scatter(dice)).error(), "set_poses failed");
    } else {
      require(!change(scene, *entry, dice).error(), "an edit failed");
    }
  }

  std::vector<BodyPose> scatter(Dice& dice) {
    std::vector<BodyPose> poses;
    const double step = dice.power_of_two(-4, 3);
    for (Entry& entry : entries_) {
      if (dice.one_in(3)) {
        entry.body.pose.position = entry.body.pose.position + dice.offset(step);
        poses.push_back({entry.id, entry.body.pose});
      }
    }
    return poses;
  }

  void compare(const Queries& held, Dice& dice) const {
    Scene fresh;
    for (Entry entry : entries_) {
      require(held.shape_numbers(entry.id).value() == entry.numbers, "shape numbers differ");
      fresh.add(entry.body).value();
    }
    const std::vector<BodyId> ids = fresh.bodies();
    require(std::ranges::equal(held.bodies(), entries_, {}, {}, &Entry::id), "the bodies differ");
    const auto same = [&](auto from_fresh, const auto& from_held) {
      const Entry& entry = entries_[static_cast<std::size_t>(std::ranges::find(ids, from_fresh.body) - ids.begin())];
      from_fresh.body = entry.id;
      if (from_fresh.shape) {
        from_fresh.shape = entry.numbers[*from_fresh.shape];
      }
      return from_fresh == from_held;
    };
    for (int i = 0; i < 6; ++i) {
      const Filter filter{.include_static = !dice.one_in(6),
                          .include_dynamic = !dice.one_in(6),
                          .layers = Layers::from_bits(dice.one_in(2) ? ~0U : dice.below(1ULL << 32U)),
                          .filter_data = {dice.below(3), 0, 0, 0}};
      const Ray ray{dice.offset(8), dice.direction()};
      const Volume volume = dice.volume(dice.convex_kind(), 2, ray.origin);
      const Sweep moving = sweep_of(volume, ray.direction, 10);
      using std::ranges::equal;
      require(equal(all_hits(fresh, ray, filter), all_hits(held, ray, filter), same), "answers differ for ", ray);
      require(equal(all_hits(fresh, moving, filter), all_hits(held, moving, filter), same), "answers differ for ",
              moving);
      require(equal(asked(fresh.overlap_all(volume, filter)), asked(held.overlap_all(volume, filter)), same),
              "answers differ for ", volume);
      const Result<Hit> nearest = asked(fresh.closest_point({ray.origin}, filter));
      const Result<Hit> other = asked(held.closest_point({ray.origin}, filter));
      require(nearest ? other && same(*nearest, *other) : !other, nearest, " is not ", other);
    }
  }

 private:
  static Status change(Scene& scene, Entry& entry, Dice& dice) {
    Body& body = entry.body;
    const Body other = dice.body(1, 8);
    const std::uint32_t index = dice.below(std::max<std::size_t>(body.shapes.size(), 1));
    switch (dice.below(body.shapes.empty() ? 6 : 8)) {
      case 0:
        return scene.set_pose(entry.id, body.pose = other.pose);
      case 1:
        return scene.set_type(entry.id, body.type = other.type);
      case 2:
        return scene.set_layer(entry.id, body.layer = other.layer);
      case 3:
        return scene.set_user_data(entry.id, body.user_data = other.user_data);
      case 4:
        return scene.set_enabled(entry.id, body.enabled = !body.enabled);
      case 5:
        entry.numbers.push_back(entry.next_number++);
        return scene.add_shape(entry.id, body.shapes.emplace_back(other.shapes[0])).error();
      case 6:
        return scene.set_shape(entry.id, entry.numbers[index], body.shapes[index] = other.shapes[0]);
      default:
        Status status = scene.remove_shape(entry.id, entry.numbers[index]);
        body.shapes.erase(body.shapes.begin() + index);
        entry.numbers.erase(entry.numbers.begin() + index);
        return status;
    }
  }

  std::vector<Entry> entries_;
};

void live_through_a_history(Dice dice) {
  std::vector<std::pair<Snapshot, Ledger>> held;
  {
    Scene scene;
    Ledger ledger;
    for (std::uint32_t count = dice.below(150); count > 0; --count) {
      ledger.add(scene, dice.body(1, 8));
    }
    for (std::uint32_t steps = dice.below(400); steps > 0; --steps) {
      ledger.edit(scene, dice);
      if (dice.one_in(3)) {
        any_hit(scene, Ray{{}, up}, {});
      }
      if (dice.one_in(25)) {
        held.emplace_back(scene.snapshot(), ledger);
      }
      if (!held.empty() && dice.one_in(60)) {
        auto [snapshot, past] = held[dice.below(held.size())];
        const Snapshot moved = snapshot.with_poses(past.scatter(dice)).value();
        held.emplace_back(moved, past);
      }
      if (!held.empty() && dice.one_in(30)) {
        held.erase(held.begin() + dice.below(held.size()));
      }
    }
    ledger.compare(scene, dice);
  }
  for (const auto& [snapshot, ledger] : held) {
    ledger.compare(snapshot, dice);
  }
}

TEST(Scenes, HeldSnapshotsAnswerAsFreshScenesAndTheirMemoryReturns) {
  live_through_a_history(Dice(1));  // Whatever is made once and kept is made here.
  for_all(100, [](Trial& trial) {
    const std::int64_t before = live_bytes();
    live_through_a_history(trial.dice);
    require(live_bytes() <= before, live_bytes() - before, " bytes were not given back");
  });
}

}  // namespace
}  // namespace sonde::test
