sonde_add_tests(
  world
  SOURCES backends_test.cpp character_test.cpp engines_test.cpp events_test.cpp picking_test.cpp world_test.cpp
  LIBRARIES sonde::backends)
sonde_add_tests(world_threads SOURCES threads_test.cpp LIBRARIES sonde::backends LABELS threads)

if(TARGET sonde_command)
  add_test(NAME simulate COMMAND ${CMAKE_COMMAND} -DSONDE=$<TARGET_FILE:sonde_command> -P
                                 ${CMAKE_CURRENT_SOURCE_DIR}/simulate_test.cmake)
endif()
