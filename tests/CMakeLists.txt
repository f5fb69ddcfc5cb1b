find_package(GTest REQUIRED)
add_subdirectory(support)
add_subdirectory(scene)
add_subdirectory(properties)

if(TARGET sonde::io)
  add_subdirectory(io)
  add_subdirectory(docs)
endif()
if(TARGET sonde_command)
  add_subdirectory(apps)
endif()
if(TARGET sonde_qml)
  add_subdirectory(qml)
endif()

add_subdirectory(world)

# These run elsewhere. Compiling them here puts them under the same warnings, and tells clang-tidy how to read them.
add_library(checked_only OBJECT consumer/cast_ray.cpp consumer/read_scene.cpp consumer/step_world.cpp fuzz/mutator.cpp)
sonde_configure(checked_only)
set_target_properties(checked_only PROPERTIES UNITY_BUILD OFF)
target_link_libraries(checked_only PRIVATE sonde::scene)
