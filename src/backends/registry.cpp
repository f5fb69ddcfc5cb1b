// The back ends that were built, by name.
#include <array>
#include <string>

#include "sonde/backend.hpp"

namespace sonde {
namespace {

struct Entry {
  std::string_view name;
  std::unique_ptr<Backend> (*make)(unsigned threads);
};

constexpr std::array entries{
#ifdef SONDE_HAS_JOLT
    Entry{"jolt", jolt_backend},
#endif
#ifdef SONDE_HAS_BULLET
    Entry{"bullet", [](unsigned) { return bullet_backend(); }},
#endif
    Entry{"lite", [](unsigned) { return lite_backend(); }},
};

}  // namespace

std::vector<std::string_view> backend_names() {
  std::vector<std::string_view> names;
  for (const Entry& entry : entries) {
    if (entry.make(1)) {
      names.push_back(entry.name);
    }
  }
  return names;
}

Result<std::unique_ptr<Backend>> make_backend(std::string_view name, unsigned threads) {
  for (const Entry& entry : entries) {
    if (auto backend = entry.name == name ? entry.make(threads) : nullptr) {
      return backend;
    }
  }
  std::string message = "there is no back end \"" + std::string(name) + "\" here; there are:";
  for (const std::string_view known : backend_names()) {
    message.append(" ").append(known);
  }
  return Error{ErrorCode::unsupported, message};
}

std::unique_ptr<Backend> default_backend() {
  for (const Entry& entry : entries) {
    if (auto backend = entry.make(1)) {
      return backend;
    }
  }
  return nullptr;
}

}  // namespace sonde
