// Bodies, edits and snapshots, and the memory that they and queries take.
#include <set>

#include "scene/expect.hpp"
#include "support/allocations.hpp"

namespace sonde::test {
namespace {

TEST(Bodies, AnEmptySceneMissesEverything) {
  const Scene scene;
  const Snapshot empty;
  for (const Queries* queries : std::initializer_list<const Queries*>{&scene, &empty}) {
    EXPECT_TRUE(misses(queries->raycast(probe)));
    EXPECT_TRUE(misses(queries->sweep(moving(Box{}, {}, down))));
    EXPECT_TRUE(misses(queries->closest_point({})));
    EXPECT_FALSE(queries->overlap_any({}));
    EXPECT_EQ(queries->body_count(), 0U);
  }
}

TEST(Bodies, ReadBackAsTheyWereGiven) {
  Scene scene;
  const Shape shape{Sphere{2}, {{1, 0, 0}}, {1, 2, 3}, 77, {1, 2, 3, 4}};
  const BodyId id = *scene.add({BodyType::kinematic, {{1, 2, 3}}, {shape}, Layer(31), ~0ULL, "lift", false});
  const Body body = *scene.body(id);
  EXPECT_EQ(body.type, BodyType::kinematic);
  EXPECT_EQ(body.pose, (Pose{{1, 2, 3}}));
  EXPECT_EQ(*scene.pose(id), body.pose);
  EXPECT_EQ(body.layer.number(), 31);
  EXPECT_EQ(body.user_data, ~0ULL);
  EXPECT_EQ(body.name, "lift");
  EXPECT_FALSE(body.enabled);
  EXPECT_EQ(text(body.shapes.at(0)), text(shape));
  EXPECT_EQ(scene.shape(id, 0)->user_data, 77U);
  EXPECT_EQ(scene.shape(id, 0)->filter_data, shape.filter_data);
}

TEST(Bodies, RotationsAreNormalised) {
  Scene scene;
  scene.add({.pose = {{}, {0, 0, 5, 5}}, .shapes = {{Box{{3, 1, 1}}, {{}, {0, 0, 0, 0.01}}}}}).value();
  EXPECT_TRUE(hits_at(scene.raycast(probe), 7));
  EXPECT_TRUE(hits_at(scene.sweep({Box{{2, 1, 1}}, {{0, 10, 0}, {0, 0, 9, 9}}, {1, 1, 1}, down}), 5));
}

TEST(Edits, AreSeenAtOnce) {
  Scene scene;
  const BodyId id = put(scene, Sphere{1});
  EXPECT_TRUE(hits_at(scene.raycast(probe), 9));
  ASSERT_TRUE(scene.set_pose(id, {{0, 2, 0}}));
  EXPECT_TRUE(hits_at(scene.raycast(probe), 7));
  ASSERT_TRUE(scene.set_shape(id, 0, {Plane{}}));
  EXPECT_TRUE(hits_at(scene.raycast(probe), 8));
  ASSERT_TRUE(scene.set_shape(id, 0, {.geometry = Sphere{3}, .filter_data = {2, 0, 0, 0}}));
  EXPECT_TRUE(hits_at(scene.raycast(probe, {.filter_data = {2, 0, 0, 0}}), 5));
  ASSERT_TRUE(scene.set_user_data(id, 42));
  EXPECT_EQ(scene.raycast(probe)->user_data, 42U);
  ASSERT_TRUE(scene.set_name(id, "ball"));
  EXPECT_EQ(scene.body(id)->name, "ball");
  ASSERT_TRUE(scene.set_layer(id, Layer(5)));
  EXPECT_TRUE(scene.raycast(probe, {.layers = Layers::of(Layer(5))}));
  EXPECT_FALSE(scene.raycast(probe, {.layers = Layers::of(Layer(0))}));
  ASSERT_TRUE(scene.set_type(id, BodyType::dynamic));
  EXPECT_FALSE(scene.raycast(probe, {.include_dynamic = false}));
  ASSERT_TRUE(scene.set_enabled(id, false));
  EXPECT_TRUE(misses(scene.raycast(probe)));
  ASSERT_TRUE(scene.set_enabled(id, true));
  EXPECT_TRUE(hits_at(scene.raycast(probe), 5));
  ASSERT_TRUE(scene.remove(id));
  EXPECT_TRUE(misses(scene.raycast(probe)));
}

TEST(Edits, MoveManyBodiesInOneCall) {
  Scene scene;
  std::vector<BodyPose> poses;
  Ids nearest_first;
  for (int i = 0; i < 100; ++i) {
    poses.push_back({put(scene, Box{}, {5.0 + i, 0, 0}), {{0, 2.0 * i - 200, 0}}});
    nearest_first.insert(nearest_first.begin(), poses.back().body);
  }
  EXPECT_TRUE(misses(scene.raycast(probe)));
  ASSERT_TRUE(scene.set_poses(poses));
  EXPECT_EQ(bodies_of(scene.raycast_all(probe)), nearest_first);
}

TEST(Edits, AShapeKeepsItsNumber) {
  Scene scene;
  const BodyId id = *scene.add({.shapes = {{Sphere{3}}, {Sphere{2}}, {Sphere{1}}}});
  ASSERT_TRUE(scene.remove_shape(id, 0));
  ASSERT_TRUE(scene.remove_shape(id, 2));
  EXPECT_EQ(scene.raycast(probe)->shape, 1U);
  EXPECT_EQ(*scene.add_shape(id, {Sphere{4}}), 3U);
  EXPECT_EQ(scene.raycast(probe)->shape, 3U);
  EXPECT_EQ(*scene.shape_numbers(id), (std::vector<ShapeNumber>{1, 3}));
}

TEST(Edits, ARemovedIdNeverMeansAnotherBody) {
  Scene scene;
  std::set<BodyId> seen;
  const BodyId first = put(scene, Box{});
  BodyId last = first;
  for (int i = 0; i < 300; ++i) {
    ASSERT_TRUE(scene.remove(last));
    last = put(scene, Box{});
    EXPECT_TRUE(seen.insert(last).second);
    EXPECT_FALSE(scene.contains(first));
  }
  EXPECT_LT(last.index, 10U);
  EXPECT_FALSE(scene.contains({}));
}

TEST(Edits, DoNotChangeTheOrderOfAdding) {
  Scene scene;
  const BodyId gone = put(scene, Box{});
  const BodyId older = put(scene, Box{});
  ASSERT_TRUE(scene.remove(gone));
  const BodyId newer = put(scene, Box{});
  ASSERT_TRUE(scene.set_enabled(older, false) && scene.raycast(probe) && scene.set_enabled(older, true));
  ASSERT_TRUE(scene.set_type(older, BodyType::dynamic));
  EXPECT_EQ(scene.bodies(), (Ids{older, newer}));
  EXPECT_EQ(scene.raycast(probe)->body, older);
  EXPECT_EQ(bodies_of(scene.overlap_all({})), (Ids{older, newer}));
}

TEST(Scenes, CanBeMoved) {
  Scene first;
  const BodyId id = put(first, Box{});
  Scene second = std::move(first);
  EXPECT_EQ(second.raycast(probe)->body, id);
  EXPECT_TRUE(misses(first.raycast(probe)));  // NOLINT(bugprone-use-after-move): it is documented to be empty.
  put(first, Sphere{2});
  EXPECT_TRUE(hits_at(first.raycast(probe), 8));
  EXPECT_TRUE(hits_at(second.raycast(probe), 9.5));
}

TEST(Snapshots, KeepTheBodiesAsTheyWere) {
  Scene scene;
  const BodyId id = *scene.add({.shapes = {{Sphere{1}}}, .user_data = 1, .name = "old"});
  const Snapshot before = scene.snapshot();
  ASSERT_TRUE(scene.set_pose(id, {{0, 3, 0}}) && scene.set_user_data(id, 2) && scene.set_name(id, "new"));
  const Snapshot between = scene.snapshot();
  ASSERT_TRUE(scene.remove(id));
  const BodyId later = put(scene, Sphere{7});
  EXPECT_TRUE(hits_at(scene.raycast(probe), 3));
  EXPECT_TRUE(hits_at(between.raycast(probe), 6));
  EXPECT_TRUE(hits_at(before.raycast(probe), 9));
  EXPECT_EQ(before.raycast(probe)->user_data, 1U);
  EXPECT_EQ(before.body(id)->name, "old");
  EXPECT_FALSE(before.contains(later));
}

TEST(Snapshots, OutliveTheirSceneAndItsGeometry) {
  const Snapshot snapshot = scene_of({cube_soup(1).mesh()}).snapshot();
  EXPECT_TRUE(hits_at(snapshot.raycast(probe), 9));
  const std::array poses{BodyPose{snapshot.bodies().front(), {{0, 1, 0}}}};
  EXPECT_TRUE(hits_at(snapshot.with_poses(poses)->raycast(probe), 8));
}

TEST(Snapshots, WithPosesLeavesTheOriginalAndTheSceneAlone) {
  Scene scene;
  const BodyId ball = put(scene, Sphere{1}, {50, 0, 0});
  const BodyId ground = put(scene, Plane{});
  const Snapshot original = scene.snapshot();
  const Snapshot moved = *original.with_poses(std::array{BodyPose{ball, {{0, 3, 0}}}, BodyPose{ground, {{0, -1, 0}}}});
  const Hits hits = moved.raycast_all(probe);
  ASSERT_EQ(bodies_of(hits), (Ids{ball, ground}));
  EXPECT_NEAR(hits[1].distance, 11, close);
  EXPECT_EQ(moved.pose(ball)->position, (Vec3{0, 3, 0}));
  EXPECT_TRUE(misses(moved.raycast({{50, 10, 0}, down, 10})));
  EXPECT_TRUE(hits_at(original.raycast(probe), 10));
  EXPECT_TRUE(hits_at(scene.raycast(probe), 10));
}

// Moving boxes in rows of a hundred.
class Crates {
 public:
  explicit Crates(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      ids_.push_back(*scene_.add({.type = BodyType::dynamic, .pose = place(i, 0), .shapes = {{Box{}}}}));
    }
    EXPECT_TRUE(scene_.raycast_any(probe));
  }

