// Deals the grid's blocks out, a cluster at a time, to a few resident places, and takes turns
// between them.
#include <algorithm>
#include <random>
#include <set>

#include "checking/dynamic_shared.hpp"
#include "runtime/host_guard.hpp"
#include "runtime/report.hpp"
#include "runtime/settings.hpp"
#include "scheduling/cluster.hpp"
#include "scheduling/dispatcher.hpp"
#include "scheduling/stall.hpp"

extern "C" {
uint3 warpladder_sim_thread_index;
uint3 warpladder_sim_block_index;
uint3 warpladder_sim_block_size;
uint3 warpladder_sim_grid_size;
bool warpladder_sim_is_quick;
}

namespace warpladder_sim {
namespace {

constexpr std::uint64_t kResidentAtFirst = 4;
constexpr std::uint64_t kResidentTogether = 16;
/// More than a warp can look back over at once.
constexpr std::uint64_t kResidentInACrowd = 36;
constexpr std::uint64_t kMostResidentThreads = 65536;
constexpr std::uint64_t kMostResidentBlocks = 1024;

/// Rounds in which threads poll and no block ends, before more blocks are let in.
constexpr int kPatience = 256;

/// In the overtaken order: so many blocks are held up, for as long as the others get on.
constexpr std::size_t kHeldUp = kResidentAtFirst - 1;
constexpr int kPatienceWithHeldUp = kPatience / 2;

class Grid {
 public:
  explicit Grid(Launch& launch) : launch_(launch), dispatcher_(launch) {}

  void run() {
    admit(resident_at_first());
    const bool may_grow = settings().order != BlockOrder::kCrowded;
    int waited = 0;
    while (!launch_.stopped() && !told_to_end() && is_under_way()) {
      const std::uint64_t polls = launch_.polls;
      if (run_round()) {
        waited = 0;
      } else if (may_grow && launch_.polls != polls && ++waited >= kPatience) {
        // They may be waiting for a block that a real GPU would have started by now.
        admit(2 * resident_.size() * volume(launch_.request.shape.cluster));
        waited = kPatience - kPatience / 8;
      }
      if (!held_up_.empty() && (waited >= kPatienceWithHeldUp || only_held_up_are_left())) {
        held_up_.pop_back();
        waited = 0;
      }
      if (is_rehearsal() && is_under_way() && RehearsedLaunch::has_gone_far_enough(launch_)) {
        launch_.coverage.abandoned = true;
      }
      limit_race_checks();
      report_progress(launch_, ended_ * volume(launch_.request.shape.cluster));
    }
    if (told_to_end()) stop_for_time(launch_);
    dispatcher_.close();
  }

 private:
  [[nodiscard]] bool is_under_way() const { return busy_ > 0 || dispatcher_.left() > 0; }

  [[nodiscard]] bool only_held_up_are_left() const {
    const bool can_start = dispatcher_.left() > 0 && resident_.size() > held_up_.size();
    return busy_ == held_up_.size() && !can_start;
  }

  /// The first blocks to draw a ticket fall behind all that draw one later, the first furthest.
  void consider_holding_up(const Cluster& cluster) {
    if (ever_held_up_.size() == kHeldUp || cluster.idle() || !cluster.block(0).has_drawn()) return;
    if (ever_held_up_.insert(cluster.block(0).flow().number).second) held_up_.push_back(&cluster);
  }

  void limit_race_checks() {
    if (!settings().sampling || launch_.ledger.words.words() < kMostCheckedWords) return;
    launch_.checking = false;
    launch_.coverage.races_cut_short = true;
  }

  [[nodiscard]] std::uint64_t resident_at_first() const {
    if (launch_.request.shape.cooperative) return volume(launch_.request.shape.grid);
    if (settings().order == BlockOrder::kTogether) return kResidentTogether;
    if (settings().order != BlockOrder::kCrowded) return kResidentAtFirst;
    // A kernel may count on as many blocks as the device says that it holds.
    const cudaDeviceProp device{};
    const std::uint64_t each = std::min<std::uint64_t>(
        device.maxThreadsPerMultiProcessor / volume(launch_.request.shape.block),
        device.maxBlocksPerMultiProcessor);
    return std::max(kResidentInACrowd, settings().multiprocessors * each);
  }

  /// `blocks` of them, in whole clusters.
  void admit(std::uint64_t blocks) {
    const Shape& shape = launch_.request.shape;
    if (!shape.cooperative) {
      blocks = std::min({blocks, kMostResidentBlocks, kMostResidentThreads / volume(shape.block)});
    }
    const std::uint64_t places =
        std::min(std::max<std::uint64_t>(1, blocks / volume(shape.cluster)),
                 resident_.size() + dispatcher_.left());
    while (resident_.size() < places) resident_.push_back(std::make_unique<Cluster>(launch_));
  }

  /// True if a cluster ended.
  bool run_round() {
    bool ended = false;
    ++launch_.rounds;
    for (const std::unique_ptr<Cluster>& cluster : resident_) {
      const bool sits_out = (settings().order == BlockOrder::kShuffled && random_() % 2 == 0) ||
                            std::count(held_up_.begin(), held_up_.end(), cluster.get()) != 0;
      if (sits_out || launch_.stopped() || told_to_end()) continue;
      if (cluster->idle()) {
        const std::optional<Assignment> next = dispatcher_.take();
        if (!next) continue;
        launch_.is_skipping = dispatcher_.is_skipping();
        cluster->start(next->number, next->counts);
        ++busy_;
      }
      const bool none_had_arrived = launch_.barrier.arrived + launch_.barrier.opened == 0;
      cluster->advance(swapped_in_);
      if (settings().order == BlockOrder::kOvertaken) consider_holding_up(*cluster);
      if (none_had_arrived && launch_.barrier.arrived > 0) {
        dispatcher_.note_cost(cluster->effort(), cluster->observed());
      }
      if (cluster->idle()) {
        ended = true;
        --busy_;
        ++ended_;
        dispatcher_.note_cost(cluster->effort(), cluster->observed());
      }
    }
    return ended;
  }

  Launch& launch_;
  Dispatcher dispatcher_;
  std::vector<std::unique_ptr<Cluster>> resident_;
  std::vector<const Cluster*> held_up_;
  std::set<std::uint64_t> ever_held_up_;  ///< by the numbers of their blocks
  Block* swapped_in_ = nullptr;
  std::uint64_t busy_ = 0;
  std::uint64_t ended_ = 0;
  std::mt19937 random_{1};  // the same interleaving on every run
};

}  // namespace

void run_grid(Launch& launch) {
  warpladder_sim_block_size = launch.request.shape.block;
  warpladder_sim_grid_size = launch.request.shape.grid;
  memory_map().resize_dynamic_shared(launch.request.shape.shared_bytes);
  launch.watched_from = steps_before_watching();
  Grid(launch).run();
  launch.ledger.unwritten.report(launch.findings);
  report_short_shared(launch);
}

}  // namespace warpladder_sim
