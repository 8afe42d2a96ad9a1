// `bench_everyday`: runs each everyday program, and times its launch as a stage's is timed.
#include <benchmark/benchmark.h>

#include <iostream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "cases/selection.hpp"
#include "device/open_device.hpp"
#include "hooks.hpp"
#include "measure.hpp"
#include "runtime.hpp"

namespace everyday {
namespace {

/// The running program's device arrays, with their sizes in bytes.
std::map<void*, std::size_t> arrays;
/// What `timed` does for the running program.
std::function<void(const Launch&)> on_timed;

/// A kernel may add to its output, or work in place. `measure` poisons a trial before the last
/// sample, so putting the arrays back then leaves the program with the result of one launch.
class LaunchTrial final : public ladder::Trial {
 public:
  explicit LaunchTrial(const Launch& launch) : launch_(launch) {
    for (const auto& [array, bytes] : arrays) {
      const auto& copy = copies_[array] = ladder::allocate<std::byte>(bytes);
      require(cudaMemcpy(copy.get(), array, bytes, cudaMemcpyDeviceToDevice));
    }
  }

  void poison(cudaStream_t stream) override {
    for (const auto& [array, bytes] : arrays) {
      require(
          cudaMemcpyAsync(array, copies_.at(array).get(), bytes, cudaMemcpyDeviceToDevice, stream));
    }
  }
  void launch(cudaStream_t stream) override { launch_(stream); }
  /// The program checks its own result, after `timed` has returned.
  ladder::Verdict judge() override { return {true, "", ""}; }
  [[nodiscard]] std::size_t bytes() const override { return 0; }

 private:
  const Launch& launch_;
  std::map<void*, ladder::DeviceMemory<std::byte>> copies_;
};

void time_launch(const Launch& launch, ladder::Stopwatch& stopwatch, benchmark::State& state) {
  ladder::Case one;
  one.variant.prepare = [&](const ladder::Workload&) {
    return std::make_unique<LaunchTrial>(launch);
  };
  ladder::measure(one, stopwatch, state);
  // Only a problem knows these.
  state.counters.erase("bytes");
  state.counters.erase("scratch_bytes");
}

void launch_once(const Launch& launch, benchmark::State& state) {
  while (state.KeepRunning()) {
    launch(cudaStream_t{});
    ladder::check(cudaGetLastError());
    ladder::check(cudaDeviceSynchronize(), "running");
  }
}

/// With no stopwatch, the kernel is launched once and not timed. False if the row is an error.
bool run_program(const Program& program, ladder::Stopwatch* stopwatch, benchmark::State& state) {
  state.SetLabel(program.folder);
  int launches = 0;
  on_timed = [&](const Launch& launch) {
    if (++launches > 1) throw std::logic_error("a program may call timed only once");
    stopwatch != nullptr ? time_launch(launch, *stopwatch, state) : launch_once(launch, state);
  };
  try {
    if (program.main() != 0) throw std::runtime_error("the spot check failed");
    if (launches == 0) throw std::logic_error("the program never called timed");
  } catch (const std::exception& error) {
    state.SkipWithError(error.what());
  }
  on_timed = nullptr;
  return !state.error_occurred();
}

struct Options {
  bool once = false;
  std::string folder;
  int device = 0;
};

void print_help() {
  std::cout << "bench_everyday [--folder=seen|held_out] [--once] [--device=N]\n"
               "--once launches each program's kernel once, and no other kernel, for a profiler.\n"
               "Google Benchmark's flags work too, such as --benchmark_filter=REGEX and\n"
               "--benchmark_out=FILE.\n";
}

Options read_options(const std::vector<std::string>& arguments) {
  Options options;
  for (const std::string& argument : arguments) {
    if (argument == "--once") {
      options.once = true;
    } else if (!ladder::read_flag(argument, "--folder", options.folder) &&
               !ladder::read_flag(argument, "--device", options.device)) {
      throw std::invalid_argument("unknown flag " + argument + "; see --help");
    }
  }
  return options;
}

int run(const Options& options) {
  std::unique_ptr<ladder::Stopwatch> stopwatch;
  if (options.once) {
    // `open_device` launches a kernel of its own, which a profiler would list.
    ladder::check(cudaSetDevice(options.device), "opening the GPU");
  } else {
    ladder::open_device(options.device);
    stopwatch = ladder::make_gpu_stopwatch(ladder::Cache::kCold);
    benchmark::AddCustomContext("cache", "cold");
    for (const auto& [key, value] : stopwatch->context()) benchmark::AddCustomContext(key, value);
  }

  bool failed = false;
  for (const Program& program : programs()) {
    if (!options.folder.empty() && options.folder != program.folder) continue;
    const auto body = [&, program](benchmark::State& state) {
      failed = !run_program(program, stopwatch.get(), state) || failed;
    };
    benchmark::RegisterBenchmark((std::string("everyday/") + program.name).c_str(), body)
        ->UseManualTime()
        ->Iterations(1)  // one batch, of as many samples as `measure` chooses
        ->Unit(benchmark::kMicrosecond);
  }
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  if (matched == 0) throw std::invalid_argument("no program matches");
  return failed ? 1 : 0;
}

}  // namespace

void require(cudaError_t status) { ladder::check(status, "calling CUDA"); }

void* allocate(std::size_t bytes) {
  void* memory = ladder::allocate<std::byte>(bytes).release();
  arrays[memory] = bytes;
  return memory;
}

void release(void* memory) {
  arrays.erase(memory);
  cudaFree(memory);
}

void timed(const Launch& launch) { on_timed(launch); }

}  // namespace everyday

/// Returns 0, 1 if a program failed, or 2 if none could run.
int main(int argc, char** argv) {
  try {
    benchmark::Initialize(&argc, argv, everyday::print_help);
    return everyday::run(everyday::read_options({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
