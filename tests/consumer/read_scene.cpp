// Uses sonde::io. Bad input comes back as an error in a program with no exceptions, too.
#include <sonde/io.hpp>

int main() {
  const auto good = sonde::io::load_scene({"triangle.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"});
  const auto bad = sonde::io::load_scene({"scene.json", "{"});
  return good && good->bodies.size() == 1 && bad.error() ? 0 : 1;
}
