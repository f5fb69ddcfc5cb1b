#include "overlay.hpp"

#include <glm/common.hpp>
#include <unordered_set>

namespace sonde::app {
namespace {

const Colour ray_colour{1.0F, 0.85F, 0.1F};
const Colour sweep_colour{0.1F, 0.85F, 1.0F};
const Colour overlap_colour{1.0F, 0.4F, 0.9F};
const Colour point_colour{1.0F, 1.0F, 1.0F};
const Colour hit_colour{1.0F, 0.25F, 0.15F};
const Colour normal_colour{0.35F, 1.0F, 0.3F};
const Colour outline_colour{0.05F, 0.05F, 0.08F};

// More numbers than this would hide what they label.
constexpr std::size_t max_labels = 40;

Vec3 start_of(const Ray& ray) { return ray.origin; }
Vec3 start_of(const Point& point) { return point.position; }
Vec3 start_of(const auto& posed) { return posed.pose.position; }
Vec3 start_of(const io::Query& query) {
  return std::visit([](const auto& subject) { return start_of(subject); }, query.subject);
}

Shape shape_of(const auto& posed, const Vec3& shift = {}) {
  return {posed.geometry, {posed.pose.position + shift, posed.pose.rotation}, posed.scale};
}

// Mode *any* has no hit to show, so the nearest stands in for it.
std::vector<Hit> hits_to_show(const Queries& scene, const AnsweredQuery& item) {
  if (item.query.mode != Mode::any || !item.answer.hit) {
    return item.answer.hits;
  }
  io::Query again = item.query;
  again.mode = Mode::closest;
  return must(io::ask(scene, again)).hits;
}

class Painter {
 public:
  explicit Painter(Canvas& canvas) : canvas_(&canvas) {}

  void draw(const Ray& ray, const std::vector<Hit>& hits) {
    path(ray.origin, ray.origin + travel(ray, hits), ray_colour);
  }

  void draw(const Sweep& sweep, const std::vector<Hit>& hits) {
    ghost(shape_of(sweep), sweep_colour, 0.2);
    for (const Hit& hit : hits) {
      const Vec3 way = hit.distance < 0 ? hit.normal * -hit.distance : unit(sweep.direction) * hit.distance;
      ghost(shape_of(sweep, way), sweep_colour, 0.55);
    }
    path(sweep.pose.position, sweep.pose.position + travel(sweep, hits), sweep_colour);
  }

  void draw(const Volume& volume, const std::vector<Hit>& hits) {
    ghost(shape_of(volume), overlap_colour, 0.2);
    for (const Hit& hit : hits) {
      overlapped_.insert(hit.body.index + 1);
    }
  }

  void draw(const Point& point, const std::vector<Hit>& hits) {
    path(point.position, hits.empty() ? point.position : hits.front().position, point_colour);
  }

  // The arrow is as long on the screen wherever the hit is.
  void mark(const Hit& hit) {
    const double depth = canvas_->view().project(hit.position).depth;
    const Vec3 tip = hit.position + hit.normal * (50 * canvas_->pen() * canvas_->view().pixel_size(depth));
    canvas_->arrow(hit.position, tip, 3, normal_colour);
    dot(hit.position, hit_colour);
  }

  // Stripes leave a body's own colour and shading to be seen.
  void stripe_overlapped_bodies() {
    const auto band = static_cast<int>(4 * canvas_->pen());
    canvas_->for_each_in(0, 0, unlimited, unlimited, [&](int x, int y) {
      if ((x + y) / band % 3 == 0 && overlapped_.contains(canvas_->at(x, y).body)) {
        canvas_->blend(x, y, 0, overlap_colour, 0.6);
      }
    });
  }

 private:
  // As far as a block lets a cast go, or else to its end or out of the picture.
  [[nodiscard]] Vec3 travel(const auto& cast, const std::vector<Hit>& hits) const {
    const double last = hits.empty() ? 0 : std::max(hits.back().distance, 0.0);
    const bool stopped = !hits.empty() && hits.back().blocking;
    return unit(cast.direction) * (stopped ? last : std::min(cast.max_distance, last + 4 * canvas_->view().range()));
  }

