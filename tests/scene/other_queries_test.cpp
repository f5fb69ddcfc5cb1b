// Closest point, penetration, explain, single shapes and batches.
#include <atomic>
#include <stdexcept>

#include "scene/expect.hpp"
#include "sonde/batch.hpp"

namespace sonde::test {
namespace {

TEST(ClosestPoint, IsAHitOnEveryGeometry) {
  for (const Shape& floor : floors()) {
    SCOPED_TRACE(floor.geometry.index());
    const Scene scene = scene_of(floor);
    const Hit hit = *scene.closest_point({{0, 3, 0}, 3});
    EXPECT_NEAR(hit.distance, 3, close);
    EXPECT_TRUE(near(hit.position, {}));
    EXPECT_TRUE(near(hit.normal, up));
    EXPECT_EQ(hit.triangle.has_value(), floor.geometry.index() >= 6);
    EXPECT_TRUE(misses(scene.closest_point({{0, 3, 0}, 2.999})));
  }
}

TEST(ClosestPoint, InsideASolidIsThePointAndBehindASurfaceIsNot) {
  for (const Shape& floor : floors()) {
    const bool solid = floor.geometry.index() < 6;
    const Hit hit = *scene_of(floor).closest_point({down / 2});
    EXPECT_NEAR(hit.distance, solid ? 0 : 0.5, close);
    EXPECT_TRUE(near(hit.position, solid ? down / 2 : Vec3{}));
  }
}

TEST(ClosestPoint, IsOfTheNearestShapeAndOnATieOfTheFirst) {
  Scene scene;
  put(scene, Sphere{1}, {0, 9, 0});
  const BodyId first = put(scene, Box{{1, 1, 1}}, {4, 5, 0});
  put(scene, Box{{1, 1, 1}}, {-4, 5, 0});
  EXPECT_TRUE(hits_at(scene.closest_point({}), 5));
  EXPECT_EQ(scene.closest_point({})->body, first);
  EXPECT_TRUE(near(scene.closest_point({})->position, {3, 4, 0}));
}

TEST(ClosestPoint, IsMeasuredAfterAnUnevenScale) {
  const Shape ramp{mesh_of({{0, 0, -9}, {0, 0, 9}, {1, 1, 0}}, {{0, 1, 2}}), {}, {4, 3, 1}};
  EXPECT_TRUE(hits_at(closest_point(ramp, {{0, 2.5, 0}}), 2));
}

TEST(Penetration, OfOneShapeIsTheWayOutOfIt) {
  for_each_pair([](const Scene& scene, const Geometry& shape) {
    const Penetration sunk = *scene.penetration({shape, {{0, 0.3, 0}}});
    EXPECT_TRUE(sunk.overlapping && sunk.resolved);
    EXPECT_TRUE(near(sunk.translation, up * 0.2, 1e-3));
    const Penetration free = *scene.penetration({shape, {up}});
    EXPECT_TRUE(!free.overlapping && free.resolved);
    EXPECT_EQ(free.translation, Vec3{});
  });
}

TEST(Penetration, FreesFromEverythingAtOnce) {
  Scene scene;
  put(scene, Plane{});
  put(scene, Box{{1, 9, 9}}, left);
  put(scene, Soup{}.add_sheet({-9, -9, 0}, {18, 0, 0}, {0, 18, 0}, 9).mesh());
  for (const Geometry& shape : {Geometry{Sphere{}}, Geometry{Box{}}, Geometry{Cylinder{}}}) {
    EXPECT_TRUE(near(scene.penetration({shape, {{0.4, 0.3, 0.2}}})->translation, {0.1, 0.2, 0.3}, 1e-4));
  }
}

TEST(Penetration, DoesNotPushIntoSomethingElse) {
  Scene scene;
  put(scene, Plane{});
  scene.add({.pose = {{0, 1.2, 0}, Quat::about({0, 0, 1}, 3.5)}, .shapes = {{Plane{}}}}).value();
  const Volume ball{Sphere{0.6}, {{0, 0.3, 0}}};
  const Penetration way_out = *scene.penetration(ball);
  ASSERT_TRUE(way_out.overlapping && way_out.resolved);
  EXPECT_FALSE(scene.overlap_any({ball.geometry, {ball.pose.position + way_out.translation}}));
}

TEST(Penetration, SaysWhenThereIsNoWayOut) {
  Scene scene;
  put(scene, Plane{});
  scene.add({.pose = {up, {1, 0, 0, 0}}, .shapes = {{Plane{}}}}).value();
  const Penetration stuck = *scene.penetration({Sphere{0.6}, {up / 2}});
  EXPECT_TRUE(stuck.overlapping && !stuck.resolved);
  EXPECT_EQ(stuck.translation, Vec3{});
}

class Explain : public testing::Test {
 protected:
  // The reason must be the same for all four kinds of query.
  void expect_reason(BodyId body, const Filter& filter, Reason reason) const {
    for (const Explanation& why :
         {*scene.explain(probe, body, filter), *scene.explain(drop, body, filter),
          *scene.explain(Volume{}, body, filter), *scene.explain(Point{probe.origin}, body, filter)}) {
      EXPECT_EQ(why.reason, reason) << why.text;
      EXPECT_NE(why.text.find("crate"), std::string::npos) << why.text;
    }
  }

