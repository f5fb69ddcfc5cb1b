# Adds a test if all the files that it needs are there. Debian packs each QML module apart from what builds with it.
function(sonde_add_qml_test name)
  cmake_parse_arguments(ARG "" "" "NEEDS;COMMAND" ${ARGN})
  foreach(file IN LISTS ARG_NEEDS)
    if(NOT EXISTS ${file} AND SONDE_REQUIRE_QML)
      message(FATAL_ERROR "Sonde: the test ${name} needs ${file}")
    elseif(NOT EXISTS ${file})
      message(WARNING "Sonde: the test ${name} was left out, since it needs ${file}")
      return()
    endif()
  endforeach()
  add_test(NAME ${name} COMMAND ${ARG_COMMAND})
  set_tests_properties(${name} PROPERTIES LABELS qml)
endfunction()

set(modules QtQuick QtQuick/Window QtQml/WorkerScript QtQuick3D QtTest)
list(TRANSFORM modules REPLACE ".+" "${SONDE_QT_MODULES}/\\0/qmldir")

# Qt Quick 3D draws nothing on the offscreen platform, so the tests get a display of their own.
find_program(SONDE_XVFB_RUN xvfb-run)
find_program(SONDE_XAUTH xauth)
sonde_add_qml_test(
  qml
  NEEDS ${SONDE_XVFB_RUN} ${SONDE_XAUTH} ${SONDE_QT_PROGRAMS}/qmltestrunner ${modules}
  COMMAND ${SONDE_XVFB_RUN} --auto-servernum --auth-file=${CMAKE_CURRENT_BINARY_DIR}/Xauthority
          ${SONDE_QT_PROGRAMS}/qmltestrunner -platform xcb
          -import ${PROJECT_BINARY_DIR}/qml -input ${CMAKE_CURRENT_SOURCE_DIR})

file(GLOB files CONFIGURE_DEPENDS *.qml ${PROJECT_SOURCE_DIR}/qml/demo/*.qml)
sonde_add_qml_test(
  qmllint
  NEEDS ${SONDE_QT_PROGRAMS}/qmllint ${modules} ${SONDE_QT_MODULES}/QtQml/qmldir
  COMMAND ${SONDE_QT_PROGRAMS}/qmllint -I ${PROJECT_BINARY_DIR}/qml ${files})
