find_package(glm REQUIRED)
find_package(Threads REQUIRED)

sonde_add_library(
  world
  bodies.cpp
  characters.cpp
  contacts.cpp
  controller.cpp
  history.cpp
  mass.cpp
  motion.cpp
  picking.cpp
  placement.cpp
  raycasters.cpp
  sensors.cpp
  simulation.cpp
  step.cpp
  tree.cpp
  world.cpp
  ../backends/lite.cpp)
target_link_libraries(sonde_world PUBLIC sonde::scene PRIVATE Threads::Threads $<BUILD_INTERFACE:glm::glm>)
