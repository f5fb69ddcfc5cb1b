// Workloads that need no files.
#include <cmath>
#include <numbers>
#include <random>

#include "workload.hpp"

namespace sonde::bench {
namespace {

constexpr int rays_per_task = 40'000;
constexpr int volumes_per_task = 8'000;

enum class Solid : std::uint8_t { sphere, capsule, box, hull };

Vec3f stored(const Vec3& v) { return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)}; }

class Generator {
 public:
  /// Gives a place to query from, up to so far above the ground.
  using Place = std::function<Vec3(double)>;

  Generator() {
    for (std::size_t corners = 8; corners < 40; ++corners) {
      const Vec3 radii{between(0.4, 1), between(0.4, 1), between(0.4, 1)};
      std::vector<Vec3f> points(corners);
      for (Vec3f& point : points) {
        const Vec3 v = direction();
        point = stored({v.x * radii.x, v.y * radii.y, v.z * radii.z});
      }
      hulls_.push_back(ConvexHull::make(points).value());
    }
  }

  double between(double low, double high) { return std::uniform_real_distribution(low, high)(engine_); }
  std::size_t below(std::size_t count) { return engine_() % count; }

  Body prop(std::size_t index, const Vec3& position) {
    return {.type = index % 10 == 0 ? BodyType::dynamic : BodyType::static_body,
            .pose = {position, rotation()},
            .shapes = {{solid(static_cast<Solid>(below(4)), 1.5)}}};
  }

  std::vector<Task> tasks(const Place& place, double ray_length, double overlap_size, const Wanted& wanted) {
    std::vector<Task> made;
    const auto add = [&]<class Make>(const char* name, Mode mode, int count, const Make& make) {
      // Seeded anew, so that a task is the same whichever others are wanted.
      engine_.seed(std::hash<std::string>{}(name));
      if (wanted(name)) {
        std::vector<std::invoke_result_t<Make>> queries;
        std::generate_n(std::back_inserter(queries), count, make);
        made.push_back({name, mode, std::move(queries)});
      }
    };
    const auto ray = [&] { return Ray{place(4), direction(), ray_length}; };
    const auto add_sweeps = [&](const char* name, Solid kind) {
      add(name, Mode::closest, volumes_per_task, [&] {
        return Sweep{solid(kind, 1), {place(4), rotation()}, {1, 1, 1}, direction(), std::min(ray_length / 5, 20.0)};
      });
    };
    const auto add_overlaps = [&](const char* name, Mode mode, Solid kind) {
      add(name, mode, volumes_per_task,
          [&] { return Volume{solid(kind, overlap_size), {place(overlap_size), rotation()}}; });
    };
    add_overlaps("overlap_box", Mode::all, Solid::box);
    add_overlaps("overlap_capsule", Mode::any, Solid::capsule);
    add_overlaps("overlap_sphere", Mode::all, Solid::sphere);
    add("ray_all", Mode::all, rays_per_task, ray);
    add("ray_any", Mode::any, rays_per_task, ray);
    add("ray_closest", Mode::closest, rays_per_task, ray);
    add_sweeps("sweep_box", Solid::box);
    add_sweeps("sweep_capsule", Solid::capsule);
    add_sweeps("sweep_hull", Solid::hull);
    add_sweeps("sweep_sphere", Solid::sphere);
    return made;
  }

 private:
  double normal() { return std::normal_distribution()(engine_); }

  Vec3 direction() {
    const Vec3 v{normal(), normal(), normal()};
    return v / length(v);
  }

  Quat rotation() { return Quat::about(direction(), between(0, 2 * std::numbers::pi)); }

  Geometry solid(Solid kind, double size) {
    switch (kind) {
      case Solid::sphere:
        return Sphere{size * between(0.3, 1)};
      case Solid::capsule:
        return Capsule{size * between(0.2, 0.5), size * between(0.3, 1)};
      case Solid::box:
        return Box{Vec3{between(0.2, 1), between(0.2, 1), between(0.2, 1)} * size};
      case Solid::hull:
        break;
    }
    return hulls_[below(hulls_.size())];
  }

  std::mt19937_64 engine_;
  std::vector<ConvexHull> hulls_;
};

// Adds the patch `at(i, j)` for i and j from 0 to `cuts`. Its front is where growing i, crossed with growing j, points.
void add_patch(io::MeshArrays& mesh, std::uint32_t cuts, const std::function<Vec3(double, double)>& at) {
  const std::uint32_t side = cuts + 1;
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  for (std::uint32_t n = 0; n < side * side; ++n) {
    const std::uint32_t i = n % side;
    const std::uint32_t j = n / side;
    mesh.vertices.push_back(stored(at(i, j)));
    if (i > 0 && j > 0) {
      const std::uint32_t last = first + n;
      mesh.triangles.insert(mesh.triangles.end(),
                            {{last, last - 1, last - side}, {last - 1, last - side - 1, last - side}});
    }
  }
}

