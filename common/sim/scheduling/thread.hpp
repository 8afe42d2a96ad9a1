#pragma once

#include <memory>

#include "copies/groups.hpp"
#include "counting/event.hpp"
#include "scheduling/fiber.hpp"
#include "scheduling/launch.hpp"
#include "scheduling/loop_watch.hpp"
#include "shadow/memory.hpp"
#include "values/recorder.hpp"
#include "warp/warp_call.hpp"

namespace warpladder_sim {

class Block;

enum class State : std::uint8_t {
  kReady,
  kPolling,
  kInWarpCall,
  kAtBarrier,
  kAtClusterBarrier,
  kAtMbarrier,
  kDone
};

/// One simulated thread. It runs until it has to wait or its turn is up.
struct Thread {
  Launch* launch = nullptr;
  Block* block = nullptr;
  Counts* counts = nullptr;  ///< null if its block is not counted
  bool observed = true;      ///< false if its block is only run for its values
  unsigned rank = 0;         ///< in the block, x fastest
  uint3 index{};
  State state = State::kDone;
  std::uint32_t context = 0;
  Thread* next_in_line = nullptr;
  unsigned steps_this_turn = 0;
  std::uint32_t cluster_arrivals = 0;
  std::uint32_t cluster_waits = 0;  ///< that have ended
  Site last_site;
  Use next_use = Use::kData;  ///< of the load that is about to be made
  bool next_is_volatile = false;
  Log log;
  Recorder values;
  ThreadHandOvers hand_overs;
  ThreadFlow flow;
  ThreadCopies copies;
  LoopWatch loops;
  ThreadShadows shadows;
  bool waits_for_grid = false;  ///< at its block's barrier
  WarpCall call;                ///< also holds the predicate and the result of a barrier
  Fiber fiber{run_kernel, this};

  [[nodiscard]] unsigned lane() const { return rank % kLanes; }
  [[nodiscard]] bool checking() const { return observed && launch->checking; }
  [[nodiscard]] bool follows_hand_overs() const { return observed && launch->follows_hand_overs; }
  [[nodiscard]] ThreadName name() const;
  [[nodiscard]] Site site(const void* return_address) const {
    return {code_address(return_address), context};
  }

  /// From the scheduler: gives one turn to this thread, and to each that is in line after it.
  void run();

  // The rest is called from inside the thread.
  void record(Operation operation, Site where, std::uint64_t value = 0, std::size_t bytes = 0) {
    if (counts != nullptr) log.events.emplace_back(where, operation, value, bytes);
    last_site = where;
    ++steps_this_turn;
  }

  /// Hands over straight to the next in line, which halves the switches.
  void wait(State reason);

  /// Ends the launch. The step that caused the finding never happens.
  [[noreturn]] void stop(Finding finding);
  /// The same, with a message of this thread's name and then `what`.
  [[noreturn]] void stop(const Fault& fault, Site where, const std::string& what);

 private:
  void begin_turn();
  static void run_kernel(void* self);
};

/// Null while host code runs.
inline thread_local Thread* running = nullptr;

/// The running thread. Ends the program if the host has called `function`, which is for kernels.
Thread& device_thread(const char* function);

/// Threads are reused across launches, because making their stacks is slow.
std::unique_ptr<Thread> take_thread();
void return_thread(std::unique_ptr<Thread> thread);

}  // namespace warpladder_sim
