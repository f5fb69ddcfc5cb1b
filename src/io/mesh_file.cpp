#include "io/mesh_file.hpp"

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

#include "base/glm.hpp"

namespace sonde::io {
namespace detail {
namespace {

using glm::dmat3;
using glm::dmat4;
using glm::dvec3;
using sonde::detail::from_glm;
using sonde::detail::to_glm;

// Serves the checked bytes under a plain name, and a glTF file's buffers from its folder.
class MeshFiles final : public Assimp::DefaultIOSystem {
 public:
  MeshFiles(const Source& source, std::string bytes)
      : name_("sonde-mesh" + extension_of(source.path)), bytes_(std::move(bytes)), folder_(source.path.parent_path()) {}

  [[nodiscard]] const std::string& name() const { return name_; }

  bool Exists(const char* file) const override {
    std::error_code error;
    return file == name_ || is_regular_file(folder_ / name_in_uri(file), error);
  }

  Assimp::IOStream* Open(const char* file, const char* mode) override {
    if (file == name_) {
      return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()), bytes_.size());
    }
    return Exists(file) ? DefaultIOSystem::Open((folder_ / name_in_uri(file)).string().c_str(), mode) : nullptr;
  }

 private:
  std::string name_;
  std::string bytes_;
  std::filesystem::path folder_;
};

struct Node {
  std::string name;
  dmat4 transform;                           // To the file's root.
  std::shared_ptr<const MeshArrays> arrays;  // Shared by instances.
};

// Triangulating trusts the indices, and aborts if a reader has wrongly said that a mesh has polygons.
void prepare_to_triangulate(aiMesh& mesh) {
  mesh.mPrimitiveTypes = aiPrimitiveType_TRIANGLE;
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    if (face.mNumIndices > 3) {
      mesh.mPrimitiveTypes = aiPrimitiveType_POLYGON;
    }
    for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
      if (index >= mesh.mNumVertices) {
        throw Failure("a face uses vertex " + std::to_string(index) + " of " + std::to_string(mesh.mNumVertices));
      }
    }
  }
  if (mesh.mNumVertices > 0 && mesh.mVertices == nullptr) {
    throw Failure("a mesh has no positions");
  }
}

// Assimp drops a glTF triangle with a bad index. Its meshes come in an order of their own, so any count left will do.
void check_whole(const aiMesh& mesh, TriangleCounts& counts) {
  if (mesh.mNumFaces > 0 && mesh.mFaces[0].mNumIndices == 3 && counts.extract(mesh.mNumFaces).empty()) {
    throw Failure("mesh " + cited(mesh.mName.C_Str()) + " has an index beyond its " +
                  std::to_string(mesh.mNumVertices) + " vertices");
  }
}

void append(const aiMesh& mesh, MeshArrays& arrays) {
  const auto first = static_cast<std::uint32_t>(arrays.vertices.size());
  for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
    arrays.vertices.push_back({vertex.x, vertex.y, vertex.z});
  }
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    if (face.mNumIndices == 3) {
      arrays.triangles.push_back({first + face.mIndices[0], first + face.mIndices[1], first + face.mIndices[2]});
    }
  }
}

void append(const MeshArrays& part, const dmat4& transform, MeshArrays& arrays) {
  const auto first = static_cast<std::uint32_t>(arrays.vertices.size());
  for (const Vec3f& vertex : part.vertices) {
    const glm::vec3 moved(transform * glm::dvec4(to_glm(vertex), 1));
    arrays.vertices.push_back({moved.x, moved.y, moved.z});
  }
  const bool mirrors = glm::determinant(dmat3(transform)) < 0;
  for (const auto& [a, b, c] : part.triangles) {
    arrays.triangles.push_back({first + a, first + (mirrors ? c : b), first + (mirrors ? b : c)});
  }
}

