// CUDA's barriers, shuffles and votes: each logs a step and waits for the scheduler's answer.
#include <cstring>

#include "scheduling/thread.hpp"

using namespace warpladder_sim;

namespace {

#define CALLER __builtin_return_address(0)

std::int64_t barrier(bool vote, const void* caller) {
  Thread& thread = device_thread("__syncthreads");
  thread.record(Operation::kBarrier, thread.site(caller));
  thread.call.value = vote ? 1 : 0;
  thread.wait(State::kAtBarrier);
  thread.values.pass_barrier();
  return thread.call.result;
}

std::int64_t warp_call(Operation counted_as, const WarpCall& call, const void* caller) {
  Thread& thread = device_thread("A shuffle, vote or __syncwarp");
  if ((call.mask >> thread.lane() & 1) == 0) {
    thread.stop(kOutsideMask, thread.site(caller),
                "makes this warp call, but its own lane, " + std::to_string(thread.lane()) +
                    ", is outside the mask");
  }
  thread.record(counted_as, thread.site(caller), call.source);
  thread.call = call;
  thread.call.tag = tag_from(thread.flow.take(2));
  thread.call.shadow = thread.shadows.take(2);
  thread.wait(State::kInWarpCall);
  thread.shadows.slots[0] = thread.call.result_shadow;
  thread.flow.slots[0] = bits_of(thread.call.tag);
  return thread.call.result;
}

template <typename Result>
Result vote(WarpOperation operation, unsigned mask, std::int64_t value, const void* caller) {
  return static_cast<Result>(warp_call(Operation::kVote, {operation, mask, value}, caller));
}

unsigned ballot(unsigned mask, bool predicate, const void* caller) {
  return vote<unsigned>(WarpOperation::kBallot, mask, predicate ? 1 : 0, caller);
}

template <typename T>
std::int64_t to_bits(T value) {
  std::int64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  return bits;
}

template <typename T>
T shuffle(unsigned mask, T value, unsigned (*source_of)(unsigned, unsigned, unsigned),
          unsigned argument, int width, const void* caller) {
  Thread& thread = device_thread("A shuffle");
  if (width < 1 || width > warpSize || (width & (width - 1)) != 0) {
    thread.stop(kOutsideMask, thread.site(caller),
                "shuffles with a width of " + std::to_string(width) +
                    ", which is not a power of two up to 32");
  }
  steer(thread, tag_from(thread.flow.take(3)));
  const unsigned source = source_of(thread.lane(), argument, width);
  if (thread.values.is_on()) thread.values.shuffle(&value, sizeof(T), kLayout<T>);
  const std::int64_t bits = warp_call(
      Operation::kShuffle, {WarpOperation::kShuffle, mask, to_bits(value), source}, caller);
  std::memcpy(&value, &bits, sizeof(T));
  return value;
}

}  // namespace

void __syncthreads() { barrier(false, CALLER); }
int __syncthreads_count(int predicate) { return static_cast<int>(barrier(predicate != 0, CALLER)); }
int __syncthreads_and(int predicate) { return barrier(predicate == 0, CALLER) == 0 ? 1 : 0; }
int __syncthreads_or(int predicate) { return barrier(predicate != 0, CALLER) != 0 ? 1 : 0; }

void warpladder_sim::sync_grid() {
  Thread& thread = device_thread("grid.sync()");
  if (!thread.launch->request.shape.cooperative) {
    thread.stop(kNotCooperative, thread.site(CALLER),
                "waits for the whole grid, but the launch is not cooperative");
  }
  thread.waits_for_grid = true;
  barrier(false, CALLER);
  thread.waits_for_grid = false;
}

void __syncwarp(unsigned mask) {
  warp_call(Operation::kWarpBarrier, {WarpOperation::kSync, mask}, CALLER);
}

unsigned __activemask() { return vote<unsigned>(WarpOperation::kActiveMask, ~0U, 0, CALLER); }
unsigned __ballot_sync(unsigned mask, int predicate) {
  return ballot(mask, predicate != 0, CALLER);
}
int __any_sync(unsigned mask, int predicate) {
  return ballot(mask, predicate != 0, CALLER) != 0 ? 1 : 0;
}
int __all_sync(unsigned mask, int predicate) {
  return ballot(mask, predicate == 0, CALLER) == 0 ? 1 : 0;
}

#define DEFINE_REDUCE(name, operation, T)                          \
  T __reduce_##name##_sync(unsigned mask, T value) {               \
    return vote<T>(WarpOperation::operation, mask, value, CALLER); \
  }
#define DEFINE_ARITHMETIC(T) \
  DEFINE_REDUCE(add, kAdd, T) DEFINE_REDUCE(min, kMin, T) DEFINE_REDUCE(max, kMax, T)
WARPLADDER_SIM_REDUX_TYPES(DEFINE_ARITHMETIC)
DEFINE_REDUCE(and, kAnd, unsigned)
DEFINE_REDUCE(or, kOr, unsigned)
DEFINE_REDUCE(xor, kXor, unsigned)

#define DEFINE_SHUFFLES(T)                                                      \
  T __shfl_sync(unsigned mask, T value, int source, int width) {                \
    return shuffle(mask, value, source_at, source, width, CALLER);              \
  }                                                                             \
  T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width) {         \
    return shuffle(mask, value, source_up, delta, width, CALLER);               \
  }                                                                             \
  T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width) {       \
    return shuffle(mask, value, source_down, delta, width, CALLER);             \
  }                                                                             \
  T __shfl_xor_sync(unsigned mask, T value, int lane_mask, int width) {         \
    return shuffle(mask, value, source_xor, lane_mask, width, CALLER);          \
  }                                                                             \
  unsigned __match_any_sync(unsigned mask, T value) {                           \
    return vote<unsigned>(WarpOperation::kMatch, mask, to_bits(value), CALLER); \
  }
WARPLADDER_SIM_SHUFFLE_TYPES(DEFINE_SHUFFLES)
