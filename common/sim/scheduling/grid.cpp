// Deals the grid's blocks out to a few resident places, and takes turns between them.
#include <algorithm>
#include <numeric>
#include <random>

#include "runtime/host_guard.hpp"
#include "runtime/settings.hpp"
#include "scheduling/block.hpp"

extern "C" {
uint3 warpladder_sim_thread_index;
uint3 warpladder_sim_block_index;
uint3 warpladder_sim_block_size;
uint3 warpladder_sim_grid_size;
}

namespace warpladder_sim {
namespace {

constexpr std::uint64_t kResidentAtFirst = 4;
constexpr std::uint64_t kResidentTogether = 16;
/// More than a warp can look back over at once.
constexpr std::uint64_t kResidentInACrowd = 36;
constexpr std::uint64_t kMostResidentThreads = 65536;
constexpr std::uint64_t kMostResidentBlocks = 1024;

/// Barriers that a block may pass before the next block runs.
constexpr int kLongestTurn = 16;

/// Rounds in which threads poll and no block ends, before more blocks are let in.
constexpr int kPatience = 256;

/// A permutation of the blocks that needs no memory.
class Dispatcher {
 public:
  Dispatcher(std::uint64_t blocks, BlockOrder order) : blocks_(blocks), left_(blocks) {
    if (order == BlockOrder::kReverse || order == BlockOrder::kCrowded) {
      next_ = step_ = blocks - 1;
    } else if (order == BlockOrder::kShuffled) {
      next_ = blocks / 3;
      step_ = blocks / 13 * 8 + blocks % 13 / 2;
      while (std::gcd(step_, blocks) != 1) ++step_;
    }
  }

  [[nodiscard]] std::uint64_t left() const { return left_; }

  std::uint64_t take() {
    --left_;
    return std::exchange(next_, (next_ + step_) % blocks_);
  }

 private:
  std::uint64_t blocks_;
  std::uint64_t left_;
  std::uint64_t next_ = 0;
  std::uint64_t step_ = 1;
};

class Grid {
 public:
  explicit Grid(Launch& launch)
      : launch_(launch), dispatcher_(volume(launch.request.shape.grid), settings().order) {}

  void run() {
    admit(resident_at_first());
    const bool may_grow = settings().order != BlockOrder::kCrowded;
    int waited = 0;
    while (!launch_.stopped() && !told_to_end() && (busy_ > 0 || dispatcher_.left() > 0)) {
      const std::uint64_t polls = launch_.polls;
      if (run_round()) {
        waited = 0;
      } else if (may_grow && launch_.polls != polls && ++waited >= kPatience) {
        // They may be waiting for a block that a real GPU would have started by now.
        admit(2 * resident_.size());
        waited = kPatience - kPatience / 8;
      }
    }
  }

 private:
  [[nodiscard]] std::uint64_t resident_at_first() const {
    if (settings().order == BlockOrder::kTogether) return kResidentTogether;
    if (settings().order != BlockOrder::kCrowded) return kResidentAtFirst;
    // A kernel may count on as many blocks as the device says that it holds.
    const cudaDeviceProp device{};
    const std::uint64_t each = std::min<std::uint64_t>(
        device.maxThreadsPerMultiProcessor / volume(launch_.request.shape.block),
        device.maxBlocksPerMultiProcessor);
    return std::max(kResidentInACrowd, settings().multiprocessors * each);
  }

  void admit(std::uint64_t wanted) {
    const std::uint64_t places =
        std::min({wanted, resident_.size() + dispatcher_.left(), kMostResidentBlocks,
                  kMostResidentThreads / volume(launch_.request.shape.block)});
    while (resident_.size() < places) resident_.push_back(std::make_unique<Block>(launch_));
  }

  /// True if a block ended.
  bool run_round() {
    bool ended = false;
    ++launch_.rounds;
    for (const std::unique_ptr<Block>& block : resident_) {
      const bool sits_out = settings().order == BlockOrder::kShuffled && random_() % 2 == 0;
      if (sits_out || launch_.stopped() || (block->idle() && dispatcher_.left() == 0)) continue;
      if (block->idle()) {
        block->start(dispatcher_.take());
        ++busy_;
      }
      switch_to(*block);
      take_turn(*block);
      if (block->idle()) {
        ended = true;
        --busy_;
      }
    }
    return ended;
  }

  /// Staying with one block keeps its threads in the CPU's cache. The shuffled order is there to
  /// interleave blocks, so it moves on at once.
  void take_turn(Block& block) {
    const std::uint64_t polls = launch_.polls;
    int left = settings().order == BlockOrder::kShuffled ? 1 : kLongestTurn;
    do {
      block.advance();
    } while (--left > 0 && !block.idle() && !launch_.stopped() && launch_.polls == polls);
  }

  void switch_to(Block& block) {
    if (current_ == &block) return;
    if (current_ != nullptr) current_->swap_out();
    block.swap_in();
    current_ = &block;
  }

  Launch& launch_;
  Dispatcher dispatcher_;
  std::vector<std::unique_ptr<Block>> resident_;
  Block* current_ = nullptr;
  std::uint64_t busy_ = 0;
  std::mt19937 random_{1};  // the same interleaving on every run
};

}  // namespace

void run_grid(Launch& launch) {
  warpladder_sim_block_size = launch.request.shape.block;
  warpladder_sim_grid_size = launch.request.shape.grid;
  memory_map().resize_dynamic_shared(launch.request.shape.shared_bytes);
  Grid(launch).run();
  launch.ledger.unwritten.report(launch.findings);
}

}  // namespace warpladder_sim
