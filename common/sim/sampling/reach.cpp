#include "sampling/reach.hpp"

#include <filesystem>
#include <map>
#include <string_view>
#include <utility>

namespace warpladder_sim {
namespace {

/// By line and file.
std::map<std::pair<int, std::string_view>, bool>& reached() {
  static auto* const all = new std::map<std::pair<int, std::string_view>, bool>;
  return *all;
}

}  // namespace

bool declare_launch(const char* file, int line) {
  return reached().try_emplace({line, file}, false).second;
}

bool note_reached(const LaunchRequest& request) {
  return !std::exchange(reached()[{request.line, request.file}], true);
}

std::vector<Location> unreached_launches() {
  std::vector<Location> places;
  for (const auto& [place, is_reached] : reached()) {
    if (is_reached) continue;
    places.push_back({std::filesystem::path(place.second).lexically_normal(), place.first});
  }
  return places;
}

}  // namespace warpladder_sim
