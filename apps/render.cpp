// `sonde render`: a picture of what queries see, made with the queries themselves.
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <iostream>
#include <mutex>
#include <numbers>

#include "commands.hpp"
#include "overlay.hpp"
#include "sonde/batch.hpp"

namespace sonde::app {
namespace {

// Back faces are seen through, as queries pass through them, which opens a level's roof and near walls. One is shown
// only where no front face lies behind it.
Result<Hit> look(const Queries& scene, const Ray& ray) {
  static const Filter fronts{.ignore_initial_overlap = true};
  static const Filter backs{.both_sides = true, .ignore_initial_overlap = true};
  Result<Hit> hit = scene.raycast(ray, fronts);
  return hit || hit.error() ? hit : scene.raycast(ray, backs);
}

class Shader {
 public:
  Shader(const Queries& scene, const View& view) : scene_(&scene), view_(view) {
    for (const BodyId id : scene.bodies()) {
      const Body body = must(scene.body(id));
      paints_.resize(std::max<std::size_t>(paints_.size(), id.index + 1));
      paints_[id.index] = paint_of(body, id.index);
    }
    // Over the viewer's left shoulder, so that the faces in view are lit and their shadows show.
    const Vec3 ahead = view.ray(0.5 * view.width(), view.height()).direction;
    sun_ = unit(unit({ahead.z, 0, -ahead.x}) * 0.55 - unit({ahead.x, 0, ahead.z}) * 0.35 + Vec3{0, 1, 0});
  }

  [[nodiscard]] Pixel shade(int x, int y) const {
    const float down = static_cast<float>(y) / static_cast<float>(view_.height());
    const Colour sky = glm::mix(Colour(0.10F, 0.12F, 0.17F), Colour(0.19F, 0.22F, 0.28F), down);
    const Ray ray = view_.ray(x + 0.5, y + 0.5);
    const Result<Hit> hit = look(*scene_, ray);
    if (!hit) {
      return {sky};
    }
    const Paint& paint = paints_[hit->body.index];
    Colour colour = paint.colour * light(*hit, ray);
    if (hit->back_face && !paint.has_backs) {
      colour = glm::mix(sky, colour, 0.3F);
    } else if (hit->shape && paint.planes.at(*hit->shape)) {
      const double haze = std::clamp(hit->distance / view_.range() / 4 - 0.3, 0.0, 1.0);
      colour = glm::mix(colour * chequer(hit->position), sky, static_cast<float>(haze));
    }
    return {colour, static_cast<float>(view_.project(hit->position).depth),
            glm::vec3(hit->normal.x, hit->normal.y, hit->normal.z), hit->body.index + 1};
  }

 private:
  struct Paint {
    Colour colour{};
    bool has_backs = false;
    std::vector<bool> planes{};  // By shape number.
  };

  // Static bodies are muted and moving ones bright; hues a golden angle apart tell neighbours apart.
  static Paint paint_of(const Body& body, std::uint32_t index) {
    const auto hue = static_cast<float>(std::fmod(0.1 + index * (std::numbers::phi - 1), 1));
    const Colour pure = glm::clamp(glm::abs(6.0F * glm::fract(hue + Colour(3, 2, 1) / 3.0F) - 3.0F) - 1.0F, 0.0F, 1.0F);
    Paint paint{glm::mix(Colour(0.86F), pure, body.type == BodyType::static_body ? 0.2F : 0.6F)};
    for (const Shape& shape : body.shapes) {
      const auto* mesh = std::get_if<TriangleMesh>(&shape.geometry);
      paint.has_backs |= mesh != nullptr && mesh->is_double_sided();
      paint.planes.push_back(std::holds_alternative<Plane>(shape.geometry));
    }
    return paint;
  }

  [[nodiscard]] float light(const Hit& hit, const Ray& ray) const {
    double sunlight = std::max(dot(hit.normal, sun_), 0.0);
    if (sunlight > 0) {
      // Cast from the sun, so that what is seen through casts no shadow either.
      const Vec3 lifted = hit.position + hit.normal * view_.pixel_size(hit.distance);
      const double reach = 2 * view_.range();
      sunlight *= scene_->raycast_any({lifted + sun_ * reach, -sun_, reach}, shadows_) ? 0.3 : 1;
    }
    return static_cast<float>(0.3 + 0.08 * hit.normal.y + 0.48 * sunlight - 0.2 * dot(hit.normal, ray.direction));
  }

  // Squares whose side is a power of ten give a plane its scale.
  [[nodiscard]] float chequer(const Vec3& at) const {
    const double side = std::pow(10, std::round(std::log10(view_.range() / 25)));
    const double sum = std::floor(at.x / side + 1e-3) + std::floor(at.y / side + 1e-3) + std::floor(at.z / side + 1e-3);
    return std::fmod(sum, 2) == 0 ? 0.66F : 0.62F;
  }