  [[nodiscard]] BodyPose lifted(std::size_t i, double height) const { return {ids_[i], place(i, height)}; }
  [[nodiscard]] Snapshot snapshot() const { return scene_.snapshot(); }

  // Moves every `stride`th crate from `first` on.
  Snapshot frame(std::size_t first, std::size_t stride, double height) {
    for (std::size_t i = first; i < ids_.size(); i += stride) {
      EXPECT_TRUE(scene_.set_pose(ids_[i], place(i, height)));
    }
    return scene_.snapshot();
  }

 private:
  static Pose place(std::size_t i, double height) {
    const std::size_t row = i / 100;
    return {{2.0 * static_cast<double>(i % 100), height, 2.0 * static_cast<double>(row)}};
  }

  Scene scene_;
  Ids ids_;
};

TEST(Memory, ASnapshotCostsWhatChangedAndNotWhatThereIs) {
  constexpr std::size_t count = 10'000;
  constexpr std::size_t frames = 200;
  const std::int64_t before = live_bytes();
  Crates crates(count);
  const std::int64_t whole = live_bytes() - before;
  std::vector<Snapshot> held;
  held.reserve(3 * frames);
  const auto cost_of_each = [&](const auto& take) {
    return bytes_allocated_by([&] {
             for (std::size_t i = 0; i < frames; ++i) {
               held.push_back(take(i * 37));
             }
           }) /
           std::int64_t{frames};
  };
  EXPECT_LT(cost_of_each([&](std::size_t) { return crates.snapshot(); }), 256);
  EXPECT_LT(cost_of_each([&](std::size_t i) { return crates.frame(i, count, 1); }), whole / 100);
  EXPECT_LT(cost_of_each([&](std::size_t i) { return *held[0].with_poses(std::array{crates.lifted(i, 2)}); }),
            whole / 100);
}

TEST(Memory, AnOldSnapshotPinsOnlyItsOwnState) {
  const std::int64_t before = live_bytes();
  Crates crates(500);
  const Snapshot old = crates.snapshot();
  Snapshot latest;
  const auto run = [&](int frames) {
    for (int i = 0; i < frames; ++i) {
      latest = crates.frame(0, 1, 1 + i % 3);
    }
    return live_bytes() - before;
  };
  const std::int64_t settled = run(10);
  EXPECT_LT(run(60), settled * 5 / 4);
  EXPECT_TRUE(hits_at(old.raycast(probe), 9.5));
}

TEST(Memory, ReturnsWhenSnapshotsAreDropped) {
  const std::int64_t before = live_bytes();
  {
    Crates crates(500);
    std::vector<Snapshot> held;
    for (int i = 0; i < 40; ++i) {
      held.push_back(crates.frame(0, 1, i % 3));
    }
    const std::int64_t peak = live_bytes() - before;
    held.clear();
    crates.frame(0, 1, 0);
    EXPECT_LT(live_bytes() - before, peak / 4);
  }
  EXPECT_LE(live_bytes(), before);
}

TEST(Memory, InstancesShareTheirGeometry) {
  const std::int64_t before = live_bytes();
  const TriangleMesh mesh = floor_soup(1, 50).mesh();
  const HeightField field = field_of(grid_of(200, [](double x, double) { return x; }));
  const std::int64_t one_copy = live_bytes() - before;
  Scene scene;
  for (int i = 0; i < 1000; ++i) {
    put(scene, i % 2 == 0 ? Geometry{mesh} : field, {3.0 * i, 0, 0});
  }
  const Hit hit = *scene.raycast(probe);
  EXPECT_EQ(&std::get<TriangleMesh>(scene.shape(hit.body, 0)->geometry).data(), &mesh.data());
  EXPECT_LT(live_bytes() - before, 10 * one_copy);
}

TEST(Memory, AnyClosestAndBufferedQueriesOnASnapshotNeverAllocate) {
  Scene scene;
  for (const Shape& floor : floors()) {
    scene.add({.shapes = {floor}}).value();
  }
  const Snapshot snapshot = scene.snapshot();
  const Ids ids = snapshot.bodies();
  const std::vector<Geometry> shapes = query_shapes();
  std::array<Hit, 3> hits;
  std::array<Overlap, 3> overlaps;
  int calls = 0;
  bool all_hit = true;
  const auto ask = [&](const Filter& filter) {
    all_hit = all_hit && snapshot.raycast_any(probe, filter) && snapshot.raycast(probe, filter) &&
              snapshot.raycast_all(probe, filter, hits) && snapshot.closest_point({probe.origin}, filter);
    for (const Geometry& shape : shapes) {
      for (const Sweep& query : {moving(shape, probe.origin, down), moving(shape, {0, 0.2, 0}, down)}) {
        all_hit = all_hit && snapshot.sweep_any(query, filter) && snapshot.sweep(query, filter) &&
                  snapshot.sweep_all(query, filter, hits);
      }
      all_hit = all_hit && snapshot.overlap_any({shape}, filter) && snapshot.overlap_all({shape}, filter, overlaps);
    }
  };
  const std::int64_t bytes = bytes_allocated_by([&] {
    ask(no_filter);
    ask({.both_sides = true, .all_crossings = true});
    ask({.exclude = {ids[0], ids[1]},
         .pre_filter = [&](const Candidate&) { return ++calls > 0 ? Verdict::block : Verdict::ignore; },
         .post_filter = [&](const Candidate&, const Hit&) { return ++calls > 0 ? Verdict::block : Verdict::ignore; }});
  });
  EXPECT_EQ(bytes, 0);
  EXPECT_TRUE(all_hit);
  EXPECT_GT(bytes_allocated_by([&] { EXPECT_TRUE(snapshot.raycast_all(probe)); }), 0);
}

}  // namespace
}  // namespace sonde::test
