# add_stage_library(NAME FOLDER): builds every stage found in FOLDER. NAME_PROBLEM has those of one
# problem.
function(add_stage_library library folder)
  file(GLOB fact_files CONFIGURE_DEPENDS "${folder}/*/stage.json")
  # An exported copy of the course has the stages' facts, and none of their kernels.
  if(EXISTS "${folder}/exported.txt")
    set(fact_files "")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${fact_files})

  set(problems "")
  foreach(fact_file IN LISTS fact_files)
    cmake_path(GET fact_file PARENT_PATH stage_folder)
    cmake_path(GET stage_folder FILENAME name)
    set(kernel "${stage_folder}/kernel.cuh")

    file(READ "${fact_file}" facts)
    string(JSON problem GET "${facts}" problem)
    string(JSON cap ERROR_VARIABLE no_cap GET "${facts}" cap elements)
    if(no_cap)
      set(cap ladder::kNoCap)
      set(cap_reason "")
    else()
      string(JSON cap_reason GET "${facts}" cap reason)
    endif()

    configure_file("${PROJECT_SOURCE_DIR}/common/harness/cases/stage_entry.cu.in" "${name}.cu"
      @ONLY)
    list(APPEND problems ${problem})
    list(APPEND entries_of_${problem} "${CMAKE_CURRENT_BINARY_DIR}/${name}.cu")
  endforeach()

  add_library(${library} INTERFACE)
  list(REMOVE_DUPLICATES problems)
  foreach(problem IN LISTS problems)
    add_kernel_library(${library}_${problem} SOURCES ${entries_of_${problem}} USES problem_headers)
    target_link_libraries(${library} INTERFACE ${library}_${problem})
  endforeach()
endfunction()
