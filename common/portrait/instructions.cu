// Instructions: how many the whole card does in a second, and how long one takes that needs the
// last.
#include <type_traits>

#include "probe.hpp"

namespace ladder::portrait {
namespace {

// Each kind has a step, and says where `steps` of them lead. `one` is 1, which the compiler must
// not know.

template <typename T>
struct MultiplyAdd {
  using Value = T;
  static constexpr unsigned kInstructions = 1;
  __device__ static T step(T value, T one) { return value * one + one; }
  __device__ static T after(T start, unsigned steps) { return start + static_cast<T>(steps); }
};

struct Rotate {
  using Value = unsigned;
  static constexpr unsigned kInstructions = 1;
  __device__ static unsigned step(unsigned value, unsigned one) {
    return __funnelshift_l(value, value, one);
  }
  __device__ static unsigned after(unsigned start, unsigned steps) { return step(start, steps); }
};

/// Two instructions for different units, so that only the schedulers limit them.
struct Mixed {
  using Value = float;
  static constexpr unsigned kInstructions = 2;
  __device__ static float step(float value, float one) {
    return fmaxf(MultiplyAdd<float>::step(value, one), one);
  }
  __device__ static float after(float start, unsigned steps) {
    return MultiplyAdd<float>::after(start, steps);
  }
};

/// The sine of the sine, and so on, falls towards zero and stays within 1 of it.
struct Sine {
  using Value = float;
  static constexpr unsigned kInstructions = 1;
  __device__ static float step(float value, float /*one*/) { return __sinf(value); }
};

struct Shuffle {
  using Value = unsigned;
  static constexpr unsigned kInstructions = 1;
  __device__ static unsigned step(unsigned value, unsigned one) {
    return __shfl_xor_sync(0xffffffffU, value, static_cast<int>(one));
  }
  __device__ static unsigned after(unsigned start, unsigned steps) {
    return steps % 2 == 0 ? start : step(start, 1);
  }
};

template <typename Kind, unsigned Chains, unsigned Unrolled>
__global__ void take_steps(typename Kind::Value one, unsigned steps, unsigned* wrong) {
  using Value = typename Kind::Value;
  Value values[Chains];
  for (unsigned chain = 0; chain < Chains; ++chain) values[chain] = threadIdx.x + chain;
#pragma unroll 1
  for (unsigned step = 0; step < steps; step += Unrolled) {
#pragma unroll
    for (unsigned turn = 0; turn < Unrolled; ++turn) {
      for (Value& value : values) value = Kind::step(value, one);
    }
  }
  for (unsigned chain = 0; chain < Chains; ++chain) {
    if constexpr (std::is_same_v<Kind, Sine>) {
      if (!(fabsf(values[chain]) < 1)) *wrong = 1;
    } else if (values[chain] != Kind::after(threadIdx.x + chain, steps)) {
      *wrong = 1;
    }
  }
}

template <typename Kind, unsigned Steps>
Probe rate(const Setup& setup) {
  constexpr unsigned kChains = 4;
  const unsigned steps = setup.steps(Steps);
  const unsigned blocks = setup.blocks(blocks_that_fit(kThreads));
  const auto launch = [=](cudaStream_t stream) {
    take_steps<Kind, kChains, 32><<<blocks, kThreads, 0, stream>>>(1, steps, setup.wrong);
  };
  return {launch, std::size_t{blocks} * kThreads / 32 * kChains * Kind::kInstructions * steps};
}

/// With one step in each trip of the loop, most of the time is the loop's own.
template <typename Kind, unsigned Unrolled = 256>
Probe latency(const Setup& setup) {
  const unsigned steps = std::max(Unrolled, setup.steps(65536));
  const auto launch = [=](cudaStream_t stream) {
    take_steps<Kind, 1, Unrolled><<<1, 32, 0, stream>>>(1, steps, setup.wrong);
  };
  return {launch, steps};
}

const bool kAdded = add_probe("issue_rate", "f32", {1}, rate<Mixed, 4096>) &&
                    add_probe("multiply_add_rate", "f32", {1}, rate<MultiplyAdd<float>, 8192>) &&
                    add_probe("multiply_add_rate", "f64", {1}, rate<MultiplyAdd<double>, 2048>) &&
                    add_probe("multiply_add_rate", "u32", {1}, rate<MultiplyAdd<unsigned>, 4096>) &&
                    add_probe("logic_rate", "u32", {1}, rate<Rotate, 4096>) &&
                    add_probe("special_rate", "f32", {1}, rate<Sine, 1024>) &&
                    add_probe("shuffle_rate", "u32", {1}, rate<Shuffle, 2048>) &&
                    add_probe("multiply_add_latency", "f32", {1}, latency<MultiplyAdd<float>>) &&
                    add_probe("multiply_add_latency", "f64", {1}, latency<MultiplyAdd<double>>) &&
                    add_probe("special_latency", "f32", {1}, latency<Sine>) &&
                    add_probe("shuffle_latency", "u32", {1}, latency<Shuffle>) &&
                    add_probe("loop_latency", "f32", {1}, latency<MultiplyAdd<float>, 1>);

}  // namespace
}  // namespace ladder::portrait
