#include "scheduling/block.hpp"

#include <algorithm>

#include "runtime/settings.hpp"
#include "scheduling/cluster.hpp"

namespace warpladder_sim {

Block::Block(Launch& launch, Cluster& cluster, unsigned rank_in_cluster)
    : launch_(launch), cluster_(cluster), rank_(rank_in_cluster), checker_(launch.ledger) {
  const dim3 size = launch.request.shape.block;
  for (unsigned rank = 0; rank < volume(size); ++rank) {
    Thread& thread = *threads_.emplace_back(take_thread());
    thread.launch = &launch;
    thread.block = this;
    thread.rank = rank;
    thread.index = unravel(rank, size);
    if (thread.lane() == 0) warps_.emplace_back(launch, checker_, rank / kLanes);
    warps_.back().add(thread);
  }
}

Block::~Block() {
  for (std::unique_ptr<Thread>& thread : threads_) return_thread(std::move(thread));
}

void Block::start(uint3 index) {
  const dim3 grid = launch_.request.shape.grid;
  const std::uint64_t number = (std::uint64_t{index.z} * grid.y + index.y) * grid.x + index.x;
  index_ = index;
  idle_ = false;
  checker_.start_block(index_);
  flow_.number = ++launch_.flow.blocks;
  flow_.loads = 0;
  for (Warp& warp : warps_) warp.start(settings().trace_block == number);
  for (const std::unique_ptr<Thread>& thread : threads_) {
    thread->state = State::kReady;
    thread->context = 0;
    thread->cluster_arrivals = thread->cluster_waits = 0;
    thread->log.closed = false;
  }
}

bool Block::advance() {
  warpladder_sim_block_index = index_;
  const std::uint64_t turns_before = launch_.turns;
  bool can_run = false;
  for (Warp& warp : warps_) {
    if (launch_.stopped()) return true;
    can_run = warp.advance() || can_run;
  }
  if (can_run) return true;
  const auto at_cluster = [](const auto& one) { return one->state == State::kAtClusterBarrier; };
  if (std::any_of(threads_.begin(), threads_.end(), at_cluster)) {
    return release_from_cluster_barrier() || turns_before != launch_.turns;
  }
  for (Warp& warp : warps_) warp.check_not_stuck();
  if (!launch_.stopped()) open_barrier();
  return true;
}

bool Block::release_from_cluster_barrier() {
  bool any = false;
  for (const std::unique_ptr<Thread>& thread : threads_) {
    if (thread->state != State::kAtClusterBarrier || !cluster_.may_pass(*thread)) continue;
    thread->state = State::kReady;
    any = true;
  }
  return any;
}

std::uint32_t Block::cluster_waits() const {
  std::uint32_t most = 0;
  for (const auto& thread : threads_) most = std::max(most, thread->cluster_waits);
  return most;
}

/// Every thread is now at a barrier or done.
void Block::open_barrier() {
  checker_.sync_block();
  flow_.took_hand_over = false;
  const auto first = std::find_if(threads_.begin(), threads_.end(), [](const auto& thread) {
    return thread->state == State::kAtBarrier;
  });
  idle_ = first == threads_.end();
  if (idle_) return checker_.end_block();

  std::int64_t votes = 0;
  for (const std::unique_ptr<Thread>& thread : threads_) {
    if (thread->state != State::kAtBarrier) continue;  // a barrier excuses those that have left
    votes += thread->call.value;
    if (thread->last_site != (*first)->last_site) report_divergence(**first, *thread);
  }
  for (const std::unique_ptr<Thread>& thread : threads_) {
    if (thread->state != State::kAtBarrier) continue;
    thread->call.result = votes;
    thread->state = State::kReady;
  }
}

void Block::report_divergence(const Thread& waiting, const Thread& other) {
  const Site barrier = waiting.last_site;
  if (!launch_.findings.is_new(kDivergentBarrier, barrier)) return;
  launch_.findings.add({&kDivergentBarrier,
                        locate(barrier),
                        name_in_grid(waiting.name()) + " waits at this barrier, but " +
                            name_thread(other.name()) + " took another path, to the barrier at " +
                            name_line(other.last_site, barrier),
                        {waiting.name(), other.name()},
                        locate(other.last_site)});
}

void Block::add_shared(const Region& region, Site site) {
  last_used_ = &region;
  if (!copies_.add(region) || MemoryMap::is_dynamic_shared(region)) return;
  constexpr std::size_t kMost = cudaDeviceProp{}.sharedMemPerBlock;
  static_bytes_ += region.bytes;
  if (static_bytes_ <= kMost) return;
  running->stop(kTooMuchShared, site,
                "uses " + region.describe() + ", but a block's __shared__ variables may have " +
                    std::to_string(kMost) + " bytes in all");
}

}  // namespace warpladder_sim
