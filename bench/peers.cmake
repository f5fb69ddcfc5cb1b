# peer_bench, with whichever of Jolt, Embree and Bullet are found. scripts/bench.sh installs all three.

find_package(CLI11 REQUIRED)
add_executable(peer_bench comparison.cpp engine_sonde.cpp peer_bench.cpp report.cpp suites.cpp workload_files.cpp
                          workload_generators.cpp)
sonde_configure(peer_bench)
target_link_libraries(peer_bench PRIVATE sonde::io CLI11::CLI11)

function(sonde_add_peer name)
  string(TOUPPER ${name} macro)
  target_sources(peer_bench PRIVATE engine_${name}.cpp)
  set_property(SOURCE peer_bench.cpp APPEND PROPERTY COMPILE_DEFINITIONS SONDE_BENCH_${macro})
  target_link_libraries(peer_bench PRIVATE ${ARGN})
endfunction()

find_package(Jolt CONFIG QUIET)
if(TARGET Jolt::Jolt)
  # Only its adapter gets Jolt's flags, and not those of its debugging configurations, which conda-forge's build lacks.
  get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
  get_target_property(options Jolt::Jolt INTERFACE_COMPILE_OPTIONS)
  list(FILTER definitions EXCLUDE REGEX "[<>]")
  set_source_files_properties(engine_jolt.cpp PROPERTIES COMPILE_DEFINITIONS "${definitions};NDEBUG"
                                                         COMPILE_OPTIONS "${options}")
  target_include_directories(peer_bench SYSTEM PRIVATE $<TARGET_PROPERTY:Jolt::Jolt,INTERFACE_INCLUDE_DIRECTORIES>)
  sonde_add_peer(jolt $<TARGET_LINKER_FILE:Jolt::Jolt>)
endif()

find_package(embree 4 CONFIG QUIET HINTS ${Jolt_ROOT})
if(TARGET embree)
  sonde_add_peer(embree embree)
  # conda-forge's build needs the newer C++ library that lies beside it, where the loader looks but the linker does not.
  target_link_options(peer_bench PRIVATE LINKER:--allow-shlib-undefined)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(sonde_bullet32 QUIET IMPORTED_TARGET bullet)
if(sonde_bullet32_FOUND)
  sonde_add_peer(bullet PkgConfig::sonde_bullet32)
endif()

if(SONDE_BUILD_TESTS)
  # It fails if the peers' hits differ from Sonde's.
  add_test(NAME peer_bench COMMAND peer_bench --suites queries --scenes rooms --kinds ray,overlap_sphere,sweep_sphere
                                   --rounds 1 --output ${CMAKE_CURRENT_BINARY_DIR}/results)
endif()
