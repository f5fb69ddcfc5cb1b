// A folder of files for one test, and checks on what reading them gives.
#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "sonde/io.hpp"

namespace sonde::test {

inline std::string contents_of(const std::filesystem::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

/// `text` with each `from` made `to`.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// As Windows editors save it: with a byte-order mark, CRLF and blank lines.
inline std::string windows_text(const std::string& text) { return "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n\r\n"); }

/// A temporary folder. Its name has a space and is not ASCII, so that every test covers such paths.
class Folder {
 public:
  Folder() {
    std::string name = (std::filesystem::temp_directory_path() / "sonde é世 XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) {
      throw std::runtime_error("cannot make " + name);
    }
    path_ = name;
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path_); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  io::Source write(const std::string& name, std::string_view bytes) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return {path_ / name};
  }

 private:
  std::filesystem::path path_;
};

/// The scene that a file describes. Throws if it is bad.
inline Scene scene_of(const io::Source& source) {
  Scene scene;
  scene.set_error_handler({});
  io::add_bodies(scene, io::load_scene(source).value()).value();
  return scene;
}

/// A ray straight down from high above (x, z).
inline Ray down_at(double x, double z) { return {{x, 100, z}, {0, -1, 0}}; }

inline void expect_near(const Vec3& found, const Vec3& wanted) {
  EXPECT_LT(length(found - wanted), 1e-5) << "found " << found.x << ", " << found.y << ", " << found.z << "; wanted "
                                          << wanted.x << ", " << wanted.y << ", " << wanted.z;
}

}  // namespace sonde::test
