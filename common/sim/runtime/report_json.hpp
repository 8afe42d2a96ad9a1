// What the parts of the report have in common.
#pragma once

#include <array>
#include <nlohmann/json.hpp>

#include "counting/trace.hpp"
#include "values/messages.hpp"

namespace warpladder_sim {

using Json = nlohmann::ordered_json;

/// The names of a Tally's fields; null where a field means nothing.
struct Names {
  const char* operation;
  const char* requests;
  const char* lanes;
  const char* cost = nullptr;
  const char* wasted = nullptr;
};

inline constexpr std::array<Names, kOperations> kNames{{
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
    {"reload", nullptr, "global_load_repeated_lanes"},
    {"arithmetic", nullptr, nullptr},
    {"bulk_copy", nullptr, nullptr},
    {"loop", nullptr, nullptr},
}};

inline Json triple(uint3 value) { return {value.x, value.y, value.z}; }

inline Json describe(const Location& location) {
  return {{"file", location.file}, {"line", location.line}};
}

Json describe(const Trace& trace, const LaunchRequest& request);
Json describe(const std::vector<BlockMessage>& messages, const LaunchRequest& request);

struct Launch;
Json describe_demand(const Launch& launch);

}  // namespace warpladder_sim
