find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# Each example in the reference page becomes one more of the heavy tests.
set(page "${PROJECT_SOURCE_DIR}/docs/reference/library.md")
set(examples "${CMAKE_CURRENT_BINARY_DIR}/library_page_test.cu")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}" extract_examples.py)
execute_process(
  COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/extract_examples.py" "${page}" "${examples}"
  COMMAND_ERROR_IS_FATAL ANY)
add_kernel_library(page_examples SOURCES "${examples}" USES test_headers)
target_link_libraries(${heavy_program} PRIVATE page_examples)

# A program of its own, because it replaces functions that the library calls.
add_kernel_library(without_pools SOURCES no_memory_pools.cu)
add_executable(no_memory_pools)
target_link_libraries(no_memory_pools PRIVATE without_pools)
set_target_properties(no_memory_pools PROPERTIES LINKER_LANGUAGE CXX)
set(test calls_need_no_memory_pools_on_${WARPLADDER_BACKEND})
add_test(NAME ${test} COMMAND no_memory_pools)
set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE ${skipped_status} TIMEOUT 60)

if(NOT WARPLADDER_BACKEND STREQUAL "gpu")
  return()
endif()

# Only the library has code that depends on the architecture, and sm_90 takes all its newer paths.
if(NOT 90 IN_LIST CMAKE_CUDA_ARCHITECTURES)
  add_kernel_library(page_examples_sm_90 SOURCES "${examples}" USES test_headers)
  set_target_properties(page_examples_sm_90_objects PROPERTIES CUDA_ARCHITECTURES 90-real)
endif()

add_kernel_library(every_binding SOURCES every_binding.cu USES problem_headers)
target_include_directories(every_binding_objects PRIVATE "${PROJECT_SOURCE_DIR}/common/bindings")
set_target_properties(every_binding_objects PROPERTIES CUDA_ARCHITECTURES 90-virtual)

add_test(NAME kernels_fill_half_a_t4
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/check_occupancy.py"
    "${CMAKE_CUDA_COMPILER}" "${CMAKE_CXX_COMPILER}" "${PROJECT_SOURCE_DIR}/common/include")
set_tests_properties(kernels_fill_half_a_t4 PROPERTIES LABELS slow TIMEOUT 600)

add_subdirectory(two_libraries)

list(GET CMAKE_CUDA_ARCHITECTURES 0 architecture)
foreach(way find_package add_subdirectory)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${way}")
  add_test(NAME consumer_builds_by_${way}
    COMMAND "${CMAKE_COMMAND}" "-DWAY=${way}" "-DFOLDER=${folder}" "-DROOT=${PROJECT_SOURCE_DIR}"
      "-DGENERATOR=${CMAKE_GENERATOR}" "-DCXX=${CMAKE_CXX_COMPILER}" "-DNVCC=${CMAKE_CUDA_COMPILER}"
      "-DARCHITECTURE=${architecture}" -P "${CMAKE_CURRENT_SOURCE_DIR}/build_consumer.cmake")
  set_tests_properties(consumer_builds_by_${way} PROPERTIES FIXTURES_SETUP ${way} LABELS slow TIMEOUT 300)

  add_test(NAME consumer_runs_by_${way} COMMAND "${folder}/consumer/consumer")
  set_tests_properties(consumer_runs_by_${way} PROPERTIES
    FIXTURES_REQUIRED ${way} LABELS slow SKIP_RETURN_CODE ${skipped_status} TIMEOUT 60)
endforeach()
