// Launches one stage once, for a profiler: a sum of 2^28 floats or, with -DMATRIX, a scan of
// 5000x5000. docs/course/profiling.md has the commands.
#ifndef KERNEL
#define KERNEL "../../stages/03_sequential_addressing/kernel.cuh"
#endif
#include <cstdio>
#include <exception>

#include KERNEL

int main() {
  try {
#ifdef MATRIX
    constexpr std::size_t kSide = 5000;
    constexpr std::size_t kCount = kSide * kSide;
#else
    constexpr std::size_t kCount = std::size_t{1} << 28;
#endif
    const auto input = ladder::allocate<float>(kCount);
    ladder::check(cudaMemset(input.get(), 0, kCount * sizeof(float)));
    ladder::Scratch scratch;
#ifdef MATRIX
    const auto output = ladder::allocate<float>(kCount);
    ladder::InputTexture texture(input.get(), 0, kCount);
    launch(ladder::ScanJob<float>{input.get(), kSide, kSide, output.get(), scratch, texture, {}});
#else
    const auto total = ladder::allocate<float>(1);
    launch(ladder::SumJob<float>{input.get(), kCount, total.get(), scratch, {}});
#endif
    ladder::check(cudaGetLastError());
    ladder::check(cudaDeviceSynchronize(), "running the stage");
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
