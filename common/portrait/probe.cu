#include <string>
#include <utility>

#include "device/memory_budget.hpp"
#include "probe.hpp"

namespace ladder::portrait {
namespace {

constexpr const char* kBrief = "brief";

__global__ void fill(unsigned* words, std::size_t count, unsigned value) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t at = blockIdx.x * blockDim.x + threadIdx.x; at < count; at += stride) {
    words[at] = value;
  }
}

__global__ void add_up(Written written, unsigned long long* total) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  unsigned long long own = 0;
  for (std::size_t at = blockIdx.x * blockDim.x + threadIdx.x; at < written.count; at += stride) {
    const unsigned word = written.words[at];
    own += written.are_floats ? static_cast<unsigned>(__uint_as_float(word)) : word;
  }
  atomicAdd(total, own);
}

unsigned blocks_over(std::size_t count) {
  return std::min(blocks_for(count, kThreads), blocks_that_fit(kThreads));
}

class ProbeTrial final : public Trial {
 public:
  ProbeTrial(Probe (*make)(const Setup&), const Workload& workload)
      : probe_(make({workload.count, workload.special == kBrief, wrong_.get()})) {
    check(cudaDeviceSynchronize(), "preparing a probe");
  }

  void poison(cudaStream_t stream) override {
    check(cudaMemsetAsync(wrong_.get(), 0, sizeof(unsigned), stream));
    const Written& written = probe_.written;
    if (written.count == 0) return;
    check(cudaMemsetAsync(written.words, 0, written.count * sizeof(unsigned), stream));
  }

  void launch(cudaStream_t stream) override { probe_.launch(stream); }

  Verdict judge() override {
    if (download(wrong_.get()) != 0) return {false, "the result of other steps", "that of its own"};
    const Written& written = probe_.written;
    const auto total = allocate<unsigned long long>(1);
    check(cudaMemset(total.get(), 0, sizeof(unsigned long long)));
    if (written.count > 0) add_up<<<blocks_over(written.count), kThreads>>>(written, total.get());
    const unsigned long long found = download(total.get());
    return {found >= written.least, "a total of " + std::to_string(found),
            "at least " + std::to_string(written.least)};
  }

  [[nodiscard]] std::size_t bytes() const override { return probe_.bytes; }
  [[nodiscard]] std::size_t operations() const override { return probe_.operations; }

 private:
  DeviceMemory<unsigned> wrong_ = allocate<unsigned>(1);
  Probe probe_;
};

}  // namespace

bool add_probe(const char* name, const char* type, const std::vector<std::size_t>& settings,
               Probe (*make)(const Setup&), Execution execution) {
  Suite timed{{type}, {}, {name}};
  for (const std::size_t setting : settings) timed.workloads.push_back({setting});
  const Suite brief{{type}, {special_workload(settings.front(), kBrief)}, {name}};
  add_problem("portrait", {{"full", timed}, {"quick", timed}, {"verify", brief}});
  const auto prepare = [make](const Workload& workload) {
    return std::unique_ptr<Trial>(new ProbeTrial(make, workload));
  };
  return add_variant({"portrait", name, type, prepare, execution});
}

std::vector<std::size_t> powers(std::size_t least, std::size_t most, std::size_t factor) {
  std::vector<std::size_t> all;
  for (std::size_t power = least; power <= most; power *= factor) all.push_back(power);
  return all;
}

unsigned* filled_words(std::size_t count, unsigned value) {
  static auto& words = *new DeviceMemory<unsigned>;  // CUDA may be gone when statics are destroyed
  words.reset();
  require_device_memory(count * sizeof(unsigned));
  words = allocate<unsigned>(count);
  fill<<<blocks_over(count), kThreads>>>(words.get(), count, value);
  return words.get();
}

}  // namespace ladder::portrait
