// How a stage of such a problem is run and registered. `Problem` has `kRule`, a RowMap, and
// `job(input, output, scratch, stream)`.
#pragma once

#include <memory>
#include <string>

#include "cases/registry.hpp"
#include "families/row_map/input.hpp"
#include "inputs/element_types.hpp"
#include "scratch.hpp"

namespace ladder {

/// What every variant shares: its input, and room for its output.
template <typename T>
class RowMapTrial : public Trial {
 public:
  using Element = T;

  RowMapTrial(const RowMap& problem, const Workload& workload)
      : input_(RowMapInput<T>::make(problem, workload)), matrices_(problem.matrices + 1) {}

  void poison(cudaStream_t stream) override { ladder::poison(output(), input_->count, stream); }
  /// Weights and starts are left out: they are one row or column.
  [[nodiscard]] std::size_t bytes() const override { return matrices_ * input_->count * sizeof(T); }

 protected:
  [[nodiscard]] const RowMapInput<T>& input() const { return *input_; }
  [[nodiscard]] T* output() const { return memory_.get() + input_->offset; }

 private:
  std::shared_ptr<const RowMapInput<T>> input_;
  unsigned matrices_;
  DeviceMemory<T> memory_ = allocate<T>(input_->offset + input_->count);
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
    Launch(Problem::job(this->input(), this->output(), scratch_, stream));
  }

  Verdict judge() override { return this->input().judge(this->output()); }
  void show(Exhibit& exhibit) const override { this->input().show(this->output(), exhibit); }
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
