#include "scheduling/thread.hpp"

#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#include "scheduling/cluster.hpp"

namespace warpladder_sim {
namespace {

std::vector<std::unique_ptr<Thread>>& spare_threads() {
  static auto* const spare = new std::vector<std::unique_ptr<Thread>>;
  return *spare;
}

}  // namespace

ThreadName Thread::name() const { return {block->index(), index}; }

void Thread::run_kernel(void* self) {
  Thread& thread = *static_cast<Thread*>(self);
  thread.launch->request.body(thread.launch->request.closure);
  thread.log.closed = true;
  thread.block->cluster().leave(thread);
  thread.wait(State::kDone);
}

void Thread::begin_turn() {
  warpladder_sim_thread_index = index;
  steps_this_turn = 0;
  running = this;
}

void Thread::run() {
  begin_turn();
  fiber.resume();
  running = nullptr;
}

void Thread::wait(State reason) {
  state = reason;
  values.settle();
  launch->hand_overs.settle();
  Effort& effort = observed ? launch->observed : launch->quick;
  effort.steps += steps_this_turn;
  ++effort.turns;
  if (state == State::kDone) {
    launch->note_progress();
    launch->polls = 0;
  } else {
    if (std::exchange(launch->ledger.reached_new_word, false)) launch->note_progress();
    launch->steps += observed ? steps_this_turn : 0;
    launch->polls += state == State::kPolling ? 1 : 0;
  }
  block->checker().settle_writes();

  if (next_in_line == nullptr || launch->stopped()) return fiber.suspend();
  next_in_line->begin_turn();
  fiber.switch_to(next_in_line->fiber);
}

void Thread::stop(Finding finding) {
  launch->stop(std::move(finding));
  for (;;) wait(State::kReady);
}

void Thread::stop(const Fault& fault, Site where, const std::string& what) {
  stop({&fault, locate(where), name_in_grid(name()) + " " + what, {name()}});
}

Thread& device_thread(const char* function) {
  if (running != nullptr) return *running;
  std::fprintf(stderr, "%s was called outside a kernel. Launch the kernel with <<<>>>.\n",
               function);
  std::exit(2);
}

std::unique_ptr<Thread> take_thread() {
  if (spare_threads().empty()) return std::make_unique<Thread>();
  std::unique_ptr<Thread> thread = std::move(spare_threads().back());
  spare_threads().pop_back();
  return thread;
}

void return_thread(std::unique_ptr<Thread> thread) {
  // A fault leaves threads in mid-kernel, and one that overran its stack may have hit another's.
  if (thread->launch->stopped()) return spare_threads().clear();
  thread->loops = {};
  spare_threads().push_back(std::move(thread));
}

}  // namespace warpladder_sim
