add_library(problem_headers INTERFACE)
target_include_directories(problem_headers INTERFACE
  "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/common/problems")
target_link_libraries(problem_headers INTERFACE cuda_backend)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(harness_objects OBJECT ${sources})
set_target_properties(harness_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(harness_objects PUBLIC problem_headers Threads::Threads)
file(GLOB kernels CONFIGURE_DEPENDS */*.cu)
add_kernel_library(harness_kernels SOURCES ${kernels} USES problem_headers)

add_library(harness INTERFACE)
target_link_libraries(harness INTERFACE harness_objects harness_kernels Threads::Threads)
target_sources(harness INTERFACE $<TARGET_OBJECTS:harness_objects>)
