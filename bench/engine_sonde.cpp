// Sonde, through its public calls, and the conversions of its geometry that the peers share.
#include <tuple>

#include "engine.hpp"

namespace sonde::bench {
namespace {

class Sonde final : public MovingEngine {
 public:
  Sonde(const std::vector<Body>& bodies, const Filter& filter) : filter_(filter) {
    ids_ = each(bodies, [&](const Body& body) { return scene_.add(body).value(); });
    published_ = scene_.snapshot();
  }

  Pass prepare(const Task& task) override {
    return std::visit([&](const auto& queries) { return pass(queries, task.mode); }, task.queries);
  }

  void move(std::span<const Move> moves) override {
    poses_.clear();
    for (const Move& move : moves) {
      poses_.push_back({ids_[move.body], move.pose});
    }
    scene_.set_poses(poses_);
  }

  // The last snapshot is held until the new one is there, as a reader on another thread would hold it.
  void end_frame() override { published_ = scene_.snapshot(); }

 private:
  // Like the peers, mode *all* fills a buffer that is used again, and falls back on allocating if that is too small.
  template <class Query, class Item, class Ask>
  static Pass pass_of_all(const std::vector<Query>& queries, std::vector<Item> buffer, Ask ask) {
    return pass_over(queries, [buffer = std::move(buffer), ask](const Query& query) mutable {
      const auto hits = ask(query, std::span(buffer));
      return hits.truncated() ? ask(query).size() : hits.size();
    });
  }

  Pass pass(const std::vector<Ray>& rays, Mode mode) const {
    if (mode == Mode::any) {
      return pass_over(rays, [this](const Ray& ray) { return static_cast<bool>(scene_.raycast_any(ray, filter_)); });
    }
    if (mode == Mode::closest) {
      return pass_over(rays, [this](const Ray& ray) { return scene_.raycast(ray, filter_).has_value(); });
    }
    return pass_of_all(rays, std::vector<Hit>(256),
                       [this](const Ray& ray, auto... buffer) { return scene_.raycast_all(ray, filter_, buffer...); });
  }

  Pass pass(const std::vector<Sweep>& sweeps, Mode mode) const {
    if (mode == Mode::any) {
      return pass_over(sweeps, [this](const Sweep& s) { return static_cast<bool>(scene_.sweep_any(s, filter_)); });
    }
    if (mode == Mode::closest) {
      return pass_over(sweeps, [this](const Sweep& s) { return scene_.sweep(s, filter_).has_value(); });
    }
    return pass_of_all(sweeps, std::vector<Hit>(256),
                       [this](const Sweep& s, auto... buffer) { return scene_.sweep_all(s, filter_, buffer...); });
  }

  Pass pass(const std::vector<Volume>& volumes, Mode mode) const {
    if (mode == Mode::any) {
      return pass_over(volumes, [this](const Volume& v) { return static_cast<bool>(scene_.overlap_any(v, filter_)); });
    }
    return pass_of_all(volumes, std::vector<Overlap>(256),
                       [this](const Volume& v, auto... buffer) { return scene_.overlap_all(v, filter_, buffer...); });
  }

  Filter filter_;
  Scene scene_;
  Snapshot published_;
  std::vector<BodyId> ids_;
  std::vector<BodyPose> poses_;
};

}  // namespace

std::unique_ptr<MovingEngine> make_sonde(const std::vector<Body>& bodies, const Filter& filter) {
  return std::make_unique<Sonde>(bodies, filter);
}

io::MeshArrays surface_of(const Geometry& geometry) {
  std::vector<Triangle> triangles;
  const auto* mesh = std::get_if<TriangleMesh>(&geometry);
  if (mesh != nullptr) {
    triangles = mesh->triangles();
  } else if (const auto* field = std::get_if<HeightField>(&geometry)) {
    triangles = field->triangles();
  }
  io::MeshArrays arrays;
  std::map<std::tuple<float, float, float>, std::uint32_t> numbers;
  const auto number_of = [&](const Vec3f& v) {
    const auto [entry, added] = numbers.try_emplace({v.x, v.y, v.z}, static_cast<std::uint32_t>(numbers.size()));
    if (added) {
      arrays.vertices.push_back(v);
    }
    return entry->second;
  };
  for (const Triangle& triangle : triangles) {
    const auto& [a, b, c] = triangle.vertices;
    arrays.triangles.push_back({number_of(a), number_of(b), number_of(c)});
    if (mesh != nullptr && mesh->is_double_sided()) {
      arrays.triangles.push_back({number_of(a), number_of(c), number_of(b)});
    }
  }
  return arrays;
}

const void* shared_data(const Geometry& geometry) {
  return std::visit(
      [](const auto& alternative) -> const void* {
        if constexpr (requires { alternative.data(); }) {
          return &alternative.data();
        } else {
          return nullptr;
        }
      },
      geometry);
}

}  // namespace sonde::bench
