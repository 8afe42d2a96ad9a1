#include "scheduling/cluster.hpp"

#include <algorithm>

#include "runtime/settings.hpp"

namespace warpladder_sim {
namespace {

/// Barriers that a block may pass before the next block runs.
constexpr int kLongestTurn = 16;

}  // namespace

Cluster::Cluster(Launch& launch) : launch_(launch) {
  for (unsigned rank = 0; rank < volume(launch.request.shape.cluster); ++rank) {
    blocks_.push_back(std::make_unique<Block>(launch, *this, rank));
  }
}

void Cluster::start(std::uint64_t number, Counts* counts) {
  const Shape& shape = launch_.request.shape;
  const uint3 at = unravel(number, clusters_in(shape));
  for (const std::unique_ptr<Block>& block : blocks_) {
    const uint3 within = unravel(block->rank(), shape.cluster);
    block->start({at.x * shape.cluster.x + within.x, at.y * shape.cluster.y + within.y,
                  at.z * shape.cluster.z + within.z},
                 counts);
  }
  visits_.assign(size(), {});
  signals_.clear();
  living_ = size() * volume(shape.block);
  effort_ = {};
  arrived_ = opened_ = depth_heard_ = 0;
  gathered_ = released_ = {};
}

bool Cluster::idle() const {
  return std::all_of(blocks_.begin(), blocks_.end(), [](const auto& one) { return one->idle(); });
}

void Cluster::advance(Block*& swapped_in) {
  bool moved = false;
  for (unsigned turn = 0; turn < size() && !launch_.stopped(); ++turn) {
    Block& next = block(settings().order == BlockOrder::kForward ? turn : size() - 1 - turn);
    if (next.idle()) continue;
    if (swapped_in != &next) {
      if (swapped_in != nullptr) swapped_in->swap_out();
      next.swap_in();
      swapped_in = &next;
    }
    const Effort before = launch_.effort();
    moved = take_turn(next) || moved;
    effort_.steps += launch_.effort().steps - before.steps;
    effort_.turns += launch_.effort().turns - before.turns;
    if (next.idle()) check_stayed(next);
  }
  if (launch_.stopped()) return;
  if (!moved && !time_out_waits()) return report_deadlock();
  if (!idle()) return;
  for (const std::unique_ptr<Block>& one : blocks_) one->checker().end_cluster();
}

bool Cluster::time_out_waits() {
  bool any = false;
  for (const std::unique_ptr<Block>& one : blocks_) {
    if (!launch_.stopped()) any = one->mbarriers().time_out() || any;
  }
  return any;
}

/// Staying with one block keeps its threads in the CPU's cache. But some orders are there to
/// interleave blocks, so they move on at once. False if no thread could run.
bool Cluster::take_turn(Block& block) {
  const std::uint64_t polls = launch_.polls;
  const BlockOrder order = settings().order;
  const bool interleaves = order == BlockOrder::kShuffled || order == BlockOrder::kOvertaken;
  int left = interleaves || is_rehearsal() ? 1 : kLongestTurn;
  if (!block.advance()) return false;
  while (--left > 0 && !block.idle() && !launch_.stopped() && launch_.polls == polls) {
    if (!block.advance()) break;
  }
  return true;
}

void Cluster::arrive(Thread& thread, bool releases, Site site) {
  if (thread.cluster_arrivals > thread.cluster_waits) {
    thread.stop(kSplitCluster, site,
                "arrives at the cluster's barrier again, before it has waited");
  }
  if (releases && thread.checking()) gathered_.add(thread.block->checker().release(thread.rank));
  depth_heard_ = std::max(depth_heard_, thread.hand_overs.heard.depth);
  ++thread.cluster_arrivals;
  ++arrived_;
  open_if_all_arrived();
}

void Cluster::wait(Thread& thread, Site site) {
  if (thread.cluster_arrivals == thread.cluster_waits) {
    thread.stop(kSplitCluster, site, "waits at the cluster's barrier, but has not arrived at it");
  }
  thread.wait(State::kAtClusterBarrier);
  ++thread.cluster_waits;
  thread.hand_overs.heard.add({depth_heard_, 0});
  thread.block->checker().acquire(thread.rank, released_);
}

void Cluster::leave(const Thread& thread) {
  --living_;
  if (thread.cluster_arrivals > opened_) --arrived_;
  open_if_all_arrived();
}

void Cluster::open_if_all_arrived() {
  if (arrived_ == 0 || arrived_ < living_) return;
  arrived_ = 0;
  ++opened_;
  released_ = gathered_;
}

Cluster::Visit Cluster::begin_visit(Thread& thread, const Block& owner, const Access& access,
                                    const Region& variable) {
  const Visit visit{thread.cluster_arrivals + 1, thread.name(), access, &variable};
  if (thread.cluster_waits == 0) report(kNotStarted, visit, owner, "may not have started");
  return visit;
}

void Cluster::signal(Thread& thread, Block& owner, const Access& access, const Region& variable,
                     const Mbarrier& barrier) {
  signals_[&barrier] = {begin_visit(thread, owner, access, variable), &owner, barrier.phase};
  if (owner.idle()) check_stayed(owner);
}

void Cluster::visit(Thread& thread, Block& owner, const Access& access, const Region& variable) {
  const Visit visit = begin_visit(thread, owner, access, variable);
  if (visit.barriers > visits_[owner.rank()].barriers) visits_[owner.rank()] = visit;
  if (owner.idle()) check_stayed(owner);
}

/// The visitor's next arrival comes after its visit, so the owner is safe if it waits for that.
void Cluster::check_stayed(const Block& owner) {
  const auto check = [&](const Visit& visit) {
    if (visit.barriers == 0 || owner.cluster_waits() >= visit.barriers) return;
    report(kAlreadyGone, visit, owner, "may already have ended");
  };
  check(visits_[owner.rank()]);
  for (const auto& [barrier, signal] : signals_) {
    if (signal.owner == &owner && barrier->awaited <= signal.phase) check(signal.visit);
  }
}

void Cluster::report(const Fault& fault, const Visit& visit, const Block& owner, const char* why) {
  if (!launch_.checking || !launch_.findings.is_new(fault, visit.access.site)) return;
  launch_.findings.add({&fault,
                        locate(visit.access.site),
                        "race: " + name_in_grid(visit.who) + " " + verb(visit.access.intent) + " " +
                            visit.variable->describe_byte(visit.access.address) +
                            " in the block of rank " + std::to_string(owner.rank()) + ", which " +
                            why,
                        {visit.who}});
}

void Cluster::report_deadlock() {
  const Thread* waiting = nullptr;
  const Thread* absent = nullptr;
  for (const std::unique_ptr<Block>& one : blocks_) {
    for (const std::unique_ptr<Thread>& thread : one->threads()) {
      if (thread->state == State::kDone) continue;
      if (waiting == nullptr && thread->state == State::kAtClusterBarrier) waiting = thread.get();
      if (absent == nullptr && thread->cluster_arrivals == opened_) absent = thread.get();
    }
  }
  if (waiting == nullptr || absent == nullptr) return;
  launch_.stop({&kSplitCluster,
                locate(waiting->last_site),
                name_in_grid(waiting->name()) + " waits here for its whole cluster, but " +
                    name_in_grid(absent->name()) + " never arrives: it waits at " +
                    name_line(absent->last_site, waiting->last_site),
                {waiting->name(), absent->name()},
                locate(absent->last_site)});
}

}  // namespace warpladder_sim
