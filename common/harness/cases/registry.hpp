// Problems and their variants add themselves here as the program starts.
#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cases/trial.hpp"

namespace ladder {

/// Where a variant's work happens, which decides how it can be timed.
enum class Execution {
  kEnqueued,     ///< on the GPU; the call returns at once
  kWaitsForGpu,  ///< on the GPU; the call returns when it is done
  kOnHost,
};

inline constexpr std::size_t kNoCap = std::numeric_limits<std::size_t>::max();
inline constexpr const char* kLibrary = "library";

/// A stage, the library, a peer or the limit, for one element type.
struct Variant {
  std::string problem;
  std::string name;
  std::string type;
  std::function<std::unique_ptr<Trial>(const Workload&)> prepare;
  Execution execution = Execution::kEnqueued;
  /// The most elements it takes, and why.
  std::size_t cap = kNoCap;
  std::string cap_reason = {};
  /// Of an assignment's `solve`: the kind of each parameter.
  std::string signature = {};

  [[nodiscard]] bool is_stage() const { return name.front() >= '0' && name.front() <= '9'; }
  /// A stage or the library, as against a peer or the limit.
  [[nodiscard]] bool is_ours() const { return is_stage() || name == kLibrary; }
  /// Whether `--stage` names it: a stage by its folder, and the library as PROBLEM.library.
  [[nodiscard]] bool is_among(const std::vector<std::string>& stages) const;
};

/// A set of inputs: every type with every workload.
struct Suite {
  std::vector<std::string> types;
  std::vector<Workload> workloads;
  /// The variants that take these inputs; all of them if empty.
  std::vector<std::string> only = {};
};

/// Each problem defines the suites "full" and "quick" (timed) and "verify" (small and awkward).
/// Stages also need "explain", the one input whose counts are shown. Entries of one name add up.
using Suites = std::multimap<std::string, Suite>;

struct Case {
  Variant variant;
  Workload workload;

  /// problem/variant/type/shape, and a fifth part for an unusual input.
  [[nodiscard]] std::string name() const;
  /// Throws DoesNotFit past the variant's cap or the machine's memory.
  [[nodiscard]] std::unique_ptr<Trial> prepare() const;
};

/// A second call with one name adds to its suites.
bool add_problem(const std::string& name, Suites suites);
bool add_variant(Variant variant);

/// The caller owns the result. With a closure and a smart pointer of its own for each trial, a
/// stage's file would spend more time compiling those than its kernel.
template <typename SomeTrial, typename... Arguments>
Trial* new_trial(Arguments... arguments) {
  return new SomeTrial(arguments...);
}

bool add_variant(const char* problem, const std::string& name, const std::string& type,
                 Trial* (*make)(const Workload&), Execution execution, std::size_t cap,
                 const std::string& cap_reason);

/// By name.
const std::map<std::string, Suites>& problems();

/// Sorted by problem, type and name.
std::vector<Variant> variants();

/// A suite's cases, with those that share an input next to each other. `stages` narrows the
/// stages, and so the problems, unless it is empty; the library, peers and limits come along.
std::vector<Case> cases(const std::string& suite, const std::vector<std::string>& stages);

}  // namespace ladder
