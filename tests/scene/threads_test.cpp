// What several threads may do at once. ThreadSanitizer runs these too.
#include <algorithm>
#include <atomic>
#include <latch>
#include <mutex>
#include <thread>

#include "scene/expect.hpp"
#include "sonde/batch.hpp"

namespace sonde::test {
namespace {

constexpr std::size_t reader_count = 3;
constexpr std::size_t row_length = 200;

// Runs `work(0)` to `work(reader_count - 1)` on threads that start together.
template <class Work>
void together(const Work& work) {
  std::latch start(reader_count);
  std::vector<std::jthread> threads;
  for (std::size_t i = 0; i < reader_count; ++i) {
    threads.emplace_back([&, i] {
      start.arrive_and_wait();
      work(i);
    });
  }
}

// A row of bodies that are all at one height, which is also their user data, except in the midst of `raise`.
class Row {
 public:
  Row() {
    for (std::size_t i = 0; i < row_length; ++i) {
      ids_.push_back(*scene_.add(body(i, 0)));
    }
  }

  void raise(std::uint64_t height) {
    for (std::size_t i = 0; i < row_length; ++i) {
      if ((i + height) % 16 == 0) {
        EXPECT_TRUE(scene_.remove(ids_[i]));
        ids_[i] = *scene_.add(body(i, height));
      } else {
        EXPECT_TRUE(scene_.set_pose(ids_[i], body(i, height).pose) && scene_.set_user_data(ids_[i], height));
      }
    }
  }

  [[nodiscard]] const Scene& scene() const { return scene_; }

  static void expect_whole(const Queries& view) {
    const Body first = *view.body(view.bodies().front());
    const Hits hits =
        view.raycast_all({{-5, first.pose.position.y, 0}, right}, {.pre_filter = [&](const Candidate& candidate) {
                           return candidate.user_data == first.user_data ? Verdict::touch : Verdict::ignore;
                         }});
    EXPECT_EQ(hits.size(), row_length);
    EXPECT_TRUE(hits_at(view.sweep(moving(Box{}, {-5, first.pose.position.y, 0}, right)), 4));
    EXPECT_EQ(view.overlap_all({Sphere{1e5}}).size(), row_length);
  }

 private:
  [[nodiscard]] Body body(std::size_t i, std::uint64_t height) const {
    return {.type = i % 3 == 0 ? BodyType::static_body : BodyType::dynamic,
            .pose = {{2.0 * static_cast<double>(i), 2.0 * static_cast<double>(height), 0}},
            .shapes = {{i % 2 == 0 ? Geometry{mesh_} : Box{}}},
            .user_data = height};
  }

  TriangleMesh mesh_ = cube_soup(0.5).mesh();
  Scene scene_;
  Ids ids_;
};

TEST(Threads, ReadersSeeWholeSnapshotsWhileTheSceneIsEditedAndDestroyed) {
  auto row = std::make_unique<Row>();
  std::mutex mutex;
  Snapshot latest = row->scene().snapshot();
  std::atomic<bool> done = false;
  std::atomic<std::uint64_t> reads = 0;
  const std::jthread writer([&] {
    for (std::uint64_t height = 1; height < 100 || reads < 100; ++height) {
      row->raise(height % 1000);
      const Snapshot next = row->scene().snapshot();
      const std::scoped_lock lock(mutex);
      latest = next;
    }
    row.reset();
    done = true;
  });
  together([&](std::size_t reader) {
    std::array<Snapshot, 4> held;
    std::size_t turn = reader;
    do {
      Snapshot& mine = held.at(++turn % held.size());
      mine = Snapshot();
      {
        const std::scoped_lock lock(mutex);
        mine = latest;
      }
      Row::expect_whole(mine);
      const std::array poses{BodyPose{mine.bodies().back(), {{0, -50, 0}}}};
      EXPECT_TRUE(mine.with_poses(poses)->raycast_any({{-5, -50, 0}, right}));
      ++reads;
    } while (!done);
    Row::expect_whole(held.at(turn % held.size()));
  });
}

TEST(Threads, AllMayMakeTheFirstQueryAfterAnEdit) {
  Row row;
  for (std::uint64_t height = 1; height < 50; ++height) {
    row.raise(height);
    together([&](std::size_t reader) {
      if (reader == height % 4) {
        Row::expect_whole(row.scene().snapshot());
      } else {
        Row::expect_whole(row.scene());
      }
    });
  }
}

TEST(Threads, ScenesShareNothing) {
  together([](std::size_t /*reader*/) {
    Row row;
    for (std::uint64_t height = 1; height < 20; ++height) {
      row.raise(height);
      Row::expect_whole(row.scene());
      EXPECT_EQ(cube_hull(1).vertices().size(), 8U);
    }
  });
}

TEST(Threads, ACallbackOnASnapshotDoesNotStopEdits) {
  Scene scene;
  const BodyId id = put(scene, Box{});
  const Snapshot snapshot = scene.snapshot();
  std::latch inside(1);
  std::latch edited(1);
  const std::jthread reader([&] {
    const auto wait_for_the_edit = [&](const Candidate&) {
      inside.count_down();
      edited.wait();
      return Verdict::block;
    };
    EXPECT_TRUE(hits_at(snapshot.raycast(down_from(up), {.pre_filter = wait_for_the_edit}), 0.5));
  });
  inside.wait();
  EXPECT_TRUE(scene.remove(id));
  EXPECT_TRUE(misses(scene.raycast(down_from(up))));
  edited.count_down();
}

TEST(Threads, ShareAPoolAndTheDefaultErrorHandler) {
  const Row row;
  ThreadPool pool(3);
  std::vector<Ray> rays(500, down_from(up));
  rays.back().max_distance = -1;
  together([&](std::size_t /*reader*/) {
    for (int i = 0; i < 10; ++i) {
      const auto hits = batch(pool, rays, [&](const Ray& ray) { return row.scene().raycast(ray); });
      EXPECT_EQ(std::ranges::count(hits, true, &Result<Hit>::has_value), 499);
      EXPECT_TRUE(hits.back().error());
    }
  });
}

}  // namespace
}  // namespace sonde::test
