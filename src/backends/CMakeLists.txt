find_package(glm REQUIRED)

sonde_add_library(backends registry.cpp)
target_link_libraries(sonde_backends PUBLIC sonde::world)

# sonde_add_backend(bullet SOURCES...) makes sonde::bullet, and makes it known to sonde::backends.
function(sonde_add_backend name)
  sonde_add_library(${name} ${ARGN})
  target_link_libraries(sonde_${name} PUBLIC sonde::world PRIVATE $<BUILD_INTERFACE:glm::glm>)
  target_link_libraries(sonde_backends PUBLIC sonde::${name})
  string(TOUPPER ${name} upper)
  target_compile_definitions(sonde_backends PRIVATE SONDE_HAS_${upper})
endfunction()

if(SONDE_WITH_BULLET)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    # The build in double precision, since positions are doubles.
    pkg_check_modules(sonde_bullet64 QUIET IMPORTED_TARGET GLOBAL bullet-float64)
  endif()
  if(sonde_bullet64_FOUND)
    sonde_add_backend(bullet bullet.cpp bullet_shapes.cpp bullet_world.cpp)
    target_link_libraries(sonde_bullet PRIVATE $<BUILD_INTERFACE:PkgConfig::sonde_bullet64>
                                               "$<INSTALL_INTERFACE:${sonde_bullet64_LIBRARIES}>")
  else()
    message(STATUS "Sonde: Bullet was left out, since pkg-config does not find bullet-float64")
  endif()
endif()

if(SONDE_WITH_JOLT OR SONDE_REQUIRE_JOLT)
  include(Jolt.cmake)
endif()