  const Queries* scene_;
  View view_;
  Vec3 sun_;
  Filter shadows_{.ignore_initial_overlap = true};
  std::vector<Paint> paints_;  // By body index.
};

void shade(Canvas& canvas, const Queries& scene) {
  const Shader shader(scene, canvas.view());
  const auto rows = static_cast<std::size_t>(canvas.view().height());
  Progress progress("rendering");
  std::mutex mutex;
  std::size_t done = 0;
  ThreadPool().run(rows, [&](std::size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < canvas.view().width(); ++x) {
      canvas.at(x, y) = shader.shade(x, y);
    }
    const std::scoped_lock lock(mutex);
    progress.update(++done, rows);
  });
}

// Darkens where bodies meet, surfaces fold, or one lies in front of another.
void outline(Canvas& canvas) {
  const auto is_edge = [](const Pixel& before, const Pixel& here, const Pixel& after) {
    // The inverse of depth changes evenly across a flat face.
    const float bend = std::abs(here.depth / before.depth + here.depth / after.depth - 2);
    return before.body != after.body || glm::dot(before.normal, after.normal) < 0.75F || bend > 0.004F;
  };
  canvas.for_each_in(1, 1, canvas.view().width() - 1, canvas.view().height() - 1, [&](int x, int y) {
    Pixel& here = canvas.at(x, y);
    if (here.body != 0 && (is_edge(canvas.at(x - 1, y), here, canvas.at(x + 1, y)) ||
                           is_edge(canvas.at(x, y - 1), here, canvas.at(x, y + 1)))) {
      here.colour *= 0.6F;
    }
  });
}

std::optional<Vec3> position_of(const std::vector<double>& xyz, const std::string& option) {
  if (!std::ranges::all_of(xyz, [](double value) { return std::abs(value) <= limits::max_position; })) {
    throw std::runtime_error(option + " must be finite, and within the limit on positions");
  }
  return xyz.empty() ? std::nullopt : std::optional(Vec3{xyz.at(0), xyz.at(1), xyz.at(2)});
}

// A level that winds about fills little of its box, so meshes are framed by their vertices while those are few.
std::vector<Vec3> extent_of(const Shape& shape, const Pose& parent, std::size_t points_so_far) {
  const auto* mesh = std::get_if<TriangleMesh>(&shape.geometry);
  if (mesh == nullptr || points_so_far > 1'000'000) {
    return corners(shape, parent);
  }
  std::vector<Vec3> points;
  const Pose pose = parent * shape.pose;
  for (const Triangle& triangle : mesh->triangles()) {
    for (const Vec3f& v : triangle.vertices) {
      points.push_back(pose.position +
                       pose.rotation * Vec3{v.x * shape.scale.x, v.y * shape.scale.y, v.z * shape.scale.z});
    }
  }
  return points;
}

View choose_view(const RenderOptions& options, const io::SceneDescription& scene,
                 std::span<const AnsweredQuery> queries) {
  if (!(options.field_of_view >= 0.01 && options.field_of_view <= 179)) {
    throw std::runtime_error("--fov must be from 0.01 to 179 degrees");
  }
  std::vector<Vec3> points;
  const auto include = [&](const std::vector<Vec3>& more) { points.insert(points.end(), more.begin(), more.end()); };
  for (const io::BodyDescription& item : scene.bodies) {
    for (const Shape& shape : item.body.shapes) {
      if (item.body.type != BodyType::trigger && item.body.enabled) {
        include(extent_of(shape, item.body.pose, points.size()));
      }
    }
  }
  for (const AnsweredQuery& item : queries) {
    include(landmarks(item));
  }
  if (points.empty()) {
    points.push_back(scene.bodies.empty() ? Vec3{} : scene.bodies.front().body.pose.position);
  }
  const Lens lens{options.size.at(0), options.size.at(1), options.field_of_view * std::numbers::pi / 180};
  return View::framing(lens, points, position_of(options.camera, "--camera"), position_of(options.target, "--target"));
}

void print_pick(const Queries& scene, const View& view, int x, int y) {
  if (x < 0 || y < 0 || x >= view.width() || y >= view.height()) {
    throw std::runtime_error("--pick " + std::to_string(x) + "," + std::to_string(y) + " is outside the picture of " +
                             std::to_string(view.width()) + " by " + std::to_string(view.height()) + " pixels");
  }
  io::Answer answer;
  if (Result<Hit> hit = look(scene, view.ray(x + 0.5, y + 0.5)); hit || hit.error()) {
    answer = {.hit = true, .hits = {must(std::move(hit))}};
  }
  std::cout << io::QueryFormat(scene).write({}, answer) << '\n';
}

}  // namespace

int render(const RenderOptions& options) {
  if (options.output.empty() && options.pick.empty()) {
    throw std::runtime_error("render needs -o OUT.png, or --pick X,Y");
  }
  for (const std::string& input : {options.scene, options.queries}) {
    if (std::error_code missing; std::filesystem::equivalent(input, options.output, missing)) {
      throw std::runtime_error(options.output + ": the picture would replace this input");
    }
  }
  const io::SceneDescription description = must(io::load_scene({options.scene}));
  const Snapshot scene = make_scene(description).snapshot();
  int status = 0;
  std::vector<AnsweredQuery> queries;
  if (!options.queries.empty()) {
    queries = QueryFile(options.queries, scene, description.geometries).answer_all(status);
  }
  const View view = choose_view(options, description, queries);
  if (!options.pick.empty()) {
    print_pick(scene, view, options.pick.at(0), options.pick.at(1));
  }
  if (!options.output.empty()) {
    Canvas canvas(view);
    shade(canvas, scene);
    outline(canvas);
    if (!queries.empty()) {
      draw_queries(canvas, scene, queries);
    }
    canvas.save(options.output);
  }
  return status;
}

}  // namespace sonde::app
