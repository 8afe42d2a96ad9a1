add_library(check_main OBJECT main.cpp plan.cpp rehearsal.cpp)
target_link_libraries(check_main PUBLIC problem_headers)
target_include_directories(check_main PRIVATE ../bench ../verify)
set(objects $<TARGET_OBJECTS:check_main>)

if(WARPLADDER_BACKEND STREQUAL "gpu")
  target_sources(check_main PRIVATE timing.cpp)
  target_compile_definitions(check_main PRIVATE LADDER_CAN_TIME)
  list(APPEND objects $<TARGET_OBJECTS:gpu_stopwatch>)
endif()

# All of a program but its stage. `warpladder check` links a learner's kernel to it.
foreach(problem IN LISTS problem_names ITEMS assignment)
  add_library(check_${problem} STATIC EXCLUDE_FROM_ALL ${objects})
  target_link_libraries(check_${problem} PRIVATE problem_${problem} verify_marks)
  set_target_properties(check_${problem} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
endforeach()
target_link_libraries(check_assignment PRIVATE peers_assignment)
