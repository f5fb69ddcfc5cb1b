find_package(glm REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
# Assimp's own CMake package asks for the development files of libraries that only Assimp uses.
find_package(PkgConfig REQUIRED)
pkg_check_modules(sonde_assimp REQUIRED IMPORTED_TARGET GLOBAL assimp)
pkg_check_modules(sonde_stb REQUIRED IMPORTED_TARGET GLOBAL stb)

sonde_add_library(
  io
  answers.cpp
  files.cpp
  geometry_reader.cpp
  height_image.cpp
  json.cpp
  mesh_checks.cpp
  mesh_file.cpp
  query_file.cpp
  scene_file.cpp)
target_link_libraries(
  sonde_io
  PUBLIC sonde::scene
  PRIVATE PkgConfig::sonde_assimp PkgConfig::sonde_stb $<BUILD_INTERFACE:glm::glm>
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
