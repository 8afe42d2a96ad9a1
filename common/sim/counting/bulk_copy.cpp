#include "counting/bulk_copy.hpp"

#include <iterator>

namespace warpladder_sim {

void Log::fold_into_bulk_copy(std::size_t events_before, std::size_t values_before) {
  BulkCopy& copy = bulk_copies.emplace_back();
  copy.events.assign(events.begin() + static_cast<std::ptrdiff_t>(events_before), events.end());
  events.resize(events_before);
  copy.values.assign(std::next(values.begin(), static_cast<std::ptrdiff_t>(values_before)),
                     values.end());
  values.resize(values_before);
}

void unfold_bulk_copy(Log& log, const std::function<void(const Request&, const WarpLogs&)>& count) {
  const BulkCopy& copy = log.bulk_copies.front();
  std::array<Log, kLanes> lanes;
  WarpLogs logs{};
  for (unsigned lane = 0; lane < kLanes; ++lane) logs[lane] = &lanes[lane];

  // Requests end where the global side reaches a multiple of their size, so none share a sector.
  const Event* global = &copy.events[is_on_shared(copy.events[0].operation()) ? 1 : 0];
  const std::size_t pieces = copy.events.size() / 2;
  for (std::size_t first = 0, length = 0; first < pieces; first += length) {
    length = std::min<std::size_t>(pieces - first,
                                   kLanes - (global->value() / global->bytes() + first) % kLanes);
    for (const std::size_t side : {0, 1}) {
      Request request{copy.events[2 * first + side], 0xffffffffU >> (kLanes - length), {}, true};
      for (std::size_t lane = 0; lane < length; ++lane) {
        const std::size_t at = 2 * (first + lane) + side;
        request.values[lane] = copy.events[at].value();
        if (!copy.values.empty()) lanes[lane].values.push_back(copy.values[at]);
      }
      count(request, logs);
    }
  }
  log.bulk_copies.pop_front();
}

}  // namespace warpladder_sim
