// How the programs and `bench_everyday` meet. By itself, a program gets plain versions of the first
// four functions from everyday.hpp.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <functional>
#include <vector>

namespace everyday {

using Launch = std::function<void(cudaStream_t)>;

void require(cudaError_t status);
void* allocate(std::size_t bytes);
void release(void* memory);
/// However often it launches, it leaves the program's arrays as one launch would.
void timed(const Launch& launch);

struct Program {
  const char* name;
  const char* folder;
  int (*main)();
};

/// CMake writes this function, from the files in the two folders.
std::vector<Program> programs();

}  // namespace everyday
