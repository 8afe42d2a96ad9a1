# Builds kernels for the CPU simulator, with Clang and no CUDA toolkit.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
find_program(WARPLADDER_CLANG clang++ DOC "The Clang that compiles kernels" REQUIRED)
execute_process(COMMAND "${WARPLADDER_CLANG}" -dumpversion OUTPUT_VARIABLE clang_version)
string(REGEX MATCH "^[0-9]+" clang_version "${clang_version}")
if(NOT clang_version GREATER_EQUAL 14)
  message(FATAL_ERROR "The simulator needs Clang 14 or newer. Set WARPLADDER_CLANG to one.")
endif()

# conda's nvcc adds the toolkit's headers to CXXFLAGS, where they would hide the simulator's.
string(REGEX REPLACE "-I[^ ]*/targets/[^ /]+/include[^ ]*" "" CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS}")

add_subdirectory(common/sim)
add_library(cuda_backend INTERFACE)
target_link_libraries(cuda_backend INTERFACE warpladder simulator)

# An installed copy keeps these sources inside its Python package.
set(python_path "${PROJECT_SOURCE_DIR}/python")
if(NOT IS_DIRECTORY "${python_path}")
  get_filename_component(python_path "${PROJECT_SOURCE_DIR}/../.." ABSOLUTE)
endif()
set(kernel_compiler_sources compiler inline_ptx objects prelude subset tokens translate)
list(TRANSFORM kernel_compiler_sources REPLACE ".+" "${python_path}/warpladder/_sim/\\0.py")
file(GLOB_RECURSE hook_sources "${python_path}/warpladder/_sim/hooks/*.py")
list(APPEND kernel_compiler_sources ${hook_sources})

# add_kernel_library(NAME SOURCES file.cu... [USES target...]): linking it links every object.
# Only the stages are ever counted, so only they follow work and depth.
function(add_kernel_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(${name} INTERFACE)
  target_link_libraries(${name} INTERFACE cuda_backend ${arg_USES})
  set(includes "-I$<JOIN:$<TARGET_PROPERTY:${name},INTERFACE_INCLUDE_DIRECTORIES>,;-I>")

  set(options "")
  if(NOT name MATCHES "^stages_")
    set(options --no-work-and-depth)
  endif()

  set(objects "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME file)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.${file}.o")
    add_custom_command(OUTPUT "${object}"
      COMMAND "${CMAKE_COMMAND}" -E env "PYTHONPATH=${python_path}"
        "${Python3_EXECUTABLE}" -m warpladder._sim.compiler ${options}
        --prelude
        "${WARPLADDER_CLANG}" ${clang_version} "${source}" "${object}" "${includes}" -MD -MF "${object}.d" -MT "${object}"
      DEPENDS "${source}" ${kernel_compiler_sources}
      DEPFILE "${object}.d"
      COMMENT "Compiling ${file} for the simulator"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects "${object}")
  endforeach()
  add_custom_target(${name}_objects DEPENDS ${objects})
  add_dependencies(${name} ${name}_objects)
  target_sources(${name} INTERFACE ${objects})
endfunction()
