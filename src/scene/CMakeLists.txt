find_package(glm REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(Threads REQUIRED)
# Debian's CMake package for Qhull fails unless its programs are installed too.
find_package(PkgConfig REQUIRED)
pkg_check_modules(sonde_qhull REQUIRED IMPORTED_TARGET GLOBAL qhull_r)

# The exact tests call one another in long chains, so they are one unit even where the rest is not.
add_library(
  sonde_collide OBJECT
  ../collide/cast.cpp
  ../collide/depth.cpp
  ../collide/distance.cpp
  ../collide/pair.cpp
  ../collide/polytope_pairs.cpp
  ../collide/push_out.cpp
  ../collide/ray_solid.cpp
  ../collide/ray_surface.cpp
  ../collide/separating_axes.cpp
  ../collide/sliding.cpp
  ../collide/solid.cpp
  ../collide/surface.cpp
  ../collide/surface_depth.cpp
  ../collide/sweep_surface.cpp
  ../collide/thin_shape.cpp
  ../collide/triangle_pairs.cpp)
sonde_configure(sonde_collide)
target_include_directories(sonde_collide PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sonde_collide PRIVATE glm::glm)
set_property(TARGET sonde_collide PROPERTY UNITY_BUILD_BATCH_SIZE 0)
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_property(TARGET sonde_collide PROPERTY UNITY_BUILD ON)
endif()
# A load of two numbers that were just stored one by one has to wait for the stores to finish.
target_compile_options(sonde_collide PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)

sonde_add_library(
  scene
  $<TARGET_OBJECTS:sonde_collide>
  ../base/check.cpp
  ../base/math.cpp
  ../bvh/build.cpp
  ../bvh/dynamic_tree.cpp
  ../geometry/convex_hull.cpp
  ../geometry/form.cpp
  ../geometry/height_field.cpp
  ../geometry/triangle_mesh.cpp
  ../simd/kernels.cpp
  batch.cpp
  bodies.cpp
  errors.cpp
  explain.cpp
  penetration.cpp
  queries.cpp
  request.cpp
  scene.cpp
  state.cpp)
target_link_libraries(sonde_scene PRIVATE $<BUILD_INTERFACE:glm::glm> hwy::hwy PkgConfig::sonde_qhull Threads::Threads)
foreach(target sonde_collide sonde_scene)
  # Neither changes a result: they let square roots and selections go without branches, and calls be inlined.
  target_compile_options(${target} PRIVATE -fno-math-errno -fno-trapping-math -fno-semantic-interposition)
  # In a unit of many files, GCC would stop inlining even the smallest functions.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=200>)
endforeach()
# Highway includes this file again for each instruction set.
set_property(SOURCE ../simd/kernels.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
# Under sanitizers, these checks on the fully inlined vector code would take minutes to compile. Bounds are still checked.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=.*address")
  set_property(SOURCE ../simd/kernels.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-address-use-after-scope
                      -fno-sanitize=null,alignment,object-size,pointer-overflow,vptr -U_GLIBCXX_ASSERTIONS)
endif()
