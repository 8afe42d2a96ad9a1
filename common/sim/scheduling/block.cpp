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
    if (thread.lane() == 0) warps_.emplace_back(launch, checker_, demand_, rank / kLanes);
    warps_.back().add(thread);
  }
}

Block::~Block() {
  hand_in_trace();
  for (std::unique_ptr<Thread>& thread : threads_) return_thread(std::move(thread));
}

void Block::start(uint3 index, Counts* counts) {
  index_ = index;
  idle_ = false;
  checker_.start_block(index_);
  flow_.number = ++launch_.flow.blocks;
  flow_.loads = 0;
  hand_overs_ = {};
  mbarriers_.clear();
  has_drawn_ = false;
  if (counts != nullptr) {
    trace_ = Traces::begin(index, launch_.request.shape.grid, warps_.size());
  }
  for (Warp& warp : warps_) warp.start(counts, trace_ ? &*trace_ : nullptr);
  for (const std::unique_ptr<Thread>& thread : threads_) {
    thread->counts = counts;
    thread->observed = counts != nullptr || !settings().counting;
    thread->state = State::kReady;
    if (launch_.follows_hand_overs) thread->hand_overs = {};
    thread->context = 0;
    thread->copies = {};
    thread->cluster_arrivals = thread->cluster_waits = 0;
    thread->log.closed = false;
    thread->values.start(*thread, trace_.has_value());
  }
}

void Block::hand_in_trace() {
  if (trace_) launch_.traces.offer(std::move(*trace_), launch_.request.name, launch_.findings);
  trace_.reset();
}

bool Block::advance() {
  warpladder_sim_block_index = index_;
  warpladder_sim_is_quick = !observed();
  const std::uint64_t turns_before = launch_.effort().turns;
  mbarriers_.begin_turn();
  bool can_run = false;
  for (Warp& warp : warps_) {
    if (launch_.stopped()) return true;
    can_run = warp.advance() || can_run;
  }
  if (can_run) return true;
  // A warp that has had its turn may have been woken by a later one.
  const auto is_elsewhere = [](const auto& one) {
    return one->state == State::kAtClusterBarrier || one->state == State::kAtMbarrier ||
           one->state == State::kReady;
  };
  if (std::any_of(threads_.begin(), threads_.end(), is_elsewhere)) {
    return release_from_cluster_barrier() || turns_before != launch_.effort().turns;
  }
  for (Warp& warp : warps_) warp.check_not_stuck();
  return launch_.stopped() || open_barrier();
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

/// One thread arrives for its block, between two of the block's own barriers.
bool Block::pass_grid_barrier(Thread& first) {
  GridBarrier& barrier = launch_.barrier;
  if (!std::exchange(at_grid_barrier_, true)) {
    ++grid_arrivals_;
    launch_.hand_overs.arrive_at_grid(first);
    if (first.checking()) barrier.gathered.add(checker_.release(first.rank));
    if (++barrier.arrived == volume(launch_.request.shape.grid)) {
      barrier.arrived = 0;
      ++barrier.opened;
      barrier.released = barrier.gathered;
    }
  }
  if (barrier.opened < grid_arrivals_) {
    if (!barrier.ended) return false;
    launch_.stop({&kSplitGrid,
                  locate(first.last_site),
                  name_in_grid(first.name()) + " waits here for the whole grid, but " +
                      name_in_grid({*barrier.ended, {}}) +
                      " and the rest of its block have returned",
                  {first.name()}});
    return false;
  }
  at_grid_barrier_ = false;
  checker_.acquire(first.rank, barrier.released);
  checker_.sync_block();
  if (first.follows_hand_overs()) launch_.hand_overs.pass_grid(first);
  share_what_was_heard();
  return true;
}

void Block::share_what_was_heard() {
  if (!threads_.front()->follows_hand_overs()) return;
  Heard by_all;
  for (const std::unique_ptr<Thread>& thread : threads_) by_all.add(thread->hand_overs.heard);
  const bool has_loaded = std::exchange(hand_overs_.has_loaded, false);
  for (const std::unique_ptr<Thread>& thread : threads_) {
    ThreadHandOvers& own = thread->hand_overs;
    own.heard = by_all;
    own.has_new_input = own.has_new_input || (has_loaded && !own.has_linked);
    own.has_linked = false;
  }
}

/// Every thread is now at a barrier or done. False if they must wait for the other blocks.
bool Block::open_barrier() {
  if (!at_grid_barrier_) checker_.sync_block();
  share_what_was_heard();
  const auto first = std::find_if(threads_.begin(), threads_.end(), [](const auto& thread) {
    return thread->state == State::kAtBarrier;
  });
  idle_ = first == threads_.end();
  if (idle_) {
    launch_.barrier.ended = index_;
    checker_.end_block();
    if (Counts* counts = threads_.front()->counts; counts != nullptr && settings().demand) {
      demand_.hand_in(counts->demands, launch_.atomics);
    }
    hand_in_trace();
    return true;
  }
  if ((*first)->waits_for_grid && !pass_grid_barrier(**first)) return false;

  std::int64_t votes = 0;
  for (const std::unique_ptr<Thread>& thread : threads_) {
    if (thread->state != State::kAtBarrier) continue;  // a barrier excuses those that have left
    votes += thread->call.value;
    // In the quick copy, the optimiser may have made two barriers of one.
    if (thread->observed && thread->last_site != (*first)->last_site)
      report_divergence(**first, *thread);
  }
  for (const std::unique_ptr<Thread>& thread : threads_) {
    if (thread->state != State::kAtBarrier) continue;
    thread->call.result = votes;
    thread->state = State::kReady;
  }
  return true;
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
  launch_.static_shared = std::max(launch_.static_shared, static_bytes_);
  if (static_bytes_ > kMost) {
    running->stop(kTooMuchShared, site,
                  "uses " + region.describe() + ", but a block's __shared__ variables may have " +
                      std::to_string(kMost) + " bytes in all");
  }
  const std::size_t dynamic = launch_.request.shape.shared_bytes;
  if (static_bytes_ + dynamic <= launch_.most_shared) return;
  running->stop(kSharedNotAllowed, site,
                "uses " + region.describe() + " beside " + std::to_string(dynamic) +
                    " bytes of dynamic shared memory, but its block may have " +
                    std::to_string(launch_.most_shared) + " in all");
}

}  // namespace warpladder_sim
