// The stages of filtering, and what verdicts mean in each mode.
#include <algorithm>
#include <map>
#include <stdexcept>

#include "scene/expect.hpp"

namespace sonde::test {
namespace {

using enum Verdict;

const Sweep falling_ball = moving(Sphere{0.25}, probe.origin, down);
const Volume whole_column{Sphere{100}};

// A column of boxes under the probe.
class Filtering : public testing::Test {
 protected:
  BodyId add(Body body, double depth) {
    body.pose.position.y = -depth;
    if (body.shapes.empty()) {
      body.shapes = {{Box{}}};
    }
    return *scene.add(body);
  }

  // For bodies that were added from the top down, so that every kind of query gives one order.
  void expect_passing(const Filter& filter, const Ids& expected) const {
    EXPECT_EQ(bodies_of(scene.raycast_all(probe, filter)), expected);
    EXPECT_EQ(bodies_of(scene.sweep_all(falling_ball, filter)), expected);
    EXPECT_EQ(bodies_of(scene.overlap_all(whole_column, filter)), expected);
    EXPECT_EQ(static_cast<bool>(scene.raycast_any(probe, filter)), !expected.empty());
    EXPECT_EQ(scene.penetration(whole_column, filter)->overlapping, !expected.empty());
    const Result<Hit> nearest = scene.closest_point({probe.origin}, filter);
    EXPECT_EQ(nearest ? nearest->body : BodyId{}, expected.empty() ? BodyId{} : expected.front());
  }

