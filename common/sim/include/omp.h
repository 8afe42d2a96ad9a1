// The simulator ignores OpenMP's pragmas, so every parallel region has one thread.
#pragma once

#include <time.h>

inline void omp_set_num_threads(int /*threads*/) {}
inline void omp_set_dynamic(int /*dynamic*/) {}
inline int omp_get_num_threads() { return 1; }
inline int omp_get_max_threads() { return 1; }
inline int omp_get_num_procs() { return 1; }
inline int omp_get_thread_num() { return 0; }
inline double omp_get_wtime() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}
