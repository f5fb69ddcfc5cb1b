// `sonde query`: answers as JSON, or in words.
#include <cmath>
#include <iomanip>
#include <iostream>

#include "commands.hpp"
#include "input.hpp"

namespace sonde::app {
namespace {

// To four decimals, which hides rounding noise without hiding a tenth of a millimetre.
double rounded(double number) { return std::round(number * 1e4) / 1e4 + 0.0; }

std::ostream& operator<<(std::ostream& out, const Vec3& v) {
  return out << '(' << rounded(v.x) << ", " << rounded(v.y) << ", " << rounded(v.z) << ')';
}

const char* name_of(const Geometry& geometry) {
  constexpr std::array names{"sphere", "capsule", "cylinder", "box", "hull", "plane", "mesh", "height field"};
  static_assert(names.size() == std::variant_size_v<Geometry>);
  return names.at(geometry.index());
}

void describe(const Ray& ray) { std::cout << "Ray from " << ray.origin << " along " << ray.direction; }

void describe(const Sweep& sweep) {
  std::cout << "Sweep of a " << name_of(sweep.geometry) << " from " << sweep.pose.position << " along "
            << sweep.direction;
}

void describe(const Volume& volume) {
  std::cout << "Overlap of a " << name_of(volume.geometry) << " at " << volume.pose.position;
}

void describe(const Point& point) { std::cout << "Point " << point.position; }

void describe(const Hit& hit) {
  std::cout << " at " << rounded(hit.distance) << ": position " << hit.position << ", normal " << hit.normal;
  if (hit.triangle) {
    std::cout << ", triangle " << *hit.triangle;
  }
  std::cout << (hit.initial_overlap ? ", started inside" : "") << (hit.back_face ? ", back face" : "");
}

void write_in_words(const AnsweredQuery& item, const io::QueryFormat& format) {
  const auto& [line, query, answer] = item;
  constexpr std::array modes{"any hit", "closest hit", "all hits"};
  std::cout << std::setprecision(15) << line << ". ";
  std::visit([](const auto& subject) { describe(subject); }, query.subject);
  std::cout << ", " << modes.at(static_cast<std::size_t>(query.mode)) << (query.options ? ", with options\n" : "\n");
  if (answer.hits.empty()) {
    std::cout << (answer.hit ? "     hits something\n" : "     hits nothing\n");
  }
  for (const Hit& hit : answer.hits) {
    std::cout << "     " << format.name(hit.body);
    if (hit.shape.value_or(0) > 0) {
      std::cout << " (shape " << *hit.shape << ')';
    }
    if (!std::holds_alternative<Volume>(query.subject)) {
      describe(hit);
      std::cout << (hit.blocking && query.mode == Mode::all ? ", blocks" : "");
    }
    std::cout << '\n';
  }
  if (answer.explanation) {
    std::cout << "     why: " << answer.explanation->text << '\n';
  }
}

}  // namespace

int query(const QueryOptions& options) {
  const io::SceneDescription description = must(io::load_scene({options.scene}));
  const Scene scene = make_scene(description);
  QueryFile file(options.queries, scene, description.geometries);
  std::string first_error;
  const std::size_t bad = file.answer_each([&](const Result<AnsweredQuery>& item) {
    if (!item) {
      first_error = first_error.empty() ? item.error().message : first_error;
      std::cout << (options.text ? "Error: " + item.error().message : io::QueryFormat::write(item.error())) << '\n';
    } else if (options.text) {
      write_in_words(*item, file.format());
    } else {
      std::cout << file.format().write(item->query, item->answer) << '\n';
    }
  });
  if (bad == 0) {
    return 0;
  }
  std::cerr << "sonde: " << first_error
            << (bad > 1 ? " (the first of " + std::to_string(bad) + " bad queries)\n" : "\n");
  return exit_bad_queries;
}

}  // namespace sonde::app
