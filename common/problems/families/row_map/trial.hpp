// How a stage of such a problem is run and registered. `Problem` has `kRule`, a RowMap, and
// `job(input, output, scratch, stream)`. If it has further outputs, `output` holds them all.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "cases/registry.hpp"
#include "families/row_map/input.hpp"
#include "inputs/element_types.hpp"
#include "scratch.hpp"

namespace ladder {

/// What every variant shares: its input, and room for its outputs.
template <typename T>
class RowMapTrial : public Trial {
 public:
  using Element = T;

  RowMapTrial(const RowMap& problem, const Workload& workload)
      : input_(RowMapInput<T>::make(problem, workload)) {
    for (std::size_t number = 0; number < input_->expected.size(); ++number) {
      memory_.at(number) = allocate<T>(input_->offset + input_->expected[number].shape.count());
      outputs_.at(number) = memory_.at(number).get() + input_->offset;
    }
  }

  void poison(cudaStream_t stream) override {
    for (std::size_t number = 0; number < input_->expected.size(); ++number) {
      ladder::poison(outputs_.at(number), input_->expected[number].shape.count(), stream);
    }
  }

  /// Weights, their gradients, starts and statistics are left out: they are one row or column.
  [[nodiscard]] std::size_t bytes() const override {
    return input_->problem->matrices_moved() * input_->count * sizeof(T);
  }

 protected:
  [[nodiscard]] const RowMapInput<T>& input() const { return *input_; }
  [[nodiscard]] const Outputs<T>& outputs() const { return outputs_; }
  [[nodiscard]] T* output() const { return outputs_[0]; }

 private:
  std::shared_ptr<const RowMapInput<T>> input_;
  std::array<DeviceMemory<T>, kMostOutputs> memory_;
  Outputs<T> outputs_{};
};

template <typename Problem, typename T, auto Launch>
class RowJobTrial final : public RowMapTrial<T> {
 public:
  using RowMapTrial<T>::RowMapTrial;

  void poison(cudaStream_t stream) override {
    RowMapTrial<T>::poison(stream);
    scratch_.poison(stream);
  }

  void launch(cudaStream_t stream) override {
    scratch_.rewind();
    if constexpr (Problem::kRule.further_outputs[0].name == nullptr) {
      Launch(Problem::job(this->input(), this->output(), scratch_, stream));
    } else {
      Launch(Problem::job(this->input(), this->outputs(), scratch_, stream));
    }
  }

  Verdict judge() override { return this->input().judge(this->outputs()); }
  void show(Exhibit& exhibit) const override { this->input().show(this->outputs(), exhibit); }
  [[nodiscard]] std::size_t scratch_bytes() const override { return scratch_.bytes(); }

 private:
  Scratch scratch_;
};

bool add_row_variant(const RowMap& problem, const std::string& name, const std::string& type,
                     Trial* (*make)(const RowMap&, const Workload&), std::size_t cap,
                     const std::string& reason);

/// A cap limits the length of one row: that is what makes a stage slow.
template <typename SomeTrial>
bool add_row_variant(const RowMap& problem, const std::string& name, std::size_t cap = kNoCap,
                     const std::string& reason = {}) {
  return add_row_variant(problem, name, type_name<typename SomeTrial::Element>(),
                         new_trial<SomeTrial>, cap, reason);
}

}  // namespace ladder

/// An expression that registers, for one type, the `launch` template included before it.
#define LADDER_ADD_ROW_VARIANT(Problem, T, ...)                                 \
  ladder::add_row_variant<ladder::RowJobTrial<ladder::Problem, T, &launch<T>>>( \
      ladder::Problem::kRule, __VA_ARGS__)
