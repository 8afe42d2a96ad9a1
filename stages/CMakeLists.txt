# A stage is any folder here with a stage.json and a kernel.cuh.
include(Stages)
add_stage_library(stages "${CMAKE_CURRENT_SOURCE_DIR}")

# verify_PROBLEM holds one problem's stages, and verify_NN_idea one stage, so that a command waits
# for no other to compile. A problem with no stages has verify_PROBLEM.library.
foreach(problem IN LISTS problem_names)
  if(NOT WARPLADDER_BACKEND STREQUAL "simulator")
    break()
  endif()
  if(NOT TARGET stages_${problem})
    add_executable(verify_${problem}.library EXCLUDE_FROM_ALL)
    target_link_libraries(verify_${problem}.library PRIVATE
      library_${problem} verify_main verify_marks problem_${problem})
    continue()
  endif()
  add_executable(verify_${problem} EXCLUDE_FROM_ALL)
  target_link_libraries(verify_${problem} PRIVATE
    stages_${problem} verify_main verify_marks problem_${problem})
  get_target_property(objects stages_${problem} INTERFACE_SOURCES)
  foreach(object IN LISTS objects)
    string(REGEX REPLACE ".*\\.([^./]*)\\.cu\\.o$" "verify_\\1" program "${object}")
    add_executable(${program} EXCLUDE_FROM_ALL "${object}")
    target_link_libraries(${program} PRIVATE verify_main verify_marks problem_${problem})
  endforeach()
endforeach()
