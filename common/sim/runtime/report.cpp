#include "runtime/report.hpp"

#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>

#include "checking/memory_map.hpp"
#include "runtime/settings.hpp"

namespace warpladder_sim {
namespace {

using Json = nlohmann::ordered_json;

/// The names of a Tally's fields; null where a field means nothing.
struct Names {
  const char* operation;
  const char* requests;
  const char* lanes;
  const char* cost = nullptr;
  const char* wasted = nullptr;
};

constexpr std::array<Names, kOperations> kNames{{
    {"global_load", "global_load_requests", "global_load_lanes", "global_load_sectors",
     "global_load_wasted_sectors"},
    {"shared_load", "shared_load_requests", "shared_load_lanes", "shared_load_wavefronts",
     "shared_load_bank_conflicts"},
    {"constant_load", "constant_load_requests", nullptr},
    {"global_store", "global_store_requests", "global_store_lanes", "global_store_sectors",
     "global_store_wasted_sectors"},
    {"shared_store", "shared_store_requests", "shared_store_lanes", "shared_store_wavefronts",
     "shared_store_bank_conflicts"},
    {"atomic", "atomic_requests", "atomics", nullptr, "atomic_collisions"},
    {"atomic", "atomic_requests", "atomics", "shared_atomic_wavefronts", "atomic_collisions"},
    {"shuffle", "shuffles", nullptr},
    {"vote", "votes", nullptr},
    {"warp_barrier", "warp_barriers", nullptr},
    {"barrier", "barriers", nullptr},
    {"branch", "branches", nullptr, "divergent_branches"},
    {"combine", nullptr, "work"},
    {"loop", nullptr, nullptr},
}};

Json triple(uint3 value) { return {value.x, value.y, value.z}; }

Json describe(const Location& location) {
  return {{"file", location.file}, {"line", location.line}};
}

Json describe(const Finding& finding) {
  Json json{{"kind", finding.fault->kind}};
  json.update(describe(finding.location));
  json["message"] = finding.message;
  json["cure"] = finding.fault->cure;
  json["threads"] = Json::array();
  for (const ThreadName& name : finding.threads) {
    json["threads"].push_back({{"block", triple(name.block)}, {"thread", triple(name.thread)}});
  }
  if (finding.other) json["other"] = describe(*finding.other);
  return json;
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

/// Addresses differ from run to run, so a trace has offsets into named memory.
class TraceWriter {
 public:
  Json describe_step(const TracedRequest& traced) {
    Request request = traced.request;
    const Operation operation = request.first.operation();
    Json step{{"warp", traced.warp},
              {"phase", traced.phase},
              {"operation", kNames[static_cast<std::size_t>(operation)].operation}};
    step.update(describe(locate(request.first.site())));
    for_each_lane(request.active, [&](unsigned lane) { step["lanes"].push_back(lane); });

    const auto put_values = [&](const char* name, std::uint64_t base) {
      for_each_lane(request.active, [&](unsigned lane) {
        step[name].push_back(static_cast<std::int64_t>(request.values[lane] - base));
      });
    };
    if (operation == Operation::kBranch) put_values("outcomes", 0);
    if (operation == Operation::kShuffle) put_values("sources", 0);
    if (operation > Operation::kSharedAtomic) return step;

    if (is_on_shared(operation)) move_ranks_to(step, request);
    const std::uint64_t first = request.values[__builtin_ctz(request.active)];
    const Region& region = *memory_map().find(first, request.first.bytes());
    step["memory"] = name_of(region);
    step["bytes"] = request.first.bytes();
    put_values("offsets", region.base);
    if (traced.cost.total > 0) {
      step[region.space == Space::kShared ? "wavefronts" : "sectors"] = traced.cost.total;
    }
    return step;
  }

 private:
  static void move_ranks_to(Json& step, Request& request) {
    Json ranks;
    bool any = false;
    for_each_lane(request.active, [&](unsigned lane) {
      const int rank = rank_in(request.values[lane]);
      ranks.push_back(rank < 0 ? Json() : Json(rank));
      any = any || rank >= 0;
      request.values[lane] = address_in(request.values[lane]);
    });
    if (any) step["ranks"] = ranks;
  }

  std::string name_of(const Region& region) {
    if (!region.name.empty()) return region.name;
    const auto entry = allocations_.try_emplace(region.base, allocations_.size()).first;
    return "allocation " + std::to_string(entry->second);
  }

  std::map<std::uintptr_t, std::size_t> allocations_;
};

void write(const Json& record) {
  std::ofstream(settings().report, std::ios::app)
      << record.dump(-1, ' ', true, Json::error_handler_t::replace) << '\n';
}

void print(const Finding& finding) {
  std::fprintf(stderr, "%s:%d: %s: %s. %s\n", finding.location.file.c_str(), finding.location.line,
               finding.fault->kind, finding.message.c_str(), finding.fault->cure);
}

}  // namespace

void report(const Launch& launch) {
  if (settings().report.empty()) {
    for (const Finding& finding : launch.findings.all()) print(finding);
    return;
  }
  const Shape& shape = launch.request.shape;
  Json record{{"findings", Json::array()}};
  for (const Finding& finding : launch.findings.all())
    record["findings"].push_back(describe(finding));
  record["launch"] = {{"name", launch.request.name},   {"grid", triple(shape.grid)},
                      {"block", triple(shape.block)},  {"cluster", triple(shape.cluster)},
                      {"finished", !launch.stopped()}, {"lines", describe_lines(launch.counts)}};
  const LaunchFlow& flow = launch.flow;
  record["launch"]["flow"] = {{"depth", flow.depth},
                              {"depth_in_a_block", flow.depth_in_a_block},
                              {"block_depth", flow.block_depth},
                              {"hand_overs", flow.hand_overs},
                              {"indices_chosen", flow.indices_chosen},
                              {"vector_loads", flow.vector_loads},
                              {"texture_fetches", flow.texture_fetches},
                              {"most_loads_in_a_block", flow.most_loads_in_a_block}};
  if (!launch.counts.traced().empty()) {
    Json& trace = record["launch"]["trace"];
    trace["truncated"] = launch.counts.trace_was_cut();
    TraceWriter writer;
    for (const TracedRequest& traced : launch.counts.traced()) {
      trace["steps"].push_back(writer.describe_step(traced));
    }
  }
  write(record);
}

void report_on_host(const Finding& finding) {
  if (settings().report.empty()) return print(finding);
  write({{"findings", Json::array({describe(finding)})}});
}

}  // namespace warpladder_sim