  void dot(const Vec3& at, const Colour& colour) {
    canvas_->line(at, at, 10, outline_colour);
    canvas_->line(at, at, 7.5, colour);
  }

  void path(const Vec3& from, const Vec3& to, const Colour& colour) {
    canvas_->line(from, to, 4, outline_colour);
    canvas_->line(from, to, 2.5, colour);
    dot(from, colour);
  }

  // A see-through shape, denser toward its rim.
  void ghost(const Shape& shape, const Colour& colour, double opacity) {
    const View& view = canvas_->view();
    Spot low{unlimited, unlimited, unlimited};
    Spot high{-unlimited, -unlimited, -unlimited};
    for (const Vec3& corner : corners(shape)) {
      const Spot spot = view.project(corner);
      low = {std::min(low.x, spot.x), std::min(low.y, spot.y), std::min(low.depth, spot.depth)};
      high = {std::max(high.x, spot.x), std::max(high.y, spot.y), std::max(high.depth, spot.depth)};
    }
    if (high.depth <= 0) {
      return;
    }
    if (low.depth <= 0) {
      low = {0, 0};
      high = {unlimited, unlimited};
    }
    canvas_->for_each_in(low.x, low.y, high.x + 1, high.y + 1, [&](int x, int y) {
      const Ray ray = view.ray(x + 0.5, y + 0.5);
      if (const Result<Hit> hit = raycast(shape, ray); hit && !hit->initial_overlap) {
        const double rim = std::pow(1 + sonde::dot(hit->normal, ray.direction), 2);
        const auto light = static_cast<float>(0.8 + 0.25 * hit->normal.y + 0.1 * hit->normal.z);
        canvas_->blend(x, y, view.project(hit->position).depth, colour * light, std::lerp(opacity, 0.95, rim));
      }
    });
  }

  Canvas* canvas_;
  std::unordered_set<std::uint32_t> overlapped_;
};

void draw_key(Canvas& canvas) {
  double x = 10 * canvas.pen();
  for (const auto& [word, colour] : {std::pair{"ray", ray_colour},
                                     {"sweep", sweep_colour},
                                     {"overlap", overlap_colour},
                                     {"closest point", point_colour},
                                     {"hit", hit_colour},
                                     {"normal", normal_colour}}) {
    x += canvas.label(x, canvas.view().height() - 28 * canvas.pen(), word, colour) + 4 * canvas.pen();
  }
}

}  // namespace

std::vector<Vec3> landmarks(const AnsweredQuery& item) {
  std::vector<Vec3> points{start_of(item.query)};
  std::visit(
      [&](const auto& subject) {
        if constexpr (requires { subject.geometry; }) {
          points = corners(shape_of(subject));
        }
      },
      item.query.subject);
  if (!std::holds_alternative<Volume>(item.query.subject)) {
    for (const Hit& hit : item.answer.hits) {
      points.push_back(hit.position);
    }
  }
  return points;
}

void draw_queries(Canvas& canvas, const Queries& scene, std::span<const AnsweredQuery> queries) {
  Painter painter(canvas);
  Progress progress("drawing queries");
  std::vector<Hit> marks;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    const std::vector<Hit> hits = hits_to_show(scene, queries[i]);
    std::visit([&](const auto& subject) { painter.draw(subject, hits); }, queries[i].query.subject);
    if (!std::holds_alternative<Volume>(queries[i].query.subject)) {
      marks.insert(marks.end(), hits.begin(), hits.end());
    }
    progress.update(i, queries.size());
  }
  painter.stripe_overlapped_bodies();
  for (const Hit& hit : marks) {
    painter.mark(hit);
  }

  const std::array colours{ray_colour, sweep_colour, overlap_colour, point_colour};
  for (const AnsweredQuery& item : queries.first(queries.size() <= max_labels ? queries.size() : 0)) {
    if (const Spot spot = canvas.view().project(start_of(item.query)); spot.depth > 0) {
      canvas.label(spot.x + 7 * canvas.pen(), spot.y - 22 * canvas.pen(), std::to_string(item.line),
                   colours.at(item.query.subject.index()));
    }
  }
  draw_key(canvas);
}

}  // namespace sonde::app
