set(qt_components Qml Quick Quick3D Quick3DUtils)
if(SONDE_REQUIRE_QML)
  find_package(Qt6 6.4 REQUIRED COMPONENTS ${qt_components})
else()
  find_package(Qt6 6.4 QUIET COMPONENTS ${qt_components})
endif()
if(Qt6_FOUND AND Qt6_VERSION VERSION_GREATER_EQUAL 6.10)
  find_package(Qt6 QUIET COMPONENTS QuickPrivate Quick3DPrivate Quick3DUtilsPrivate)
endif()
# Debian packs the private headers apart from the CMake files that name them.
foreach(module Core Quick Quick3D)
  set(folders "")
  if(TARGET Qt6::${module}Private)
    get_target_property(folders Qt6::${module}Private INTERFACE_INCLUDE_DIRECTORIES)
  endif()
  string(REGEX MATCH "/[^;>]*" folder "${folders}")
  if(NOT EXISTS "${folder}")
    set(Qt6_FOUND FALSE)
  endif()
endforeach()
if(NOT Qt6_FOUND)
  if(SONDE_REQUIRE_QML)
    message(FATAL_ERROR "Sonde: the QML module needs Qt's private headers")
  endif()
  message(STATUS "Sonde: the QML module was left out, since Qt Quick 3D 6.4 or its private headers were not found")
  return()
endif()

set(SONDE_INSTALL_QMLDIR ${CMAKE_INSTALL_LIBDIR}/qt6/qml CACHE STRING "Where the QML module is installed")

# Makes a module that is one plugin, in the build's qml folder, from the sources in `folder`.
function(sonde_add_qml_module target uri folder)
  string(REPLACE . / path ${uri})
  set(output ${PROJECT_BINARY_DIR}/qml/${path})
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE sources)
  qt_add_qml_module(
    ${target}
    URI ${uri}
    VERSION 1.0
    SHARED
    PLUGIN_TARGET ${target}
    OUTPUT_DIRECTORY ${output}
    DEPENDENCIES QtQuick QtQuick3D
    NO_PLUGIN_OPTIONAL NO_LINT NO_CACHEGEN
    SOURCES ${sources})
  sonde_configure(${target})
  set_target_properties(${target} PROPERTIES AUTOMOC ON)
  target_include_directories(${target} PRIVATE . ${folder})
  target_link_libraries(${target} PRIVATE Qt6::Quick3D)
  if(SONDE_INSTALL)
    set(destination ${SONDE_INSTALL_QMLDIR}/${path})
    install(TARGETS ${target} LIBRARY DESTINATION ${destination})
    install(FILES ${output}/qmldir ${output}/${target}.qmltypes DESTINATION ${destination})
    cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
    # Deferred, since the folders of other projects' libraries are known only once ours have their install rules.
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${PROJECT_SOURCE_DIR}]]
                                             CALL sonde_set_rpath ${target} [[${destination}]])")
  endif()
endfunction()

sonde_add_qml_module(
  sonde_qml
  Sonde.Physics
  physics
  bodies.cpp
  bodies.hpp
  debug_draw.cpp
  hits.hpp
  member.cpp
  member.hpp
  moving_bodies.cpp
  moving_bodies.hpp
  physics_world.cpp
  physics_world.hpp
  raycaster.cpp
  raycaster.hpp
  shapes.cpp
  shapes.hpp
  simulation.cpp
  sources.cpp)
target_link_libraries(sonde_qml PRIVATE sonde::backends sonde::io Qt6::QuickPrivate Qt6::Quick3DPrivate
                                        Qt6::Quick3DUtilsPrivate)

sonde_add_qml_module(sonde_qml_helpers Sonde.Physics.Helpers helpers capsule_geometry.cpp capsule_geometry.hpp)

# Where that Qt keeps its programs and its own modules, for the demo's script and the tests.
cmake_path(ABSOLUTE_PATH QT6_INSTALL_BINS BASE_DIRECTORY ${QT6_INSTALL_PREFIX} NORMALIZE OUTPUT_VARIABLE programs)
file(WRITE ${PROJECT_BINARY_DIR}/qml/qt-programs.txt ${programs})
set(SONDE_QT_PROGRAMS ${programs} PARENT_SCOPE)
cmake_path(ABSOLUTE_PATH QT6_INSTALL_QML BASE_DIRECTORY ${QT6_INSTALL_PREFIX} OUTPUT_VARIABLE modules)
set(SONDE_QT_MODULES ${modules} PARENT_SCOPE)
