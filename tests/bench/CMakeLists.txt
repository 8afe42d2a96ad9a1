find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

add_kernel_library(wrong_stages SOURCES wrong_stages.cu USES problem_headers)
add_executable(wrong_bench)
target_link_libraries(wrong_bench PRIVATE wrong_stages problems bench_core)
if(WARPLADDER_BACKEND STREQUAL "gpu")
  target_link_libraries(wrong_bench PRIVATE gpu_bench)
else()
  target_sources(wrong_bench PRIVATE host_main.cpp)
endif()

set(test benchmark_refuses_wrong_kernels_on_${WARPLADDER_BACKEND})
add_test(NAME ${test}
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/check_verdicts.py" $<TARGET_FILE:wrong_bench>)
set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE ${skipped_status} TIMEOUT 120)

# Every probe of the portrait, cut short. The benchmark checks each result.
if(WARPLADDER_BACKEND STREQUAL "simulator")
  add_executable(bench_portrait host_main.cpp)
  target_link_libraries(bench_portrait PRIVATE portrait harness bench_core)
  add_test(NAME probes_do_their_work COMMAND bench_portrait --suite=verify)
endif()
