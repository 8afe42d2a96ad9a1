#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "checking/checker.hpp"
#include "copies/mbarrier.hpp"
#include "scheduling/shared_copies.hpp"
#include "scheduling/warp.hpp"

namespace warpladder_sim {

class Cluster;

/// A place for one resident block. It runs one block of the grid after another.
class Block {
 public:
  Block(Launch& launch, Cluster& cluster, unsigned rank);
  ~Block();
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  /// With no `counts`, a block of a counted launch is only run for its values.
  void start(uint3 index, Counts* counts);
  /// Gives each warp some turns, and opens the barrier if all threads have reached it. False if
  /// they are held up by an mbarrier, or by the cluster's or the grid's barrier.
  bool advance();

  [[nodiscard]] bool idle() const { return idle_; }
  [[nodiscard]] bool observed() const { return threads_.front()->observed; }
  [[nodiscard]] uint3 index() const { return index_; }
  [[nodiscard]] Cluster& cluster() const { return cluster_; }
  [[nodiscard]] unsigned rank() const { return rank_; }
  [[nodiscard]] const std::vector<std::unique_ptr<Thread>>& threads() const { return threads_; }
  /// The most of the cluster's barriers that one of its threads has passed.
  [[nodiscard]] std::uint32_t cluster_waits() const;
  Checker& checker() { return checker_; }
  Mbarriers& mbarriers() { return mbarriers_; }
  BlockFlow& flow() { return flow_; }
  BlockHandOvers& hand_overs() { return hand_overs_; }

  /// Whether it has made an atomic update in global memory, such as drawing a ticket.
  [[nodiscard]] bool has_drawn() const { return has_drawn_; }
  void note_draw() { has_drawn_ = true; }

  void uses_shared(const Region& region, Site site) {
    if (&region != last_used_) add_shared(region, site);
  }
  const Region& window(const Region& variable) { return copies_.window(variable, *this); }
  void swap_out() {
    if (!idle_) copies_.swap_out();
  }
  void swap_in() { copies_.swap_in(); }

 private:
  void add_shared(const Region& region, Site site);
  bool release_from_cluster_barrier();
  bool open_barrier();
  void share_what_was_heard();
  bool pass_grid_barrier(Thread& first);
  void hand_in_trace();
  void report_divergence(const Thread& waiting, const Thread& other);

  Launch& launch_;
  Cluster& cluster_;
  unsigned rank_;
  Checker checker_;
  Mbarriers mbarriers_;
  BlockFlow flow_;
  BlockDemand demand_;
  BlockHandOvers hand_overs_;
  std::vector<std::unique_ptr<Thread>> threads_;
  std::vector<Warp> warps_;
  SharedCopies copies_;
  const Region* last_used_ = nullptr;
  std::size_t static_bytes_ = 0;
  uint3 index_{};
  std::optional<Trace> trace_;
  std::uint64_t grid_arrivals_ = 0;
  bool at_grid_barrier_ = false;
  bool has_drawn_ = false;
  bool idle_ = true;
};

}  // namespace warpladder_sim
