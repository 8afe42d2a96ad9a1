# One program per family of problems, so that a first `warpladder apply` compiles only what it needs.
add_kernel_library(apply_device SOURCES ../harness/device/open_device.cu USES problem_headers)
add_library(apply_main OBJECT main.cpp)
target_link_libraries(apply_main PUBLIC problem_headers)

foreach(family reductions scans matching normalising recurrence sifting)
  add_kernel_library(apply_${family} SOURCES ${family}.cu USES problem_headers)
  add_executable(warpladder_apply_${family})
  target_link_libraries(warpladder_apply_${family} PRIVATE apply_main apply_device apply_${family})
endforeach()
