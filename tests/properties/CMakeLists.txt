find_package(glm REQUIRED)
find_package(rapidcheck REQUIRED)

sonde_add_tests(
  properties
  SOURCES alignment_test.cpp fields_test.cpp heaps_test.cpp history_test.cpp pairs_test.cpp property.cpp
          quick_pairs_test.cpp scenes_test.cpp sliding_test.cpp ../reference/convex.cpp ../reference/judge.cpp
          ../reference/model.cpp ../reference/reference_test.cpp
  LIBRARIES sonde_test_support sonde_test_allocations glm::glm rapidcheck)
