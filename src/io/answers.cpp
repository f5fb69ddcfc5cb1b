// Answering a query that was read from a file, and writing the answer.
#include <array>
#include <cmath>

#include "io/json.hpp"

namespace sonde::io {
namespace {

using detail::json_string;

Result<Answer> answer_from(const AnyHit& found) {
  return found.error() ? Result<Answer>(found.error()) : Answer{.hit = static_cast<bool>(found)};
}

Result<Answer> answer_from(const Result<Hit>& found) {
  if (found.error()) {
    return found.error();
  }
  return found ? Answer{.hit = true, .hits = {*found}} : Answer{};
}

Result<Answer> answer_from(const Hits& found) {
  return found.error() ? Result<Answer>(found.error())
                       : Answer{.hit = !found.empty(), .hits = {found.begin(), found.end()}};
}

Result<Answer> answer_from(const Overlaps& found) {
  if (found.error()) {
    return found.error();
  }
  Answer answer{.hit = !found.empty()};
  for (const Overlap& overlap : found) {
    answer.hits.push_back({.body = overlap.body, .shape = overlap.shape, .user_data = overlap.user_data});
  }
  return answer;
}

Result<Answer> run(const Queries& scene, const Ray& ray, const Filter& filter, Mode mode) {
  if (mode == Mode::any) {
    return answer_from(scene.raycast_any(ray, filter));
  }
  return mode == Mode::all ? answer_from(scene.raycast_all(ray, filter)) : answer_from(scene.raycast(ray, filter));
}

Result<Answer> run(const Queries& scene, const Sweep& sweep, const Filter& filter, Mode mode) {
  if (mode == Mode::any) {
    return answer_from(scene.sweep_any(sweep, filter));
  }
  return mode == Mode::all ? answer_from(scene.sweep_all(sweep, filter)) : answer_from(scene.sweep(sweep, filter));
}

Result<Answer> run(const Queries& scene, const Volume& volume, const Filter& filter, Mode mode) {
  return mode == Mode::any ? answer_from(scene.overlap_any(volume, filter))
                           : answer_from(scene.overlap_all(volume, filter));
}

Result<Answer> run(const Queries& scene, const Point& point, const Filter& filter, Mode /*mode*/) {
  return answer_from(scene.closest_point(point, filter));
}

Result<Explanation> explain(const Queries& scene, const Query& query) {
  return std::visit(
      [&](const auto& subject) {
        if constexpr (requires { subject.direction; }) {
          return scene.explain(subject, query.explain, query.filter(), query.mode);
        } else {
          return scene.explain(subject, query.explain, query.filter());
        }
      },
      query.subject);
}

std::string json_number(double number) { return std::isfinite(number) ? detail::to_text(number) : "null"; }

std::string json_vector(const Vec3& v) {
  return "[" + json_number(v.x) + ", " + json_number(v.y) + ", " + json_number(v.z) + "]";
}

const char* json_boolean(bool value) { return value ? "true" : "false"; }

// An object that is still open, with the members that all hits have.
std::string open_hit(const Hit& hit, std::string_view body_name) {
  return "{\"body\": " + json_string(body_name) + ", \"shape\": " + (hit.shape ? std::to_string(*hit.shape) : "null");
}

std::string_view name_of(Reason reason) {
  constexpr std::array names{"reported",  "trigger",        "disabled",    "no_shapes",  "type",
                             "layer",     "excluded",       "filter_data", "pre_filter", "post_filter",
                             "back_face", "started_inside", "too_short",   "passes",     "behind"};
  static_assert(names.size() == static_cast<std::size_t>(Reason::behind) + 1);
  return names.at(static_cast<std::size_t>(reason));
}

}  // namespace

Result<Answer> ask(const Queries& scene, const Query& query) {
  Result<Answer> answer =
      std::visit([&](const auto& subject) { return run(scene, subject, query.filter(), query.mode); }, query.subject);
  if (answer && query.explain) {
    Result<Explanation> explanation = explain(scene, query);
    if (!explanation) {
      return explanation.error();
    }
    answer->explanation = *std::move(explanation);
  }
  return answer;
}

std::string to_json(const Hit& hit, std::string_view body_name) {
  std::string json = open_hit(hit, body_name);
  json += ", \"distance\": " + json_number(hit.distance);
  json += ", \"position\": " + json_vector(hit.position);
  json += ", \"normal\": " + json_vector(hit.normal);
  json += ", \"surface_normal\": " + json_vector(hit.surface_normal);
  if (hit.triangle) {
    json += ", \"triangle\": " + std::to_string(*hit.triangle);
    json += ", \"barycentric\": " + json_vector({hit.barycentric[0], hit.barycentric[1], hit.barycentric[2]});
  }
  json.append(", \"initial_overlap\": ").append(json_boolean(hit.initial_overlap));
  json.append(", \"blocking\": ").append(json_boolean(hit.blocking));
  json.append(", \"back_face\": ").append(json_boolean(hit.back_face));
  return json + "}";
}

std::string QueryFormat::write(const Query& query, const Answer& answer) const {
  std::string json = std::string("{\"hit\": ") + json_boolean(answer.hit);
  if (query.mode != Mode::any) {
    const bool is_overlap = std::holds_alternative<Volume>(query.subject);
    json += ", \"hits\": [";
    for (const Hit& hit : answer.hits) {
      json += &hit == answer.hits.data() ? "" : ", ";
      json += is_overlap ? open_hit(hit, name(hit.body)) + "}" : to_json(hit, name(hit.body));
    }
    json += "]";
  }
  if (answer.explanation) {
    json += ", \"explanation\": " + json_string(answer.explanation->text);
    json += ", \"reason\": " + json_string(name_of(answer.explanation->reason));
  }
  return json + "}";
}

std::string QueryFormat::write(const Error& error) { return "{\"error\": " + json_string(error.message) + "}"; }

}  // namespace sonde::io
