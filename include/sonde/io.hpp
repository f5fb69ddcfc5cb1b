// Scene, mesh, image and query files, to and from plain descriptions. Link sonde::io.
// An error's message names the file and the place in it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "sonde/scene.hpp"

namespace sonde::limits {
inline constexpr std::size_t max_file_bytes = std::size_t{1} << 31U;  ///< Of any file that is read whole.
inline constexpr std::size_t max_line_bytes = std::size_t{1} << 26U;  ///< Of one query.
inline constexpr int max_nesting = 64;                                ///< Of JSON arrays and objects.
inline constexpr int max_node_depth = 1024;                           ///< Of the tree of nodes in a mesh file.
}  // namespace sonde::limits

namespace sonde::io {

/// A file on disk, or one that is already in memory.
struct Source {
  /// Its extension gives the format, and the files that it names are found from its folder.
  std::filesystem::path path{};
  /// The contents, if they are not to be read from `path`. Needed only during the call.
  std::optional<std::string_view> bytes{};
};

/// What `TriangleMesh::make` and `ConvexHull::make` take.
struct MeshArrays {
  std::vector<Vec3f> vertices{};
  std::vector<TriangleIndices> triangles{};
};

/// All of a glTF, GLB, OBJ, STL or PLY file, with its nodes' transforms applied. The points of a cloud, and other
/// stray points and lines, give vertices only.
Result<MeshArrays> load_mesh_arrays(const Source& source);
/// The triangles of such a file.
Result<TriangleMesh> load_triangle_mesh(const Source& source, Sides sides = Sides::front);
/// The hull of such a file's triangles or, if it has none, of its points.
Result<ConvexHull> load_convex_hull(const Source& source);
/// An image as heights from 0 to 1. Its top row is z = 0.
Result<HeightGrid> load_height_grid(const Source& source);

/// The `world` of a scene file. What the file leaves out keeps the world's default.
struct WorldDescription {
  std::optional<Vec3> gravity{};
  std::optional<double> fixed_time_step{};
  std::optional<double> max_sum_time_step{};
  std::optional<double> length_unit{};
};

/// A body of a scene file: what a scene knows of it, and what only a world does.
struct BodyDescription {
  Body body{};  ///< Its name is unique in the file, and its rotations are normalised.
  bool simulated = true;
  int collision_group = 0;           ///< 0 to 31.
  std::uint32_t ignored_groups = 0;  ///< Bit n stands for group n.
  std::optional<double> mass{};
  std::optional<double> friction{};
  std::optional<double> restitution{};
  Vec3 linear_velocity{};
  Vec3 angular_velocity{};
  Vec3 movement{};  ///< A character's velocity.
};

/// A raycaster of a scene file. Bodies are indices into `SceneDescription::bodies`.
struct RaycasterDescription {
  std::string name{};                 ///< Unique among the raycasters.
  std::optional<std::size_t> body{};  ///< Its parent.
  Pose pose{};                        ///< Within that parent.
  Vec3 direction{0, 0, -1};
  double max_distance = 100;
  bool enabled = true;
  bool include_static = true;
  bool include_dynamic = true;
  bool exclude_parent_body = true;
  std::vector<std::size_t> excluded_bodies{};
};

/// The geometries that a scene file names.
using NamedGeometries = std::map<std::string, Geometry, std::less<>>;

/// All that a scene file says.
struct SceneDescription {
  std::filesystem::path path{};  ///< Of that file.
  WorldDescription world{};
  NamedGeometries geometries{};
  std::vector<BodyDescription> bodies{};
  std::vector<RaycasterDescription> raycasters{};
};

/// Reads a scene file, or a mesh file, each of whose nodes becomes a static body of that name.
Result<SceneDescription> load_scene(const Source& source);

/// Adds all of the bodies or, if one is bad, none. The ids are in the order of `description.bodies`.
Result<std::vector<BodyId>> add_bodies(Scene& scene, const SceneDescription& description);

/// One line of a query file.
struct Query {
  std::variant<Ray, Sweep, Volume, Point> subject{};  ///< A raycast, sweep, overlap or closest point.
  Mode mode = Mode::closest;
  std::shared_ptr<const Filter> options{};  ///< None if the line sets none.
  BodyId explain{};                         ///< The body to explain, if any.

  [[nodiscard]] const Filter& filter() const { return options ? *options : no_filter; }
};

/// What a query found.
struct Answer {
  bool hit = false;
  std::vector<Hit> hits{};  ///< None in mode *any*. An overlap sets only `body`, `shape` and `user_data`.
  std::optional<Explanation> explanation{};
};

/// Puts a query to a scene, snapshot or world.
Result<Answer> ask(const Queries& scene, const Query& query);

/// Reads queries and writes answers, a line of JSON each, in which bodies and geometries go by name.
class QueryFormat {
 public:
  /// Takes the names that the bodies of `scene` have now. A query's `file` is found from `folder`.
  explicit QueryFormat(const Queries& scene, NamedGeometries geometries = {}, std::filesystem::path folder = {});

  /// Reads one line. A blank one gives neither a query nor an error.
  [[nodiscard]] Result<Query> read(std::string_view line);
  /// The answer's line, with no line break. Numbers read back to the same bits.
  [[nodiscard]] std::string write(const Query& query, const Answer& answer) const;
  /// The line that answers a bad query.
  [[nodiscard]] static std::string write(const Error& error);
  /// The name of one of those bodies.
  [[nodiscard]] std::string_view name(BodyId body) const;

 private:
  NamedGeometries geometries_;
  std::filesystem::path folder_;
  std::unordered_map<std::string, BodyId> bodies_;
  std::unordered_map<BodyId, std::string> names_;
  std::map<std::string, Geometry, std::less<>> loaded_;  // So that a file is read once, not once a line.
};

/// One hit as a JSON object, as answers have it.
std::string to_json(const Hit& hit, std::string_view body_name);

}  // namespace sonde::io
