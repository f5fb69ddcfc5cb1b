#include "fuzz/readers.hpp"

#include <cstdlib>
#include <sstream>

#include "io/json.hpp"

namespace {

using namespace sonde;

void require(bool condition) {
  if (!condition) {
    std::abort();
  }
}

void answer(const Scene& scene, io::QueryFormat& format, std::string_view line) {
  const Result<io::Query> query = format.read(line);
  if (!query && !query.error()) {
    return;
  }
  const Result<io::Answer> found = query ? io::ask(scene, *query) : query.error();
  require(found || !found.error().message.empty());
  const std::string written = found ? format.write(*query, *found) : io::QueryFormat::write(found.error());
  require(written.find('\n') == std::string::npos);
  // Each of these throws unless the answer is JSON, and its numbers are finite.
  const io::detail::Document document(written);
  for (const io::detail::Field& hit : document.root().items_at("hits")) {
    Hit read_back;
    hit.read("distance", read_back.distance, &io::detail::Field::number);
    hit.read("position", read_back.position, &io::detail::Field::vec3);
    hit.read("normal", read_back.normal, &io::detail::Field::vec3);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::istringstream lines(std::string(data, data + size));
  std::string line;
  std::getline(lines, line);
  const Result<io::SceneDescription> description = io::load_scene({"fuzz.json", line});
  require(description || description.error().message.starts_with("fuzz.json: "));

  // After a bad scene, the queries are still read, for an empty one.
  Scene scene;
  scene.set_error_handler({});
  if (description && !io::add_bodies(scene, *description)) {
    require(scene.body_count() == 0);
  }
  io::QueryFormat format(scene, description ? description->geometries : io::NamedGeometries());
  while (std::getline(lines, line)) {
    answer(scene, format, line);
  }
  return 0;
}