// The nodes that hold meshes, parents first. A node's meshes are its materials' shares, and are joined again.
class NodeCollector {
 public:
  explicit NodeCollector(const aiScene& scene) : scene_(&scene) { visit(*scene.mRootNode, dmat4(1)); }

  std::vector<Node> nodes() && { return std::move(nodes_); }

 private:
  void visit(const aiNode& node, const dmat4& above) {
    const aiMatrix4x4& m = node.mTransformation;
    const dmat4 transform =
        above * dmat4(m.a1, m.b1, m.c1, 0, m.a2, m.b2, m.c2, 0, m.a3, m.b3, m.c3, 0, m.a4, m.b4, m.c4, 1);
    if (node.mNumMeshes > 0) {
      nodes_.push_back({node.mName.C_Str(), transform, joined({node.mMeshes, node.mMeshes + node.mNumMeshes})});
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      visit(*child, transform);
    }
  }

  std::shared_ptr<const MeshArrays> joined(const std::vector<unsigned>& meshes) {
    std::shared_ptr<MeshArrays>& arrays = joined_[meshes];
    if (!arrays) {
      arrays = std::make_shared<MeshArrays>();
      for (const unsigned mesh : meshes) {
        append(*scene_->mMeshes[mesh], *arrays);
      }
    }
    return arrays;
  }

  const aiScene* scene_;
  std::vector<Node> nodes_;
  std::map<std::vector<unsigned>, std::shared_ptr<MeshArrays>> joined_;
};

std::vector<Node> read_nodes(const Source& source) {
  CheckedMesh checked = read_checked_mesh(source);
  auto files = std::make_unique<MeshFiles>(source, std::move(checked.bytes));
  const std::string name = files->name();
  Assimp::Importer importer;
  importer.SetIOHandler(files.release());
  const aiScene* scene = importer.ReadFile(name, 0);
  if (scene != nullptr) {
    for (aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
      if (checked.triangle_counts) {
        check_whole(*mesh, *checked.triangle_counts);
      }
      prepare_to_triangulate(*mesh);
    }
    scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
  }
  if (scene == nullptr) {
    throw Failure(abridged(importer.GetErrorString(), 240));
  }
  std::vector<Node> nodes = scene->mRootNode == nullptr ? std::vector<Node>() : NodeCollector(*scene).nodes();
  for (Node& node : nodes) {
    // These are Assimp's words for "none".
    if (node.name.empty() || node.name == name || node.name == "defaultobject" || node.name.starts_with("<STL_")) {
      node.name = source.path.stem().string();
    }
  }
  return nodes;
}

MeshArrays read_arrays(const Source& source) {
  MeshArrays arrays;
  std::uint64_t elements = 0;
  const std::vector<Node> nodes = read_nodes(source);
  for (const Node& node : nodes) {
    elements += std::max(node.arrays->triangles.size(), node.arrays->vertices.size() / 3);
  }
  if (elements > limits::max_triangles) {
    throw Failure(
        "its instances add up to more than the limit of " + std::to_string(limits::max_triangles) + " triangles",
        ErrorCode::limit_exceeded);
  }
  for (const Node& node : nodes) {
    append(*node.arrays, node.transform, arrays);
  }
  return arrays;
}

bool has_area(const MeshArrays& arrays) {
  return std::ranges::any_of(arrays.triangles, [&](const TriangleIndices& corners) {
    const dvec3 a = to_glm(arrays.vertices[corners[0]]);
    return glm::cross(to_glm(arrays.vertices[corners[1]]) - a, to_glm(arrays.vertices[corners[2]]) - a) != dvec3(0);
  });
}

struct Placement {
  Quat rotation;
  Vec3 scale;
};