  Scene scene;
};

TEST_F(Filtering, ByType) {
  const BodyId fixed = add({}, 0);
  const Ids movers{add({BodyType::dynamic}, 2), add({BodyType::kinematic}, 4), add({BodyType::character}, 6)};
  expect_passing({.include_static = false}, movers);
  expect_passing({.include_dynamic = false}, {fixed});
  expect_passing({.include_static = false, .include_dynamic = false}, {});
}

TEST_F(Filtering, ByLayer) {
  const BodyId a = add({}, 0);
  const BodyId b = add({.layer = Layer(7)}, 2);
  const BodyId c = add({.shapes = {{Plane{}}}, .layer = Layer(31)}, 4);
  expect_passing({}, {a, b, c});
  expect_passing({.layers = Layers::of(Layer(7), Layer(31))}, {b, c});
  expect_passing({.layers = Layers::all().without(Layer(31))}, {a, b});
  expect_passing({.layers = Layers::none()}, {});
}

TEST_F(Filtering, ByAnExcludeListOfAnyLength) {
  Ids ids;
  for (int i = 0; i < 20; ++i) {
    ids.push_back(add({}, 2 * i));
  }
  for (const std::ptrdiff_t count : {1, 8, 9, 19}) {
    expect_passing({.exclude = Ids(ids.rend() - count, ids.rend())}, Ids(ids.begin() + count, ids.end()));
  }
}

TEST_F(Filtering, AnExcludedBodyThatWasRemovedIsPassedOver) {
  const BodyId gone = add({}, 0);
  ASSERT_TRUE(scene.remove(gone));
  const BodyId successor = add({}, 0);
  expect_passing({.exclude = gone}, {successor});
}

TEST_F(Filtering, ByFilterDataWordForWord) {
  const auto with = [](const FilterData& words) { return Body{.shapes = {{.geometry = Box{}, .filter_data = words}}}; };
  const BodyId blank = add({}, 0);
  const BodyId first = add(with({3, 0, 0, 0}), 2);
  const BodyId last = add(with({0, 0, 0, 1U << 31U | 1U}), 4);
  expect_passing({}, {blank, first, last});
  expect_passing({.filter_data = {1, 0, 0, 0}}, {first});
  expect_passing({.filter_data = {6, 0, 0, 1U << 31U}}, {first, last});
  expect_passing({.filter_data = {4, 3, 3, 2}}, {});
}

TEST_F(Filtering, EachStageSeesOnlyWhatPassedThoseBefore) {
  const Shape marked{.geometry = Box{}, .filter_data = {1, 0, 0, 0}};
  add({.type = BodyType::dynamic, .shapes = {marked}}, 0);
  add({.shapes = {marked}, .layer = Layer(1)}, 0);
  add({}, 0);
  const BodyId excluded = add({.shapes = {marked}}, 0);
  const BodyId refused = add({.shapes = {marked}}, 0);
  const BodyId passed = add({.shapes = {marked}}, 0);
  Ids before;
  Ids after;
  const Filter filter{
      .include_dynamic = false,
      .layers = Layers::of(Layer(0)),
      .exclude = excluded,
      .filter_data = {1, 0, 0, 0},
      .pre_filter = [&](const Candidate& c) { return before.emplace_back(c.body) == refused ? ignore : touch; },
      .post_filter =
          [&](const Candidate& c, const Hit&) {
            after.push_back(c.body);
            return touch;
          }};
  EXPECT_EQ(bodies_of(scene.raycast_all(probe, filter)), Ids{passed});
  std::ranges::sort(before);
  EXPECT_EQ(before, (Ids{refused, passed}));
  EXPECT_EQ(after, Ids{passed});
}

TEST_F(Filtering, CallbacksLearnAllAboutTheCandidateAndTheHit) {
  const Shape shape{.geometry = Box{}, .user_data = 22, .filter_data = {1, 2, 3, 4}};
  const BodyId id = add({BodyType::kinematic, {}, {{Box{}, {{9, 0, 0}}}, shape}, Layer(3), 11}, 0);
  const auto is_right = [&](const Candidate& c) {
    return c.body == id && c.shape == 1U && c.type == BodyType::kinematic && c.layer == Layer(3) && c.user_data == 11 &&
           c.shape_user_data == 22 && c.filter_data == shape.filter_data && c.query_filter_data[0] == 5;
  };
  Hit seen;
  const Filter filter{.filter_data = {5, 0, 0, 0},
                      .pre_filter = [&](const Candidate& c) { return is_right(c) ? block : ignore; },
                      .post_filter =
                          [&](const Candidate& c, const Hit& hit) {
                            seen = hit;
                            return is_right(c) ? block : ignore;
                          }};
  EXPECT_TRUE(scene.raycast_any(probe, filter));
  EXPECT_TRUE(near(seen.position, {0, 0.5, 0}) && near(seen.normal, up));
  EXPECT_TRUE(scene.sweep_any(falling_ball, filter));
  EXPECT_NEAR(seen.distance, 9.25, close);
  seen = {};
  EXPECT_TRUE(scene.overlap_any(whole_column, filter));
  EXPECT_TRUE(seen.body == id && seen.shape == 1U && seen.user_data == 11);
}

TEST_F(Filtering, ACharactersCandidateHasNoShape) {
  const BodyId id = add({BodyType::character}, 0);
  EXPECT_EQ(scene.raycast(probe, {.pre_filter = [](const Candidate& c) { return c.shape ? ignore : block; }})->body,
            id);
}

TEST_F(Filtering, ThePreFilterIsAskedAtMostOnceAShape) {
  for (const Shape& floor : floors()) {
    add({.shapes = {floor, floor}}, 0);
  }
  std::map<std::pair<BodyId, ShapeNumber>, int> calls;
  const Filter filter{.pre_filter =
                          [&](const Candidate& c) {
                            EXPECT_EQ(++(calls[{c.body, c.shape.value_or(9)}]), 1);
                            return touch;
                          },
                      .all_crossings = true};
  const auto asked_about = [&](const auto& /*answer*/) { return std::exchange(calls, {}).size(); };
  std::array<Hit, 2> buffer;
  EXPECT_EQ(asked_about(scene.raycast_all(probe, filter)), 16U);
  EXPECT_GT(asked_about(scene.raycast_all(probe, filter, buffer)), 1U);
  EXPECT_EQ(asked_about(scene.sweep_all(moving(Box{{3, 1, 3}}, {}, down), filter)), 16U);
  EXPECT_EQ(asked_about(scene.overlap_all(whole_column, filter)), 16U);
  EXPECT_EQ(asked_about(scene.closest_point({}, filter)), 16U);
}

TEST_F(Filtering, ThePreFilterSetsFlagsForOneShapeAlone) {
  const auto count_with = [&](const Shape& shape, const Ray& ray, bool ShapeFlags::* flag, Filter filter) {
    Scene three;
    for (std::uint64_t i = 0; i < 3; ++i) {
      three.add({.shapes = {shape}, .user_data = i}).value();
    }
    filter.pre_filter = [&](Candidate& c) {
      c.flags.*flag = c.flags.*flag != (c.user_data == 1);
      return touch;
    };
    std::array<int, 3> counts{};
    for (const Hit& hit : three.raycast_all(ray, filter)) {
      ++counts.at(hit.user_data);
    }
    return counts;
  };
  const Shape floor{floor_soup(1).mesh()};
  const Ray rising{down, up};
  EXPECT_EQ(count_with(floor, rising, &ShapeFlags::both_sides, {}), (std::array{0, 1, 0}));
  EXPECT_EQ(count_with(floor, rising, &ShapeFlags::both_sides, {.both_sides = true}), (std::array{1, 0, 1}));
  EXPECT_EQ(count_with({Box{}}, probe, &ShapeFlags::all_crossings, {}), (std::array{1, 2, 1}));
  EXPECT_EQ(count_with({Box{}}, down_from({}), &ShapeFlags::ignore_initial_overlap, {}), (std::array{1, 0, 1}));
}

TEST_F(Filtering, ThePostFiltersVerdictReplacesThePreFilters) {
  const BodyId id = add({}, 0);
  const auto both = [](Verdict before, Verdict after) {
    return Filter{.pre_filter = [=](const Candidate&) { return before; },
                  .post_filter = [=](const Candidate&, const Hit&) { return after; }};
  };
  EXPECT_EQ(scene.raycast(probe, both(touch, block))->body, id);
  EXPECT_TRUE(misses(scene.raycast(probe, both(block, touch))));
  EXPECT_FALSE(scene.raycast_all(probe, both(block, touch)).front().blocking);
  EXPECT_FALSE(scene.raycast_any(probe, both(block, ignore)));
  EXPECT_FALSE(scene.raycast_any(probe, both(ignore, block)));
}

TEST_F(Filtering, OnASurfaceTheNextTriangleIsOffered) {
  Soup soup;
  for (const double y : {0, 2, 1}) {
    soup.add_sheet({-2, y, -2}, {0, 0, 4}, {4, 0, 0}, 4);
  }
  add({.shapes = {{soup.mesh()}}}, 0);
  for (const Verdict on_top : {ignore, touch}) {
    const Filter filter{
        .post_filter = [=](const Candidate&, const Hit& hit) { return hit.position.y > 1.5 ? on_top : block; }};
    EXPECT_TRUE(hits_at(scene.raycast(probe, filter), 9));
    EXPECT_TRUE(hits_at(scene.sweep(falling_ball, filter), 8.75));
  }
  const Filter lowest{
      .post_filter = [](const Candidate&, const Hit& hit) { return hit.position.y > 0.5 ? ignore : touch; }};
  EXPECT_TRUE(scene.raycast_any(probe, lowest));
  ASSERT_EQ(scene.raycast_all(probe, lowest).size(), 1U);
  EXPECT_NEAR(scene.raycast_all(probe, lowest).front().distance, 10, close);
}

TEST_F(Filtering, ACallbackMayQuery) {
  add({}, 0);
  const BodyId lower = add({}, 2);
  const Filter is_covered{.post_filter = [&](const Candidate& c, const Hit& hit) {
    return scene.sweep_all(moving(Sphere{0.1}, hit.position, up), {.exclude = c.body}) ? block : ignore;
  }};
  EXPECT_EQ(scene.raycast(probe, is_covered)->body, lower);
  EXPECT_EQ(bodies_of(scene.sweep_all(falling_ball, is_covered)), Ids{lower});
}

TEST_F(Filtering, EditingTheSceneFromACallbackIsAnError) {
  const BodyId id = add({}, 0);
  ASSERT_TRUE(scene.set_error_handler({}));
  const auto edit = [&] {
    EXPECT_TRUE(scene.raycast(probe, {.pre_filter = [](const Candidate&) { return block; }}));
    for (const Error& error : {scene.remove(id).error(), scene.add({}).error(), scene.set_pose(id, {up}).error(),
                               scene.set_enabled(id, false).error(), scene.add_shape(id, {}).error(),
                               scene.remove_shape(id, 0).error(), scene.set_error_handler({}).error()}) {
      EXPECT_EQ(error.code, ErrorCode::bad_call);
    }
    return block;
  };
  EXPECT_TRUE(hits_at(scene.raycast(probe, {.pre_filter = [&](const Candidate&) { return edit(); }}), 9.5));
  EXPECT_TRUE(scene.overlap_any(whole_column, {.post_filter = [&](const Candidate&, const Hit&) { return edit(); }}));
  EXPECT_EQ(scene.bodies(), Ids{id});
  EXPECT_TRUE(scene.remove(id));
}

TEST_F(Filtering, ACallbackMayEditAnotherScene) {
  add({}, 0);
  Scene other;
  EXPECT_TRUE(scene.raycast(probe, {.pre_filter = [&](const Candidate&) { return other.add({}) ? block : ignore; }}));
  EXPECT_EQ(other.body_count(), 1U);
}

TEST_F(Filtering, ACallbackThatThrowsDamagesNothing) {
  const BodyId id = add({.shapes = {{cube_soup(0.5).mesh()}}}, 0);
  const Filter before{.pre_filter = [](const Candidate&) -> Verdict { throw std::range_error("before"); }};
  const Filter after{.post_filter = [](const Candidate&, const Hit&) -> Verdict { throw std::range_error("after"); }};
  for (const Filter& filter : {before, after}) {
    EXPECT_THROW(std::ignore = scene.raycast(probe, filter), std::range_error);
    EXPECT_THROW(std::ignore = scene.sweep_all(falling_ball, filter), std::range_error);
    EXPECT_THROW(std::ignore = scene.overlap_any(whole_column, filter), std::range_error);
  }
  EXPECT_TRUE(scene.set_pose(id, {up}));
  EXPECT_TRUE(hits_at(scene.raycast(probe), 8.5));
}

TEST_F(Filtering, AFilterOwnsItsCallbackAndItsList) {
  const Ids ids{add({}, 0), add({}, 2), add({}, 4)};
  Filter kept;
  {
    const Filter made{.exclude = Ids{ids[0]}, .pre_filter = [skip = Ids{ids[1]}](const Candidate& c) {
                        return c.body == skip[0] ? ignore : block;
                      }};
    kept = made;
  }
  EXPECT_EQ(scene.raycast(probe, kept)->body, ids[2]);
}

TEST_F(Filtering, WithNoCallbackClosestBlocksAndAllTouches) {
  const Ids ids{add({}, 0), add({}, 2)};
  EXPECT_TRUE(scene.raycast(probe)->blocking);
  EXPECT_TRUE(scene.sweep(falling_ball)->blocking);
  for (const Hits& hits : {scene.raycast_all(probe), scene.sweep_all(falling_ball)}) {
    EXPECT_EQ(bodies_of(hits), ids);
    EXPECT_TRUE(std::ranges::none_of(hits, &Hit::blocking));
  }
}

// The table of verdicts, with the pre-filter (false) and with the post-filter (true).
class Verdicts : public Filtering, public testing::WithParamInterface<bool> {
 protected:
  BodyId judged(Verdict verdict, double depth) {
    return add({.user_data = static_cast<std::uint64_t>(verdict)}, depth);
  }

