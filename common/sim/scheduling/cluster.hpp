#pragma once

#include <map>
#include <memory>
#include <vector>

#include "scheduling/block.hpp"

namespace warpladder_sim {

/// A place for one resident cluster: blocks that start together, share a barrier, and may reach
/// each other's shared memory. In an ordinary launch each block is a cluster by itself.
class Cluster {
 public:
  explicit Cluster(Launch& launch);

  void start(std::uint64_t number, Counts* counts);
  /// Gives each block a turn. `swapped_in` is the block whose shared memory is in place.
  void advance(Block*& swapped_in);

  [[nodiscard]] bool idle() const;
  /// Spent since it started.
  [[nodiscard]] Effort effort() const { return effort_; }
  [[nodiscard]] bool observed() const { return blocks_.front()->observed(); }
  [[nodiscard]] unsigned size() const { return blocks_.size(); }
  [[nodiscard]] Block& block(unsigned rank) const { return *blocks_[rank]; }

  /// The barrier has two halves, and a thread may work between them.
  void arrive(Thread& thread, bool releases, Site site);
  void wait(Thread& thread, Site site);
  /// A barrier excuses the threads that have left.
  void leave(const Thread& thread);
  [[nodiscard]] bool may_pass(const Thread& thread) const { return thread.cluster_waits < opened_; }

  /// Call at each access to the shared memory of another block, which must be running.
  void visit(Thread& thread, Block& owner, const Access& access, const Region& variable);
  /// The same for its barrier, or a copy that the barrier counts. The owner may then also stay by
  /// waiting for that phase.
  void signal(Thread& thread, Block& owner, const Access& access, const Region& variable,
              const Mbarrier& barrier);

 private:
  /// The visit that keeps a block longest: until it has waited at this many barriers.
  struct Visit {
    std::uint32_t barriers = 0;
    ThreadName who;
    Access access;
    const Region* variable;
  };

  struct Signal {
    Visit visit;
    const Block* owner;
    std::uint32_t phase;
  };

  Visit begin_visit(Thread& thread, const Block& owner, const Access& access,
                    const Region& variable);
  bool time_out_waits();
  bool take_turn(Block& block);
  void open_if_all_arrived();
  void check_stayed(const Block& owner);
  void report(const Fault& fault, const Visit& visit, const Block& owner, const char* why);
  void report_deadlock();

  Launch& launch_;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::vector<Visit> visits_;
  std::map<const Mbarrier*, Signal> signals_;  ///< the latest to each
  Effort effort_;
  std::uint64_t living_ = 0;
  std::uint64_t arrived_ = 0;
  std::uint32_t opened_ = 0;
  std::uint32_t depth_heard_ = 0;  ///< by any thread that has arrived at the barrier
  Knowledge gathered_;             ///< from all that have arrived so far
  Knowledge released_;             ///< by the barrier that opened last
};

}  // namespace warpladder_sim
