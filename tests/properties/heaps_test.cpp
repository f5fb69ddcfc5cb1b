// In a heap, a query reaches more nodes at once than a walk takes in one wave. It must still find what asking each
// shape or triangle alone does.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "properties/property.hpp"
#include "support/shapes.hpp"

namespace sonde::test {
namespace {

// The distance of each piece that is hit, by its number.
using Distances = std::map<std::uint64_t, double>;

template <class Ask>
Distances one_by_one(const std::vector<Shape>& pieces, const Ask& ask) {
  Distances found;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (const Result<Hit> hit = ask(pieces[i])) {
      found[i] = hit->distance;
    }
  }
  return found;
}

std::ptrdiff_t count_overlaps(const std::vector<Shape>& pieces, const Volume& volume) {
  return std::ranges::count_if(pieces, [&](const Shape& piece) { return static_cast<bool>(overlap(piece, volume)); });
}

// Slender volumes are culled along their own axes too.
Volume beam(Dice& dice, const Vec3& middle, double spread) {
  const Vec3 position = middle + dice.offset(2 * spread);
  Volume volume = dice.volume(dice.one_in(2) ? Kind::hull : Kind::box, spread, position);
  volume.scale = {0.01, 2, 0.02};
  return volume;
}

template <class Cast>
void check_nearest(const Scene& scene, const Cast& query, const Filter& filter, const Distances& expected) {
  const Result<Hit> hit = closest_hit(scene, query, filter);
  require(hit.has_value() != expected.empty(), "closest gives ", hit, " for ", query);
  require(static_cast<bool>(any_hit(scene, query, filter)) != expected.empty(), "any is wrong for ", query);
  if (hit) {
    const double least = std::ranges::min_element(expected, {}, &Distances::value_type::second)->second;
    require(hit->distance == least, hit, " is not at ", least, " for ", query);
  }
}

TEST(Heaps, OfBodiesAnswerAsTheirShapesDoAlone) {
  for_all(10, [](Trial& trial) {
    Dice dice(trial.dice.below(1U << 30U));
    const double spread = dice.power_of_two(0, 4);
    Scene scene;
    std::vector<Shape> pieces;
    for (std::uint64_t i = 0; i < 6000; ++i) {
      const Volume piece = dice.volume(static_cast<Kind>(i % 2 * 3), 1, dice.offset(spread));
      pieces.push_back({piece.geometry, piece.pose, piece.scale});
      const BodyType type = i % 3 == 0 ? BodyType::dynamic : BodyType::static_body;
      scene.add({.type = type, .shapes = {pieces.back()}, .user_data = i}).value();
    }
    const auto check = [&](const auto& query, const Distances& expected) {
      Distances found;
      for (const Hit& hit : all_hits(scene, query, {})) {
        require(found.emplace(hit.user_data, hit.distance).second, "a second hit ", hit, " for ", query);
      }
      require(found == expected, found.size(), " hits in place of ", expected.size(), " for ", query);
      check_nearest(scene, query, {}, expected);
    };
    for (int i = 0; i < 4; ++i) {
      const Vec3 start = dice.offset(2 * spread);
      const Ray ray{start, dice.offset(spread) - start};
      check(ray, one_by_one(pieces, [&](const Shape& piece) { return raycast(piece, ray); }));
      const Volume volume = dice.volume(Kind::capsule, spread / 2, start);
      const Sweep moving = sweep_of(volume, ray.direction);
      check(moving, one_by_one(pieces, [&](const Shape& piece) { return sweep(piece, moving); }));
      for (const Volume& region : {volume, beam(dice, {}, spread)}) {
        require(std::cmp_equal(asked(scene.overlap_all(region)).size(), count_overlaps(pieces, region)),
                "the wrong number of overlaps for ", region);
      }
    }
  });
}

TEST(Heaps, OfTrianglesAnswerAsTheyDoAlone) {
  for_all(10, [](Trial& trial) {
    Dice dice(trial.dice.below(1U << 30U));
    const double spread = dice.power_of_two(-1, 3);
    // So far from their own origin, the triangles have the same tolerance alone as together.
    const Vec3 middle{32, 0, 0};
    Soup soup;
    std::vector<Shape> pieces;
    for (std::uint32_t i = 0; i < 3 * 8000; i += 3) {
      const Vec3 place = middle + dice.offset(spread);
      const Soup piece{{narrow(place), narrow(place + dice.offset(1)), narrow(place + dice.offset(1))}, {{0, 1, 2}}};
      pieces.push_back({piece.mesh()});
      soup.vertices.insert(soup.vertices.end(), piece.vertices.begin(), piece.vertices.end());
      soup.triangles.push_back({i, i + 1, i + 2});
    }
    Scene scene;
    scene.add({.shapes = {{soup.mesh()}}}).value();
    for (int i = 0; i < 4; ++i) {
      const Vec3 start = middle + dice.offset(2 * spread + 1);
      const Ray ray{start, middle + dice.offset(spread) - start};
      const Distances pierced = one_by_one(pieces, [&](const Shape& piece) { return raycast(piece, ray); });
      check_nearest(scene, ray, {}, pierced);
      require(all_hits(scene, ray, {.all_crossings = true}).size() == pierced.size(), "crossings are lost by ", ray);
      const Volume slender = beam(dice, middle, spread + 1);
      require(static_cast<bool>(asked(scene.overlap_any(slender))) == (count_overlaps(pieces, slender) > 0),
              "any is wrong for ", slender);
      const Filter clear{.ignore_initial_overlap = true};
      const Sweep moving = sweep_of(dice.volume(Kind::box, spread / 2, start), ray.direction);
      check_nearest(scene, moving, clear,
                    one_by_one(pieces, [&](const Shape& piece) { return sweep(piece, moving, clear); }));
    }
  });
}

}  // namespace
}  // namespace sonde::test