  static Filter filter() {
    const auto verdict = [](const Candidate& c, const auto&...) { return static_cast<Verdict>(c.user_data); };
    return GetParam() ? Filter{.post_filter = verdict} : Filter{.pre_filter = verdict};
  }

  [[nodiscard]] std::array<bool, 3> any() const {
    return {static_cast<bool>(scene.raycast_any(probe, filter())),
            static_cast<bool>(scene.sweep_any(falling_ball, filter())),
            static_cast<bool>(scene.overlap_any(whole_column, filter()))};
  }

  void expect_all(const Ids& expected, std::ptrdiff_t blocks) const {
    for (const Hits& hits : {scene.raycast_all(probe, filter()), scene.sweep_all(falling_ball, filter())}) {
      ASSERT_EQ(bodies_of(hits), expected);
      EXPECT_EQ(std::ranges::count(hits, true, &Hit::blocking), blocks);
      EXPECT_EQ(hits.back().blocking, blocks > 0);
    }
  }
};

TEST_P(Verdicts, InModeAnyTouchAndBlockCount) {
  judged(ignore, 0);
  EXPECT_EQ(any(), (std::array{false, false, false}));
  for (const Verdict verdict : {touch, block}) {
    const BodyId id = judged(verdict, 2);
    EXPECT_EQ(any(), (std::array{true, true, true}));
    ASSERT_TRUE(scene.remove(id));
  }
}

TEST_P(Verdicts, InModeClosestTheNearestBlockIsTheResult) {
  judged(ignore, 0);
  judged(touch, 2);
  EXPECT_TRUE(misses(scene.raycast(probe, filter())));
  EXPECT_TRUE(misses(scene.sweep(falling_ball, filter())));
  judged(block, 6);
  const BodyId nearest = judged(block, 4);
  EXPECT_EQ(scene.raycast(probe, filter())->body, nearest);
  EXPECT_EQ(scene.sweep(falling_ball, filter())->body, nearest);
  EXPECT_EQ(scene.closest_point({probe.origin}, filter())->body, nearest);
}

TEST_P(Verdicts, InModeAllTouchesAreReportedUpToTheNearestBlock) {
  const BodyId beyond = judged(touch, 8);
  const BodyId second = judged(touch, 4);
  judged(ignore, 2);
  const BodyId first = judged(touch, 0);
  expect_all({first, second, beyond}, 0);
  judged(block, 10);
  const BodyId wall = judged(block, 6);
  expect_all({first, second, wall}, 1);
}

TEST_P(Verdicts, InModeAllTheBlockComesLastEvenOnATieAndNoOtherBlockDoes) {
  const BodyId before = judged(touch, 0);
  const BodyId wall = judged(block, 0);
  judged(block, 0);
  const BodyId after = judged(touch, 0);
  expect_all({before, after, wall}, 1);
}

TEST_P(Verdicts, InAnOverlapBlockIsAsTouch) {
  const BodyId first = judged(block, 4);
  judged(ignore, 2);
  const Ids expected{first, judged(touch, 0), judged(block, 6)};
  EXPECT_EQ(bodies_of(scene.overlap_all(whole_column, filter())), expected);
}

INSTANTIATE_TEST_SUITE_P(With, Verdicts, testing::Bool(),
                         [](const auto& test) { return test.param ? "PostFilter" : "PreFilter"; });

}  // namespace
}  // namespace sonde::test
