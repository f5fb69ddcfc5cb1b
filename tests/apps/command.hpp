// Runs the `sonde` command as a user would.
#pragma once

#include <sys/wait.h>

#include <vector>

#include "io/folder.hpp"

namespace sonde::test {

/// What a command line gave.
struct Ran {
  int status = 0;
  std::vector<std::string> lines;  ///< Of standard output.
  std::string errors;
};

/// Runs a Bash script in `folder`, with `sonde` on the path and the example scenes in `$SCENES`.
inline Ran run_in(const Folder& folder, const std::string& script) {
  folder.write("script",
               "cd \"$(dirname \"$0\")\"; exec </dev/null >out 2>errors\n"
               "PATH='" SONDE_BIN "':$PATH SCENES='" SONDE_SCENES "'\n" +
                   script);
  const int status = std::system(("bash '" + (folder.path() / "script").string() + "'").c_str());
  Ran ran{WEXITSTATUS(status), {}, contents_of(folder.path() / "errors")};
  std::ifstream out(folder.path() / "out");
  for (std::string line; std::getline(out, line);) {
    ran.lines.push_back(line);
  }
  return ran;
}

}  // namespace sonde::test
