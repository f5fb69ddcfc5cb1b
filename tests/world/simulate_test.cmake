# Runs `sonde simulate`, the program SONDE, and reads what it prints.
cmake_minimum_required(VERSION 3.22)

set(scene ${CMAKE_CURRENT_BINARY_DIR}/simulate_scene.json)
file(
  WRITE ${scene}
  [=[{"world": {"fixed_time_step": 0.1, "gravity": [0, 0, 0]},
  "bodies": [
    {"name": "floor", "shapes": [{"geometry": {"type": "plane"}}]},
    {"name": "gate", "type": "trigger", "position": [2, 3, 0], "shapes": [{"geometry": {"type": "sphere", "radius": 0.25}}]},
    {"name": "a \"ball\"", "type": "dynamic", "position": [0, 3, 0], "linear_velocity": [10, 0, 0],
     "shapes": [{"geometry": {"type": "sphere", "radius": 0.5}}]}],
  "raycasters": [{"name": "probe", "body": "a \"ball\"", "direction": [0, -1, 0]}, {"name": "sky", "position": [0, 9, 0]}]}]=])

function(simulate status)
  execute_process(COMMAND ${SONDE} simulate ${scene} ${ARGN} RESULT_VARIABLE result OUTPUT_VARIABLE out ERROR_VARIABLE err)
  if(NOT result EQUAL status)
    message(FATAL_ERROR "simulate ${ARGN} gave status ${result}: ${err}")
  endif()
  string(STRIP "${out}" out)
  string(REPLACE "\n" "," out "${out}")
  set(frames "[${out}]" PARENT_SCOPE)
  set(errors "${err}" PARENT_SCOPE)
endfunction()

# expect(PATTERN GET|LENGTH|TYPE PATH...) checks one value of the frames.
function(expect pattern mode)
  string(JSON value ${mode} "${frames}" ${ARGN})
  if(NOT value MATCHES "^(${pattern})$")
    message(FATAL_ERROR "${mode} ${ARGN} is ${value}, not ${pattern}, in ${frames}")
  endif()
endfunction()

function(expect_refusal words)
  simulate(2 ${ARGN})
  expect(0 LENGTH)
  if(NOT errors MATCHES "${words}")
    message(FATAL_ERROR "simulate ${ARGN} did not mention ${words}: ${errors}")
  endif()
endfunction()

foreach(backend IN ITEMS "" --backend=lite)
  simulate(0 --seconds 0.3 ${backend})
  expect(3 LENGTH)
  expect(1 GET 0 frame)
  expect(2 LENGTH 0 bodies)
  expect("2|2.0000.*|1.9999.*" GET 1 bodies "a \"ball\"" position 0)
  expect(trigger_enter GET 1 events 0 type)
  expect(gate GET 1 events 0 bodies 0)
  expect(trigger_exit GET 2 events 0 type)
  expect(floor GET 2 raycasters probe body)
  expect(NULL TYPE 2 raycasters sky)
endforeach()

expect_refusal("lite" --seconds 1 --backend havok)
expect_refusal("--seconds" --seconds=-1)
file(WRITE ${scene} [=[{"bodies": [{"name": "hero", "type": "character", "shapes": [{"geometry": {"type": "plane"}}]}]}]=])
expect_refusal("simulate_scene.json.*hero.*capsule" --seconds 1)
