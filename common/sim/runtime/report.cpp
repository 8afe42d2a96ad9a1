#include "runtime/report.hpp"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <set>
#include <utility>

#include "runtime/errors.hpp"
#include "runtime/report_json.hpp"
#include "runtime/settings.hpp"
#include "sampling/reach.hpp"

namespace warpladder_sim {
namespace {

using warpladder_sim::describe;

std::uint64_t launches_reported = 0;

Json describe(const ThreadName& name) {
  return {{"block", triple(name.block)}, {"thread", triple(name.thread)}};
}

Json describe(const Witness& witness) {
  Json json = describe(witness.who);
  json.update(describe(witness.location));
  json.update({{"verb", witness.verb},
               {"memory_bytes", witness.memory_bytes},
               {"offset", witness.offset},
               {"bytes", witness.bytes}});
  return json;
}

Json describe(const Finding& finding) {
  Json json{{"kind", finding.fault->kind}};
  json.update(describe(finding.location));
  json["message"] = finding.message;
  json["cure"] = finding.fault->cure;
  json["threads"] = Json::array();
  for (const ThreadName& name : finding.threads) json["threads"].push_back(describe(name));
  for (const Witness& witness : finding.witnesses) json["accesses"].push_back(describe(witness));
  if (finding.other) json["other"] = describe(*finding.other);
  return json;
}

Json describe(const Findings& findings) {
  Json all = Json::array();
  for (const Finding& finding : findings.all()) all.push_back(describe(finding));
  return all;
}

Json describe_coverage(const Launch& launch) {
  const Coverage& coverage = launch.coverage;
  return {{"counted_blocks", coverage.counted_blocks},
          {"sampled", coverage.sampled},
          {"incomplete", coverage.skipped || launch.stop_is_withheld},
          {"abandoned", coverage.abandoned},
          {"read_incomplete", coverage.read_incomplete},
          {"steered", launch.findings.withholding()},
          {"withheld", launch.findings.withheld()},
          {"races_cut_short", coverage.races_cut_short}};
}

Json describe_lines(const Counts& counts) {
  Json lines = Json::array();
  for (const auto& [location, tallies] : counts.by_line()) {
    Json& line = lines.emplace_back(describe(location));
    const auto put = [&](const char* name, std::uint64_t value) {
      if (name == nullptr || value == 0) return;
      Json& count = line["counts"][name];
      count = (count.is_null() ? 0 : count.get<std::uint64_t>()) + value;
    };
    for (std::size_t index = 0; index < kOperations; ++index) {
      put(kNames[index].requests, tallies[index].requests);
      put(kNames[index].lanes, tallies[index].lanes);
      put(kNames[index].cost, tallies[index].cost);
      put(kNames[index].wasted, tallies[index].wasted);
    }
    const Tally& in_shared = tallies[static_cast<std::size_t>(Operation::kSharedAtomic)];
    put("shared_atomic_requests", in_shared.requests);
    put("shared_atomics", in_shared.lanes);
  }
  return lines;
}

void describe_hand_overs(const HandOvers& all, Json& entry) {
  const std::pair<const char*, HandOvers::Figure> figures[] = {
      {"hand_overs", all.count},
      {"block_depth", all.depth},
      {"most_readers", all.most_readers},
      {"waits", all.waits},
      {"loads_in_chain", all.loads_in_chain}};
  for (const auto& [name, figure] : figures) {
    entry["flow"][name] = figure.value;
    if (figure.value > 0) entry["flow_places"][name] = describe(locate(figure.site));
  }
}

std::string text_of(const Json& record) {
  return record.dump(-1, ' ', true, Json::error_handler_t::replace);
}

void append(const Json& record) {
  std::ofstream(settings().report, std::ios::app) << text_of(record) << '\n';
}

/// Repeats that were not counted and are not yet written down, by their record and their kind.
std::map<std::pair<std::uint64_t, Repeat>, std::uint64_t>& held_back() {
  static auto* const repeats = [] {
    std::atexit(flush_report);
    return new std::map<std::pair<std::uint64_t, Repeat>, std::uint64_t>;
  }();
  return *repeats;
}

void write(const Json& record) {
  flush_report();
  append(record);
}

void print(const Finding& finding) {
  std::fprintf(stderr, "%s:%d: %s: %s. %s\n", finding.location.file.c_str(), finding.location.line,
               finding.fault->kind, finding.message.c_str(), finding.fault->cure);
}

}  // namespace

std::uint64_t report(const Launch& launch) {
  if (settings().report.empty()) {
    for (const Finding& finding : launch.findings.all()) print(finding);
    return launches_reported++;
  }
  const Shape& shape = launch.request.shape;
  Json record{{"findings", describe(launch.findings)}};
  Json& entry = record["launch"] = {{"name", launch.request.name},
                                    {"grid", triple(shape.grid)},
                                    {"block", triple(shape.block)},
                                    {"cluster", triple(shape.cluster)},
                                    {"finished", launch.status == cudaSuccess},
                                    {"lines", describe_lines(launch.counts)}};
  const LaunchFlow& flow = launch.flow;
  entry["flow"] = {{"depth", flow.depth},
                   {"depth_in_a_block", flow.depth_in_a_block},
                   {"indices_chosen", flow.indices_chosen},
                   {"vector_loads", flow.vector_loads},
                   {"bytes_copied_in", flow.bytes_copied_in},
                   {"bytes_copied_ahead", flow.bytes_copied_ahead},
                   {"texture_fetches", flow.texture_fetches},
                   {"most_loads_in_a_block", flow.most_loads_in_a_block}};
  describe_hand_overs(launch.hand_overs, entry);
  entry["shared_bytes"] = {{"dynamic", shape.shared_bytes}, {"static", launch.static_shared}};
  entry["steps"] = launch.effort().observed();
  if (settings().demand) entry["demand"] = describe_demand(launch);
  if (settings().sampling || is_rehearsal()) entry["coverage"] = describe_coverage(launch);
  for (const Trace* trace : launch.traces.kept()) {
    entry["traces"].push_back(describe(*trace, launch.request));
  }
  if (entry.contains("traces")) {
    entry["messages"] = describe(launch.messages.exchanged(launch.stopped()), launch.request);
  }
  write(record);
  return launches_reported++;
}

void report_repeat(std::uint64_t of, Repeat how, const Launch* launch) {
  if (launch != nullptr && !launch->findings.all().empty()) {
    write({{"findings", describe(launch->findings)}});
  }
  if (how == Repeat::kCounted) return write({{"repeat", of}, {"times", 1}});
  const bool cut_off = launch != nullptr && launch->stop_is_withheld;
  ++held_back()[{of, cut_off ? Repeat::kValuesMissing : how}];
}

void flush_report() {
  for (const auto& [which, times] : std::exchange(held_back(), {})) {
    const char* values = which.second == Repeat::kUncounted ? "whole" : "in_part";
    append({{"repeat", which.first}, {"times", times}, {"uncounted", values}});
  }
}

void report_on_host(const Finding& finding) {
  if (settings().report.empty()) return print(finding);
  write({{"findings", Json::array({describe(finding)})}});
}

void report_missing_wait(const std::optional<Finding>& finding) {
  static auto* const reported = new std::set<Location>;
  if (!finding) return;
  // With no report for anyone to read, it must fail the program.
  if (settings().report.empty()) fail_later(finding->fault->status);
  if (reported->insert(finding->location).second) report_on_host(*finding);
}

void report_misled_host() {
  Json unreached = Json::array();
  for (const Location& place : unreached_launches()) unreached.push_back(describe(place));
  write({{"host_is_misled", true}, {"unreached", unreached}});
}

void report_progress(const Launch& launch, std::uint64_t blocks_done) {
  if (settings().progress.empty()) return;
  using Clock = std::chrono::steady_clock;
  static Clock::time_point last;
  if (Clock::now() - last < std::chrono::milliseconds(200)) return;
  last = Clock::now();
  const std::string draft = settings().progress + ".draft";
  std::ofstream(draft) << text_of({{"launch", launches_reported + 1},
                                   {"name", launch.request.name},
                                   {"done", blocks_done},
                                   {"blocks", volume(launch.request.shape.grid)}});
  std::rename(draft.c_str(), settings().progress.c_str());
}

}  // namespace warpladder_sim
