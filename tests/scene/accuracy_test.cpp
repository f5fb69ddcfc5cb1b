// Answers stay exact where rounding could spoil them: far off, at grazes, and between shapes of unlike sizes.
#include <cmath>

#include "scene/expect.hpp"

namespace sonde::test {
namespace {

TEST(Accuracy, AContactNearACornerHasNotTheNormalOfWhatMeetsOnlyThere) {
  // A flat triangle, and a wall at one of its corners.
  constexpr float side = 0.0009765625F;
  const TriangleMesh mesh =
      mesh_of({{0, 0, 0}, {side, 0, 0}, {0, 0, -side}, {-side, -side, -side}, {-side, -side, 0}, {0, -side, -side}},
              {{0, 1, 2}, {0, 3, 4}});
  for (const Vec3& site : {Vec3{}, Vec3{8388608, 8388608, 0}}) {
    Scene scene;
    put(scene, mesh, site);
    // It meets the first one's edge, a ten-thousandth of a millimetre from that corner.
    const Vec3 slant = unit({0.6, -0.8, -0.3});
    const Vec3 centre = Vec3{1e-7, 0, 0} + unit({0, 1, 1}) * 1e-4 - slant * 1e-3;
    const Result<Hit> hit = scene.sweep(moving(Sphere{1e-4}, site + centre, slant));
    ASSERT_TRUE(hit);
    EXPECT_EQ(hit->surface_normal, up) << site;
  }
}

TEST(Accuracy, ARayDoesNotHitWhatItsLineGrazesBehindIt) {
  // A steep triangle. The line crosses its plane ahead, but comes within the rounding error only of the corner behind.
  const Vec3 site{8388608, 8388608, 0};
  Scene scene;
  put(scene, mesh_of({{0, 1e-4F, 1e-8F}, {1e-3F, -1e-2F, -4.95e-7F}, {2e-3F, 1e-4F, 1e-8F}}, {{0, 1, 2}}, Sides::both),
      site);
  EXPECT_TRUE(misses(scene.raycast({site, down})));
}

TEST(Accuracy, ARayThatAllButLiesInATriangleHitsItAtItsCorner) {
  const Shape sheet{
      mesh_of({{-1, 0.125F, -0.33333334F}, {-1, -0.1875F, 0.33333334F}, {-0.33333334F, 0.125F, 0.33333334F}},
              {{0, 1, 2}}, Sides::both),
      {{-0.75, -0.75, -0.25}, {1, 0, 0, 0}}};
  const Ray ray{{-182.76933598375615, -0.875, 181.1026693270236}, {0.17677669529663687, 0, -0.17677669529663687}};
  EXPECT_TRUE(hits_at(scene_of(sheet).raycast(ray), 256, 1e-7));
}

TEST(Accuracy, AShortEdgeHoldsItsClosestPointToAFarOne) {
  const Scene scene = scene_of({mesh_of({{0, 0, 0}, {1e-3F, -1e-3F, 0}, {0, 0, -1e-3F}}, {{0, 1, 2}})});
  for (int i = 1; i < 20; ++i) {
    const Vec3 position = scene.closest_point({{700.1 + 9e-5 * i, 700.1, 900}})->position;
    EXPECT_TRUE(near(position, {4.5e-5 * i, -4.5e-5 * i, 0}, 1e-11)) << i;
  }
}

TEST(Accuracy, ACylinderOnACornerIsPushedTheLeastWayWhenAnotherIsAlmostAsShort) {
  // The corner is at its centre, so the ways sideways are its radius long. The way up is a hair shorter.
  for (int i = 0; i < 40; ++i) {
    const double lean = 0.27;
    const double half_height = (1 - 2e-6 - std::sin(lean)) / std::cos(lean);
    const Quat turn = Quat::about(up, 0.1 + 0.035 * i) * Quat::about(right, -lean);
    const Result<Hit> hit = distance({Box{{4, 4, 4}}, {{-4, -4, -4}}}, {Cylinder{1, half_height}, {{}, turn}});
    EXPECT_TRUE(hits_at(hit, 2e-6 - 1, 1e-7)) << i;
  }
}

TEST(Accuracy, DoesNotFallFarFromTheOrigin) {
  const Vec3 far{1e7, -1e7, 1e7};
  for (const Shape& floor : floors()) {
    const Scene here = scene_of(floor);
    const Scene there = scene_of(floor, far);
    const Vec3 from{0.125, 3, 0.375};
    const Vec3 direction{0.1, -1, 0.2};
    EXPECT_TRUE(hits_at(there.raycast({far + from, direction}), here.raycast({from, direction})->distance));
    for (const Geometry& shape : query_shapes()) {
      const Hit hit = *here.sweep(moving(shape, from, direction));
      EXPECT_TRUE(hits_at(there.sweep(moving(shape, far + from, direction)), hit.distance));
      EXPECT_TRUE(there.overlap_any({shape, {far + up * 0.4999}}));
      EXPECT_FALSE(there.overlap_any({shape, {far + up * 0.5}}));
    }
  }
}

TEST(Accuracy, DoesNotFallAtAKnifeEdgeFarFromTheOrigin) {
  const Vec3 far{1e7, 0, 0};
  const ConvexHull blade =
      hull_of({{0, 0, -1}, {0, 0, 1}, {-1, 1e-4F, -1}, {-1, 1e-4F, 1}, {-1, -1e-4F, -1}, {-1, -1e-4F, 1}});
  const Scene scene = scene_of({blade}, far);
  EXPECT_TRUE(hits_at(scene.raycast(down_from(far + up)), 1));
  EXPECT_TRUE(misses(scene.raycast(down_from(far + up + right * 1e-6))));
  EXPECT_TRUE(hits_at(scene.raycast({far + right, left}), 1));
}

TEST(Accuracy, ARayThatPassesASharpCornerFarFromTheOriginIsNotStoppedShortOfIt) {
  const Shape spike{
      hull_of({{-2, 0, 1}, {-4, 2, -4}, {4, 0, 0}, {3, -1, -1}, {1, -1, -4}}), {}, Vec3{0.5, 2, -1.5} / 128};
  const Scene scene = scene_of(spike, {6291455.9921875, -2097151.96875, -2097152});
  const Ray ray{{6291474.466724727, -2097133.4981800579, -2097133.477916386},
                {-0.1443375672973905, -0.14433756729740646, -0.14433756656773367}};
  const Result<Hit> hit = scene.raycast(ray);
  EXPECT_LT(hit ? scene.closest_point({hit->position})->distance : 0, 4e-8);
}

TEST(Accuracy, DoesNotFallAtTheEndOfALongCast) {
  for_each_pair([](const Scene& scene, const Geometry& shape) {
    EXPECT_TRUE(hits_at(scene.raycast(down_from({0, 1e7, 0})), 1e7, 1e-4));
    EXPECT_TRUE(hits_at(scene.sweep(moving(shape, {0, 1e7, 0}, down)), 1e7 - 0.5, 1e-4));
  });
}

TEST(Accuracy, DoesNotFallOnAFloorTensOfKilometresWide) {
  const Quat tilt = Quat::about({1, 0, 2}, 0.3);
  const Vec3 spot{12345.678, 0, -23456.789};
  for (const Shape& floor : std::vector<Shape>{
           {Box{{4e4, 1, 4e4}}, {down}}, {cube_hull(1), {down}, {4e4, 1, 4e4}}, {floor_soup(4e4).mesh()}}) {
    Scene scene;
    scene.add({.pose = {{}, tilt}, .shapes = {floor}}).value();
    EXPECT_TRUE(hits_at(scene.raycast({tilt * (spot + up), tilt * down}), 1));
    for (const Geometry& shape : query_shapes()) {
      SCOPED_TRACE(text("query shape ", shape.index(), " on geometry ", floor.geometry.index()));
      const Volume above{shape, {tilt * (spot + up), tilt}};
      const Volume at_rest{shape, {tilt * (spot + up / 2), tilt}};
      EXPECT_TRUE(hits_at(scene.sweep(sweep_of(above, tilt * down)), 0.5, 1e-5));
      EXPECT_TRUE(near(scene.sweep(sweep_of(above, tilt * down))->normal, tilt * up, 1e-4));
      EXPECT_TRUE(misses(scene.sweep(sweep_of(at_rest, tilt * right, 100))));
      EXPECT_TRUE(scene.overlap_any({shape, {tilt * (spot + up * 0.4999), tilt}}));
    }
  }
}

// An edge of each is parallel to one of the other, so the axis across them is all rounding.
TEST(Accuracy, AHullIsAsFarFromAFieldWithEdgesParallelToItsOwn) {
  const HeightField field = field_of({5,
                                      4,
                                      {-0.75F, 0.5F, -0.5F, 0.5F,  -0.75F, -0.5F,  0.75F, 0.75F, 0, 0,
                                       0.25F,  0.5F, 0.25F, -0.5F, 0.25F,  -0.75F, 0.25F, 0,     0, 0.25F},
                                      {{1, 2}},
                                      {{3, 0}, {0, 1}, {2, 1}, {3, 1}}});
  const ConvexHull hull = hull_of({{0.25F, 0, 0},
                                   {-0.75F, 0, 0.25F},
                                   {-0.25F, -0.75F, -1},
                                   {0.75F, -0.5F, -1},
                                   {1, -0.75F, -0.75F},
                                   {0, -1, -1},
                                   {-0.5F, 0.25F, -0.25F}});
  const Result<Hit> gap = distance({field, {{-0.5, 0.25, 1}, {1, 0, 0, 1}}, {0.5, 0.5, 0.5}},
                                   {hull, {{2.32842712474619, -0.75, 3.95342712474619}, {1, 0, 0, 0}}});
  ASSERT_TRUE(hits_at(gap, 2.5796195943438751, 1e-12));
  EXPECT_NEAR(length(gap->normal), 1, 1e-12);
}

}  // namespace
}  // namespace sonde::test
