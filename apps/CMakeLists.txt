find_package(CLI11 REQUIRED)
find_package(glm REQUIRED)

add_executable(
  sonde_command
  bench.cpp
  canvas.cpp
  input.cpp
  main.cpp
  overlay.cpp
  query.cpp
  render.cpp
  simulate.cpp
  view.cpp)
sonde_configure(sonde_command)
set_target_properties(sonde_command PROPERTIES OUTPUT_NAME sonde)
target_compile_definitions(sonde_command PRIVATE SONDE_VERSION="${PROJECT_VERSION}")
target_include_directories(sonde_command PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sonde_command PRIVATE sonde::io sonde::backends CLI11::CLI11 glm::glm PkgConfig::sonde_stb)
