// Bad input changes nothing, and comes back as an error that names the value.
#include <sys/mman.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "scene/expect.hpp"
#include "sonde/simd.hpp"

namespace sonde::test {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr float nan_f = std::numeric_limits<float>::quiet_NaN();

template <class Answer>
testing::AssertionResult refused(const Answer& answer, const std::string& naming = {}) {
  const Error& error = answer.error();
  const bool named = !error.message.empty() && error.message.find(naming) != std::string::npos;
  return testing::AssertionResult(!answer && error && named) << '"' << error.message << "\" should name " << naming;
}

template <class T>
using Faulty = std::vector<std::pair<T, std::string>>;

Faulty<Pose> bad_poses() {
  return {{{{nan, 0, 0}}, "position"},
          {{{0, unlimited, 0}}, "position"},
          {{{0, 0, -2 * limits::max_position}}, "position"},
          {{{}, {0, 0, 0, 0}}, "rotation"},
          {{{}, {0, nan, 0, 1}}, "rotation"}};
}

Faulty<Shape> bad_shapes() {
  Faulty<Shape> shapes{{{Sphere{-1}}, "radius"},
                       {{Sphere{nan}}, "radius"},
                       {{Sphere{2 * limits::max_size}}, "radius"},
                       {{Capsule{1, -2}}, "half_height"},
                       {{Cylinder{unlimited, 1}}, "radius"},
                       {{Box{{1, -1, 1}}}, "half_extents"},
                       {{Box{}, {}, {1, 0, 1}}, "scale"},
                       {{cube_hull(1), {}, {nan, 1, 1}}, "scale"},
                       {{Box{}, {}, {1, 1, 2 * limits::max_scale}}, "scale"},
                       {{Sphere{limits::max_size}, {}, {5, 5, 5}}, "5e+09"}};
  for (const auto& [pose, name] : bad_poses()) {
    shapes.push_back({{Box{}, pose}, name});
  }
  return shapes;
}

class BadInput : public testing::Test {
 protected:
  BadInput() {
    EXPECT_TRUE(scene.set_error_handler([this](const Error& error) { handled.push_back(error.message); }));
  }

  // The call was refused, and the handler heard of it once.
  template <class Answer>
  void expect_refused(const Answer& answer, const std::string& naming = {}) {
    EXPECT_TRUE(refused(answer, naming));
    EXPECT_EQ(std::exchange(handled, {}), std::vector{answer.error().message});
  }

  void TearDown() override {
    EXPECT_EQ(scene.bodies(), Ids{box});
    EXPECT_EQ(*scene.shape_numbers(box), std::vector<ShapeNumber>{0});
    EXPECT_TRUE(hits_at(scene.raycast(probe, {.layers = Layers::of(Layer(0))}), 9.5));
  }

