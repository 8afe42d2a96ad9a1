# Each file must fail to compile, with a message that names the mistake.
function(expect_refusal name message)
  add_kernel_library(${name} SOURCES ${name}.cu)
  set_target_properties(${name}_objects PROPERTIES EXCLUDE_FROM_ALL ON)
  add_test(NAME refuses_${name}
    COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target ${name}_objects)
  set_tests_properties(refuses_${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "${message}" RESOURCE_LOCK build_folder TIMEOUT 300)
endfunction()

expect_refusal(combiner_as_comparator "a combiner was passed where a comparator is wanted")
expect_refusal(comparator_as_combiner "a comparator was passed where a combiner is wanted")

# Thrust accepts the same mistake. The lesson's example runs on the host, so it needs no GPU.
if(WARPLADDER_BACKEND STREQUAL "gpu")
  add_executable(min_element_slip
    "${PROJECT_SOURCE_DIR}/stages/33_value_index_pairs/min_element_slip.cu")
  add_test(NAME thrust_accepts_a_combiner_as_comparator COMMAND min_element_slip)
  set_tests_properties(thrust_accepts_a_combiner_as_comparator PROPERTIES
    PASS_REGULAR_EXPRESSION "thrust::less +finds 1 at 2\nthrust::minimum +finds 8 at 4")
endif()