// Adds the faces of the cube from -1 to 1, bent by `shape`.
void add_cube(io::MeshArrays& mesh, std::uint32_t cuts, const std::function<Vec3(const Vec3&)>& shape) {
  for (const Vec3& out : {Vec3{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}) {
    const Vec3 u{out.z, out.x, out.y};
    add_patch(mesh, cuts, [&](double i, double j) {
      return shape(out + u * (2 * i / cuts - 1) + cross(out, u) * (2 * j / cuts - 1));
    });
  }
}

void add_block(io::MeshArrays& mesh, const Vec3& centre, const Vec3& half, std::uint32_t cuts) {
  add_cube(mesh, cuts, [&](const Vec3& v) { return centre + Vec3{v.x * half.x, v.y * half.y, v.z * half.z}; });
}

// Storeys of square rooms, with pillars and most of their walls.
io::MeshArrays rooms(int side, int storeys) {
  Generator generator;
  io::MeshArrays mesh;
  for (int n = 0; n < side * side * storeys; ++n) {
    const int row = n / side % side;
    const int storey = n / (side * side);
    const Vec3 centre{8.0 * (n % side), 5.0 * storey, 8.0 * row};
    add_block(mesh, centre, {4, 0.2, 4}, 2);
    add_block(mesh, centre + Vec3{generator.between(-3, 3), 2.5, generator.between(-3, 3)}, {0.3, 2.3, 0.3}, 1);
    add_block(mesh, centre + Vec3{4, 2.5, 0}, {0.2, 2.3, generator.between(2, 4)}, 1);
    add_block(mesh, centre + Vec3{0, 2.5, 4}, {generator.between(2, 4), 2.3, 0.2}, 1);
  }
  return mesh;
}

// A lumpy ball, as dense as a scan.
io::MeshArrays boulder() {
  io::MeshArrays mesh;
  add_cube(mesh, 72, [](const Vec3& v) {
    const Vec3 n = v / length(v);
    return n * (8 + 2 * std::sin(5 * n.x) * std::cos(4 * n.y + 1) + 0.5 * std::sin(17 * n.z + 9 * n.x));
  });
  return mesh;
}

double ground(double x, double z) {
  return 20 * std::sin(x / 61) * std::cos(z / 47) + 4 * std::sin(x / 13 + z / 19) +
         0.6 * std::sin(x / 2.3) * std::sin(z / 3.1);
}

Workload of_mesh(const io::MeshArrays& mesh, double ray_length, const Wanted& wanted) {
  return {{{.shapes = {{TriangleMesh::make(mesh.vertices, mesh.triangles).value()}}}},
          tasks_near(mesh, ray_length, wanted)};
}

Workload landscape(std::size_t houses, std::size_t prop_count, const Wanted& wanted) {
  constexpr std::uint32_t side = 351;
  Generator generator;
  const auto place = [&](double height) {
    const double x = generator.between(0, 2 * (side - 1));
    const double z = generator.between(0, 2 * (side - 1));
    return Vec3{x, ground(x, z) + height * generator.between(0.4, 1), z};
  };
  Workload workload{{{.shapes = {{HeightField::make(hill_grid(side)).value(), {}, {2, 1, 2}}}}}};
  const io::MeshArrays plan = rooms(1, 3);
  const TriangleMesh house = TriangleMesh::make(plan.vertices, plan.triangles).value();
  for (std::size_t i = 0; i < houses; ++i) {
    workload.bodies.push_back(
        {.pose = {place(-1), Quat::about({0, 1, 0}, generator.between(0, 6))}, .shapes = {{house}}});
  }
  for (std::size_t i = 0; i < prop_count; ++i) {
    workload.bodies.push_back(generator.prop(i, place(2)));
  }
  workload.tasks = generator.tasks(place, 300, 2, wanted);
  return workload;
}

}  // namespace

Workload props(std::size_t count, const Wanted& wanted) {
  Generator generator;
  const double side = 2 * std::sqrt(static_cast<double>(count));
  const auto place = [&](double /*height*/) {
    return Vec3{generator.between(0, side), generator.between(0, 30), generator.between(0, side)};
  };
  Workload workload;
  for (std::size_t i = 0; i < count; ++i) {
    workload.bodies.push_back(generator.prop(i, place(0)));
  }
  workload.tasks = generator.tasks(place, 100, 4, wanted);
  return workload;
}

io::MeshArrays hills(std::size_t triangles) {
  io::MeshArrays mesh;
  add_patch(mesh, static_cast<std::uint32_t>(std::ceil(std::sqrt(static_cast<double>(triangles) / 2))),
            [](double z, double x) { return Vec3{x, ground(x, z), z}; });
  return mesh;
}

HeightGrid hill_grid(std::uint32_t side) {
  HeightGrid grid{.columns = side, .rows = side};
  for (std::uint32_t n = 0; n < side * side; ++n) {
    const std::uint32_t row = n / side;
    grid.heights.push_back(static_cast<float>(ground(2.0 * (n % side), 2.0 * row)));
  }
  return grid;
}

std::vector<Task> tasks_near(const io::MeshArrays& mesh, double ray_length, const Wanted& wanted) {
  Generator generator;
  const auto place = [&](double height) {
    const TriangleIndices& corners = mesh.triangles[generator.below(mesh.triangles.size())];
    const Vec3 a = Vec3::from(mesh.vertices[corners[0]]);
    const Vec3 u = Vec3::from(mesh.vertices[corners[1]]) - a;
    const Vec3 v = Vec3::from(mesh.vertices[corners[2]]) - a;
    return a + (u + v) / 3 + cross(u, v) * (height * generator.between(0.4, 1) / length(cross(u, v)));
  };
  return generator.tasks(place, ray_length, 1, wanted);
}

Catalogue own_workloads() {
  return {{"props", [](const Wanted& wanted) { return props(20'000, wanted); }},
          {"rooms", [](const Wanted& wanted) { return of_mesh(rooms(8, 2), 100, wanted); }},
          {"boulder", [](const Wanted& wanted) { return of_mesh(boulder(), 50, wanted); }},
          {"terrain", [](const Wanted& wanted) { return landscape(0, 0, wanted); }},
          {"town", [](const Wanted& wanted) { return landscape(1000, 20'000, wanted); }}};
}

}  // namespace sonde::bench
