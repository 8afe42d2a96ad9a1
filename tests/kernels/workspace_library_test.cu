// Workspaces over a caller's memory, and calls that are captured in a graph.
#include <cstdint>
#include <warpladder/scan.cuh>
#include <warpladder/sum.cuh>

#include "support.hpp"

namespace ladder::test {
namespace {

using warpladder::Workspace;

constexpr std::size_t kCount = 20'000;

/// Needs both the counters and the slots: gives kCount, and then 1 + 2 + ... + kCount.
template <typename... Rest>
void scan_and_sum(const std::int64_t* ones, std::int64_t* results, Rest&&... rest) {
  check(warpladder::inclusive_scan(ones, kCount, results, rest...));
  check(warpladder::sum(results, kCount, results + kCount, rest...));
}

class Workspaces : public testing::Test {
 protected:
  void expect_results_and_poison_them() {
    EXPECT_EQ(results.values()[kCount - 1], kCount);
    EXPECT_EQ(results.values()[kCount], kCount * (kCount + 1) / 2);
    poison(results.data(), results.size(), stream.get());
  }

  const DeviceArray<std::int64_t> ones{std::vector<std::int64_t>(kCount, 1)};
  const DeviceArray<std::int64_t> results{kCount + 1};
  const std::size_t extra = warpladder::scan_scratch_bytes<std::int64_t>(kCount);
  const Stream stream = make_stream();
};

TEST_F(Workspaces, AreMadeAgainOverMemoryThatOnlyTheLibraryHasUsed) {
  const DeviceArray<char> memory(Workspace::bytes_for(extra) + 1);
  char* first = memory.data() + 1;
  check(Workspace::over(first, memory.size() - 1, stream.get()).status());
  for (int call = 0; call < 2; ++call) {
    Workspace again = warpladder::detail::WorkspaceLayout::reopen(first, memory.size() - 1);
    scan_and_sum(ones.data(), results.data(), again, stream.get());
    expect_results_and_poison_them();
  }
}

TEST_F(Workspaces, LieOverACallersDirtyMemoryAtAnyAlignmentAndLeaveItAllocated) {
  const std::size_t bytes = Workspace::bytes_for(extra);
  for (const std::size_t offset : {0, 1, 200}) {
    // Every word of it looks like a total that the first launch has published.
    const DeviceArray memory(std::vector<std::uint32_t>((offset + bytes + 3) / 4, 1));
    {
      Workspace workspace =
          Workspace::over(reinterpret_cast<char*>(memory.data()) + offset, bytes, stream.get());
      Workspace moved = std::move(workspace);
      scan_and_sum(ones.data(), results.data(), moved, stream.get());
      expect_results_and_poison_them();
    }
    EXPECT_EQ(cudaMemset(memory.data(), 0, bytes), cudaSuccess);
  }
}

TEST_F(Workspaces, RefuseMemoryThatIsMissingOrTooSmall) {
  const DeviceArray<char> memory(Workspace::bytes_for(extra));
  EXPECT_EQ(Workspace::over(nullptr, memory.size()).status(), cudaErrorInvalidValue);
  EXPECT_EQ(Workspace::over(memory.data(), Workspace::bytes_for() - 1).status(),
            cudaErrorInvalidValue);
  Workspace nearly = Workspace::over(memory.data(), memory.size() - 1);
  EXPECT_EQ(nearly.status(), cudaSuccess);
  EXPECT_EQ(warpladder::inclusive_scan(ones.data(), kCount, results.data(), nearly),
            cudaErrorInvalidValue);
  EXPECT_EQ(Workspace::bytes_for(SIZE_MAX - 5), SIZE_MAX);
}

TEST_F(Workspaces, ServeAGraphThatIsLaunchedManyTimes) {
  SKIP_IN_SIMULATOR();
#ifdef __NVCC__
  Workspace own(extra);
  const DeviceArray<char> memory(Workspace::bytes_for(extra));
  for (const int kind : {0, 1, 2}) {
    check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal));
    if (kind == 0) scan_and_sum(ones.data(), results.data(), own, stream.get());
    if (kind == 1) scan_and_sum(ones.data(), results.data(), stream.get());
    if (kind == 2) {
      scan_and_sum(ones.data(), results.data(),
                   Workspace::over(memory.data(), memory.size(), stream.get()), stream.get());
    }
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    check(cudaStreamEndCapture(stream.get(), &graph));
    check(cudaGraphInstantiate(&ready, graph));
    for (int run = 0; run < 3; ++run) {
      check(cudaGraphLaunch(ready, stream.get()));
      expect_results_and_poison_them();
    }
    check(cudaGraphExecDestroy(ready));
    check(cudaGraphDestroy(graph));
  }
#endif
}

}  // namespace
}  // namespace ladder::test
