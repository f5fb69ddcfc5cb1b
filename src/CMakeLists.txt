add_subdirectory(scene)
if(SONDE_BUILD_IO)
  add_subdirectory(io)
endif()
