// Rays through the screen, and pointers.
#include "sonde/picking.hpp"

#include "world/fixtures.hpp"

namespace sonde::world_test {
namespace {

using enum PointerAction;
using testing::ElementsAre;
using testing::IsEmpty;

// Turned to look along -X, with -Z to its right.
const Camera turned{.pose = {{10, 2, 0}, Quat::about({0, 1, 0}, pi / 2)},
                    .projection = Perspective{pi / 2},
                    .near_plane = 1,
                    .far_plane = 101,
                    .viewport = {100, 50, 800, 400, 2}};
const ScreenPoint top_right{450, 25};

TEST(ScreenRay, StartsOnTheNearPlaneAndEndsOnTheFar) {
  const Ray middle = *screen_ray(turned, {250, 125});
  EXPECT_TRUE(near(middle.origin, {9, 2, 0}));
  EXPECT_TRUE(near(middle.direction, {-1, 0, 0}));
  const Ray corner = *screen_ray(turned, top_right);
  EXPECT_TRUE(near(corner.origin, {9, 3, -2}));
  EXPECT_TRUE(near(corner.origin + corner.direction * corner.max_distance, {-91, 103, -202}));

  Camera flat = turned;
  flat.projection = Orthographic{6};
  const Ray parallel = *screen_ray(flat, top_right);
  EXPECT_TRUE(near(parallel.origin, {9, 5, -6}));
  EXPECT_TRUE(near(parallel.direction * parallel.max_distance, {-100, 0, 0}));
}

TEST(ScreenRay, MatricesOfEachConventionGiveTheSameRay) {
  const Ray expected = *screen_ray(turned, top_right);
  const auto with = [](double y, double z, double w) {
    return CameraMatrices{.view = {0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, -2, -10, 1},
                          .projection = {0.5, 0, 0, 0, 0, y, 0, 0, 0, 0, z, -1, 0, 0, w, 0},
                          .viewport = turned.viewport};
  };
  CameraMatrices vulkan = with(-1, -1.01, -1.01);
  vulkan.near_depth = 0;
  vulkan.y_down = true;
  CameraMatrices reversed_and_endless = with(1, 0, 1);
  reversed_and_endless.near_depth = 1;
  reversed_and_endless.far_depth = 0;
  for (const CameraMatrices& camera : {with(1, -1.02, -2.02), vulkan, reversed_and_endless}) {
    const Ray ray = *screen_ray(camera, top_right);
    EXPECT_TRUE(near(ray.origin, expected.origin));
    EXPECT_TRUE(near(ray.direction, expected.direction));
    EXPECT_NEAR(1 / ray.max_distance, camera.far_depth == 0 ? 0 : 1 / expected.max_distance, 1e-9);
  }
}

TEST(ScreenRay, NamesWhatIsWrong) {
  constexpr auto bad = ErrorCode::invalid_argument;
  EXPECT_TRUE(fails(screen_ray(Camera{}, {}), bad, "width"));
  EXPECT_TRUE(fails(screen_ray(turned, {std::nan(""), 0}), bad, "nan"));
  EXPECT_TRUE(
      fails(screen_ray(Camera{.projection = Perspective{60}, .viewport = turned.viewport}, {}), bad, "radians"));
  EXPECT_TRUE(fails(screen_ray(Camera{.far_plane = 0, .viewport = turned.viewport}, {}), bad, "far_plane"));
  EXPECT_TRUE(fails(screen_ray(CameraMatrices{.viewport = turned.viewport}, {}), bad, "invertible"));
}

class Picking : public testing::Test {
 protected:
  using Told = std::tuple<PointerAction, EntityId, int>;

  std::vector<Told> update() {
    std::vector<Told> told;
    for (const PointerEvent& event : *pointers.update(world, camera)) {
      told.emplace_back(event.action, event.entity, event.pointer);
    }
    return told;
  }

  TestWorld world;
  EntityId left = world.put(BodyType::kinematic, Box{}, {-2, 0, -5});
  EntityId right = world.put(BodyType::kinematic, Box{}, {2, 0, -5});
  Camera camera{.projection = Orthographic{10}, .viewport = {0, 0, 100, 100}};
  ScreenPoint on_left{30, 50};
  ScreenPoint on_right{70, 50};
  Pointers pointers;
};

TEST_F(Picking, AClickIsAPressAndAReleaseOnOneEntity) {
  pointers.move(0, on_left);
  EXPECT_THAT(update(), ElementsAre(Told{enter, left, 0}));
  EXPECT_THAT(update(), IsEmpty());
  pointers.press(0, on_left);
  pointers.release(0, on_left);
  EXPECT_THAT(update(), ElementsAre(Told{down, left, 0}, Told{up, left, 0}, Told{click, left, 0}));
  world.set_transform(left, {{0, 9, 0}});
  EXPECT_THAT(update(), ElementsAre(Told{exit, left, 0}));
}

TEST_F(Picking, AQuickDragToAnotherEntityIsNoClick) {
  pointers.press(0, on_left);
  pointers.move(0, {50, 50});
  pointers.release(0, on_right);
  EXPECT_THAT(update(), ElementsAre(Told{enter, left, 0}, Told{down, left, 0}));
  EXPECT_THAT(update(),
              ElementsAre(Told{exit, left, 0}, Told{enter, right, 0}, Told{drag, left, 0}, Told{up, right, 0}));
}

TEST_F(Picking, PointersAreIndependentAndCancellingClicksNothing) {
  pointers.press(1, on_left);
  pointers.press(2, on_right);
  EXPECT_EQ(update().size(), 4U);
  pointers.cancel(1);
  pointers.release(2, on_right);
  pointers.cancel(2);
  EXPECT_THAT(update(),
              ElementsAre(Told{exit, left, 1}, Told{up, right, 2}, Told{click, right, 2}, Told{exit, right, 2}));
  EXPECT_THAT(update(), IsEmpty());
}

TEST_F(Picking, ErrorsLoseNoGoodInputAndRemovedEntitiesOnlyExit) {
  world.expect_errors();
  pointers.press(0, on_left);
  EXPECT_TRUE(fails(pointers.update(world, Camera{}), ErrorCode::invalid_argument, "viewport"));
  pointers.move(0, {unlimited, 0});
  EXPECT_TRUE(fails(pointers.update(world, camera), ErrorCode::invalid_argument, "pointer 0"));
  EXPECT_THAT(update(), ElementsAre(Told{enter, left, 0}, Told{down, left, 0}));
  world.remove(left);
  pointers.release(0, {31, 50});
  EXPECT_THAT(update(), ElementsAre(Told{exit, left, 0}));
}

}  // namespace
}  // namespace sonde::world_test
