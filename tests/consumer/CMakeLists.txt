# A project of a user's, which scripts/test-packaging.sh builds against Sonde in each way that it can be had.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(SONDE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(sonde GIT_REPOSITORY ${SONDE_GIT_URL} GIT_TAG ${SONDE_GIT_TAG})
  FetchContent_MakeAvailable(sonde)
else()
  find_package(sonde 0.1 REQUIRED ${SONDE_COMPONENTS})
endif()

enable_testing()

function(add_program name library)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${library})
  target_compile_options(${name} PRIVATE -fno-exceptions -fno-rtti)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_program(cast_ray sonde::scene)
if(NOT SONDE_COMPONENTS STREQUAL "scene")
  add_program(step_world sonde::backends)
endif()
if(NOT SONDE_GIT_URL AND NOT SONDE_COMPONENTS)
  add_program(read_scene sonde::io)
endif()
