#include "runtime/settings.hpp"

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace warpladder_sim {
namespace {

const char* variable(const std::string& name) {
  return std::getenv(("WARPLADDER_SIM_" + name).c_str());
}

[[noreturn]] void refuse(const char* name, const char* wanted) {
  std::fprintf(stderr, "WARPLADDER_SIM_%s must be %s\n", name, wanted);
  std::_Exit(2);
}

template <typename Number>
std::optional<Number> number(const char* name, Number least) {
  const char* text = variable(name);
  if (text == nullptr) return std::nullopt;
  Number value{};
  const char* end = text + std::strlen(text);
  const auto parsed = std::from_chars(text, end, value);
  if (parsed.ec != std::errc{} || parsed.ptr != end || value < least) {
    refuse(name, least == 0 ? "a whole number" : "a positive whole number");
  }
  return value;
}

BlockOrder order() {
  const char* text = variable("ORDER");
  if (text == nullptr || std::strcmp(text, "forward") == 0) return BlockOrder::kForward;
  if (std::strcmp(text, "reverse") == 0) return BlockOrder::kReverse;
  if (std::strcmp(text, "shuffled") == 0) return BlockOrder::kShuffled;
  if (std::strcmp(text, "together") == 0) return BlockOrder::kTogether;
  if (std::strcmp(text, "crowded") == 0) return BlockOrder::kCrowded;
  if (std::strcmp(text, "overtaken") == 0) return BlockOrder::kOvertaken;
  refuse("ORDER", "forward, reverse, shuffled, together, crowded or overtaken");
}

Rehearsal rehearsal() {
  const char* text = variable("REHEARSAL");
  if (text == nullptr) return Rehearsal::kNone;
  if (std::strcmp(text, "launches") == 0) return Rehearsal::kLaunches;
  if (std::strcmp(text, "blocks") == 0) return Rehearsal::kBlocks;
  refuse("REHEARSAL", "launches or blocks");
}

Settings read_settings() {
  Settings read;
  if (const char* report = variable("REPORT")) read.report = report;
  read.counting = !read.report.empty() && number("COUNT", 0) != 0;
  read.demand = read.counting && number("DEMAND", 0) == 1;
  read.races = number("RACES", 0) != 0;
  read.hand_overs = number("HAND_OVERS", 0) == 1;
  read.rehearsal = rehearsal();
  read.order = order();
  read.multiprocessors = number("SMS", 1).value_or(read.multiprocessors);
  read.step_limit = number<std::uint64_t>("STEP_LIMIT", 1).value_or(read.step_limit);
  read.trace_block = number<std::uint64_t>("TRACE_BLOCK", 0);
  read.replay_block = number<std::uint64_t>("REPLAY_BLOCK", 0);
  read.step_limit_is_set = variable("STEP_LIMIT") != nullptr;
  read.sampling = read.counting && number("SAMPLE", 0) == 1;
  if (const char* progress = variable("PROGRESS")) read.progress = progress;
  return read;
}

}  // namespace

const Settings& settings() {
  static const auto* const read = new Settings(read_settings());
  return *read;
}

}  // namespace warpladder_sim
