// The part of a launch's report that an estimate of its time reads.
#include <cmath>
#include <map>

#include "runtime/report_json.hpp"
#include "scheduling/launch.hpp"

namespace warpladder_sim {
namespace {

/// With its parameters' types, which tell overloads and instances of a template apart.
std::string declaration_of(const Launch& launch) {
  if (launch.request.kernel != nullptr) return declaration_at(code_address(launch.request.kernel));
  // The arguments chose the kernel. It is the outermost function that is not the launch's own.
  std::string found = launch.request.name;
  if (launch.counts.demands.empty()) return found;
  Site site = Site::from_key(launch.counts.demands.begin()->first.first);
  for (; site.context != 0; site = call_tree().caller(site.context)) {
    const std::string name = declaration_at(site.address);
    // The name of a generic lambda can be too much for the demangler.
    const bool is_lambda = name.find("operator()") != std::string::npos || name.rfind("_Z", 0) == 0;
    if (!is_lambda && !in_system_header(site)) found = name;
  }
  return found;
}

}  // namespace

Json describe_demand(const Launch& launch) {
  // A line may have several pieces of arithmetic. Its visits are those of the most visited one.
  std::map<std::pair<Location, std::uint32_t>, Demand> visits;
  std::map<std::tuple<Location, Operation, unsigned, std::uintptr_t>, Demand> steps;
  for (const auto& [step, demand] : launch.counts.demands) {
    const Site site = Site::from_key(step.first);
    if (!is_counted(step.second, site)) continue;
    if (step.second != Operation::kArithmetic) {
      steps[{locate(site), step.second, demand.width, demand.array}].add_scaled(demand, 1);
    } else if (!in_system_header(site)) {
      Demand& most = visits[{locate(site), site.context}];
      if (demand.sums[kRequests] > most.sums[kRequests]) most = demand;
    }
  }
  for (const auto& [where, demand] : visits) {
    steps[{where.first, Operation::kArithmetic, 0, 0}].add_scaled(demand, 1);
  }

  Json described = Json::array();
  for (const auto& [key, demand] : steps) {
    const Operation operation = std::get<Operation>(key);
    Json& step = described.emplace_back(describe(std::get<Location>(key)));
    step["operation"] = operation == Operation::kSharedAtomic
                            ? "shared_atomic"
                            : kNames[static_cast<std::size_t>(operation)].operation;
    const auto put = [&](const char* name, auto value) {
      if (value != 0) step[name] = value;
    };
    put("width", demand.width);
    put("array", demand.array);
    put("array_bytes", demand.array_bytes);
    for (std::size_t sum = 0; sum < kSums; ++sum) put(kSumNames[sum], std::round(demand.sums[sum]));
  }
  return {{"declaration", declaration_of(launch)}, {"steps", described}};
}

}  // namespace warpladder_sim
