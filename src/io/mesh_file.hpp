// Mesh files, which Assimp reads.
#pragma once

#include <optional>
#include <set>

#include "io/files.hpp"

namespace sonde::io::detail {

/// The formats, for messages.
inline constexpr const char* mesh_formats = "a .gltf, .glb, .obj, .stl or .ply file";

/// Whether the path has the extension of one of those.
bool is_mesh_file(const std::filesystem::path& path);

/// The name of the file that a glTF URI stands for, in which "%20" is a space.
std::string name_in_uri(std::string_view uri);

[[noreturn]] inline void no_triangles() { throw Failure("the file has no triangles"); }

using TriangleCounts = std::multiset<std::uint32_t>;

struct CheckedMesh {
  std::string bytes;
  std::optional<TriangleCounts> triangle_counts{};  ///< Of a glTF file, what each of its primitives should come to.
};

/// The bytes of a mesh file, fit for Assimp: it trusts the sizes in headers, recurses to any depth, and reads some
/// truncated files without complaint, so those are refused here.
CheckedMesh read_checked_mesh(const Source& source);

/// A static body for each node that has triangles. Instances share their mesh.
std::vector<BodyDescription> read_mesh_bodies(const Source& source);

}  // namespace sonde::io::detail