// A matrix as a scale and then a rotation, unless it shears or flattens.
std::optional<Placement> decompose(const dmat3& matrix) {
  constexpr double rounding = 1e-6;  // Files hold their matrices in floats.
  dvec3 scale(glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2]));
  scale.x *= glm::determinant(matrix) < 0 ? -1 : 1;
  const dmat3 axes(matrix[0] / scale.x, matrix[1] / scale.y, matrix[2] / scale.z);
  for (int i = 0; i < 3; ++i) {
    const double size = std::abs(scale[i]);
    if (!(size >= limits::min_scale && size <= limits::max_scale &&
          std::abs(glm::dot(axes[i], axes[(i + 1) % 3])) <= rounding)) {
      return std::nullopt;
    }
  }
  return Placement{from_glm(glm::normalize(glm::quat_cast(axes))), from_glm(scale)};
}

class BodyMaker {
 public:
  // None for a node with nothing to hit.
  std::optional<Body> make(const Node& node) {
    const dmat3 linear(node.transform);
    const std::optional<Placement> placement = decompose(linear);
    std::optional<TriangleMesh> mesh;
    if (placement) {
      const auto [shared, is_new] = meshes_.try_emplace(node.arrays.get());
      if (is_new) {
        shared->second = build(*node.arrays, node);
      }
      mesh = shared->second;
    } else {
      MeshArrays sheared;
      append(*node.arrays, dmat4(linear), sheared);
      mesh = build(sheared, node);
    }
    if (!mesh) {
      return std::nullopt;
    }
    return Body{.pose = {from_glm(dvec3(node.transform[3])), placement ? placement->rotation : Quat{}},
                .shapes = {{.geometry = *mesh, .scale = placement ? placement->scale : Vec3{1, 1, 1}}},
                .name = unique(node.name)};
  }

 private:
  static std::optional<TriangleMesh> build(const MeshArrays& arrays, const Node& node) {
    if (!has_area(arrays)) {
      return std::nullopt;
    }
    const Result<TriangleMesh> mesh = TriangleMesh::make(arrays.vertices, arrays.triangles);
    return unwrap(mesh ? mesh : located("node \"" + abridged(node.name) + "\"", mesh.error()));
  }

  // Mesh files may repeat a name; the second "wall" becomes "wall#2".
  std::string unique(const std::string& name) {
    std::string result = name;
    while (!uses_.emplace(result, 1).second) {
      result = name + "#" + std::to_string(++uses_[name]);
    }
    return result;
  }

  std::map<const MeshArrays*, std::optional<TriangleMesh>> meshes_;
  std::unordered_map<std::string, std::size_t> uses_;
};

}  // namespace

std::vector<BodyDescription> read_mesh_bodies(const Source& source) {
  std::vector<BodyDescription> bodies;
  BodyMaker maker;
  for (const Node& node : read_nodes(source)) {
    if (std::optional<Body> body = maker.make(node)) {
      bodies.push_back({std::move(*body)});
    }
  }
  if (bodies.empty()) {
    no_triangles();
  }
  return bodies;
}

}  // namespace detail

Result<MeshArrays> load_mesh_arrays(const Source& source) {
  return detail::guarded(source.path, [&] { return detail::read_arrays(source); });
}

Result<TriangleMesh> load_triangle_mesh(const Source& source, Sides sides) {
  return detail::guarded(source.path, [&] {
    const MeshArrays arrays = detail::read_arrays(source);
    if (arrays.triangles.empty()) {
      detail::no_triangles();
    }
    return detail::unwrap(TriangleMesh::make(arrays.vertices, arrays.triangles, sides));
  });
}

Result<ConvexHull> load_convex_hull(const Source& source) {
  return detail::guarded(source.path, [&] {
    const MeshArrays arrays = detail::read_arrays(source);
    std::vector<Vec3f> corners;
    for (const TriangleIndices& triangle : arrays.triangles) {
      for (const std::uint32_t index : triangle) {
        corners.push_back(arrays.vertices[index]);
      }
    }
    return detail::unwrap(ConvexHull::make(corners.empty() ? arrays.vertices : corners));
  });
}

}  // namespace sonde::io
