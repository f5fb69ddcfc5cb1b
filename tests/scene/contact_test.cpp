// Queries that start in contact or in overlap.
#include <numbers>

#include "scene/expect.hpp"

namespace sonde::test {
namespace {

constexpr Vec3 resting{0, 0.5, 0};

testing::AssertionResult pushes(const Result<Hit>& hit, const Vec3& push, double within = 1e-5) {
  if (!hit || !hit->initial_overlap) {
    return testing::AssertionFailure() << text(hit, " is no initial overlap");
  }
  return near(hit->normal * -hit->distance, push, within);
}

TEST(Touching, IsNotOverlapping) {
  for_each_pair([](const Scene& scene, const Geometry& shape) {
    EXPECT_FALSE(scene.overlap_any({shape, {resting}}));
    EXPECT_FALSE(scene.penetration({shape, {resting}})->overlapping);
    EXPECT_TRUE(scene.overlap_any({shape, {resting + down * 5e-5}}));
  });
}

// There a mesh's tree has a sample point, which may settle an overlap.
TEST(Touching, IsNotOverlappingAtTheMiddleOfATriangle) {
  Scene scene;
  put(scene, mesh_of({{-1, 0, -1}, {0, 0, 2}, {1, 0, -1}}, {{0, 1, 2}}));
  for (const Geometry& shape : query_shapes()) {
    for (const Vec3& side : {up, down}) {
      EXPECT_FALSE(scene.overlap_any({shape, {side * (0.5 - 5e-6)}})) << shape.index();
      EXPECT_TRUE(scene.overlap_any({shape, {side * (0.5 - 5e-5)}})) << shape.index();
    }
  }
}

TEST(Touching, BlocksOnlyMotionIntoTheSurface) {
  for_each_pair([](const Scene& scene, const Geometry& shape) {
    for (const Vec3& free : {up, right, Vec3{-1, 0, 3}, Vec3{1, 0.001, 0}}) {
      EXPECT_TRUE(misses(scene.sweep(moving(shape, resting, free)))) << free;
    }
    for (const Vec3& into : {down, Vec3{1, -1, 0}, Vec3{1, -0.05, 1}}) {
      for (const double limit : {0.0, 1e-9, unlimited}) {
        const Result<Hit> hit = scene.sweep(moving(shape, resting, into, limit));
        ASSERT_TRUE(hits_at(hit, 0, 0)) << into;
        EXPECT_FALSE(hit->initial_overlap);
        EXPECT_TRUE(near(hit->normal, up, 1e-3));
      }
    }
  });
}

TEST(Touching, AThinShapeNeitherSlipsThroughASeamNorCatchesOnARim) {
  const Scene scene = scene_of({floor_soup(8, 4).mesh()});
  const double tolerance = 3e-6 * 8 + 1e-6 * 0.5;
  for (int tenths = 0; tenths <= 60; ++tenths) {
    const double width = tolerance * tenths / 10;
    const auto side = static_cast<float>(width / std::sqrt(3.0));
    const auto third = static_cast<float>(width / 3);
    std::vector<Vec3f> needle;
    for (const float y : {-0.5F, 0.5F}) {
      needle.insert(needle.end(), {{third, y, side}, {third, y, -side}, {-2 * third, y, 0}});
    }
    std::vector<Geometry> shapes{Box{{width / 2, 0.5, 0.5}}, Capsule{width / 2, 0.5 - width / 2}};
    if (tenths > 0) {
      shapes.emplace_back(hull_of(needle));
    }
    for (const Geometry& shape : shapes) {
      SCOPED_TRACE(text("shape ", shape.index(), ", ", tenths, " tenths of the tolerance wide"));
      EXPECT_TRUE(hits_at(scene.sweep(moving(shape, {0, 2, 0}, down)), 1.5, tolerance));
      EXPECT_TRUE(hits_at(scene.sweep(moving(shape, {0, 2, 1}, down)), 1.5, tolerance));
      const bool is_hull = std::holds_alternative<ConvexHull>(shape);
      if (tenths > (is_hull ? 30 : 20)) {
        const double reach = is_hull ? third : width / 2;
        EXPECT_TRUE(misses(scene.sweep(moving(shape, {-8 - reach + tolerance / 2, 2, 1}, down))));
      }
    }
  }
}

TEST(Touching, AFlatShapeSlidesFromMeshToMeshAndStopsAtAWall) {
  const Geometry card = Box{{0.2, 0, 0.2}};
  for (const Sides sides : {Sides::front, Sides::both}) {
    Scene scene;
    put(scene, cube_soup(0.5, 2).mesh(sides), {0, -0.5, 0});
    put(scene, cube_soup(0.5, 2).mesh(sides), {1, -0.5, 0});
    Soup corner = floor_soup(0.5);
    corner.add_sheet({0.5, 0, -0.5}, {0, 0, 1}, up);
    const BodyId wall = put(scene, corner.mesh(sides), {2, 0, 0});
    const Hits hits = scene.sweep_all(moving(card, {-2, 0, 0}, right));
    ASSERT_EQ(bodies_of(hits), Ids{wall});
    EXPECT_NEAR(hits[0].distance, 4.3, 1e-9);
  }
}

TEST(Touching, AThinShapeThatPassesARimOrOnlyTouchesItFlatOnGoesBy) {
  const Scene scene = scene_of({floor_soup(8, 4).mesh()});
  const double tolerance = 3e-6 * 8 + 1e-6 * 0.5;
  EXPECT_TRUE(misses(scene.sweep(moving(Box{{0, 0.5, 0.5}}, {-8 - tolerance / 2, 2, 1}, down))));
  EXPECT_TRUE(misses(scene.sweep(moving(Box{{0.5, 0, 0.5}}, {-8.5, 0, 1}, down))));
  EXPECT_TRUE(hits_at(scene.sweep(moving(Box{{0.5, 0, 0.5}}, {-8.499, 0, 1}, down)), 0));
}

TEST(Touching, AShapeWithNoThicknessDoesNotFallBetweenTwoSheets) {
  Scene scene;
  put(scene, floor_soup(8, 4).mesh(), {-8, 0, 0});
  put(scene, floor_soup(8, 4).mesh(), {8, 0, 0});
  for (const Geometry& shape : {Geometry{Box{{0, 0.5, 0.5}}}, Geometry{Capsule{0, 0.5}}}) {
    EXPECT_TRUE(hits_at(scene.sweep(moving(shape, {0, 2, 0}, down)), 1.5));
    EXPECT_TRUE(hits_at(scene.sweep(moving(shape, {0, 0.5, 1}, down)), 0));
  }
}

TEST(Touching, AThinShapeStaysOnItsSideOfATwoSidedSurface) {
  const Scene scene = scene_of({floor_soup(8, 4).mesh(Sides::both)});
  const double half_width = 1e-5;
  for (const double half_height : {half_width, 0.5}) {
    const Geometry needle = Box{{0.5, half_height, half_width}};
    for (const Vec3& side : {up, down}) {
      for (const Vec3& place : {Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0.7, 0, 3.1}}) {
        SCOPED_TRACE(text("half height ", half_height, ", side ", side, ", at ", place));
        const Vec3 at_rest = place + side * half_height;
        EXPECT_TRUE(hits_at(scene.sweep(moving(needle, at_rest + side, -side)), 1));
        EXPECT_TRUE(hits_at(scene.sweep(moving(needle, at_rest, -side)), 0));
        EXPECT_TRUE(misses(scene.sweep(moving(needle, at_rest, side))));
      }
    }
  }
}

// The line runs exactly along a side of the search's triangle, which is a sliver.
TEST(Touching, ASmallBoxDoesNotPassThroughAFlatHullInLineWithItsCorners) {
  const std::vector<Vec3f> corners{{3, -1, 4}, {2, 0, 0}, {4, 3, 4}};
  const Sweep sweep{.geometry = Box{{0.0009765625, 0.00048828125, 0.00048828125}},
                    .pose = {{2.4965473301699874, -0.5, 1.9965473301699876}},
                    .direction = {0.70710678118654746, 0, 0.70710678118654746}};
  EXPECT_TRUE(hits_at(scene_of({hull_of(corners)}).sweep(sweep), 0.0028112106019928));
}

TEST(Touching, ATinyCylinderGoesAllTheWayToTheCornerOfAHugeBox) {
  const Shape box{Box{{32, 256, 288}}, {{192, 256, 0}}};
  const Cylinder pin{0x1p-11, 0x3p-11};
  const Pose start{{160, 308.3532470182743, -491.6467529817257}, {1.3412880724966563e-14, 0, 0, 1}};
  const Vec3 direction{-2.0733073985344962e-08, 5.656854249571619, 5.65685424949238};
  const double run = -288 - pin.radius - start.position.z;
  EXPECT_TRUE(hits_at(sweep(box, sweep_of({pin, start}, direction)), run * length(direction) / direction.z));
}

TEST(Touching, ASweepThatOnlyEverTouchesHitsNothing) {
  for_each_pair([](const Scene& scene, const Geometry& shape) {
    EXPECT_TRUE(misses(scene.sweep(moving(shape, resting + left * 30, right))));
    EXPECT_TRUE(scene.sweep(moving(shape, resting + left * 30 + down * 1e-4, right)));
  });
}

TEST(Touching, TheToleranceDoesNotShortenDistances) {
  for_each_pair([](const Scene& scene, const Geometry& shape) {
    EXPECT_TRUE(hits_at(scene.sweep(moving(shape, resting + up * 1e-4, down)), 1e-4, 1e-6));
  });
}

TEST(Touching, ShapesSlideOverTheSeamsBetweenBodies) {
  const Pose frame{{1000, 20, -300}, Quat::about({1, 2, 3}, 0.7)};
  const std::vector<Shape> tiles{
      {Box{}, {down / 2}}, {cube_hull(0.5F), {down / 2}}, {cube_soup(0.5).mesh(), {down / 2}}};
  Scene scene;
  for (std::size_t i = 0; i < 12; ++i) {
    scene.add({.pose = frame * Pose{right * static_cast<double>(i)}, .shapes = {tiles[i % 3]}}).value();
  }
  const Vec3 ahead = frame.rotation * right;
  const BodyId wall = *scene.add({.pose = frame * Pose{{11, 0.5, 0}}, .shapes = {{Box{}}}});
  for (const Geometry& shape : query_shapes()) {
    EXPECT_EQ(bodies_of(scene.sweep_all(sweep_of({shape, frame * Pose{resting}}, ahead))), Ids{wall}) << shape.index();
  }
}

TEST(Touching, AShapeFitsASlotOfItsOwnWidth) {
  Scene scene;
  put(scene, Box{{0.5, 5, 5}}, left);
  put(scene, Box{{0.5, 5, 5}}, right);
  for (const Geometry& shape : query_shapes()) {
    EXPECT_TRUE(misses(scene.sweep(moving(shape, {0, 10, 0}, down))));
    EXPECT_FALSE(scene.overlap_any({shape}));
  }
}

TEST(Touching, AShapeMovedToItsHitRestsThere) {
  for_each_pair([](const Scene& scene, const Geometry& shape) {
    Sweep query{shape, {{-0.7, 3, 0.4}, Quat::about({1, 2, 3}, 1)}, {1, 1, 1}, unit({0.3, -1, 0.1})};
    const Hit hit = *scene.sweep(query);
    query.pose.position = query.pose.position + query.direction * hit.distance;
    EXPECT_FALSE(scene.overlap_any({shape, query.pose}));
    EXPECT_TRUE(hits_at(scene.sweep(query), 0, 0));
    query.direction = cross(hit.normal, right);
    EXPECT_TRUE(misses(scene.sweep(query)));
  });
}

TEST(Rays, LeaveTheSurfaceThatTheyStartOnButCannotEnterIt) {
  for (const Shape& floor : floors()) {
    SCOPED_TRACE(floor.geometry.index());
    EXPECT_TRUE(misses(raycast(floor, {{}, up}, {.both_sides = true})));
    EXPECT_TRUE(misses(raycast(floor, {{}, {1, 0.01, 0}})));
    EXPECT_TRUE(misses(raycast(floor, {{}, right})));
    const Result<Hit> hit = raycast(floor, {{}, {1, -1, 0}, 0});
    ASSERT_TRUE(hits_at(hit, 0, 0));
    EXPECT_FALSE(hit->initial_overlap);
    EXPECT_TRUE(near(hit->normal, up));
  }
}

TEST(Rays, LeaveADoubleSidedMeshEitherWay) {
  const Shape sheet{floor_soup(4).mesh(Sides::both)};
  EXPECT_TRUE(misses(raycast(sheet, {{1, 0, 2}, up})));
  EXPECT_TRUE(misses(raycast(sheet, {{1, 0, 2}, down})));
}

TEST(Rays, ThatStartOnACapsuleAndOnlySkimItsSideMiss) {
  const Scene scene = scene_of({Capsule{0.125, 4}});
  EXPECT_TRUE(misses(scene.raycast({{0.125 - 1e-10, 4 + 5e-6, 0}, down})));
  EXPECT_TRUE(hits_at(scene.raycast({{0.125, 4, 0}, {-1e-4, -1, 0}}), 0, 0));
}

TEST(Rays, HitABoundaryThatTheyGrazeFurtherOn) {
  EXPECT_TRUE(hits_at(raycast({Box{}}, {{-3, 0.5, 0}, right}), 2.5));
  EXPECT_TRUE(hits_at(raycast({cube_hull(0.5F)}, {{-3, 0.5, 0.5}, right}), 2.5));
  EXPECT_TRUE(hits_at(raycast({cube_soup(0.5).mesh()}, {{-3, 0.5, 0.5}, right}), 2.5));
  EXPECT_TRUE(hits_at(raycast({Sphere{0.5}}, {{-3, 0.5, 0}, right}), 3));
  EXPECT_TRUE(hits_at(raycast({Cylinder{0.5, 1}}, down_from({0.5, 3, 0})), 2));
  EXPECT_TRUE(hits_at(raycast({Capsule{0.5, 1}}, down_from({0.5, 3, 0})), 2));
}

TEST(Rays, ThatStartInsideASolidHitItAtTheirOrigin) {
  const Ray ray{{0.1, -0.5, 0.2}, {3, 4, 0}};
  const std::vector<Shape> shapes = floors();
  for (const Shape& solid : std::span(shapes).first(6)) {
    const Hit hit = *raycast(solid, ray);
    EXPECT_EQ(hit.distance, 0);
    EXPECT_TRUE(hit.initial_overlap);
    EXPECT_TRUE(near(hit.position, ray.origin));
    EXPECT_TRUE(near(hit.normal, {-0.6, -0.8, 0}));
    EXPECT_TRUE(misses(raycast(solid, ray, {.ignore_initial_overlap = true})));
  }
}

TEST(Mtd, IsMinusTheDepthAlongTheWayOut) {
  for_each_pair([](const Scene& scene, const Geometry& shape) {
    const Sweep sunk = moving(shape, {0, 0.3, 0}, {1, -1, 0});
    const Result<Hit> hit = scene.sweep(sunk);
    ASSERT_TRUE(pushes(hit, up * 0.2, 1e-3));
    EXPECT_NEAR(hit->distance, -0.2, 1e-5);
    EXPECT_FALSE(scene.overlap_any({shape, {sunk.pose.position - hit->normal * hit->distance}}));
    const Hit plain = *scene.sweep(sunk, {.mtd = false});
    EXPECT_TRUE(plain.initial_overlap);
    EXPECT_EQ(plain.distance, 0);
    EXPECT_TRUE(near(plain.normal, unit({-1, 1, 0})));
  });
}

TEST(Mtd, AgainstASolidHoldsWhicheverWayItMoves) {
  for (const Geometry& shape : query_shapes()) {
    for (const Vec3& direction : {up, down, right}) {
      EXPECT_TRUE(pushes(sweep({Box{{5, 1, 5}}}, moving(shape, {1, 0.25, 1}, direction)), up * 1.25));
    }
  }
}

TEST(Mtd, SeparatesShapesThatCoincide) {
  for (const Geometry& target : query_shapes()) {
    for (const Geometry& shape : query_shapes()) {
      const Hit hit = *sweep({target}, moving(shape, {}, right));
      EXPECT_LT(hit.distance, -0.49);
      EXPECT_GT(hit.distance, -1.0001);
      EXPECT_FALSE(overlap({target}, {shape, {hit.normal * -hit.distance}})) << target.index() << shape.index();
    }
  }
}

TEST(Mtd, TheDeepestComesFirst) {
  Scene scene;
  const BodyId ahead = put(scene, Box{}, {5, 0, 0});
  const BodyId shallow = put(scene, Box{}, {0, 0.9, 0});
  const BodyId deep = put(scene, Box{}, {0, -0.6, 0});
  const Sweep query = moving(Box{}, {}, right);
  EXPECT_EQ(bodies_of(scene.sweep_all(query)), (Ids{deep, shallow, ahead}));
  EXPECT_EQ(scene.sweep(query)->body, deep);
  EXPECT_EQ(scene.sweep(query, {.mtd = false})->body, shallow);
  EXPECT_EQ(bodies_of(scene.sweep_all(query, {.ignore_initial_overlap = true})), Ids{ahead});
}

TEST(MtdOnSurfaces, AFinePlanePushesStraightToItsFrontHoweverDeep) {
  const Quat tilt = Quat::about({1, 0, 2}, 0.9);
  const HeightField field = field_of(grid_of(41, [](double, double) { return 0; }));
  for (const Shape& plane : {Shape{floor_soup(1, 40).mesh()}, Shape{field, {{-1, 0, -1}}, {0.05, 1, 0.05}}}) {
    Scene scene;
    scene.add({.pose = {{}, tilt}, .shapes = {plane}}).value();
    for (const Geometry& shape : query_shapes()) {
      for (const double height : {0.45, 0.0, -0.4}) {
        const Sweep sunk = sweep_of({shape, {tilt * Vec3{0.013, height, 0.021}, tilt}}, tilt * Vec3{1, -0.1, 0});
        EXPECT_TRUE(pushes(scene.sweep(sunk), tilt * up * (0.5 - height))) << text(sunk);
      }
    }
  }
}

TEST(MtdOnSurfaces, ADoubleSidedPlanePushesToTheNearerSide) {
  const Shape sheet{floor_soup(2, 16).mesh(Sides::both)};
  for (const Geometry& shape : query_shapes()) {
    EXPECT_TRUE(pushes(sweep(sheet, moving(shape, {0, 0.2, 0}, right)), up * 0.3));
    EXPECT_TRUE(pushes(sweep(sheet, moving(shape, {0, -0.2, 0}, right)), down * 0.3));
  }
}

TEST(MtdOnSurfaces, BackFacesAreLeftAside) {
  for (const Geometry& shape : query_shapes()) {
    EXPECT_TRUE(misses(sweep({floor_soup(2, 4).mesh()}, moving(shape, {0, 0.2, 0}, up))));
  }
}

TEST(MtdOnSurfaces, AConvexEdgeOrCornerPushesAsTheSolidWould) {
  for (const std::uint32_t cuts : {1U, 16U}) {
    const Shape cube{cube_soup(2, cuts).mesh()};
    for (const Geometry& shape : query_shapes()) {
      for (const Vec3& place : {Vec3{2.1, 2.2, 0.05}, Vec3{2.05, 2.15, 2.1}, Vec3{1.8, 2.3, 0.3}}) {
        const Sweep sunk = sweep_of({shape, {place, Quat::about({1, 2, 3}, 0.2)}}, {-1, -1, -1});
        const Hit solid = *sweep({Box{{2, 2, 2}}}, sunk);
        EXPECT_TRUE(pushes(sweep(cube, sunk), solid.normal * -solid.distance, 1e-3)) << text(cuts, " cuts, ", sunk);
      }
    }
  }
}

TEST(MtdOnSurfaces, AFlatSheetPushesUpOrOverItsRimAsABlockUnderItWould) {
  const Shape block{Box{{2, 2, 2}}, {{0, -2, 0}}};
  for (const std::uint32_t cuts : {1U, 3U, 12U}) {
    for (const double mirror : {1.0, -1.0}) {
      const Shape sheet{floor_soup(2, cuts).mesh(), {}, {mirror, 1, 1}};
      for (const Geometry& shape : query_shapes()) {
        for (int step = 0; step < 40; ++step) {
          const Vec3 place{1.013 + 0.03 * step, 0.11, 0.27 + 0.04 * step};
          const Sweep sunk = sweep_of({shape, {place, Quat::about(up, 0.4 * step)}}, down);
          const Hit solid = *sweep(block, sunk);
          EXPECT_TRUE(pushes(sweep(sheet, sunk), solid.normal * -solid.distance, 1e-3)) << text(cuts, " cuts, ", sunk);
        }
      }
    }
  }
}

TEST(MtdOnSurfaces, ACornerBetweenPlanesPushesOutOfAllOfThem) {
  for (const std::uint32_t cuts : {1U, 20U}) {
    Soup soup;
    soup.add_sheet({}, {0, 0, 4}, {4, 0, 0}, cuts).add_sheet({}, {0, 4, 0}, {0, 0, 4}, cuts);
    const Shape corner{soup.add_sheet({}, {4, 0, 0}, {0, 4, 0}, cuts).mesh()};
    for (const Geometry& shape :
         {Geometry{Sphere{}}, Geometry{Cylinder{}}, Geometry{Box{}}, Geometry{cube_hull(0.5F)}}) {
      EXPECT_TRUE(pushes(sweep(corner, moving(shape, {0.4, 0.3, 2}, {-1, -1, -1})), {0.1, 0.2, 0}));
      EXPECT_TRUE(pushes(sweep(corner, moving(shape, {0.4, 0.3, 0.2}, {-1, -1, -1})), {0.1, 0.2, 0.3}));
    }
  }
}

TEST(MtdOnSurfaces, ANarrowValleyPushesUpAndNotFromSideToSide) {
  const Shape valley{field_of(grid_of(9, [](double x, double) { return 3 * std::abs(x - 4); }))};
  EXPECT_TRUE(pushes(sweep(valley, moving(Sphere{0.5}, {4, 1, 4.3}, down)), up * (0.5 * std::sqrt(10) - 1)));
  EXPECT_TRUE(pushes(sweep(valley, moving(Box{}, {4, 1.5, 4.3}, down)), up * 0.5));
}

TEST(MtdOnSurfaces, AShapeBelowTheBottomOfAValleyComesUpAndNotThroughASide) {
  const Shape valley{field_of(grid_of(9, [](double x, double) { return 3 * std::abs(x - 4); }))};
  EXPECT_TRUE(pushes(sweep(valley, moving(Sphere{0.3}, {3.9, -0.1, 4.3}, {}, 0)), {0.1, 0.3 * std::sqrt(10) + 0.1, 0}));
}

TEST(MtdOnSurfaces, AShapeWedgedBetweenWallsLeavesAlongThem) {
  Soup walls;
  walls.add_sheet({-0.25, 0, -9}, {0, 3, 0}, {0, 0, 18}).add_sheet({0.25, 0, -9}, {0, 0, 18}, {0, 3, 0});
  const Scene scene = scene_of({walls.mesh()});
  const Penetration way = *scene.penetration({Sphere{0.3}, {{0.01, 2.8, 0}}});
  ASSERT_TRUE(way.resolved);
  EXPECT_LT(std::abs(way.translation.x), 0.25);
  EXPECT_GT(way.translation.y, 0.3);
}

TEST(MtdOnSurfaces, ATriangleThatThePostFilterIgnoresLeavesTheOthers) {
  const Shape floor{floor_soup(4).mesh()};
  for (const std::uint32_t ignored : {0U, 1U}) {
    const Filter filter{.post_filter = [&](const Candidate&, const Hit& hit) {
      return hit.triangle == ignored ? Verdict::ignore : Verdict::block;
    }};
    const Result<Hit> hit = sweep(floor, moving(Sphere{0.5}, {-0.1, 0.2, 0.1}, down), filter);
    ASSERT_TRUE(hit && hit->initial_overlap);
    EXPECT_EQ(hit->triangle, 1 - ignored);
  }
}

TEST(IgnoreInitialOverlap, SkipsSingleTrianglesAndNotTheWholeSurface) {
  Soup soup = floor_soup(4);
  const Shape room{soup.add_sheet({3, 0, -4}, {0, 0, 8}, {0, 4, 0}).mesh()};
  for (const Geometry& shape : {Geometry{Sphere{}}, Geometry{Box{}}, Geometry{Cylinder{}}}) {
    const Sweep sunk = moving(shape, {0, 0.25, 0}, right);
    EXPECT_TRUE(sweep(room, sunk)->initial_overlap);
    EXPECT_TRUE(hits_at(sweep(room, sunk, {.ignore_initial_overlap = true}), 2.5));
  }
}

TEST(IgnoreInitialOverlap, DoesNotSkipWhatIsOnlyTouched) {
  for_each_pair([](const Scene& scene, const Geometry& shape) {
    EXPECT_TRUE(hits_at(scene.sweep(moving(shape, resting, down), {.ignore_initial_overlap = true}), 0, 0));
  });
}

}  // namespace
}  // namespace sonde::test
