#include "runtime/crash_guard.hpp"

#include "scheduling/thread.hpp"

namespace warpladder_sim {
namespace {

/// The fault is in the kernel's own instructions, so no lock is held and the heap is sound.
void on_signal(int number) {
  if (running == nullptr) {
    std::signal(number, SIG_DFL);
    return;  // to the same instruction, which now ends the program
  }
  running->stop(kCrash, running->last_site,
                "crashes (" + std::string(strsignal(number)) + ") at or soon after this line");
}

}  // namespace

CrashGuard::CrashGuard() {
  static std::array<char, std::size_t{256} << 10> spare;  // the thread's stack may be the trouble
  stack_t stack{};
  stack.ss_sp = spare.data();
  stack.ss_size = spare.size();
  sigaltstack(&stack, &previous_stack_);

  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_ONSTACK | SA_NODEFER;  // the handler never returns to unblock the signal
  for (std::size_t index = 0; index < kSignals.size(); ++index) {
    sigaction(kSignals[index], &action, &previous_[index]);
  }
}

CrashGuard::~CrashGuard() {
  for (std::size_t index = 0; index < kSignals.size(); ++index) {
    sigaction(kSignals[index], &previous_[index], nullptr);
  }
  sigaltstack(&previous_stack_, nullptr);
}

}  // namespace warpladder_sim
