# A program is any .cu file in these two folders. It may include only everyday.hpp, because it is
# compiled inside a namespace.
set(includes "")
set(entries "")
foreach(folder seen held_out)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cu)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    string(APPEND includes "namespace ${name} {\n#include \"${folder}/${name}.cu\"\n}\n")
    string(APPEND entries "      {\"${name}\", \"${folder}\", ${name}::main},\n")
  endforeach()
endforeach()
configure_file(programs.cu.in programs.cu @ONLY)

add_executable(bench_everyday EXCLUDE_FROM_ALL
  bench.cpp "${CMAKE_CURRENT_BINARY_DIR}/programs.cu" $<TARGET_OBJECTS:gpu_stopwatch>)
target_include_directories(bench_everyday PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(bench_everyday PRIVATE EVERYDAY_BENCH)
target_link_libraries(bench_everyday PRIVATE bench_core harness ${CMAKE_DL_LIBS})
