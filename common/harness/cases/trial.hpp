// What the benchmark, the tests and the simulator know about any problem.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace ladder {

class Exhibit;

struct Matrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
};

/// The input of one case.
struct Workload {
  std::size_t count = 0;
  /// Elements between the start of the allocation and the input, to misalign it.
  std::size_t offset = 0;
  /// Chosen values by index; the problem's seeded data if empty.
  std::function<double(std::size_t)> values = nullptr;
  /// The name of a special input that the problem knows, such as "no_hit".
  std::string special = {};
  /// Set for a matrix, which then has `count` elements in all.
  std::optional<Matrix> matrix = std::nullopt;
  /// How many such matrices follow one another. `count` takes them all in.
  std::size_t batch = 1;
  /// Its memory is allocated and no more. Nothing can be judged on it.
  bool unfilled = false;

  /// The end of a case's name: COUNT or [BATCHx]ROWSxCOLUMNS, and a part for anything unusual.
  [[nodiscard]] std::string name() const;
};

Workload special_workload(std::size_t count, const std::string& special);
Workload matrix_workload(Matrix matrix, std::size_t offset = 0);
Workload batch_workload(std::size_t batch, Matrix each, std::size_t offset = 0);
std::vector<Workload> matrix_workloads(std::initializer_list<Matrix> matrices);

struct Verdict {
  bool right = false;
  std::string got;
  std::string expected;
  /// Where variants trade accuracy for speed; the benchmark reports it.
  std::optional<double> relative_error = std::nullopt;

  [[nodiscard]] std::string describe() const { return "got " + got + ", expected " + expected; }
};

/// Thrown when a case does not fit this machine. It is skipped, not failed.
struct DoesNotFit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A stage refuses an input on which it would take too long.
struct PastItsCap : DoesNotFit {
  using DoesNotFit::DoesNotFit;
};

/// One variant with its input in place, ready to run any number of times.
class Trial {
 public:
  virtual ~Trial() = default;

  /// Fills the output and the scratch memory with garbage, so that a stale answer cannot pass.
  virtual void poison(cudaStream_t stream) = 0;
  /// Untimed, between the runs of a job that works in place.
  virtual void restore() {}
  /// The whole job. Only the first call may allocate.
  virtual void launch(cudaStream_t stream) = 0;
  /// Compares the finished job's output with the CPU reference.
  virtual Verdict judge() = 0;
  /// Adds its inputs, and its outputs beside the right ones, for `check` to print.
  virtual void show(Exhibit& /*exhibit*/) const {}

  /// The least the problem must move.
  [[nodiscard]] virtual std::size_t bytes() const = 0;
  [[nodiscard]] virtual std::size_t scratch_bytes() const { return 0; }
  /// For a probe of the card: how often it does the thing that it measures.
  [[nodiscard]] virtual std::size_t operations() const { return 0; }

  /// A limit has several launch shapes, and the benchmark times the fastest.
  [[nodiscard]] virtual int tunings() const { return 1; }
  int tuning = 0;
};

/// Runs the job once into poisoned output, and judges it.
Verdict run_and_judge(Trial& trial, cudaStream_t stream);

}  // namespace ladder
