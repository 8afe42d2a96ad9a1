# The CUB and Thrust that the peers are built with: the toolkit's, unless WARPLADDER_CUB names a
# folder of others. The stages and the library keep the toolkit's headers.
set(WARPLADDER_CUB "" CACHE PATH "A folder that holds cub/, thrust/, cuda/ and nv/ for the peers")

add_library(peer_headers INTERFACE)
if(WARPLADDER_CUB)
  foreach(header cub/version.cuh thrust/version.h cuda/version nv/target)
    if(NOT EXISTS "${WARPLADDER_CUB}/${header}")
      message(FATAL_ERROR "WARPLADDER_CUB is ${WARPLADDER_CUB}, which has no ${header}. "
        "Unset it, or name the folder that `./run_all.sh install-cub` fills.")
    endif()
  endforeach()
  # Not as SYSTEM: nvcc would then find the toolkit's copy first.
  target_include_directories(peer_headers INTERFACE "${WARPLADDER_CUB}")
endif()
