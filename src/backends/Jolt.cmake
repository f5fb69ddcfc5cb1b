# Adds the Jolt back end, if there is a Jolt that this machine can run.

function(sonde_leave_out_jolt reason)
  if(SONDE_REQUIRE_JOLT)
    message(FATAL_ERROR "Sonde: Jolt is required, but ${reason}")
  endif()
  message(STATUS "Sonde: Jolt was left out, since ${reason}")
endfunction()

find_package(Jolt CONFIG QUIET)
if(NOT TARGET Jolt::Jolt)
  sonde_leave_out_jolt("it was not found (set Jolt_ROOT)")
  return()
endif()

# The package picks its definitions by the configuration of whoever uses it, but they must be those that the library
# was built with. So they are resolved here for the configuration that is linked.
get_target_property(configurations Jolt::Jolt IMPORTED_CONFIGURATIONS)
string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
if(NOT configuration IN_LIST configurations)
  list(GET configurations 0 configuration)
endif()
get_target_property(library Jolt::Jolt IMPORTED_LOCATION_${configuration})
get_target_property(includes Jolt::Jolt INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(options Jolt::Jolt INTERFACE_COMPILE_OPTIONS)
get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
string(TOUPPER "${definitions}" definitions)
string(REGEX REPLACE "\\$<CONFIG:([A-Z]+,)*${configuration}(,[A-Z]+)*>" "1" definitions "${definitions}")
string(REGEX REPLACE "\\$<CONFIG:[A-Z,]+>" "0" definitions "${definitions}")

if("-mavx2" IN_LIST options)
  # Such a library uses AVX2 as soon as it is loaded, so a program linked to it could not even start here.
  include(CheckCXXSourceRuns)
  if(NOT CMAKE_CROSSCOMPILING)
    check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"avx2\"); }" SONDE_HOST_HAS_AVX2)
    if(NOT SONDE_HOST_HAS_AVX2)
      sonde_leave_out_jolt("it needs AVX2, which this processor lacks")
      return()
    endif()
  endif()
  list(APPEND definitions SONDE_JOLT_NEEDS_AVX2)
endif()

sonde_add_backend(jolt jolt.cpp jolt_shapes.cpp)
# In single precision Jolt's types are the same under every instruction set, so the adapter does without its flags.
# With them, the linker could pick the adapter's AVX copy of an inline function for the whole program.
if(definitions MATCHES "JPH_DOUBLE_PRECISION")
  target_compile_options(sonde_jolt PRIVATE ${options})
else()
  list(FILTER definitions EXCLUDE REGEX "^JPH_USE_(AVX|SSE|LZCNT|TZCNT|F16C|FMADD)")
endif()
target_compile_definitions(sonde_jolt PRIVATE ${definitions})
# Searched last, so that the other headers of Jolt's prefix do not shadow the system's.
foreach(folder IN LISTS includes)
  target_compile_options(sonde_jolt PRIVATE "SHELL:-idirafter \"${folder}\"")
endforeach()
# Jolt is built without the type information that this check reads.
target_compile_options(sonde_jolt PRIVATE -fno-sanitize=vptr)
find_package(Threads REQUIRED)
target_link_libraries(sonde_jolt PRIVATE ${library} Threads::Threads)
