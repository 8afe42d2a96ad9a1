#pragma once

#include <cuda_runtime.h>

#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "source/symbols.hpp"

namespace warpladder_sim {

/// A kind of bug: its name in reports, the CUDA error that it becomes, and the usual cure.
struct Fault {
  const char* kind;
  cudaError_t status;
  const char* cure;
  int rank = 0;  ///< of two of one kind on one line, the higher is kept
};

extern const Fault kOutOfBounds;
extern const Fault kBadPointer;
extern const Fault kBelowZero;
extern const Fault kIndexOverflow;
extern const Fault kDivisionByZero;
extern const Fault kBadCopy;
extern const Fault kWrongDirection;
extern const Fault kDevicePointerOnHost;
extern const Fault kFillOnHost;
extern const Fault kBadTexture;
extern const Fault kMisaligned;
extern const Fault kUnwrittenShared;
extern const Fault kUnwrittenGlobal;
extern const Fault kDivergentBarrier;
extern const Fault kOutsideMask;
extern const Fault kInvalidLaunch;
extern const Fault kTooMuchShared;
extern const Fault kSharedNotAllowed;
extern const Fault kNotCooperative;
extern const Fault kNotResident;
extern const Fault kSplitGrid;
extern const Fault kInvalidCluster;
extern const Fault kOutsideCluster;
extern const Fault kNotStarted;
extern const Fault kAlreadyGone;
extern const Fault kSplitCluster;
extern const Fault kEndlessLoop;
extern const Fault kEndlessWait;
extern const Fault kAssertion;
extern const Fault kCrash;
extern const Fault kHostCrash;
extern const Fault kLongHost;
extern const Fault kOutOfSteps;
extern const Fault kOutOfTime;
extern const Fault kUnsupported;

struct ThreadName {
  uint3 block;
  uint3 thread;
};

/// "thread 5" or "thread (5, 2)".
std::string name_thread(const ThreadName& name);
/// "thread 5 of block 3".
std::string name_in_grid(const ThreadName& name);
/// "line 12", with the file's name if it is not the file of `from`.
std::string name_line(Site site, Site from);

/// One of the accesses that a finding is about.
struct Witness {
  ThreadName who;
  Location location;
  const char* verb;
  std::size_t memory_bytes;
  std::int64_t offset;
  std::size_t bytes;
};

struct Finding {
  const Fault* fault;
  Location location;
  std::string message;
  std::vector<ThreadName> threads = {};
  std::optional<Location> other = std::nullopt;
  std::vector<Witness> witnesses = {};
};

/// The findings of one launch. One of each kind is kept for each line.
class Findings {
 public:
  /// A cheap first filter, to ask before wording a message: true once for each pair of sites.
  bool is_new(const Fault& fault, Site site, Site other = {});
  void add(Finding finding);
  [[nodiscard]] const std::vector<Finding>& all() const { return all_; }

  /// For a launch that runs on past its fault, to learn how the message ends. Whatever else is
  /// found on the way may be due to that fault, and is dropped.
  void hold_open(Finding finding);
  [[nodiscard]] bool held_open() const { return held_open_; }
  void finish(const std::string& ending) { all_.back().message += ending; }

  /// From now on a finding may be due to sampling alone, so it is only counted.
  void withhold() { withholding_ = true; }
  [[nodiscard]] bool withholds(const Fault& fault) const;
  [[nodiscard]] bool withholding() const { return withholding_; }
  [[nodiscard]] unsigned withheld() const { return withheld_; }

 private:
  bool held_open_ = false;
  bool withholding_ = false;
  unsigned withheld_ = 0;
  std::set<std::tuple<const Fault*, std::uint64_t, std::uint64_t>> sites_;
  std::vector<Finding> all_;
};

}  // namespace warpladder_sim
