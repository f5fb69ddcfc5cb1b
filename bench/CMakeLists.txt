if(SONDE_BUILD_COMMAND)
  include(peers.cmake)
endif()

add_executable(world_bench world_bench.cpp)
sonde_configure(world_bench)
target_link_libraries(world_bench PRIVATE sonde::backends)
