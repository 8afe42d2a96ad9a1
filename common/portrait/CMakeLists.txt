file(GLOB probes CONFIGURE_DEPENDS *.cu)
add_kernel_library(portrait SOURCES ${probes} USES problem_headers)

if(WARPLADDER_BACKEND STREQUAL "gpu")
  add_executable(bench_portrait)
  target_link_libraries(bench_portrait PRIVATE gpu_bench portrait harness)
endif()
