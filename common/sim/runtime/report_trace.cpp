#include <cstring>
#include <map>
#include <sstream>

#include "checking/memory_map.hpp"
#include "runtime/report_json.hpp"

namespace warpladder_sim {
namespace {

/// Addresses differ from run to run, so a trace has offsets into named memory.
class TraceWriter {
 public:
  explicit TraceWriter(const LaunchRequest& request) : request_(request) {}

  /// Each with its size, and the argument that points at its start.
  [[nodiscard]] const Json& memories() const { return memories_; }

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
    const auto [entry, is_new] = names_.try_emplace(region.base, region.name);
    std::string& name = entry->second;
    if (!is_new) return name;
    if (name.empty()) name = "allocation " + std::to_string(allocations_++);
    memories_[name] = {{"bytes", region.bytes}, {"argument", argument_into(region)}};
    return name;
  }

  [[nodiscard]] std::string argument_into(const Region& region) const {
    std::istringstream lines(request_.written_arguments);
    std::vector<std::string> written;
    for (std::string line; std::getline(lines, line);) written.push_back(line);
    if (written.size() != request_.argument_count) return "";  // as for a parameter pack
    for (std::size_t index = 0; index < written.size(); ++index) {
      std::uintptr_t pointer = 0;
      if (request_.arguments[index].bytes != sizeof(pointer)) continue;
      std::memcpy(&pointer, request_.arguments[index].value, sizeof(pointer));
      if (pointer == region.base) return written[index];
    }
    return "";
  }

  const LaunchRequest& request_;
  std::map<std::uintptr_t, std::string> names_;
  std::size_t allocations_ = 0;
  Json memories_ = Json::object();
};

}  // namespace

Json describe(const Trace& trace, const LaunchRequest& request) {
  TraceWriter writer(request);
  Json steps = Json::array();
  for (const TracedRequest& traced : trace.steps) steps.push_back(writer.describe_step(traced));
  return {{"block", triple(trace.block)},
          {"asked_for", trace.asked_for},
          {"truncated", trace.truncated},
          {"steps", std::move(steps)},
          {"memories", writer.memories()}};
}

}  // namespace warpladder_sim
