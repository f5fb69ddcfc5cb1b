// Prints a hash of the bits of many answers, and fails unless it is the same on every instruction set.
#include <bit>
#include <iostream>
#include <set>

#include "sonde/simd.hpp"
#include "support/dice.hpp"
#include "support/shapes.hpp"

namespace sonde::test {
namespace {

class Digest {
 public:
  template <class... Values>
  void add_all(const Values&... values) {
    (add(values), ...);
  }

  [[nodiscard]] std::uint64_t hash() const { return hash_; }
  [[nodiscard]] std::size_t hits() const { return hits_; }

 private:
  void add(std::uint64_t word) { hash_ = (std::rotl(hash_, 23) ^ word) * 0x9E3779B97F4A7C15U + 1; }
  void add(std::uint32_t word) { add(std::uint64_t{word}); }
  void add(bool flag) { add(flag ? 1U : 0U); }
  void add(double value) { add(std::bit_cast<std::uint64_t>(value)); }
  void add(const Vec3& v) { add_all(v.x, v.y, v.z); }
  void add(const AnyHit& any) { add(static_cast<bool>(any)); }
  void add(const Overlap& overlap) { add_all(overlap.body.index, overlap.shape.value_or(~0U)); }
  void add(const Penetration& p) { add_all(p.overlapping, p.resolved, p.translation); }

  void add(const Hit& hit) {
    ++hits_;
    add_all(Overlap{hit.body, hit.shape}, hit.distance, hit.position, hit.normal, hit.surface_normal,
            hit.triangle.value_or(~0U), hit.barycentric[0], hit.barycentric[1], hit.barycentric[2], hit.initial_overlap,
            hit.blocking, hit.back_face);
  }

  template <class T>
  void add(const Result<T>& result) {
    add(result.has_value());
    if (result) {
      add(*result);
    }
  }

  template <class Storage>
  void add(const HitRange<Storage>& range) {
    add(std::uint64_t{range.size()});
    for (const auto& item : range) {
      add(item);
    }
  }

  std::uint64_t hash_ = 0;
  std::size_t hits_ = 0;
};

Scene scene_for(Dice& dice, const Vec3& origin) {
  Scene scene;
  for (int i = 0; i < 150; ++i) {
    Body body = dice.body(1, 8);
    body.pose.position = body.pose.position + origin;
    std::erase_if(body.shapes,
                  [&](const Shape& shape) { return i > 0 && std::holds_alternative<Plane>(shape.geometry); });
    scene.add(body).value();
  }
  put(scene, cube_soup(6, 8).mesh(), origin);
  put(scene, field_of(grid_of(17, [&](double, double) { return dice.offset(1).y; })), origin - Vec3{8, 0, 8});
  return scene;
}

Digest digest_of_answers() {
  Digest digest;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Dice dice(seed, seed % 2 == 1);
    const Vec3 origin = dice.offset(seed < 2 ? 0 : 0x1p23);
    const Scene scene = scene_for(dice, origin);
    for (int i = 0; i < 400; ++i) {
      const Filter filter{.both_sides = dice.one_in(4), .all_crossings = dice.one_in(4)};
      const Ray ray{origin + dice.offset(8), dice.direction(), dice.extent(20)};
      const Volume volume = dice.volume(dice.convex_kind(), 0.5, ray.origin);
      const Sweep moving = sweep_of(volume, ray.direction, ray.max_distance);
      digest.add_all(scene.raycast_any(ray, filter), scene.raycast(ray, filter), scene.raycast_all(ray, filter),
                     scene.sweep_any(moving, filter), scene.sweep(moving, filter), scene.sweep_all(moving, filter),
                     scene.overlap_any(volume), scene.overlap_all(volume), scene.closest_point({ray.origin}),
                     scene.penetration(volume));
    }
  }
  return digest;
}

}  // namespace
}  // namespace sonde::test

int main() {
  std::set<std::uint64_t> hashes;
  for (const std::string& name : sonde::instruction_sets()) {
    if (!sonde::use_instruction_set(name)) {
      return 1;
    }
    const sonde::test::Digest digest = sonde::test::digest_of_answers();
    std::cerr << name << ": " << digest.hits() << " hits, hash " << digest.hash() << '\n';
    if (digest.hits() < 5000) {
      std::cerr << "Too few hits for the hash to mean anything.\n";
      return 1;
    }
    hashes.insert(digest.hash());
  }
  if (hashes.size() != 1) {
    std::cerr << "The answers depend on the instruction set.\n";
    return 1;
  }
  std::cout << *hashes.begin() << '\n';
}
