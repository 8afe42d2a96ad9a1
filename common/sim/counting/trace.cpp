#include "counting/trace.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "counting/counts.hpp"
#include "runtime/settings.hpp"
#include "scheduling/extent.hpp"

namespace warpladder_sim {
namespace {

constexpr std::size_t kMostTraced = 20'000;

// A replay shows the chosen block in a few launches of each kernel, and the last block in the first
// of them, with the block that runs most of the code if that is another. It also has a block for
// each of the first findings, and one that stores a wrong result.
constexpr std::size_t kMostInAReplayedBlock = 16'000;
constexpr std::size_t kMostReplayed = 32'000;
constexpr unsigned kLaunchesOfAKernel = 2;
constexpr std::size_t kBlocksWithFindings = 3;
constexpr std::size_t kBlocksWithFollowedStores = 4;

struct Replayed {
  std::map<std::string, unsigned> launches;
  std::size_t steps = 0;
  std::set<Location> findings;
  std::size_t followed_stores = 0;
};

Replayed& replayed() {
  static auto* const so_far = new Replayed;
  return *so_far;
}

bool shows_a_new_finding(const Trace& trace, const Findings& findings) {
  const auto in_block = [&](const ThreadName& name) {
    return name.block.x == trace.block.x && name.block.y == trace.block.y &&
           name.block.z == trace.block.z;
  };
  bool any = false;
  if (replayed().findings.size() >= kBlocksWithFindings) return false;
  for (const Finding& finding : findings.all()) {
    if (std::none_of(finding.threads.begin(), finding.threads.end(), in_block)) continue;
    any = replayed().findings.insert(finding.location).second || any;
  }
  return any;
}

}  // namespace

void Trace::add(const Request& request, const WarpLogs& logs, unsigned warp, unsigned phase) {
  const Operation operation = request.first.operation();
  StepValues values = take_values(request, logs);
  if (!is_counted(operation, request.first.site())) return;
  const bool whole = asked_for && settings().trace_block;
  const Cost cost = cost_of(request);
  if (!whole && operation == Operation::kBranch && cost.total == 0) return;
  if (whole ? steps.size() >= kMostTraced : of_warp[warp] >= kMostInAReplayedBlock / warps) {
    truncated = true;
    // The first store of the wrong result is the step that a learner wants most.
    if (whole || stores_followed || values.followed_lanes == 0) return;
  }
  stores_followed = stores_followed || values.followed_lanes != 0;
  ++of_warp[warp];
  steps.push_back({warp, phase, request, cost, std::move(values)});
}

std::size_t Trace::variety() const {
  std::set<std::uint64_t> sites;
  for (const TracedRequest& step : steps) {
    const Event& event = step.request.first;
    if (event.operation() != Operation::kBranch) sites.insert(event.site().key());
  }
  return sites.size();
}

std::optional<Trace> Traces::begin(uint3 block, dim3 grid, unsigned warps) {
  const std::uint64_t number = ravel(block, grid);
  const bool asked_for = settings().shown_block() == number;
  if (!asked_for && !settings().replay_block) return std::nullopt;
  return Trace{block, asked_for, number == volume(grid) - 1, warps};
}

void Traces::offer(Trace trace, const std::string& kernel, const Findings& findings) {
  if (trace.steps.empty()) return;
  bool wanted = trace.asked_for && settings().trace_block;
  if (settings().replay_block) {
    if (!earlier_launches_) earlier_launches_ = replayed().launches[kernel]++;
    const bool is_first = earlier_launches_ == 0U;
    const bool is_shown =
        trace.asked_for ? earlier_launches_ < kLaunchesOfAKernel : trace.is_last && is_first;
    const std::size_t room = trace.asked_for && is_first ? kMostReplayed : kMostReplayed / 2;
    const bool is_followed = trace.stores_followed && !std::exchange(has_followed_store_, true) &&
                             replayed().followed_stores++ < kBlocksWithFollowedStores;
    wanted = shows_a_new_finding(trace, findings) || wanted || is_followed ||
             (is_shown && replayed().steps < room);

    const std::size_t variety = is_first ? trace.variety() : 0;
    if (wanted && variety >= variety_) most_varied_.reset();
    const bool is_most_varied = variety > std::exchange(variety_, std::max(variety, variety_));
    if (!wanted && is_most_varied && replayed().steps < kMostReplayed) {
      most_varied_ = std::move(trace);
      return;
    }
  }
  if (!wanted) return;
  replayed().steps += trace.steps.size();
  kept_.push_back(std::move(trace));
}

std::vector<const Trace*> Traces::kept() const {
  std::vector<const Trace*> all;
  all.reserve(kept_.size() + 1);
  for (const Trace& trace : kept_) all.push_back(&trace);
  if (most_varied_) all.push_back(&*most_varied_);
  return all;
}

}  // namespace warpladder_sim
