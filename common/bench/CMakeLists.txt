require_google_benchmark()

add_library(bench_core STATIC measure.cpp run.cpp)
target_include_directories(bench_core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(bench_core PUBLIC problem_headers benchmark::benchmark)

if(WARPLADDER_BACKEND STREQUAL "gpu")
  add_library(gpu_stopwatch OBJECT driver_monitor.cpp gpu_stopwatch.cu)
  target_link_libraries(gpu_stopwatch PUBLIC problem_headers)
  # It reports the version of the peers' CUB.
  target_link_libraries(gpu_stopwatch PRIVATE peer_headers)
  add_library(gpu_bench OBJECT main.cpp)
  target_link_libraries(gpu_bench PUBLIC bench_core ${CMAKE_DL_LIBS})
  target_sources(gpu_bench INTERFACE $<TARGET_OBJECTS:gpu_stopwatch>)

  add_executable(warpladder_bench)
  target_link_libraries(warpladder_bench PRIVATE gpu_bench problems stages library_variants peers)
  foreach(problem IN LISTS problem_names)
    add_executable(bench_${problem} EXCLUDE_FROM_ALL)
    target_link_libraries(bench_${problem} PRIVATE gpu_bench problem_${problem} library_${problem}
      peers_${problem} $<TARGET_NAME_IF_EXISTS:stages_${problem}>)
  endforeach()
endif()
