find_package(glm REQUIRED)

sonde_add_library(scene ../base/math.cpp)
target_link_libraries(sonde_scene PRIVATE $<BUILD_INTERFACE:glm::glm>)
