// Appends one JSON object a line to the report file, so that a crash loses nothing before it.
// With no report file, findings go to standard error.
#pragma once

#include "scheduling/launch.hpp"

namespace warpladder_sim {

/// Gives the number of its record.
std::uint64_t report(const Launch& launch);

enum class Repeat {
  kCounted,  ///< and its counts were the same
  kUncounted,
  kValuesMissing,
};
/// For the launch of record number `of`, made again. `launch` is null if it was not run.
void report_repeat(std::uint64_t of, Repeat how, const Launch* launch);
/// A million repeats are written as one line. That needs no call unless the program is killed.
void flush_report();

/// For a finding in a runtime call.
void report_on_host(const Finding& finding);
/// The same for a missing wait, if there is one. A loop's is reported once.
void report_missing_wait(const std::optional<Finding>& finding);
/// From here on, the host code may be working with incomplete values. It lists the launches that
/// have not been reached, so call it again when one is.
void report_misled_host();

/// Keeps the progress file up to date, if there is one.
void report_progress(const Launch& launch, std::uint64_t blocks_done);

}  // namespace warpladder_sim
