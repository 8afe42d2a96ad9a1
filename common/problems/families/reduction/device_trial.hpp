// How a stage of any reduction is run and registered.
#pragma once

#include <climits>
#include <string>
#include <type_traits>
#include <utility>

#include "cases/registry.hpp"
#include "families/reduction/input.hpp"
#include "inputs/last_input.hpp"
#include "scratch.hpp"

namespace ladder {

/// What every variant of a reduction shares: its input.
template <typename ProblemInput>
class InputTrial : public Trial {
 public:
  using Input = ProblemInput;

  explicit InputTrial(const Workload& workload) : input_(last_input_of<Input>(workload)) {}

  [[nodiscard]] std::size_t bytes() const final {
    std::size_t total = input().must_write;
    for (const Region& region : input().must_read) total += region.bytes;
    return total;
  }

 protected:
  [[nodiscard]] const Input& input() const { return *static_cast<const Input*>(input_.get()); }

 private:
  SharedInput input_;
};

template <typename Input>
using LimitTrial = ReadingTrial<InputTrial<Input>>;

/// A result is one value, unless the input says how many it has.
template <typename Input, typename = void>
inline constexpr bool kHasArrayResult = false;
template <typename Input>
inline constexpr bool kHasArrayResult<Input, std::void_t<decltype(&Input::result_count)>> = true;

/// An input need only show the results that stages give, and not those of every peer.
template <typename Input, typename Result, typename = void>
inline constexpr bool kCanShow = false;
template <typename Input, typename Result>
inline constexpr bool kCanShow<Input, Result,
                               decltype(std::declval<const Input&>().show(
                                   std::declval<const Result*>(), std::declval<Exhibit&>()))> =
    true;

/// Runs a function that takes the problem's job: a stage's `launch`, or a peer in the same form.
template <typename Input, auto Launch>
class DeviceTrial;

template <typename Input, typename Job, void (*Launch)(const Job&)>
class DeviceTrial<Input, Launch> final : public InputTrial<Input> {
 public:
  using InputTrial<Input>::InputTrial;

  void poison(cudaStream_t stream) override {
    ladder::poison(result(), result_count(), stream);
    scratch_.poison(stream);
  }

  void launch(cudaStream_t stream) override {
    scratch_.rewind();
    Launch(this->input().job(result(), scratch_, stream));
  }

  Verdict judge() override {
    if constexpr (kHasArrayResult<Input>) {
      return this->input().judge(result());
    } else {
      return this->input().judge(download(result()));
    }
  }

  void show([[maybe_unused]] Exhibit& exhibit) const override {
    if constexpr (kCanShow<Input, Result>) this->input().show(result(), exhibit);
  }

  [[nodiscard]] std::size_t scratch_bytes() const override { return scratch_.bytes(); }

 private:
  [[nodiscard]] std::size_t result_count() const {
    if constexpr (kHasArrayResult<Input>) {
      return this->input().result_count();
    } else {
      return 1;
    }
  }

  using Result = typename Job::Output;
  [[nodiscard]] Result* result() const { return reinterpret_cast<Result*>(result_.get()); }

  DeviceMemory<std::byte> result_ = allocate<std::byte>(result_count() * sizeof(Result));
  Scratch scratch_;
};

/// Registers each trial as the variant `name`, for the problem and element type of its input.
template <typename... Trials>
bool add_trials(const std::string& name, Execution execution = Execution::kEnqueued,
                std::size_t cap = kNoCap, const std::string& cap_reason = {}) {
  return (add_variant(Trials::Input::kProblem, name, type_name<typename Trials::Input::Element>(),
                      new_trial<Trials>, execution, cap, cap_reason) &&
          ...);
}

template <typename... Trials>
bool add_cub_peer(const std::string& name = "cub") {
  return add_trials<Trials...>(name, Execution::kEnqueued, INT_MAX,
                               "CUB is given a 32-bit count, with which it is fastest");
}

}  // namespace ladder
