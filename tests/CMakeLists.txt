require_googletest()

# Stages and library: the same tests for the GPU and for the simulator. Each *_test file in
# kernels/ joins by being there; a .cpp file compiles faster, but cannot launch a kernel itself.
file(GLOB host_tests CONFIGURE_DEPENDS kernels/*_test.cpp)
file(GLOB kernel_tests CONFIGURE_DEPENDS kernels/*.cu)
add_library(test_headers INTERFACE)
target_include_directories(test_headers INTERFACE kernels)
target_link_libraries(test_headers INTERFACE problem_headers GTest::gtest)
add_library(test_main OBJECT kernels/main.cpp kernels/support.cpp)
target_link_libraries(test_main PUBLIC test_headers)
set(in_each_program test_main problems stages library_variants)

# These try many types, and take longest to compile.
set(heavy_tests half normalise operator_scan released scan)
list(TRANSFORM heavy_tests REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/kernels/\\0_library_test.cu")
list(REMOVE_ITEM kernel_tests ${heavy_tests})
add_kernel_library(kernel_tests SOURCES ${kernel_tests} USES test_headers)
add_kernel_library(heavy_tests SOURCES ${heavy_tests} USES test_headers)
add_executable(warpladder_tests ${host_tests})
target_link_libraries(warpladder_tests PRIVATE kernel_tests ${in_each_program})

set(skipped_status 77)
if(WARPLADDER_BACKEND STREQUAL "gpu")
  set(heavy_program warpladder_tests)
  add_test(NAME kernels_on_gpu COMMAND warpladder_tests)
  set_tests_properties(kernels_on_gpu PROPERTIES SKIP_RETURN_CODE ${skipped_status} TIMEOUT 600)
else()
  # The quick level does not even build the heavy tests.
  set(heavy_program warpladder_heavy_tests)
  add_executable(${heavy_program} EXCLUDE_FROM_ALL)
  target_link_libraries(${heavy_program} PRIVATE ${in_each_program})
  add_test(NAME heavy_kernels_build
    COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target ${heavy_program})
  set_tests_properties(heavy_kernels_build PROPERTIES FIXTURES_SETUP heavy LABELS slow TIMEOUT 900)

  # It leaves out the sweeps over sizes, and runs the rest in two halves.
  string(JOIN ":" sweeps "Problems/On*:*Stage.*:*Stages.*:Recurrence.IsRightWhere*:Recurrence.StaysOn*"
    "NormBackward.IsRight*:NormBackward.Adds*:RecurrenceAlong.IsRightWhere*"
    "Segments.EndAnywhere*:Segments.RunThrough*:Segments.StayIn*:Sort.*InLongRows")
  foreach(half 0 1)
    add_test(NAME kernels_half_${half} COMMAND warpladder_tests "--gtest_filter=-${sweeps}")
    set_tests_properties(kernels_half_${half} PROPERTIES
      ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=${half}" TIMEOUT 600)
  endforeach()
  add_test(NAME kernels_in_forward_block_order COMMAND warpladder_tests "--gtest_filter=${sweeps}")
  add_test(NAME kernels_in_reverse_block_order COMMAND warpladder_tests)
  add_test(NAME kernels_in_shuffled_block_order COMMAND warpladder_tests)
  foreach(order forward reverse shuffled)
    set(test kernels_in_${order}_block_order)
    add_test(NAME heavy_${test} COMMAND ${heavy_program})
    set_tests_properties(heavy_${test} PROPERTIES FIXTURES_REQUIRED heavy)
    set_tests_properties(${test} heavy_${test} PROPERTIES
      ENVIRONMENT WARPLADDER_SIM_ORDER=${order} LABELS slow TIMEOUT 1800)
  endforeach()
endif()
target_link_libraries(${heavy_program} PRIVATE heavy_tests)

# The lessons' programs and the mended bug hunts are only compiled here.
if(WARPLADDER_BACKEND STREQUAL "gpu")
  file(GLOB programs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/programs/*.cu")
  add_kernel_library(lesson_programs SOURCES ${programs} USES problem_headers)
  add_stage_library(hunts "${PROJECT_SOURCE_DIR}/hunts")
endif()

# The benchmark, with stages that are wrong on purpose.
add_subdirectory(bench)

# The library as its users meet it: the reference page's examples, and the CMake package.
add_subdirectory(library)

# Comparators and combiners, each given in the other's place.
add_subdirectory(compile_errors)
