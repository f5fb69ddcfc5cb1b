// The eight geometries: what they are, and what scale does to them.
#include <algorithm>
#include <numbers>

#include "scene/expect.hpp"

namespace sonde::test {
namespace {

// How far the shape reaches from the origin along the unit `axis`.
double reach(const Shape& shape, const Vec3& axis) { return 100 - raycast(shape, {axis * 100, -axis})->distance; }
Vec3 reaches(const Shape& shape) { return {reach(shape, right), reach(shape, up), reach(shape, {0, 0, 1})}; }

TEST(Scale, EachSolidFollowsItsRule) {
  const Vec3 scale{2, -3, -4};
  EXPECT_TRUE(near(reaches({Sphere{1}, {}, scale}), {4, 4, 4}));
  EXPECT_TRUE(near(reaches({Capsule{1, 2}, {}, scale}), {4, 10, 4}));
  EXPECT_TRUE(near(reaches({Cylinder{1, 2}, {}, scale}), {4, 6, 4}));
  EXPECT_TRUE(near(reaches({Box{{1, 2, 3}}, {}, scale}), {2, 6, 12}));
  EXPECT_TRUE(near(reaches({cube_hull(1), {}, scale}), {2, 3, 4}));
  EXPECT_NEAR(reach({Plane{}, {}, scale}, up), 0, close);
}

TEST(Scale, EffectiveScaleGivesThoseFactors) {
  EXPECT_EQ(effective_scale(Sphere{}, {2, -5, 3}), (Vec3{5, 5, 5}));
  EXPECT_EQ(effective_scale(Capsule{}, {2, 5, 3}), (Vec3{3, 5, 3}));
  EXPECT_EQ(effective_scale(Cylinder{}, {-4, 5, 3}), (Vec3{4, 5, 4}));
  EXPECT_EQ(effective_scale(cube_hull(1), {2, -5, 3}), (Vec3{2, -5, 3}));
  EXPECT_EQ(effective_scale(Plane{}, {2, -5, 3}), (Vec3{1, 1, 1}));
}

TEST(Scale, AppliesToQueryShapes) {
  for (const Geometry& shape : query_shapes()) {
    const Sweep big{.geometry = shape, .pose = {{0, 10, 0}}, .scale = {-4, 4, 4}, .direction = down};
    EXPECT_TRUE(hits_at(sweep({Plane{}}, big), 8));
  }
}

TEST(Scale, MirrorsAHull) {
  const Shape wedge{hull_of({{-1, -1, -1}, {-1, 1, -1}, {-1, 0, 1}, {3, 0, 0}}), {}, {-1, 1, 1}};
  const Hit hit = *raycast(wedge, {{9, 0, 0}, left});
  EXPECT_NEAR(hit.distance, 8, close);
  EXPECT_TRUE(near(hit.normal, right));
}

TEST(Scale, MirroringKeepsAMeshsOutsideOutside) {
  for (const Vec3& scale : {Vec3{-2, 2, 3}, Vec3{1, -2, 1}, Vec3{-1, -2, 1}, Vec3{-1, -2, -1}}) {
    const Shape cube{cube_soup(1).mesh(), {}, scale};
    const Hit hit = *raycast(cube, down_from({0.1, 5, 0.3}));
    EXPECT_NEAR(hit.distance, 3, close);
    EXPECT_TRUE(near(hit.normal, up));
    EXPECT_FALSE(hit.back_face);
    EXPECT_TRUE(misses(raycast(cube, down_from({}))));
    EXPECT_TRUE(hits_at(sweep(cube, moving(Box{}, {0, 5, 0}, down)), 2.5));
  }
}

TEST(Shapes, AreScaledThenRotatedThenMoved) {
  const Quat quarter = Quat::about({0, 0, 1}, std::numbers::pi / 2);
  Scene scene;
  scene.add({.pose = {{100, 0, 0}, quarter}, .shapes = {{Box{{1, 1, 1}}, {{10, 0, 0}, quarter}, {3, 2, 1}}}}).value();
  EXPECT_TRUE(hits_at(scene.raycast(down_from({100, 20, 0})), 8));
  EXPECT_TRUE(hits_at(scene.raycast({{0, 10, 0}, right}), 97));
}

TEST(Shapes, HaveBounds) {
  const Bounds box = *bounds({Box{{1, 2, 3}}, {{10, 0, 0}, {0, 0, 1, 1}}, {2, 2, 2}});
  EXPECT_TRUE(near(box.min, {6, -2, -6}, 1e-4));
  EXPECT_TRUE(near(box.max, {14, 2, 6}, 1e-4));
  EXPECT_EQ(bounds({Plane{}})->max.x, unlimited);
}

TEST(Solids, ACapsuleWithNoStraightPartIsASphere) { EXPECT_TRUE(near(reaches({Capsule{2, 0}}), {2, 2, 2})); }

TEST(Solids, ACylinderIsTrulyRound) {
  for (int degrees = 0; degrees < 360; degrees += 7) {
    const Vec3 outward = Quat::about(up, degrees * std::numbers::pi / 180) * right;
    EXPECT_NEAR(reach({Cylinder{3, 1}}, outward), 3, 1e-9);
    EXPECT_TRUE(hits_at(sweep({Cylinder{3, 1}}, moving(Sphere{1}, outward * 10, -outward)), 6));
  }
}

TEST(Solids, ASphereThatMovesInAPlaneThroughACylindersAxisStopsAtItsSide) {
  const Shape column{Cylinder{8, 32}, {{-8, 8, -24}}};
  const Vec3 from{14.752416997969519, 17.37258300203048, -24};
  EXPECT_TRUE(hits_at(sweep(column, moving(Sphere{0.25}, from, {-5.65685424949238, 5.65685424949238, 0})),
                      (from.x - 0.25) * std::numbers::sqrt2));
}

TEST(Solids, HaveSharpCornersAndNoMargin) {
  for (const Geometry& cube : {Geometry{Box{{1, 1, 1}}}, Geometry{cube_hull(1)}}) {
    EXPECT_TRUE(hits_at(sweep({cube}, moving(Sphere{1}, {3, 3, 3}, {-1, -1, -1})), 2 * std::numbers::sqrt3 - 1));
    EXPECT_TRUE(hits_at(raycast({cube}, down_from({0.99999, 3, 0.99999})), 2));
    EXPECT_TRUE(misses(raycast({cube}, down_from({1.00001, 3, 0}))));
  }
}

TEST(Solids, MayHaveSizesOfZero) {
  EXPECT_TRUE(hits_at(sweep({Box{}}, moving(Sphere{0}, {0, 3, 0}, down)), 2.5));
  EXPECT_TRUE(hits_at(sweep({Sphere{0}}, moving(Box{}, {0, 3, 0}, down)), 2.5));
  EXPECT_TRUE(hits_at(raycast({Box{{1, 0, 1}}}, down_from({0, 3, 0})), 3));
  EXPECT_TRUE(hits_at(raycast({Cylinder{1, 0}}, down_from({0.5, 3, 0})), 3));
  EXPECT_TRUE(hits_at(sweep({Capsule{0, 1}}, moving(Sphere{1}, {3, 0, 0}, left)), 2));
}

TEST(Solids, APlaneIsEverythingBelowIt) {
  EXPECT_TRUE(raycast({Plane{}}, {{1e6, -1e6, 0}, down})->initial_overlap);
  EXPECT_TRUE(overlap({Plane{}}, {Sphere{1}, {{0, -1e6, 0}}}));
  EXPECT_TRUE(hits_at(raycast({Plane{}}, down_from({1e9, 2, -1e9})), 2));
  EXPECT_TRUE(misses(raycast({Plane{}}, {{0, 1, 0}, right})));
}

TEST(Hulls, KeepOnlyTheCornersOfPointsThatRepeatOrLieInside) {
  std::vector<Vec3f> points = cube_soup(1, 4).vertices;
  points.insert(points.end(), 100, Vec3f{0.1F, 0.2F, 0.3F});
  const ConvexHull hull = hull_of(points);
  EXPECT_EQ(hull.vertices().size(), 8U);
  EXPECT_EQ(hull.triangles().size(), 12U);
  EXPECT_FALSE(hull.is_flat());
}

TEST(Hulls, HoldAnyNumberOfPoints) {
  Dice dice(1);
  std::vector<Vec3f> points(1000);
  std::ranges::generate(points, [&] { return narrow(dice.direction()); });
  const Shape ball{hull_of(points)};
  for (std::size_t i = 0; i < points.size(); i += 10) {
    const Vec3 corner = Vec3::from(points[i]);
    EXPECT_TRUE(hits_at(closest_point(ball, {corner * 2}), 1));
    EXPECT_TRUE(hits_at(sweep(ball, moving(Sphere{1}, corner * 4, -corner)), 2));
  }
}

TEST(Hulls, MayBeFlat) {
  const ConvexHull sheet = hull_of(floor_soup(1, 2).vertices);
  EXPECT_TRUE(sheet.is_flat());
  EXPECT_TRUE(near(raycast({sheet}, down_from({0.5, 2, 0}))->normal, up));
  EXPECT_TRUE(near(raycast({sheet}, {{0.5, -2, 0}, up})->normal, down));
  EXPECT_TRUE(misses(raycast({sheet}, down_from({1.01, 2, 0}))));
  EXPECT_TRUE(overlap({sheet}, {Sphere{1}, {{0, 0.5, 0}}}));
  EXPECT_TRUE(hits_at(sweep({sheet}, moving(sheet, {0.5, 2, 0}, down)), 2));
  EXPECT_TRUE(hits_at(sweep({floor_soup(4).mesh()}, moving(sheet, {0.5, 2, 0}, down)), 2));
}

TEST(Surfaces, AreHollow) {
  const Shape cube{cube_soup(2).mesh()};
  EXPECT_FALSE(overlap(cube, {Sphere{1}}));
  EXPECT_TRUE(hits_at(closest_point(cube, {}), 2));
  EXPECT_FALSE(overlap(floors().back(), {Sphere{1}, {{0, -3, 0}}}));
  EXPECT_TRUE(misses(raycast(floors().back(), down_from({0, -3, 0}))));
}

TEST(Meshes, TrianglesOfNoAreaAreNeverHitAndKeepTheOthersNumbers) {
  const std::vector<Vec3f> vertices{{0, 1, 0}, {1, 1, 1}, {2, 1, 2}, {-9, 0, -9}, {0, 0, 9}, {9, 0, -9}};
  const TriangleMesh mesh = mesh_of(vertices, {{0, 1, 2}, {0, 0, 1}, {3, 4, 5}}, Sides::both);
  EXPECT_EQ(raycast({mesh}, down_from({1, 5, 1}))->triangle, 2U);
  EXPECT_TRUE(hits_at(sweep({mesh}, moving(Box{}, {1, 5, 1}, down)), 4.5));
  EXPECT_FALSE(overlap({mesh}, {Box{}, {{1, 1, 1}}}));
  ASSERT_EQ(mesh.triangles().size(), 1U);
  EXPECT_EQ(mesh.triangles()[0].number, 2U);
}

TEST(Meshes, GiveTheirTrianglesBackInOrder) {
  const Soup soup = cube_soup(1, 5);
  const std::vector<Triangle> triangles = soup.mesh().triangles();
  ASSERT_EQ(triangles.size(), soup.triangles.size());
  for (std::uint32_t i = 0; i < triangles.size(); ++i) {
    const auto& [a, b, c] = soup.triangles[i];
    EXPECT_EQ(triangles[i].number, i);
    EXPECT_TRUE(triangles[i].vertices == (std::array{soup.vertices[a], soup.vertices[b], soup.vertices[c]}));
  }
}

TEST(Meshes, WeightsFollowTheCallersOrderOfVerticesEvenWhenMirrored) {
  const TriangleMesh mesh = mesh_of({{0, 0, 0}, {0, 0, 10}, {10, 0, 0}}, {{0, 1, 2}});
  for (const double mirror : {1.0, -1.0}) {
    const Shape shape{mesh, {}, {mirror, 1, 1}};
    const Vec3 above{2 * mirror, 4, 3};
    for (const Hit& hit : {*raycast(shape, down_from(above)), *sweep(shape, moving(Sphere{1}, above, down)),
                           *closest_point(shape, {above})}) {
      EXPECT_TRUE(near({hit.barycentric[0], hit.barycentric[1], hit.barycentric[2]}, {0.5, 0.3, 0.2}));
    }
  }
}

TEST(HeightFields, SamplesLieAtTheirColumnAndRow) {
  const Shape field{field_of({.columns = 3, .rows = 2, .heights = {1, 2, 3, 4, 5, 6}}), {}, {2, 10, 3}};
  EXPECT_TRUE(hits_at(raycast(field, down_from({4, 100, 0})), 70));
  EXPECT_TRUE(hits_at(raycast(field, down_from({0, 100, 3})), 60));
  EXPECT_TRUE(misses(raycast(field, down_from({1, 100, 3.01}))));
  EXPECT_TRUE(misses(raycast(field, {{1, -5, 1}, up})));
}

TEST(HeightFields, TheDiagonalRunsFromTheFirstCornerUnlessFlipped) {
  HeightGrid grid{.columns = 2, .rows = 2, .heights = {1, 0, 0, 1}};
  const Ray middle = down_from({0.5, 2, 0.5});
  EXPECT_TRUE(hits_at(raycast({field_of(grid)}, middle), 1));
  grid.flip_all = true;
  EXPECT_TRUE(hits_at(raycast({field_of(grid)}, middle), 2));
  grid.flip_all = false;
  grid.flipped = {{0, 0}};
  EXPECT_TRUE(hits_at(raycast({field_of(grid)}, middle), 2));
}

TEST(HeightFields, CellsAreNumberedAlongXAndHolesKeepTheirNumbers) {
  HeightGrid grid = grid_of(4, [](double, double) { return 0; });
  grid.holes = {{1, 0}};
  grid.flipped = {{0, 2}};
  const HeightField field = field_of(grid);
  EXPECT_EQ(raycast({field}, down_from({2.5, 1, 1.1}))->triangle, 10U);
  EXPECT_EQ(raycast({field}, down_from({2.5, 1, 1.9}))->triangle, 11U);
  EXPECT_EQ(raycast({field}, down_from({0.5, 1, 2.1}))->triangle, 12U);
  EXPECT_TRUE(misses(raycast({field}, down_from({1.5, 1, 0.5}))));
  EXPECT_TRUE(misses(sweep({field}, moving(Sphere{0.4}, {1.5, 1, 0.5}, down))));
  EXPECT_FALSE(overlap({field}, {Sphere{0.4}, {{1.5, 0, 0.5}}}));
  EXPECT_EQ(field.triangles().size(), 16U);
}

TEST(HeightFields, GiveTheirGridBack) {
  HeightGrid grid = grid_of(5, [](double x, double z) { return x * 0.1 - z; });
  grid.holes = {{3, 1}};
  grid.flipped = {{0, 2}};
  const HeightGrid copy = field_of(grid).grid();
  EXPECT_EQ(copy.heights, grid.heights);
  ASSERT_EQ(copy.holes.size(), 1U);
  ASSERT_EQ(copy.flipped.size(), 1U);
  EXPECT_TRUE(copy.holes[0].x == 3 && copy.holes[0].z == 1 && copy.flipped[0].x == 0 && copy.flipped[0].z == 2);
}

TEST(HeightFields, AnswerAsTheMeshOfTheirTriangles) {
  Dice dice(2);
  HeightGrid grid = grid_of(37, [&](double x, double) { return x / 8 + dice.between(0, 1); });
  grid.holes = {{3, 4}, {16, 16}, {35, 35}};
  grid.flipped = {{7, 8}, {15, 16}};
  const Shape field{field_of(grid), {{1, 2, 3}, dice.rotation()}, {-2, 1, 0.5}};
  Soup soup;
  for (const Triangle& triangle : std::get<HeightField>(field.geometry).triangles()) {
    const auto at = static_cast<std::uint32_t>(soup.vertices.size());
    soup.vertices.insert(soup.vertices.end(), triangle.vertices.begin(), triangle.vertices.end());
    soup.triangles.push_back({at, at + 1, at + 2});
  }
  const Shape mesh{soup.mesh(), field.pose, field.scale};
  const Bounds box = *bounds(mesh);
  const auto distance_of = [](const Result<Hit>& hit) { return hit ? hit->distance : -1000; };
  int hits = 0;
  for (int i = 0; i < 300; ++i) {
    const Vec3 from = (box.min + box.max) / 2 + dice.offset(15);
    const Sweep query = sweep_of(dice.volume(dice.convex_kind(), 1, from), dice.direction());
    const Ray ray{from, query.direction};
    hits += raycast(mesh, ray) ? 1 : 0;
    EXPECT_NEAR(distance_of(raycast(field, ray)), distance_of(raycast(mesh, ray)), 1e-5) << text(ray);
    EXPECT_NEAR(distance_of(sweep(field, query, {.mtd = false})), distance_of(sweep(mesh, query, {.mtd = false})), 1e-4)
        << text(query);
    EXPECT_NEAR(closest_point(field, {from})->distance, closest_point(mesh, {from})->distance, close);
  }
  EXPECT_GT(hits, 10);
}

}  // namespace
}  // namespace sonde::test
