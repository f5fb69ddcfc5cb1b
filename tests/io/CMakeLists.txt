find_package(nlohmann_json REQUIRED)

sonde_add_tests(
  io
  SOURCES asset_files_test.cpp json_files_test.cpp ../fuzz/readers.cpp
  LIBRARIES sonde::io nlohmann_json::nlohmann_json PkgConfig::sonde_stb)
target_compile_definitions(io_tests PRIVATE SONDE_FUZZ_CORPUS="${PROJECT_SOURCE_DIR}/tests/fuzz/corpus")

if(SONDE_FUZZ)
  add_executable(fuzz_readers ../fuzz/mutator.cpp ../fuzz/readers.cpp)
  sonde_configure(fuzz_readers)
  target_include_directories(fuzz_readers PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(fuzz_readers PRIVATE sonde::io nlohmann_json::nlohmann_json -fsanitize=fuzzer)
  # Instrumented, the vector kernels take Clang many minutes. The preset asan covers them.
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/simd/kernels.cpp TARGET_DIRECTORY sonde_scene
               APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
endif()
