find_package(Boost 1.71 CONFIG REQUIRED COMPONENTS context)
find_package(nlohmann_json 3.9 CONFIG REQUIRED)

# libbacktrace turns addresses into lines and names. Debian and Ubuntu ship it with GCC. Elsewhere,
# as on conda-forge, GCC 14 and newer have a copy inside libstdc++exp.
find_library(BACKTRACE_LIBRARY NAMES backtrace stdc++exp
  HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
set(backtrace_prefix backtrace_)
if(BACKTRACE_LIBRARY MATCHES "exp\\.a$")
  set(backtrace_prefix __glibcxx_backtrace_)
endif()

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(simulator STATIC ${sources})
# Each folder is compiled as one file, which halves the time. So no two files of a folder may give
# one name to different things, even in an unnamed namespace.
set_target_properties(simulator PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${folder})
endforeach()
target_include_directories(simulator PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(simulator SYSTEM PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_compile_definitions(simulator PRIVATE
  "WARPLADDER_BACKTRACE=\"${backtrace_prefix}\""
  "WARPLADDER_SIM_SOURCES=\"${CMAKE_CURRENT_SOURCE_DIR}/\"")
target_compile_options(simulator PRIVATE -fno-pie)
target_link_libraries(simulator PRIVATE
  Boost::context nlohmann_json::nlohmann_json "${BACKTRACE_LIBRARY}" Threads::Threads)
# Sites keep code addresses in 32 bits. source/symbols.cpp has the wrapper.
set(link_options -no-pie -Wl,--wrap=dl_iterate_phdr)
target_link_options(simulator INTERFACE ${link_options})
list(JOIN link_options "\", \"" link_options)

# What `warpladder explain` needs to build a user's program.
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/toolchain.json" CONTENT "{
  \"clang\": \"${WARPLADDER_CLANG}\",
  \"clang_version\": ${clang_version},
  \"linker\": \"${CMAKE_CXX_COMPILER}\",
  \"link_arguments\": [\"$<TARGET_FILE:simulator>\", \"$<TARGET_FILE:Boost::context>\",
    \"${BACKTRACE_LIBRARY}\", \"-Wl,-rpath,$<TARGET_FILE_DIR:Boost::context>\", \"-pthread\",
    \"${link_options}\"]
}
")
