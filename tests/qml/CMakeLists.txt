# Qt Quick 3D draws nothing on the offscreen platform, so the tests get a display of their own.
find_program(SONDE_XVFB_RUN xvfb-run)
find_program(SONDE_QMLTESTRUNNER qmltestrunner HINTS ${SONDE_QT_PROGRAMS} NO_DEFAULT_PATH)
find_program(SONDE_QMLLINT qmllint HINTS ${SONDE_QT_PROGRAMS} NO_DEFAULT_PATH)
if(NOT (SONDE_XVFB_RUN AND SONDE_QMLTESTRUNNER AND SONDE_QMLLINT))
  set(level WARNING)
  if(SONDE_REQUIRE_QML)
    set(level FATAL_ERROR)
  endif()
  message(${level} "Sonde: the QML tests need xvfb-run, qmltestrunner and qmllint")
  return()
endif()

add_test(NAME qml COMMAND ${SONDE_XVFB_RUN} --auto-servernum ${SONDE_QMLTESTRUNNER} -platform xcb -import
                          ${PROJECT_BINARY_DIR}/qml -input ${CMAKE_CURRENT_SOURCE_DIR})

file(GLOB files CONFIGURE_DEPENDS *.qml ${PROJECT_SOURCE_DIR}/qml/demo/*.qml)
add_test(NAME qmllint COMMAND ${SONDE_QMLLINT} -I ${PROJECT_BINARY_DIR}/qml ${files})
set_tests_properties(qml qmllint PROPERTIES LABELS qml)
