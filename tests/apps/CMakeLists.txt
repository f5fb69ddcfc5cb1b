sonde_add_tests(command SOURCES command_test.cpp LIBRARIES sonde::io PkgConfig::sonde_stb)
add_dependencies(command_tests sonde_command)
target_compile_definitions(
  command_tests PRIVATE SONDE_BIN="$<TARGET_FILE_DIR:sonde_command>" SONDE_VERSION="${PROJECT_VERSION}"
                        SONDE_SCENES="${PROJECT_SOURCE_DIR}/examples/scenes")
