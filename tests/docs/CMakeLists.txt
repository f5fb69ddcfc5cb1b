# The C++ blocks of each page, in order, are the body of one function, which the test `docs` runs.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set(source ${CMAKE_CURRENT_BINARY_DIR}/pages.cpp)
add_custom_command(
  OUTPUT ${source}
  COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DOUTPUT=${source} -P ${CMAKE_CURRENT_SOURCE_DIR}/extract.cmake
  DEPENDS ${pages} extract.cmake
  VERBATIM)

add_executable(docs_tests ${source})
sonde_configure(docs_tests)
# The pages show what holds with `assert`, and may name a result only to show what it is.
target_compile_options(docs_tests PRIVATE -UNDEBUG -O0 -Wno-unused)
target_link_libraries(docs_tests PRIVATE sonde::backends sonde::io)
add_test(NAME docs COMMAND docs_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