  static void expect_by(const Result<Explanation>& why, Reason reason, double distance) {
    EXPECT_EQ(why->reason, reason) << why->text;
    EXPECT_NEAR(why->distance, distance, 1e-5) << why->text;
  }

  Scene scene;
  BodyId crate = *scene.add({.shapes = {{Box{}}}, .name = "crate"});
  Sweep drop = moving(Sphere{1}, probe.origin, down);
};

TEST_F(Explain, WhatTheBodyIs) {
  expect_reason(crate, {}, Reason::reported);
  ASSERT_TRUE(scene.set_enabled(crate, false));
  expect_reason(crate, {}, Reason::disabled);
  ASSERT_TRUE(scene.set_enabled(crate, true) && scene.set_type(crate, BodyType::trigger));
  expect_reason(crate, {}, Reason::trigger);
  ASSERT_TRUE(scene.set_type(crate, BodyType::dynamic) && scene.remove_shape(crate, 0));
  expect_reason(crate, {}, Reason::no_shapes);
}

TEST_F(Explain, EachStageOfTheFilter) {
  expect_reason(crate, {.include_static = false}, Reason::type);
  expect_reason(crate, {.layers = Layers::of(Layer(1))}, Reason::layer);
  expect_reason(crate, {.exclude = crate}, Reason::excluded);
  expect_reason(crate, {.filter_data = {1, 0, 0, 0}}, Reason::filter_data);
  expect_reason(crate, {.pre_filter = [](const Candidate&) { return Verdict::ignore; }}, Reason::pre_filter);
  expect_reason(crate, {.post_filter = [](const Candidate&, const Hit&) { return Verdict::ignore; }},
                Reason::post_filter);
}

TEST_F(Explain, ATouchDependsOnTheMode) {
  const Filter touching{.pre_filter = [](const Candidate&) { return Verdict::touch; }};
  EXPECT_EQ(scene.explain(probe, crate, touching, Mode::closest)->reason, Reason::pre_filter);
  EXPECT_EQ(scene.explain(probe, crate, touching, Mode::all)->reason, Reason::reported);
  EXPECT_EQ(scene.explain(probe, crate, touching, Mode::any)->reason, Reason::reported);
}

TEST_F(Explain, ABackFaceAndAStartInside) {
  const BodyId floor = put(scene, floor_soup(4).mesh(), {20, 0, 0});
  EXPECT_EQ(scene.explain(Ray{{20, -5, 0}, up}, floor)->reason, Reason::back_face);
  EXPECT_EQ(scene.explain(moving(Box{}, {20, -5, 0}, up), floor)->reason, Reason::back_face);
  const Filter skipping{.ignore_initial_overlap = true};
  EXPECT_EQ(scene.explain(down_from({}), crate, skipping)->reason, Reason::started_inside);
  EXPECT_EQ(scene.explain(moving(Box{}, {}, up), crate, skipping)->reason, Reason::started_inside);
}

TEST_F(Explain, TooShortBySoMuch) {
  expect_by(scene.explain(Ray{probe.origin, down, 7}, crate), Reason::too_short, 2.5);
  expect_by(scene.explain(moving(Sphere{1}, probe.origin, down, 7), crate), Reason::too_short, 1.5);
  expect_by(scene.explain(Point{probe.origin, 7}, crate), Reason::too_short, 2.5);
  EXPECT_EQ(scene.explain(Ray{probe.origin, down, 9}, crate)->distance, 0.5);
}

TEST_F(Explain, PassesAtSoMuch) {
  expect_by(scene.explain(down_from({3, 10, 0}), crate), Reason::passes, 2.5);
  expect_by(scene.explain(Ray{probe.origin, up}, crate), Reason::passes, 9.5);
  expect_by(scene.explain(moving(Sphere{1}, {3, 10, 0}, down), crate), Reason::passes, 1.5);
  expect_by(scene.explain(moving(Box{}, {1, 10, 0}, down), crate), Reason::passes, 0);
  expect_by(scene.explain(Volume{Sphere{1}, {{3, 0, 0}}}, crate), Reason::passes, 1.5);
  expect_by(scene.explain(down_from({7, 10, 1}), put(scene, cube_soup(4, 3).mesh())), Reason::passes, 3);
}

TEST_F(Explain, BehindWhichBody) {
  const BodyId lid = *scene.add({.pose = {{0, 3, 0}}, .shapes = {{Box{}}}, .name = "lid"});
  const Filter blocking{.pre_filter = [](const Candidate&) { return Verdict::block; }};
  for (const Explanation& why :
       {*scene.explain(probe, crate), *scene.explain(drop, crate), *scene.explain(Point{probe.origin}, crate),
        *scene.explain(probe, crate, blocking, Mode::all)}) {
    EXPECT_EQ(why.reason, Reason::behind);
    EXPECT_EQ(why.blocker, lid);
    EXPECT_NE(why.text.find("lid"), std::string::npos) << why.text;
  }
  EXPECT_EQ(scene.explain(probe, crate, {}, Mode::all)->reason, Reason::reported);
}

TEST(SingleShapes, AnswerAsASceneOfThatShapeDoes) {
  const auto bodiless = [](Hit hit) {
    hit.body = {};
    hit.shape = {};
    return hit;
  };
  for (const Shape& floor : floors()) {
    const Scene scene = scene_of(floor);
    const Ray ray{{0.3, 4, 0.1}, {0.1, -1, 0.2}};
    EXPECT_FALSE(raycast(floor, ray)->body);
    EXPECT_EQ(bodiless(*raycast(floor, ray)), bodiless(*scene.raycast(ray)));
    EXPECT_EQ(bodiless(*closest_point(floor, {ray.origin})), bodiless(*scene.closest_point({ray.origin})));
    for (const Geometry& shape : query_shapes()) {
      const Sweep query = moving(shape, ray.origin, ray.direction);
      EXPECT_EQ(bodiless(*sweep(floor, query)), bodiless(*scene.sweep(query)));
      EXPECT_TRUE(overlap(floor, {shape}));
      EXPECT_FALSE(overlap(floor, {shape, {up}}));
    }
  }
}

TEST(SingleShapes, DistanceIsTheGapOrMinusTheDepth) {
  for (const Shape& floor : floors()) {
    for (const Geometry& shape : query_shapes()) {
      for (const double gap : {2.0, 0.0, -0.2}) {
        SCOPED_TRACE(text("query shape ", shape.index(), " on geometry ", floor.geometry.index()));
        const Result<Hit> hit = distance(floor, {shape, {up * (0.5 + gap)}});
        ASSERT_TRUE(hits_at(hit, gap, 1e-5));
        EXPECT_TRUE(near(hit->normal, up, 2e-3));
      }
    }
  }
}

class Batches : public testing::Test {
 protected:
  Batches() {
    Dice dice(5);
    for (int i = 0; i < 60; ++i) {
      scene.add(dice.body(1, 5)).value();
    }
    for (int i = 0; i < 1001; ++i) {
      rays.push_back({dice.offset(5), dice.direction()});
    }
  }

