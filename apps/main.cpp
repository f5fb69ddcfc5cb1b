// The command line of `sonde`.
#include <CLI/CLI.hpp>
#include <iostream>

#include "commands.hpp"

namespace {

using namespace sonde::app;

// Adds a command that takes a scene first. Its options live as long as its callback.
template <class Options>
std::pair<CLI::App*, Options*> add_command(CLI::App& app, const std::string& name, const std::string& description,
                                           int (*run)(const Options&), int& status) {
  const auto options = std::make_shared<Options>();
  CLI::App* command = app.add_subcommand(name, description);
  command->add_option("SCENE", options->scene, "A scene file, or a glTF, GLB, OBJ, STL or PLY file")->required();
  command->callback([options, run, &status] { status = run(*options); });
  return {command, options.get()};
}

template <class T>
CLI::Option* add_tuple(CLI::App& command, const std::string& name, std::vector<T>& values, const std::string& form,
                       const std::string& description) {
  const auto count = static_cast<int>(std::ranges::count(form, ',')) + 1;
  return command.add_option(name, values, description)
      ->delimiter(',')
      ->expected(count)
      ->allow_extra_args(false)
      ->option_text(form);
}

void add_query(CLI::App& app, int& status) {
  const auto [command, options] = add_command(app, "query", "Answer queries, a line of JSON each", query, status);
  command->add_option("QUERIES", options->queries, "A file of queries; by default, standard input");
  command->add_flag("--text", options->text, "Answer in words");
}

void add_render(CLI::App& app, int& status) {
  const auto [command, options] = add_command(app, "render", "Make a picture by casting rays", render, status);
  command->add_option("-o,--output", options->output, "The PNG file to write");
  command->add_option("--queries", options->queries, "A file of queries to draw, with their hits");
  add_tuple(*command, "--pick", options->pick, "X,Y", "Print what is under this pixel, counted from the top left");
  add_tuple(*command, "--size", options->size, "W,H", "In pixels; by default 1280,800")->check(CLI::Range(1, 4096));
  add_tuple(*command, "--camera", options->camera, "X,Y,Z", "Where to look from; by default, where all is in view");
  add_tuple(*command, "--target", options->target, "X,Y,Z", "What to look at; by default, the middle of the scene");
  command->add_option("--fov", options->field_of_view, "Degrees from bottom to top")->capture_default_str();
}

void add_simulate(CLI::App& app, int& status) {
  const auto [command, options] =
      add_command(app, "simulate", "Step a world, a line of JSON a frame", simulate, status);
  command->add_option("--seconds", options->seconds, "How much time to simulate")->required();
  command->add_option("--backend", options->backend, "jolt, bullet or lite; by default, the first that was built");
}

void add_bench(CLI::App& app, int& status) {
  const auto [command, options] = add_command(app, "bench", "Time files of queries", bench, status);
  command->add_option("QUERIES", options->queries, "Files of queries")->required();
  command->add_option("--threads", options->threads, "More than one runs each file as a batch")
      ->check(CLI::Range(1U, 1024U))
      ->capture_default_str();
  command->add_option("--passes", options->passes, "The best of this many is reported")
      ->check(CLI::Range(1, 1'000'000))
      ->capture_default_str();
  command->add_option("--simd", options->simd, "The instruction set, such as AVX2; by default, the best");
  command->add_flag("--json", options->json, "A line of JSON for each file, in place of a table");
}

int run(int argc, char** argv) {
  CLI::App app("Scene queries and a physics manager", "sonde");
  app.set_version_flag("--version", "sonde " SONDE_VERSION);
  app.require_subcommand(0, 1);
  int status = 0;
  add_query(app, status);
  add_render(app, status);
  add_simulate(app, status);
  add_bench(app, status);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : exit_bad_call;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return exit_bad_call;
  }
  if (!std::cout.flush()) {
    throw std::runtime_error("standard output could not be written");
  }
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "sonde: " << error.what() << '\n';
    return exit_bad_call;
  }
}
