// Properties of whole scenes: the tree finds what brute force does, and surfaces act as wholes.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "properties/aim.hpp"
#include "properties/property.hpp"
#include "reference/judge.hpp"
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

  // What verdicts make of a query follows from its plain hits, whichever callback gives them.
  template <class Cast>
  void check_verdicts(const Cast& query, Filter filter, Dice& dice) const {
    std::vector<Verdict> verdicts(bodies_.size());
    std::ranges::generate(verdicts, [&] { return static_cast<Verdict>(dice.one_in(2) ? 1 : dice.below(3)); });
    const Hits plain = all_hits(scene_, query, filter);
    const auto wall =
        std::ranges::find_if(plain, [&](const Hit& hit) { return verdicts[hit.user_data] == Verdict::block; });
    const bool blocked = wall != plain.end();
    std::vector<Hit> expected;
    std::ranges::copy_if(plain, std::back_inserter(expected), [&](const Hit& hit) {
      return verdicts[hit.user_data] == Verdict::touch && (!blocked || hit.distance <= wall->distance);
    });
    if (blocked) {
      expected.emplace_back(*wall).blocking = true;
    }
    const auto verdict = [&](const Candidate& candidate, const auto&...) { return verdicts[candidate.user_data]; };
    if (dice.one_in(2)) {
      filter.pre_filter = verdict;
    } else {
      filter.post_filter = verdict;
    }
    const std::string by = text(filter.pre_filter ? " by a pre-filter" : " by a post-filter", " for ", query, filter);
    require(std::ranges::equal(all_hits(scene_, query, filter), expected), "all is judged wrongly", by);
    require(static_cast<bool>(any_hit(scene_, query, filter)) != expected.empty(), "any is judged wrongly", by);
    const Result<Hit> closest = closest_hit(scene_, query, filter);
    require(blocked ? closest && *closest == expected.back() : !closest, "closest is judged wrongly", by);
    const BodyId body = scene_.bodies()[dice.below(bodies_.size())];
    const Explanation why = *asked(scene_.explain(query, body, filter, Mode::all));
    require((why.reason == Reason::reported) == (std::ranges::count(expected, body, &Hit::body) == 1), why.text, by);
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
      // Distances are rounded to 14 digits, which from far away is more than a small shape's tolerance.
      check(least < hit.distance * (1 - 1e-13) - judge.band() ? text("this is nearer than ", hit) : "", i, point, {});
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
      crowd.check_verdicts(Ray{aim.start, aim.direction, aim.max_distance}, aim.filter, trial.dice);
      crowd.check_verdicts(sweep_of(volume, aim.direction, aim.max_distance), aim.filter, trial.dice);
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

// The two have different trees, and a wide field has several levels.
TEST(Scenes, AHeightFieldAnswersAsTheMeshOfItsTriangles) {
  for_all(40, [](Trial& trial) {
    Dice& dice = trial.dice;
    HeightGrid grid{.columns = 2 + dice.below(150), .rows = 2 + dice.below(150), .flip_all = dice.one_in(4)};
    const double relief = dice.power_of_two(-8, 2);
    for (std::uint32_t i = 0; i < grid.columns * grid.rows; ++i) {
      grid.heights.push_back(narrow(dice.offset(dice.one_in(50) ? 8 * relief : relief)).y);
      if (i % 16 == 1 && grid.columns * grid.rows > 100) {
        (dice.one_in(2) ? grid.holes : grid.flipped)
            .push_back({dice.below(grid.columns - 1), dice.below(grid.rows - 1)});
      }
    }
    const HeightField heights = field_of(grid);
    Soup soup;
    for (const Triangle& triangle : heights.triangles()) {
      const auto first = static_cast<std::uint32_t>(soup.vertices.size());
      soup.vertices.insert(soup.vertices.end(), triangle.vertices.begin(), triangle.vertices.end());
      soup.triangles.push_back({first, first + 1, first + 2});
    }
    const double cell = trial.target_size;
    const Vec3 axis = dice.direction();
    const Shape field{heights, {trial.origin, Quat::about(axis, dice.below(3))}, dice.scale() * cell};
    const Shape mesh{soup.mesh(), field.pose, field.scale};
    const auto place = [&] {
      const Vec3 at{dice.between(-4, grid.columns + 4), dice.offset(4 * relief).y, dice.between(-4, grid.rows + 4)};
      return trial.origin +
             field.pose.rotation * Vec3{at.x * field.scale.x, at.y * field.scale.y, at.z * field.scale.z};
    };
    const auto agree = [&](const Result<Hit>& on_field, const Result<Hit>& on_mesh, const auto& query) {
      const auto distance = [](const Result<Hit>& hit) { return hit ? hit->distance : unlimited; };
      require(distance(asked(on_field)) == distance(asked(on_mesh)), on_field, " against ", on_mesh, "\nby ", query);
    };
    for (int i = 0; i < 100; ++i) {
      const Vec3 start = place();
      const Ray ray{start, dice.one_in(2) ? dice.direction() : place() - start, dice.one_in(2) ? unlimited : 8 * cell};
      const Filter filter{.both_sides = dice.one_in(2), .mtd = false};
      const Kind kind = dice.convex_kind();
      const Volume volume = dice.volume(kind, cell * dice.power_of_two(-3, 2), start);
      const Sweep cast = sweep_of(volume, ray.direction, ray.max_distance);
      agree(raycast(field, ray, filter), raycast(mesh, ray, filter), ray);
      agree(sweep(field, cast, filter), sweep(mesh, cast, filter), cast);
      agree(closest_point(field, {start}), closest_point(mesh, {start}), start);
      require(!asked(overlap(field, volume)) == !asked(overlap(mesh, volume)), "overlaps differ for ", volume);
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

}  // namespace
}  // namespace sonde::test
