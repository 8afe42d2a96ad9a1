#include "values/step_values.hpp"

#include <algorithm>
#include <cstring>
#include <map>

namespace warpladder_sim {

StepValues take_values(const Request& request, const WarpLogs& logs) {
  const Operation operation = request.first.operation();
  StepValues step;
  if (operation > Operation::kShuffle) return step;
  const bool is_atomic = operation == Operation::kAtomic || operation == Operation::kSharedAtomic;

  // The lanes run one line of code, so they have one type. It is the one that most of them found,
  // where a zero has no say: it tells nothing of its type.
  std::map<Letters, unsigned> votes;
  std::size_t width = 0;
  for_each_lane(request.active, [&](unsigned lane) {
    const LaneValue& value = logs[lane]->values.front();
    width = strnlen(value.letters.data(), value.letters.size());
    votes[value.letters] += value.bytes == PieceBytes{} ? 0 : 1;
    step.bytes.insert(step.bytes.end(), value.bytes.data(), value.bytes.data() + width);
    if (is_atomic) {
      step.before.insert(step.before.end(), value.before.data(), value.before.data() + width);
    }
    step.moment = std::max(step.moment, value.moment);
    step.followed_lanes |= value.stores_followed ? 1U << lane : 0;
    logs[lane]->values.pop_front();
  });
  const auto most = std::max_element(votes.begin(), votes.end(), [](auto& left, auto& right) {
    return left.second < right.second;
  });
  step.layout.assign(most->first.data(), width);
  return step;
}

}  // namespace warpladder_sim
