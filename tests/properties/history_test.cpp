// The edits that led to a scene leave no trace in its answers, or in those of its snapshots.
#include <gtest/gtest.h>

#include <algorithm>

#include "properties/property.hpp"
#include "support/allocations.hpp"
#include "support/shapes.hpp"

namespace sonde::test {
namespace {

// What a scene should hold, kept beside it by plain means.
class Ledger {
 public:
  struct Entry {
    BodyId id;
    Body body;
    std::vector<ShapeNumber> numbers;
    ShapeNumber next_number;
  };

  void add(Scene& scene, const Body& body) {
    Entry& entry = entries_.emplace_back(Entry{scene.add(body).value(), body, {}, 0});
    while (entry.next_number < body.shapes.size()) {
      entry.numbers.push_back(entry.next_number++);
    }
  }

  void edit(Scene& scene, Dice& dice) {
    if (entries_.empty() || dice.one_in(4)) {
      add(scene, dice.body(1, 8));
      return;
    }
    const auto entry = entries_.begin() + dice.below(entries_.size());
    if (dice.one_in(5)) {
      require(!scene.remove(entry->id).error(), "a removal failed");
      entries_.erase(entry);
    } else if (dice.one_in(10)) {
      require(!scene.set_poses(scatter(dice)).error(), "set_poses failed");
    } else {
      require(!change(scene, *entry, dice).error(), "an edit failed");
    }
  }

  std::vector<BodyPose> scatter(Dice& dice) {
    std::vector<BodyPose> poses;
    const double step = dice.power_of_two(-4, 3);
    for (Entry& entry : entries_) {
      if (dice.one_in(3)) {
        entry.body.pose.position = entry.body.pose.position + dice.offset(step);
        poses.push_back({entry.id, entry.body.pose});
      }
    }
    return poses;
  }

  void compare(const Queries& held, Dice& dice) const {
    Scene fresh;
    for (const Entry& entry : entries_) {
      require(held.shape_numbers(entry.id).value() == entry.numbers, "shape numbers differ");
      fresh.add(entry.body).value();
    }
    const std::vector<BodyId> ids = fresh.bodies();
    require(std::ranges::equal(held.bodies(), entries_, {}, {}, &Entry::id), "the bodies differ");
    const auto same = [&](auto from_fresh, const auto& from_held) {
      const Entry& entry = entries_[static_cast<std::size_t>(std::ranges::find(ids, from_fresh.body) - ids.begin())];
      from_fresh.body = entry.id;
      if (from_fresh.shape) {
        from_fresh.shape = entry.numbers[*from_fresh.shape];
      }
      return from_fresh == from_held;
    };
    for (int i = 0; i < 6; ++i) {
      const Filter filter{.include_static = !dice.one_in(6),
                          .include_dynamic = !dice.one_in(6),
                          .layers = Layers::from_bits(dice.one_in(2) ? ~0U : dice.below(1ULL << 32U)),
                          .filter_data = {dice.below(3), 0, 0, 0}};
      const Ray ray{dice.offset(8), dice.direction()};
      const Volume volume = dice.volume(dice.convex_kind(), 2, ray.origin);
      const Sweep moving = sweep_of(volume, ray.direction, 10);
      using std::ranges::equal;
      require(equal(all_hits(fresh, ray, filter), all_hits(held, ray, filter), same), "answers differ for ", ray);
      require(equal(all_hits(fresh, moving, filter), all_hits(held, moving, filter), same), "answers differ for ",
              moving);
      require(equal(asked(fresh.overlap_all(volume, filter)), asked(held.overlap_all(volume, filter)), same),
              "answers differ for ", volume);
      const Result<Hit> nearest = asked(fresh.closest_point({ray.origin}, filter));
      const Result<Hit> other = asked(held.closest_point({ray.origin}, filter));
      require(nearest ? other && same(*nearest, *other) : !other, nearest, " is not ", other);
    }
  }

 private:
  static Status change(Scene& scene, Entry& entry, Dice& dice) {
    Body& body = entry.body;
    const Body other = dice.body(1, 8);
    const std::uint32_t index = dice.below(std::max<std::size_t>(body.shapes.size(), 1));
    switch (dice.below(body.shapes.empty() ? 6 : 8)) {
      case 0:
        return scene.set_pose(entry.id, body.pose = other.pose);
      case 1:
        return scene.set_type(entry.id, body.type = other.type);
      case 2:
        return scene.set_layer(entry.id, body.layer = other.layer);
      case 3:
        return scene.set_user_data(entry.id, body.user_data = other.user_data);
      case 4:
        return scene.set_enabled(entry.id, body.enabled = !body.enabled);
      case 5:
        entry.numbers.push_back(entry.next_number++);
        return scene.add_shape(entry.id, body.shapes.emplace_back(other.shapes[0])).error();
      case 6:
        return scene.set_shape(entry.id, entry.numbers[index], body.shapes[index] = other.shapes[0]);
      default:
        Status status = scene.remove_shape(entry.id, entry.numbers[index]);
        body.shapes.erase(body.shapes.begin() + index);
        entry.numbers.erase(entry.numbers.begin() + index);
        return status;
    }
  }

  std::vector<Entry> entries_;
};

void live_through_a_history(Dice dice) {
  std::vector<std::pair<Snapshot, Ledger>> held;
  {
    Scene scene;
    Ledger ledger;
    for (std::uint32_t count = dice.below(150); count > 0; --count) {
      ledger.add(scene, dice.body(1, 8));
    }
    for (std::uint32_t steps = dice.below(400); steps > 0; --steps) {
      ledger.edit(scene, dice);
      if (dice.one_in(3)) {
        any_hit(scene, Ray{{}, up}, {});
      }
      if (dice.one_in(25)) {
        held.emplace_back(scene.snapshot(), ledger);
      }
      if (!held.empty() && dice.one_in(60)) {
        auto [snapshot, past] = held[dice.below(held.size())];
        const Snapshot moved = snapshot.with_poses(past.scatter(dice)).value();
        held.emplace_back(moved, past);
      }
      if (!held.empty() && dice.one_in(30)) {
        held.erase(held.begin() + dice.below(held.size()));
      }
    }
    ledger.compare(scene, dice);
  }
  for (const auto& [snapshot, ledger] : held) {
    ledger.compare(snapshot, dice);
  }
}

TEST(History, HeldSnapshotsAnswerAsFreshScenesAndTheirMemoryReturns) {
  live_through_a_history(Dice(1));  // Whatever is made once and kept is made here.
  for_all(100, [](Trial& trial) {
    const std::int64_t before = live_bytes();
    live_through_a_history(trial.dice);
    require(live_bytes() <= before, live_bytes() - before, " bytes were not given back");
  });
}

}  // namespace
}  // namespace sonde::test
