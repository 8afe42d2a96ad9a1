#include <algorithm>
#include <array>
#include <cub/version.cuh>
#include <stdexcept>

#include "device/open_device.hpp"
#include "driver_monitor.hpp"
#include "gate.cuh"
#include "launch_phase.cuh"
#include "limits/read_only.hpp"
#include "spread.hpp"
#include "stopwatch.hpp"

namespace ladder {
namespace {

/// Evicts the input from L2 by reading other memory. Writing would leave dirty lines, and the
/// timed kernel would pay for writing them back.
class CacheFlush {
 public:
  CacheFlush() { check(cudaMemset(buffer_.get(), 1, bytes_), "filling the flush buffer"); }

  void run(cudaStream_t stream) const {
    read_only(buffer_.get(), bytes_, 0, {nullptr, sink_.get()}, stream);
  }

 private:
  std::size_t bytes_ = std::size_t{4} * device_attribute(cudaDevAttrL2CacheSize);
  DeviceMemory<std::byte> buffer_ = allocate<std::byte>(bytes_);
  DeviceMemory<unsigned> sink_ = allocate<unsigned>(1);
};

class GpuStopwatch final : public Stopwatch {
 public:
  explicit GpuStopwatch(Cache cache) : cache_(cache) {
    // An idle GPU runs slow clocks; a moment of work brings them up before the first case.
    const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
    while (std::chrono::steady_clock::now() < until) {
      flush_.run(stream_.get());
      check(cudaStreamSynchronize(stream_.get()), "warming up");
    }
  }

  [[nodiscard]] cudaStream_t stream() const override { return stream_.get(); }
  bool throttled() override { return monitor_.throttled(); }

  /// Tries the job in each launch phase, and stays in the fastest.
  void settle(Trial& trial, Execution execution) override {
    const int own_launches = cache_ == Cache::kCold ? 2 : 1;  // the flush and the gate
    padding_ = execution == Execution::kEnqueued
                   ? padding_to_keep_phase(own_launches + count_kernels(trial, stream()))
                   : 0;
    std::array<double, kLaunchPhases> medians{};
    for (double& median : medians) {
      std::vector<double> samples(3);
      for (double& sample : samples) sample = time(trial, execution);
      median = spread_of(samples).median;
      advance_phase(1, stream());
    }
    const auto fastest = std::min_element(medians.begin(), medians.end()) - medians.begin();
    advance_phase(static_cast<int>(fastest), stream());
  }

  double time(Trial& trial, Execution execution) override {
    if (execution == Execution::kOnHost) return time_on_host(trial, stream());
    advance_phase(padding_, stream());
    if (cache_ == Cache::kCold) flush_.run(stream());

    // A call that waits for the GPU would wait for ever behind the gate.
    const bool gated = execution == Execution::kEnqueued;
    if (gated) gate_.close(stream());
    check(cudaEventRecord(start_.get(), stream()), "starting the clock");
    trial.launch(stream());
    check(cudaEventRecord(stop_.get(), stream()), "stopping the clock");
    gate_.open();

    check(cudaGetLastError(), "launching");
    check(cudaEventSynchronize(stop_.get()), "running");
    if (gated && gate_.gave_up()) {
      throw std::runtime_error(
          "the launch waited for the GPU, so it cannot be timed. Remove any synchronising call "
          "from it, unset CUDA_LAUNCH_BLOCKING, and run outside profilers");
    }
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading the clock");
    return static_cast<double>(milliseconds) / 1e3;
  }

  [[nodiscard]] std::map<std::string, std::string> context() const override {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, current_device()), "describing the GPU");
    // Two transfers a clock; the clock is in kilohertz and the width in bits.
    const std::size_t peak = std::size_t{2} * device_attribute(cudaDevAttrMemoryClockRate) * 1000 *
                             device_attribute(cudaDevAttrGlobalMemoryBusWidth) / 8;
    using std::to_string;
    return {
        {"gpu", properties.name},
        {"compute_capability", to_string(properties.major) + "." + to_string(properties.minor)},
        {"sms", to_string(properties.multiProcessorCount)},
        {"threads_per_sm", to_string(properties.maxThreadsPerMultiProcessor)},
        {"blocks_per_sm", to_string(properties.maxBlocksPerMultiProcessor)},
        {"registers_per_sm", to_string(properties.regsPerMultiprocessor)},
        {"shared_bytes_per_sm", to_string(properties.sharedMemPerMultiprocessor)},
        {"reserved_shared_bytes", to_string(properties.reservedSharedMemPerBlock)},
        {"rated_clock_hz", to_string(std::size_t{1000} * device_attribute(cudaDevAttrClockRate))},
        {"l2_bytes", to_string(properties.l2CacheSize)},
        {"memory_bytes", to_string(properties.totalGlobalMem)},
        {"rated_peak_bytes_per_s", to_string(peak)},
        {"driver", monitor_.driver_version()},
        {"toolkit", version_text(CUDART_VERSION)},
        {"cub_version", to_string(CUB_MAJOR_VERSION) + "." + to_string(CUB_MINOR_VERSION) + "." +
                            to_string(CUB_SUBMINOR_VERSION)},
        {"throttle_check", monitor_.sees_throttling() ? "nvml" : "unavailable"},
    };
  }

 private:
  Cache cache_;
  int padding_ = 0;
  Stream stream_ = make_stream();
  Event start_ = make_event();
  Event stop_ = make_event();
  CacheFlush flush_;
  Gate gate_;
  DriverMonitor monitor_{current_device()};
};

}  // namespace

std::unique_ptr<Stopwatch> make_gpu_stopwatch(Cache cache) {
  return std::make_unique<GpuStopwatch>(cache);
}

}  // namespace ladder
