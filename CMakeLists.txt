cmake_minimum_required(VERSION 3.22)
project(sonde VERSION 0.1.0 DESCRIPTION "Scene queries and a physics manager" LANGUAGES C CXX)

include(CMakeDependentOption)
option(SONDE_BUILD_IO "Build sonde::io, which needs nlohmann-json, Assimp and stb" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(SONDE_BUILD_COMMAND "Build the command, which needs CLI11" ${PROJECT_IS_TOP_LEVEL} SONDE_BUILD_IO OFF)
option(SONDE_WITH_BULLET "Build the Bullet back end, if Bullet is found" ON)
option(SONDE_WITH_JOLT "Build the Jolt back end, if Jolt is found" ON)
option(SONDE_REQUIRE_JOLT "Fail if the Jolt back end cannot be built" OFF)
cmake_dependent_option(SONDE_WITH_QML "Build the QML module, if Qt Quick 3D is found" ${PROJECT_IS_TOP_LEVEL}
                       SONDE_BUILD_IO OFF)
option(SONDE_REQUIRE_QML "Fail if the QML module cannot be built" OFF)
option(SONDE_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(SONDE_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(SONDE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SONDE_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
option(SONDE_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})

include(GNUInstallDirs)
include(cmake/Targets.cmake)
if(SONDE_INSTALL)
  cmake_language(DEFER CALL include cmake/Package.cmake)
endif()

add_subdirectory(src)

if(SONDE_BUILD_COMMAND)
  add_subdirectory(apps)
endif()

if(SONDE_WITH_QML)
  add_subdirectory(qml)
endif()

if(SONDE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(SONDE_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()

if(SONDE_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
