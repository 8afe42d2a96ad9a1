#include <cstring>
#include <map>
#include <sstream>

#include "checking/memory_map.hpp"
#include "runtime/report_json.hpp"

namespace warpladder_sim {
namespace {

constexpr std::size_t kMostMessages = 20'000;

std::string in_hexadecimal(const unsigned char* bytes, std::size_t count) {
  constexpr const char* kDigits = "0123456789abcdef";
  std::string text;
  for (std::size_t at = 0; at < count; ++at)
    text += {kDigits[bytes[at] / 16], kDigits[bytes[at] % 16]};
  return text;
}

/// python/warpladder/_sim/values.py reads them.
void add_values(Json& step, const StepValues& values) {
  if (values.layout.empty()) return;
  step["layout"] = values.layout;
  step["data"] = in_hexadecimal(values.bytes.data(), values.bytes.size());
  if (!values.before.empty()) {
    step["data_before"] = in_hexadecimal(values.before.data(), values.before.size());
  }
  if (values.moment != 0) step["moment"] = values.moment;
  for_each_lane(values.followed_lanes, [&](unsigned lane) { step["followed"].push_back(lane); });
}

/// Zeros tell nothing of their type, so they take the one that the same code has had first.
std::map<std::uint64_t, std::string> layouts_by_site(const Trace& trace) {
  std::map<std::uint64_t, std::string> layouts;
  for (const TracedRequest& step : trace.steps) {
    if (!step.values.are_zero())
      layouts.try_emplace(step.request.first.site().key(), step.values.layout);
  }
  return layouts;
}

/// The lines of the user's code that lead to it, from the kernel inwards.
Json calls_to(Site site) {
  Json lines = Json::array();
  for (; site.context != 0; site = call_tree().caller(site.context)) {
    if (!in_system_header(site)) lines.insert(lines.begin(), describe(locate(site)));
  }
  return lines;
}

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
    if (request.in_bulk_copy) step["bulk_copy"] = true;
    add_values(step, traced.values);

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

  Json describe_message(const BlockMessage& message) {
    const Region& region = *memory_map().find(message.address, message.width);
    return {{"moment", message.moment},
            {"block", triple(message.sender.block)},
            {"barriers", message.sender.barriers},
            {"site", std::to_string(message.site.key())},
            {"is_store", message.is_store},
            {"memory", name_of(region)},
            {"offset", message.address - region.base},
            {"layout", std::string(message.letters.data(), message.width)},
            {"data", in_hexadecimal(message.bytes.data(), message.width)}};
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
  const std::map<std::uint64_t, std::string> usual = layouts_by_site(trace);
  for (const TracedRequest& traced : trace.steps) {
    Json& step = steps.emplace_back(writer.describe_step(traced));
    const auto layout = usual.find(traced.request.first.site().key());
    if (layout != usual.end() && traced.values.are_zero() &&
        layout->second.size() == traced.values.layout.size())
      step["layout"] = layout->second;
  }
  return {{"block", triple(trace.block)},
          {"asked_for", trace.asked_for},
          {"truncated", trace.truncated},
          {"steps", std::move(steps)},
          {"memories", writer.memories()}};
}

Json describe(const std::vector<BlockMessage>& messages, const LaunchRequest& request) {
  if (messages.empty()) return nullptr;
  TraceWriter writer(request);
  Json log = Json::array();
  Json sites = Json::object();
  for (const BlockMessage& message : messages) {
    if (log.size() == kMostMessages) break;
    const std::string site = log.emplace_back(writer.describe_message(message))["site"];
    if (!sites.contains(site)) sites[site] = calls_to(message.site);
  }
  return {{"log", std::move(log)},
          {"truncated", messages.size() > kMostMessages},
          {"sites", std::move(sites)},
          {"memories", writer.memories()}};
}

}  // namespace warpladder_sim