  Scene scene;
  BodyId box = put(scene, Box{});
  std::vector<std::string> handled;
  std::array<Hit, 2> buffer;
};

TEST_F(BadInput, InARay) {
  const Faulty<Ray> rays{{{{nan, 0, 0}, down}, "origin"},  {{{0, unlimited, 0}, down}, "origin"},
                         {{{}, {nan, 1, 0}}, "direction"}, {{{}, {unlimited, 0, 0}}, "direction"},
                         {{{}, {}, 1}, "direction"},       {{{}, down, -1}, "max_distance"},
                         {{{}, down, nan}, "max_distance"}};
  for (const auto& [ray, name] : rays) {
    expect_refused(scene.raycast(ray), name);
    expect_refused(scene.raycast_any(ray), name);
    expect_refused(scene.raycast_all(ray), name);
    expect_refused(scene.snapshot().raycast_all(ray, {}, buffer), name);
    expect_refused(scene.explain(ray, box), name);
    EXPECT_TRUE(refused(raycast({Box{}}, ray), name));
  }
}

TEST_F(BadInput, InAQueryShape) {
  Faulty<Shape> shapes = bad_shapes();
  shapes.insert(shapes.end(), {{{Plane{}}, "plane"}, {floors()[6], "mesh"}, {floors()[7], "field"}});
  for (const auto& [shape, name] : shapes) {
    const Volume volume{shape.geometry, shape.pose, shape.scale};
    const Sweep query = sweep_of(volume, down);
    expect_refused(scene.sweep(query), name);
    expect_refused(scene.sweep_any(query), name);
    expect_refused(scene.sweep_all(query), name);
    expect_refused(scene.overlap_any(volume), name);
    expect_refused(scene.overlap_all(volume), name);
    expect_refused(scene.penetration(volume), name);
    expect_refused(scene.explain(volume, box), name);
    EXPECT_TRUE(refused(sweep({Box{}}, query), name));
    EXPECT_TRUE(refused(overlap({Box{}}, volume), name));
    EXPECT_TRUE(refused(distance({Box{}}, volume), name));
  }
}

TEST_F(BadInput, InASweepsMotionAPointOrAFilter) {
  expect_refused(scene.sweep(moving(Box{}, {}, {})), "direction");
  expect_refused(scene.sweep(moving(Box{}, {}, {nan, 0, 0})), "direction");
  expect_refused(scene.sweep(moving(Box{}, {}, down, -0.5)), "-0.5");
  expect_refused(scene.closest_point({{nan, 0, 0}}), "position");
  expect_refused(scene.closest_point({{}, -1}), "max_distance");
  expect_refused(scene.raycast(probe, {.layers = Layers::of(Layer(32))}), "32");
  expect_refused(scene.overlap_any({}, {.layers = Layers::all().without(Layer(-1))}), "-1");
}

TEST_F(BadInput, InAShape) {
  for (const auto& [shape, name] : bad_shapes()) {
    expect_refused(scene.add({.shapes = {{Sphere{5}}, shape}}), name);
    expect_refused(scene.add_shape(box, shape), name);
    expect_refused(scene.set_shape(box, 0, shape), name);
    EXPECT_TRUE(refused(bounds(shape), name));
    EXPECT_TRUE(refused(raycast(shape, probe), name));
    EXPECT_TRUE(refused(closest_point(shape, {}), name));
  }
}

TEST_F(BadInput, InABody) {
  for (const auto& [pose, name] : bad_poses()) {
    const std::array poses{BodyPose{box, {up}}, BodyPose{box, pose}};
    expect_refused(scene.add({.pose = pose}), name);
    expect_refused(scene.set_pose(box, pose), name);
    expect_refused(scene.set_poses(poses), name);
    expect_refused(scene.snapshot().with_poses(poses), name);
  }
  expect_refused(scene.add({.layer = Layer(32)}), "32");
  expect_refused(scene.set_layer(box, Layer(-3)), "-3");
  expect_refused(scene.add({.type = static_cast<BodyType>(99)}), "type");
  expect_refused(scene.set_type(box, static_cast<BodyType>(99)), "type");
}

TEST_F(BadInput, AStaleId) {
  const BodyId gone = put(scene, Box{});
  ASSERT_TRUE(scene.remove(gone));
  const auto expect_stale = [&](const auto&... answers) {
    EXPECT_EQ((std::vector{answers.error().code...}), std::vector(sizeof...(answers), ErrorCode::stale_id));
    EXPECT_EQ(std::exchange(handled, {}).size(), sizeof...(answers));
  };
  for (const BodyId id : {gone, BodyId{}, BodyId{4'000'000'000, 1}, BodyId{box.index, box.generation + 100}}) {
    const std::array poses{BodyPose{box, {up}}, BodyPose{id, {}}};
    expect_stale(scene.remove(id), scene.set_pose(id, {}), scene.set_poses(poses), scene.set_layer(id, Layer(1)),
                 scene.set_type(id, BodyType::dynamic), scene.set_user_data(id, 1), scene.set_name(id, "x"),
                 scene.set_enabled(id, false), scene.add_shape(id, {}), scene.set_shape(id, 0, {}),
                 scene.remove_shape(id, 0), scene.body(id), scene.pose(id), scene.shape(id, 0), scene.shape_numbers(id),
                 scene.explain(probe, id), scene.snapshot().with_poses(poses));
  }
  expect_stale(scene.shape(box, 1), scene.set_shape(box, 1, {}), scene.remove_shape(box, 1));
}

TEST_F(BadInput, AMissIsNoError) {
  const Ray away{probe.origin, up};
  EXPECT_FALSE(scene.raycast(away).error() || scene.raycast_any(away).error() || scene.raycast_all(away).error());
  EXPECT_TRUE(handled.empty());
  EXPECT_THROW(scene.raycast(away).value(), std::runtime_error);
}

TEST_F(BadInput, ASnapshotKeepsTheHandlerThatItWasTakenWith) {
  const Snapshot snapshot = scene.snapshot();
  ASSERT_TRUE(scene.set_error_handler({}));
  EXPECT_TRUE(refused(scene.raycast({})));
  expect_refused(snapshot.raycast({}));
}

TEST(ErrorHandlers, TheDefaultWritesToStandardErrorAtALimitedRate) {
  const Scene scene;
  testing::internal::CaptureStderr();
  for (int i = 0; i < 2000; ++i) {
    EXPECT_FALSE(scene.raycast({{}, down, -7}));
  }
  const std::string written = testing::internal::GetCapturedStderr();
  EXPECT_NE(written.find("max_distance"), std::string::npos);
  EXPECT_LT(std::ranges::count(written, '\n'), 500);
}

TEST(BadGeometry, Hulls) {
  const auto make = [](const std::vector<Vec3f>& points) { return ConvexHull::make(points); };
  EXPECT_TRUE(refused(make({})));
  EXPECT_TRUE(refused(make({{1, 2, 3}, {1, 2, 3}, {1, 2, 3}, {1, 2, 3}})));
  EXPECT_TRUE(refused(make({{0, 0, 0}, {1, 1, 1}, {3, 3, 3}, {2, 2, 2}}), "line"));
  EXPECT_TRUE(refused(make({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, nan_f}}), "3"));
  EXPECT_TRUE(refused(make({{0, 0, 0}, {1, 0, 0}, {0, 1e30F, 0}, {0, 0, 1}}), "2"));
}

TEST(BadGeometry, Meshes) {
  const auto make = [](const Soup& soup) { return TriangleMesh::make(soup.vertices, soup.triangles); };
  EXPECT_TRUE(refused(make({})));
  EXPECT_TRUE(refused(make({{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}, {0, 1, 77}}}), "77"));
  EXPECT_TRUE(refused(make({{{0, 0, 0}, {1, 0, 0}, {0, nan_f, 0}}, {{0, 1, 2}}}), "2"));
  EXPECT_TRUE(refused(make({{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, {{0, 1, 2}}}), "area"));
}

TEST(BadGeometry, HeightFields) {
  EXPECT_TRUE(refused(HeightField::make({})));
  EXPECT_TRUE(refused(HeightField::make({1, 4, {0, 0, 0, 0}})));
  EXPECT_TRUE(refused(HeightField::make({2, 2, {0, 0, 0}}), "3"));
  EXPECT_TRUE(refused(HeightField::make({2, 2, {0, 0, nan_f, 0}})));
  EXPECT_TRUE(refused(HeightField::make({2, 2, {0, 0, 0, 0}, {{1, 0}}}), "hole"));
  EXPECT_TRUE(refused(HeightField::make({2, 2, {0, 0, 0, 0}, {}, {{0, 9}}}), "flipped"));
  EXPECT_TRUE(refused(HeightField::make({65536, 65536, {}}), "65536"));
}

TEST(InstructionSets, AnUnknownOneIsRefused) {
  const std::string before = instruction_set();
  EXPECT_TRUE(refused(use_instruction_set("abacus"), "abacus"));
  EXPECT_EQ(instruction_set(), before);
}

TEST(ErrorHandler, IsNotToldOfItsOwnErrors) {
  Scene scene;
  int calls = 0;
  scene.set_error_handler([&](const Error&) {
    ++calls;
    EXPECT_EQ(scene.remove({}).error().code, ErrorCode::stale_id);
  });
  scene.remove({});
  scene.remove({});
  EXPECT_EQ(calls, 2);
}

TEST(Limits, AFieldOrAScaleJustPastThemIsRefused) {
  EXPECT_EQ(HeightField::make({.columns = limits::max_field_side + 1, .rows = 2}).error().code,
            ErrorCode::limit_exceeded);
  const std::vector<float> heights(std::size_t{2} * limits::max_field_side);
  const Shape strip{HeightField::make({limits::max_field_side, 2, heights}).value()};
  EXPECT_TRUE(hits_at(raycast(strip, down_from({limits::max_field_side - 1, 1, 1})), 1));
  EXPECT_TRUE(bounds({.scale = {limits::min_scale, 1, limits::max_scale}}));
  EXPECT_FALSE(bounds({.scale = {limits::min_scale / 2, 1, 1}}));
  EXPECT_FALSE(bounds({.scale = {1, 1, limits::max_scale * 2}}));
}

TEST(Limits, TooManyPointsOrTrianglesAreRefusedUnread) {
  // Addresses that cannot be read, and take no memory.
  const std::size_t size = (std::size_t{limits::max_triangles} + 1) * sizeof(TriangleIndices);
  void* unreadable = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ASSERT_NE(unreadable, MAP_FAILED);
  const std::span points(static_cast<const Vec3f*>(unreadable), limits::max_hull_points + 1);
  const std::span triangles(static_cast<const TriangleIndices*>(unreadable), limits::max_triangles + 1);
  EXPECT_EQ(ConvexHull::make(points).error().code, ErrorCode::limit_exceeded);
  EXPECT_EQ(TriangleMesh::make({}, triangles).error().code, ErrorCode::limit_exceeded);
  munmap(unreadable, size);
}

}  // namespace
}  // namespace sonde::test
