# What all of Sonde's own targets have in common. Nothing here reaches a program that links them.

include(${CMAKE_CURRENT_LIST_DIR}/Install.cmake)

function(sonde_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(
    ${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
                         RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  # Fused multiply-adds would make answers differ between machines.
  target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                           $<$<BOOL:${SONDE_WARNINGS_AS_ERRORS}>:-Werror>)
  # Without the unions that give components other names, the compiler can keep GLM's vectors in registers.
  # As C++03 they are copied one component at a time, which need not wait for the stores that made them. Both change
  # the types, so they get a namespace of their own, apart from those of a host that uses GLM too.
  target_compile_definitions(${target} PRIVATE GLM_FORCE_XYZW_ONLY GLM_FORCE_CXX03 glm=sonde_glm)
  # GCC 12 sees overlapping copies in a literal joined to a string where there are none.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
endfunction()

# sonde_add_library(scene SOURCES...) makes sonde_scene, also known as sonde::scene.
function(sonde_add_library name)
  add_library(sonde_${name} ${ARGN})
  add_library(sonde::${name} ALIAS sonde_${name})
  # With no symbol of its own, a shared build compiles as a static one does, and a compiler cache serves both.
  set_target_properties(
    sonde_${name} PROPERTIES EXPORT_NAME ${name} DEFINE_SYMBOL "" VERSION ${PROJECT_VERSION}
                             SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_include_directories(sonde_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                           PRIVATE ${PROJECT_SOURCE_DIR}/src)
  sonde_configure(sonde_${name})
  if(SONDE_INSTALL)
    # At the end of the caller's folder, when all that the library links is known.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL sonde_install_library ${name})")
  endif()
endfunction()

# sonde_add_tests(scene SOURCES ... LIBRARIES ... [LABELS ...]) makes the GoogleTest program scene_tests.
function(sonde_add_tests name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES;LABELS" ${ARGN})
  add_executable(${name}_tests ${ARG_SOURCES})
  sonde_configure(${name}_tests)
  # Optimising assertions further would double the time to compile them.
  target_compile_options(${name}_tests PRIVATE $<$<CONFIG:Release>:-O1>)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name}_tests PRIVATE ${ARG_LIBRARIES} GTest::gmock GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name}_tests)
  set_tests_properties(${name} PROPERTIES LABELS "${ARG_LABELS}")
  # The target LABEL_labelled builds just the programs that `ctest -L LABEL` runs.
  foreach(label IN LISTS ARG_LABELS)
    if(NOT TARGET ${label}_labelled)
      add_custom_target(${label}_labelled)
    endif()
    add_dependencies(${label}_labelled ${name}_tests)
  endforeach()
endfunction()
