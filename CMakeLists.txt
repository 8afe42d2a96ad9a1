cmake_minimum_required(VERSION 3.22)
project(warpladder VERSION 0.1.0 LANGUAGES CXX)

include(cmake/Library.cmake)

# A project that adds this one as a subdirectory gets the library and nothing else.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(WARPLADDER_BACKEND gpu CACHE STRING "What runs the kernels: gpu, simulator or none")
set_property(CACHE WARPLADDER_BACKEND PROPERTY STRINGS gpu simulator none)
# Installing the headers needs no toolkit and no other package.
if(WARPLADDER_BACKEND STREQUAL "none")
  return()
endif()
option(WARPLADDER_TESTS "Build the tests" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")

# Not for nvcc, whose extra pass for ccache would make a first build a quarter longer.
find_program(WARPLADDER_CCACHE ccache DOC "Keeps compiled host code by its content")
if(WARPLADDER_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_DEPEND=1 "${WARPLADDER_CCACHE}")
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Dependencies)

# Each backend defines the target `cuda_backend` and the function `add_kernel_library`.
if(WARPLADDER_BACKEND STREQUAL "gpu")
  include(GpuBackend)
elseif(WARPLADDER_BACKEND STREQUAL "simulator")
  include(SimulatorBackend)
else()
  message(FATAL_ERROR "WARPLADDER_BACKEND must be gpu, simulator or none, not ${WARPLADDER_BACKEND}")
endif()

add_subdirectory(common/harness)
add_subdirectory(common/problems)
add_subdirectory(stages)
add_subdirectory(common/verify)
if(WARPLADDER_BACKEND STREQUAL "gpu" OR WARPLADDER_TESTS)
  add_subdirectory(common/bench)
  add_subdirectory(common/portrait)
endif()
add_subdirectory(common/check)
# An installed copy of the course has no tools.
if(WARPLADDER_BACKEND STREQUAL "gpu" AND EXISTS "${PROJECT_SOURCE_DIR}/tools/everyday")
  add_subdirectory(tools/everyday)
endif()
# An exported copy has no tests, because they hold answers.
if(WARPLADDER_TESTS AND EXISTS "${PROJECT_SOURCE_DIR}/tests")
  enable_testing()
  add_subdirectory(tests)
endif()
