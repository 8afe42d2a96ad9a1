// Called at every function call, branch and loop in the program.
#include "runtime/host_guard.hpp"
#include "runtime/settings.hpp"
#include "scheduling/stall.hpp"

namespace warpladder_sim {
namespace {

constexpr unsigned kStepsPerTurn = 128;

bool is_watched(const Thread& thread) {
  return thread.launch->steps >= thread.launch->watched_from;
}

}  // namespace

extern "C" {

void __tsan_init() { guard_host(); }
void __tsan_vptr_read(void** /*table*/) {}
void __tsan_vptr_update(void** /*table*/, void* /*value*/) {}

void __tsan_func_entry(void* return_address) {
  Thread* thread = running;
  if (thread == nullptr) return;
  thread->context = call_tree().enter(thread->site(return_address));
  thread->last_site = thread->site(__builtin_return_address(0));
  if (!thread->fiber.has_room_at(reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)))) {
    thread->stop(kEndlessLoop, call_tree().caller(thread->context),
                 "ran out of stack in this call: its recursion never ends, or its local variables "
                 "exceed the 512 KB that a GPU allows");
  }
}

void __tsan_func_exit() {
  if (Thread* thread = running) thread->context = call_tree().caller(thread->context).context;
}

void warpladder_sim_branch(std::uint64_t outcome) {
  if (Thread* thread = running) {
    thread->record(Operation::kBranch, thread->site(__builtin_return_address(0)), outcome);
  }
}

/// It is no step, so that asking for an estimate changes no budget.
void warpladder_sim_arithmetic() {
  Thread* thread = running;
  if (thread == nullptr || thread->counts == nullptr || !settings().demand) return;
  thread->log.events.emplace_back(thread->site(__builtin_return_address(0)), Operation::kArithmetic,
                                  0, 0);
}

/// `gap` is the difference between the two sides.
void warpladder_sim_compare(double gap) {
  Thread* thread = running;
  if (thread == nullptr || !is_watched(*thread)) return;
  Launch& launch = *thread->launch;
  const Site site = thread->site(__builtin_return_address(0));
  if (thread->loops.advances(launch.stretch, site, gap)) launch.advanced = launch.steps;
}

/// Anything that runs for long passes through here, so this is where a turn ends.
void warpladder_sim_loop() {
  Thread* thread = running;
  if (thread == nullptr) return;
  const Site site = thread->site(__builtin_return_address(0));
  thread->record(Operation::kLoop, site);
  if (thread->observed && is_watched(*thread)) check_for_stall(*thread, site);
  if (thread->steps_this_turn >= kStepsPerTurn) thread->wait(State::kReady);
}

/// Before an integer division. Not every host's processor would trap.
void warpladder_sim_divide(std::uint64_t divisor, const char* expression) {
  if (divisor != 0 || running == nullptr) return;
  const std::string name = expression;
  running->stop(
      kDivisionByZero, running->site(__builtin_return_address(0)),
      "divides an integer by zero" + (name == "..." ? "" : ": the divisor is `" + name + "`"));
}

void warpladder_sim_heap() {
  if (Thread* thread = running) {
    thread->stop(
        kUnsupported, thread->site(__builtin_return_address(0)),
        "calls malloc or new in a kernel, which is outside the simulator's subset of CUDA");
  }
}

void warpladder_sim_assert() {
  if (Thread* thread = running) {
    thread->stop(kAssertion, thread->site(__builtin_return_address(0)), "fails this assert");
  }
}

}  // extern "C"

void unsupported(const char* construct) {
  Thread& thread = device_thread(construct);
  thread.stop(
      kUnsupported, thread.site(__builtin_return_address(0)),
      "uses " + std::string(construct) + ", which is outside the simulator's subset of CUDA");
}

}  // namespace warpladder_sim

void __nanosleep(unsigned /*nanoseconds*/) { warpladder_sim::poll(); }

void __trap() {
  using namespace warpladder_sim;
  Thread& thread = device_thread("__trap");
  thread.stop(kAssertion, thread.site(__builtin_return_address(0)), "calls __trap()");
}
