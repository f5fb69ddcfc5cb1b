# Run by CPack. A package that loads a library from this machine's own folders would not start on any other.
if(CPACK_SONDE_FOREIGN_FOLDERS)
  message(FATAL_ERROR "This build uses libraries in ${CPACK_SONDE_FOREIGN_FOLDERS}, which a package cannot depend on. "
                      "Make one with: cmake --preset package && cmake --build --preset package")
endif()
