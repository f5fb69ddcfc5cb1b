#include <algorithm>

#include "bvh/build.hpp"
#include "geometry/form.hpp"

namespace sonde {

using namespace detail;

namespace {

// Stores a leaf's triangles. Spare lanes repeat the first, so that they hold ordinary numbers.
TrianglePack pack_of(std::span<const BuildItem> leaf, std::span<const Vec3f> vertices,
                     std::span<const TriangleIndices> triangles) {
  TrianglePack pack{};
  for (unsigned lane = 0; lane < width; ++lane) {
    const std::uint32_t number = leaf[lane < leaf.size() ? lane : 0].id;
    pack.numbers[lane] = number;
    for (unsigned corner = 0; corner < 3; ++corner) {
      const Vec3f& vertex = vertices[triangles[number][corner]];
      pack.corners[corner][0][lane] = vertex.x;
      pack.corners[corner][1][lane] = vertex.y;
      pack.corners[corner][2][lane] = vertex.z;
    }
  }
  return pack;
}

Samples middles_of(const TrianglePack& pack) {
  Samples middles{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (unsigned lane = 0; lane < width; ++lane) {
      const auto corner = [&](std::size_t i) { return double{pack.corners[i][axis][lane]}; };
      middles.rows[axis][lane] = static_cast<float>((corner(0) + corner(1) + corner(2)) * (1.0 / 3));
    }
  }
  return middles;
}

// Children come after their parents. A slot with no child repeats the first.
std::vector<Samples> samples_of(const MeshData& mesh) {
  std::vector<Samples> samples(mesh.nodes.size());
  for (std::size_t index = samples.size(); index-- > 0;) {
    const Node& node = mesh.nodes[index];
    for (unsigned slot = 0; slot < width; ++slot) {
      const unsigned source = node.children[slot] == no_ref ? 0 : slot;
      const Ref child = node.children[source];
      const Samples below = (child & leaf_bit) != 0 ? middles_of(mesh.packs[MeshData::pack_of(child)]) : samples[child];
      const glm::vec3 middle = node.box(source).centre();
      Row distances{};
      for (unsigned lane = 0; lane < width; ++lane) {
        const glm::vec3 way = glm::vec3(below.rows[0][lane], below.rows[1][lane], below.rows[2][lane]) - middle;
        distances[lane] = glm::dot(way, way);
      }
      const auto nearest = static_cast<std::size_t>(std::ranges::min_element(distances) - distances.begin());
      for (std::size_t axis = 0; axis < 3; ++axis) {
        samples[index].rows[axis][slot] = below.rows[axis][nearest];
      }
    }
  }
  return samples;
}

float median_leaf_size(std::span<const Node> nodes) {
  std::vector<float> sizes;
  for (const Node& node : nodes) {
    for (unsigned slot = 0; slot < width; ++slot) {
      if (const Ref child = node.children[slot]; (child & leaf_bit) != 0 && child != no_ref) {
        const dvec3 half = node.box(slot).half();
        sizes.push_back(static_cast<float>(half.x + half.y + half.z));
      }
    }
  }
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, middle);
  return *middle;
}

}  // namespace

Result<TriangleMesh> TriangleMesh::make(std::span<const Vec3f> vertices, std::span<const TriangleIndices> triangles,
                                        Sides sides) {
  if (triangles.size() > limits::max_triangles) {
    return invalid("the number of triangles", std::to_string(triangles.size()),
                   "at most " + std::to_string(limits::max_triangles), ErrorCode::limit_exceeded);
  }
  if (Error error = check_points("vertex", vertices)) {
    return error;
  }
  std::vector<BuildItem> items;
  items.reserve(triangles.size());
  Aabb bounds;
  for (std::uint32_t number = 0; number < triangles.size(); ++number) {
    BuildItem item{.box = {}, .id = number};
    for (const std::uint32_t index : triangles[number]) {
      if (index >= vertices.size()) {
        return invalid("an index of triangle " + std::to_string(number), std::to_string(index),
                       "less than the number of vertices, " + std::to_string(vertices.size()));
      }
      item.box.grow(Aabb::at(vertices[index]));
    }
    const auto corner = [&](unsigned i) { return to_glm(vertices[triangles[number][i]]); };
    if (squared(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) > 0) {
      items.push_back(item);
      bounds.grow(item.box);
    }
  }
  if (items.empty()) {
    return Error{ErrorCode::invalid_argument, "the mesh has no triangles with an area"};
  }
  auto mesh = std::make_shared<MeshData>();
  mesh->double_sided = sides == Sides::both;
  mesh->set_bounds(bounds);
  std::vector<std::span<const BuildItem>> leaves;
  mesh->nodes = build_tree(items, width, [&](std::span<const BuildItem> leaf) {
    leaves.push_back(leaf);
    return static_cast<Ref>((leaves.size() - 1) * width + leaf.size() - 1);
  });
  mesh->packs.reserve(leaves.size());
  for (const auto& leaf : leaves) {
    mesh->packs.push_back(pack_of(leaf, vertices, triangles));
  }
  mesh->samples = samples_of(*mesh);
  mesh->leaf_size = median_leaf_size(mesh->nodes);
  return TriangleMesh(std::move(mesh));
}

std::vector<Triangle> TriangleMesh::triangles() const {
  std::vector<Triangle> all;
  for (const TrianglePack& pack : data_->packs) {
    for (unsigned lane = 0; lane < width && (lane == 0 || pack.numbers[lane] != pack.numbers[0]); ++lane) {
      all.push_back({{pack.corner(0, lane), pack.corner(1, lane), pack.corner(2, lane)}, pack.numbers[lane]});
    }
  }
  std::ranges::sort(all, {}, &Triangle::number);
  return all;
}

bool TriangleMesh::is_double_sided() const { return data_->double_sided; }

}  // namespace sonde
