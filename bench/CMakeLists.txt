if(SONDE_BUILD_COMMAND)
  include(peers.cmake)
endif()