  void expect_single_answers(Executor& executor) const {
    const auto answers = batch(executor, rays, [&](const Ray& ray) { return scene.raycast(ray); });
    ASSERT_EQ(answers.size(), rays.size());
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const Result<Hit> single = scene.raycast(rays[i]);
      EXPECT_TRUE(single ? *single == *answers[i] : !answers[i]);
      EXPECT_EQ(answers[i].error().message, single.error().message);
    }
  }

  Scene scene;
  std::vector<Ray> rays;
};

TEST_F(Batches, GiveTheResultsOfSingleCallsOnAnyNumberOfThreads) {
  for (const unsigned threads : {0U, 1U, 3U}) {
    ThreadPool pool(threads);
    expect_single_answers(pool);
  }
}

TEST_F(Batches, ABadQueryFailsAlone) {
  ASSERT_TRUE(scene.set_error_handler({}));
  rays[500].direction = {};
  ASSERT_TRUE(scene.raycast(rays[500]).error());
  ThreadPool pool(2);
  expect_single_answers(pool);
}

TEST_F(Batches, RunOnTheCallersOwnExecutor) {
  struct Backwards : Executor {
    void run(std::size_t count, const Job& job) override {
      for (jobs = count; count > 0; --count) {
        job(count - 1);
      }
    }
    std::size_t jobs = 0;
  } executor;
  expect_single_answers(executor);
  EXPECT_GT(executor.jobs, 1U);
  rays.clear();
  expect_single_answers(executor);
}

TEST_F(Batches, PassAnExceptionOnAndCanBeUsedAgain) {
  ThreadPool pool(2);
  EXPECT_THROW(batch(pool, rays, [](const Ray&) -> int { throw std::range_error("no"); }), std::range_error);
  expect_single_answers(pool);
}

TEST_F(Batches, MayBeNested) {
  ThreadPool pool(2);
  std::atomic<std::size_t> calls = 0;
  const std::vector<int> outer(300);
  batch(pool, outer, [&](int) { return batch(pool, outer, [&](int) { return ++calls; }).size(); });
  EXPECT_EQ(calls, 90'000U);
}

// Each step of the search toward the far end of the edge gains less than rounding loses.
TEST(SingleShapes, ATinyShapeAtTheEdgeOfAHugeOneIsAtNoDistance) {
  const Quat turn{0.5, 0.5, 0.5, 0.5};
  const Shape cylinder{Cylinder{384, 768}, {{-256, 256, 256}, turn}};
  const Volume on_rim{hull_of({{0.25F, 0, 0}, {-0.5F, 0, 1}, {0, 0, -0.25F}, {-1, 0.75F, -0.75F}}),
                      {{-177.82337649086287, 632.2079970378627, -512}, {0, 0, -1, 1}}};
  EXPECT_TRUE(hits_at(distance(cylinder, on_rim), 0));
  EXPECT_TRUE(hits_at(sweep(cylinder, sweep_of(on_rim, down, 0)), 0));

  const Shape field{field_of({4, 2, {-0.25F, -0.25F, 0.5F, -0.5F, -0.75F, 1, 0.5F, 1}, {{1, 0}}, {}}),
                    {{-768, -768, -512}, turn},
                    {-256, 768, 768}};
  const Volume on_edge{hull_of({{2, 0, 0}, {-4, 0, 2}, {0, 0, -2}, {0, -1, 4}, {-4, 4, 4}}),
                       {{-768.0003255208334, -1024, -703.9996744791666}, {1, 0, 0, 0}},
                       Vec3{1, 1, 1} / 4096};
  EXPECT_TRUE(hits_at(distance(field, on_edge), 0));
  EXPECT_TRUE(hits_at(sweep(field, sweep_of(on_edge, {1, 0, -1}, 0)), 0));
}

// The search ends among flat tetrahedra, one of which seems to hold the origin.
TEST(SingleShapes, ACapsuleAtRestOnALargeCylinderIsNotInIt) {
  const Shape cylinder{Cylinder{217.52592756784898, 121.47897519771709},
                       {{-208.81993265493958, 156.45980286189115, 138.18460182297014},
                        {0.572696515335761, -0.7118820500219664, -0.4065004897645253, -0.7686867411653595}}};
  const Volume capsule{Capsule{0.00030382804439765517, 0.0007291974822542112},
                       {{-298.2541175599844, 336.5245855810358, 285.3297670095315},
                        {0.45494124547267356, 0.7126444403983448, 0.5340097047218361, -1.0853478266127188}}};
  const Result<Hit> hit =
      sweep(cylinder, sweep_of(capsule, {0.07742416363336849, 0.1614247093665542, 0.9838432609372272}, 0));
  ASSERT_TRUE(hits_at(hit, 0));
  EXPECT_FALSE(hit->initial_overlap);
}

// With a corner near the disc's axis, many ways out are nearly as short. The depth is the reference's.
TEST(SingleShapes, TheLeastWayOutOfADiscIsFound) {
  const Shape hull{hull_of({{0.43966594F, 0, 0},
                            {-0.7641971F, 0, 0.29159388F},
                            {0, 0, -0.7228019F},
                            {0.94235283F, 0.85213095F, 0.22943023F},
                            {-0.0562606F, -0.4725707F, 0.29252884F}}),
                   {{-0.1612730368244375, -0.8757630621028656, -0.4658863305991712},
                    {0.382018906115582, -0.9073523886678442, -0.17542291226921186, -1.149991340310946}}};
  const Volume disc{Cylinder{0.35699152622733443, 0.012887269509025983},
                    {{-0.11917800846770471, -0.4910823577149764, -0.2249684665874474},
                     {0.03626005820811128, -0.5850723299830038, -0.8101700913184857, -0.012962192711581277}}};
  EXPECT_TRUE(hits_at(distance(hull, disc), -0.35661582616574, 1e-7));
}

}  // namespace
}  // namespace sonde::test
