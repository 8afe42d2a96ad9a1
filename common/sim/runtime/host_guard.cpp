#include "runtime/host_guard.hpp"

#include <array>
#include <csignal>
#include <cstdio>

#include "checking/memory_map.hpp"
#include "runtime/report.hpp"
#include "runtime/settings.hpp"
#include "sampling/footprint.hpp"

namespace warpladder_sim {
namespace {

int at_work = 0;  // how many DeviceAtWork there are
volatile std::sig_atomic_t in_launch = 0;
volatile std::sig_atomic_t end_requested = 0;

void end_with(int number) {
  flush_report();
  std::fflush(stdout);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

Finding describe(const siginfo_t& signal, const Location& location) {
  if (signal.si_signo == SIGTERM) {
    return {&kLongHost, location, "the host code is still running at this line"};
  }
  const auto address = reinterpret_cast<std::uintptr_t>(signal.si_addr);
  const Region* region = signal.si_signo == SIGSEGV ? memory_map().nearest(address) : nullptr;
  if (region != nullptr && region->device_only()) {
    return {&kDevicePointerOnHost, location,
            "host code touches " + region->describe() + " that cudaMalloc made on the device"};
  }
  const std::string name = strsignal(signal.si_signo);
  return {&kHostCrash, location, "the host code crashes here (" + name + ")"};
}

/// Little of this is safe in a handler, but the program is lost anyway: at worst, it ends without
/// the finding.
void on_signal(int number, siginfo_t* signal, void* /*context*/) {
  if (number == SIGTERM && in_launch != 0) {
    end_requested = 1;
    return;
  }
  std::signal(number, SIG_DFL);
  if (const auto location = innermost_user_line()) {
    const Finding finding = describe(*signal, *location);
    // An assert on incomplete results is bound to fail.
    if (finding.fault != &kHostCrash || !host_is_misled()) report_on_host(finding);
  }
  end_with(number);
}

bool install_handlers() {
  static std::array<char, std::size_t{1} << 20> spare;  // the stack may be the trouble
  stack_t stack{};
  stack.ss_sp = spare.data();
  stack.ss_size = spare.size();
  sigaltstack(&stack, nullptr);

  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTERM}) {
    sigaction(number, &action, nullptr);
  }
  return true;
}

}  // namespace

void guard_host() {
  [[maybe_unused]] static const bool installed = !settings().report.empty() && install_handlers();
}

DeviceAtWork::DeviceAtWork() {
  if (at_work++ == 0 && settings().counting) memory_map().hide_device_memory(false);
}

DeviceAtWork::~DeviceAtWork() {
  if (--at_work == 0 && settings().counting) memory_map().hide_device_memory(true);
}

LaunchInProgress::LaunchInProgress() { in_launch = 1; }

LaunchInProgress::~LaunchInProgress() {
  in_launch = 0;
  if (told_to_end()) end_with(SIGTERM);
}

bool told_to_end() { return end_requested != 0; }

}  // namespace warpladder_sim
