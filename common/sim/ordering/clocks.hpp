// What happens before each thread of one block. docs/reference/races.md gives the rules.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <vector>

#include "counting/event.hpp"
#include "ordering/knowledge.hpp"

namespace warpladder_sim {

/// Knowledge on its way through a flag: for threads of the sender's block, and for all.
struct Message {
  Knowledge in_block;
  Knowledge in_device;

  void add(const Message& other) {
    in_block.add(other.in_block);
    in_device.add(other.in_device);
  }
};

class Clocks {
 public:
  explicit Clocks(unsigned threads) : lanes_(threads), last_global_(threads), own_(threads) {}

  void start_block(std::uint32_t block);
  [[nodiscard]] Moment now(unsigned thread) const { return {block_, thread, now_}; }
  /// Gives a time after all that has happened so far.
  std::uint32_t tick() { return ++now_; }
  void touches_global(unsigned thread) { last_global_[thread] = now_; }

  /// Whether `earlier` happens before whatever `thread` does next.
  [[nodiscard]] bool ordered(Moment earlier, unsigned thread) const {
    if (earlier.block == block_) {
      if (earlier.thread == thread || earlier.time < barrier_) return true;
      if (earlier.thread / kLanes == thread / kLanes &&
          earlier.time < lanes_[thread][earlier.thread % kLanes]) {
        return true;
      }
    }
    return common_.acquired.covers(earlier) || own_[thread].acquired.covers(earlier);
  }
  /// Whether it would, after a fence of that scope in `thread`.
  [[nodiscard]] bool heard_of(Moment earlier, unsigned thread, Scope fence = Scope::kDevice) const;

  void sync_warp(unsigned warp, std::uint32_t lanes);
  void sync_block();

  /// The two halves of a fence.
  void acquire_fence(unsigned thread, Scope scope);
  void release_fence(unsigned thread, Scope scope);

  /// What a strong write carries: all that came before the thread's fences or, if it is a release
  /// itself, before the write.
  [[nodiscard]] Message send(unsigned thread, bool releases);
  /// A strong read that is no acquire itself leaves the message for a later fence.
  void receive(unsigned thread, const Message& message, bool acquires);

 private:
  /// A thread's past. Its own accesses are kept apart, because a barrier can often sum them up.
  struct Past {
    Knowledge others;
    std::uint32_t own_before = 0;
  };

  struct State {
    Knowledge acquired;
    Message heard;
    Past fenced_in_block;
    Past fenced_in_device;
  };

  State& change(unsigned thread);
  Past past_of(unsigned thread);
  [[nodiscard]] Knowledge whole(const Past& past, unsigned thread) const;
  void pool_at_barrier();

  std::uint32_t block_ = 0;
  /// Never set back, so that what an earlier block left in the tables below says nothing.
  std::uint32_t now_ = 0;
  std::uint32_t barrier_ = 0;
  Knowledge before_barrier_;  ///< made when first needed
  /// For each thread, when it last synchronised with each lane of its warp.
  std::vector<std::array<std::uint32_t, kLanes>> lanes_;
  std::vector<std::uint32_t> last_global_;
  std::vector<State> own_;  ///< since the last barrier
  bool any_own_ = false;
  State common_;
};

}  // namespace warpladder_sim
