add_library(sonde_test_support STATIC dice.cpp print.cpp shapes.cpp)
sonde_configure(sonde_test_support)
target_include_directories(sonde_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(sonde_test_support PUBLIC sonde::scene)

# Apart from the rest, because ThreadSanitizer brings an operator new that cannot be replaced.
add_library(sonde_test_allocations OBJECT allocations.cpp)
sonde_configure(sonde_test_allocations)
target_include_directories(sonde_test_allocations PUBLIC ${PROJECT_SOURCE_DIR}/tests)
