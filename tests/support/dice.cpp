#include "support/dice.hpp"

#include <algorithm>
#include <cmath>

#include "support/shapes.hpp"

namespace sonde::test {

double Dice::between(double low, double high) {
  return low + (high - low) * static_cast<double>(engine_() >> 11U) * 0x1p-53;
}

double Dice::power_of_two(int low, int high) {
  return std::ldexp(1.0, low + static_cast<int>(below(static_cast<std::size_t>(high - low) + 1)));
}

double Dice::hair(int low, int high) {
  const double share = one_in(2) ? 0 : between(-1, 1);
  return share * power_of_two(low, high);
}

double Dice::extent(double size) { return size * (aligned_ ? (1 + below(4)) / 4.0 : between(0.25, 1)); }

Vec3 Dice::offset(double half) {
  const auto coordinate = [&] { return half * (aligned_ ? below(9) / 4.0 - 1 : between(-1, 1)); };
  return {coordinate(), coordinate(), coordinate()};
}

Vec3 Dice::direction() {
  const auto step = [&] { return one_in(2) ? 0.0 : below(2) * 2.0 - 1; };
  while (true) {
    const Vec3 v = aligned_ ? Vec3{step(), step(), step()} : offset(1);
    if (length(v) > 0.1 && (aligned_ || length(v) <= 1)) {
      return unit(v);
    }
  }
}

Quat Dice::rotation() {
  if (aligned_) {
    // Not normalised: that is the engine's job.
    const std::array<Quat, 8> turns{
        {{}, {}, {1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, -1, 1}, {1, 0, 0, 0}, {0.5, 0.5, 0.5, 0.5}, {1, 1, 0, 0}}};
    return turns.at(below(turns.size()));
  }
  const Vec3 axis = direction();
  // All but parallel features are where solvers lose their way.
  return {axis.x, axis.y, axis.z, one_in(8) ? power_of_two(4, 30) : between(-2, 2)};
}

Vec3 Dice::scale() {
  if (one_in(2)) {
    return {1, 1, 1};
  }
  const double common = one_in(3) ? extent(2) : 0;
  const auto factor = [&] {
    const double magnitude = common > 0 ? common : extent(2);
    return one_in(3) ? -magnitude : magnitude;
  };
  return {factor(), factor(), factor()};
}

ConvexHull Dice::round_hull(double size, std::size_t most) {
  const double half_height = one_in(2) ? extent(size) : 0;
  const auto rim = [&](const Vec3& way) { return way.x == 0 && way.z == 0 ? way : unit(Vec3{way.x, 0, way.z}); };
  std::vector<Vec3f> points;
  const auto add = [&](const Vec3& way) {
    if (half_height == 0) {
      points.push_back(narrow(way * size));
      return;
    }
    for (const double height : {half_height, -half_height}) {
      points.push_back(narrow({rim(way).x * size, height, rim(way).z * size}));
    }
  };
  // The first three span a plane whatever the others are.
  std::ranges::for_each(std::array<Vec3, 3>{{{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}}}, add);
  for (const std::size_t count = 9 + below(most - 8); points.size() < count;) {
    add(direction());
  }
  return hull_of(points);
}

ConvexHull Dice::hull(double size) {
  if (one_in(8)) {
    return round_hull(size, 18);
  }
  const bool flat = one_in(6);
  // The first three points span a plane whatever the others are.
  std::vector<Vec3f> points{narrow({extent(size), 0, 0}), narrow({-extent(size), 0, extent(size)}),
                            narrow({0, 0, -extent(size)})};
  for (std::uint32_t more = 1 + below(5); more > 0; --more) {
    const Vec3 point = offset(size);
    points.push_back(narrow({point.x, flat ? 0 : point.y, point.z}));
  }
  return hull_of(points);
}

TriangleMesh Dice::mesh(double size) {
  Soup soup;
  if (one_in(3)) {
    soup = cube_soup(extent(size));
  } else if (one_in(2)) {
    soup = floor_soup(size, 1 + below(3));
    const double roughness = one_in(2) ? 0 : size / 4;
    for (Vec3f& vertex : soup.vertices) {
      vertex.y = narrow(offset(roughness)).y;
    }
  } else {
    soup = floor_soup(size);
    soup.triangles.pop_back();
    for (std::uint32_t more = below(10); more > 0; --more) {
      const auto at = static_cast<std::uint32_t>(soup.vertices.size());
      soup.vertices.insert(soup.vertices.end(), {narrow(offset(size)), narrow(offset(size))});
      soup.triangles.push_back({below(at), at, at + 1});
    }
  }
  return soup.mesh(one_in(4) ? Sides::both : Sides::front);
}

HeightField Dice::field() {
  HeightGrid grid{.columns = 2 + below(4), .rows = 2 + below(4), .flip_all = one_in(8)};
  const double roughness = one_in(4) ? 0 : 1;
  for (std::uint32_t i = 0; i < grid.columns * grid.rows; ++i) {
    grid.heights.push_back(narrow(offset(roughness)).y);
    const Cell cell{i % grid.columns, i / grid.columns};
    if (i > 0 && cell.x + 1 < grid.columns && cell.z + 1 < grid.rows && one_in(3)) {
      (grid.flip_all || one_in(3) ? grid.holes : grid.flipped).push_back(cell);
    }
  }
  return field_of(grid);
}

Geometry Dice::geometry(Kind kind, double size) {
  const auto side = [&] { return extent(one_in(8) ? size / 32 : size); };
  switch (kind) {
    case Kind::sphere:
      return Sphere{extent(size)};
    case Kind::capsule:
      return Capsule{side(), one_in(10) ? 0 : extent(size)};
    case Kind::cylinder:
      return Cylinder{side(), side()};
    case Kind::box:
      return Box{{side(), side(), side()}};
    case Kind::hull:
      return hull(size);
    case Kind::plane:
      return Plane{};
    case Kind::mesh:
      return mesh(size);
    case Kind::field:
      break;
  }
  return field();
}

Shape Dice::shape(Kind kind, double size) {
  Shape made{.geometry = geometry(kind, size), .scale = scale()};
  if (kind == Kind::field) {
    made.scale = made.scale * (size / 2);
  }
  if (one_in(2)) {
    made.pose = {offset(size), rotation()};
  }
  return made;
}

Kind Dice::any_kind() {
  const auto kind = static_cast<Kind>(below(8));
  return kind == Kind::plane && !one_in(6) ? Kind::box : kind;
}

Body Dice::body(double size, double spread) {
  Body made{.type = static_cast<BodyType>(one_in(2) ? 0 : below(5)),
            .pose = {offset(spread), rotation()},
            .layer = Layer(static_cast<int>(below(32))),
            .user_data = engine_()};
  for (std::uint32_t count = one_in(4) ? 2 + below(2) : 1; count > 0; --count) {
    made.shapes.push_back(shape(any_kind(), size));
    made.shapes.back().filter_data = {below(4), below(2), 0, below(2)};
  }
  return made;
}

Volume Dice::volume(Kind kind, double size, const Vec3& position) {
  return {geometry(kind, size), {position, rotation()}, scale()};
}

}  // namespace sonde::test
