#include "matching/input.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <string>

#include "cases/exhibit.hpp"
#include "device/memory_budget.hpp"
#include "inputs/last_input.hpp"
#include "inputs/parallel.hpp"
#include "inputs/seeded.hpp"
#include "matching/list_order.hpp"

namespace ladder {
namespace {

template <typename IdAt>
std::vector<std::int32_t> generate(std::size_t pairs, IdAt id_at) {
  std::vector<std::int32_t> ids(2 * pairs);
  parallel_chunks(ids.size(), [&](std::size_t first, std::size_t end) {
    for (std::size_t at = first; at < end; ++at) ids[at] = static_cast<std::int32_t>(id_at(at));
  });
  return ids;
}

std::size_t seeded_id_count(std::size_t pairs) { return std::max<std::size_t>(pairs / 4, 4); }

MatchingInput on_host(const Workload& workload) {
  const std::size_t count = workload.count;
  MatchingInput input;
  std::size_t& id_count = input.pairs.id_count;
  if (workload.values) {
    id_count = 2 * count;
    input.ids = generate(count, workload.values);
  } else if (workload.special == "path") {
    id_count = count + 1;
    input.ids = generate(count, [](std::size_t at) { return (at + 1) / 2; });
  } else if (workload.special.empty()) {
    id_count = seeded_id_count(count);
    input.ids = generate(count, [&](std::size_t at) { return random_bits(at) % id_count; });
  } else {
    throw std::invalid_argument("matching has no input named " + workload.special);
  }

  const auto in_range = [&](std::int32_t id) { return static_cast<std::size_t>(id) < id_count; };
  if (std::all_of(input.ids.begin(), input.ids.end(), in_range)) {
    std::vector<bool> taken(id_count);
    input.kept.resize(count);
    keep_in_list_order(input.ids, taken, input.kept);
  }
  return input;
}

MatchingInput build(const Workload& workload) {
  if (workload.unfilled) {
    MatchingInput input;
    input.memory = allocate<std::int32_t>(2 * workload.count);
    input.pairs = {input.memory.get(), workload.count, seeded_id_count(workload.count)};
    return input;
  }
  // Beside the ids: the flags, and a variant's scratch or its copy of the flags.
  const std::size_t bytes = 2 * workload.count * sizeof(std::int32_t);
  require_host_memory(bytes + bytes / 2);
  require_device_memory(bytes + bytes / 2);

  MatchingInput input = on_host(workload);
  input.memory = allocate<std::int32_t>(workload.offset + input.ids.size());
  poison(input.memory.get(), workload.offset, nullptr);
  upload(input.memory.get() + workload.offset, input.ids.data(), input.ids.size());
  input.pairs.ids = input.memory.get() + workload.offset;
  input.pairs.count = workload.count;
  const std::uint32_t checksum =
      std::accumulate(input.ids.begin(), input.ids.end(), 0, std::bit_xor<>());
  input.must_read = {{input.pairs.ids, input.bytes(), checksum}};
  check(cudaDeviceSynchronize(), "preparing the input");
  return input;
}

std::string pairs_kept(const std::vector<std::uint8_t>& kept) {
  return std::to_string(std::count(kept.begin(), kept.end(), 1)) + " pairs kept";
}

}  // namespace

Verdict MatchingInput::judge(const std::vector<std::uint8_t>& got) const {
  if (kept.size() != pairs.count) return {false, pairs_kept(got), "an id to be refused"};
  if (got == kept) {
    const std::string summary = pairs_kept(kept);
    return {true, summary, summary};
  }
  const std::size_t at = std::mismatch(got.begin(), got.end(), kept.begin()).first - got.begin();
  using std::to_string;
  return {false,
          to_string(got[at]) + " for pair " + to_string(at) + " (" + to_string(ids[2 * at]) + ", " +
              to_string(ids[2 * at + 1]) + ")",
          to_string(kept[at])};
}

void MatchingInput::show(const std::uint8_t* on_device, Exhibit& exhibit) const {
  for (const std::size_t side : {0, 1}) {
    std::vector<std::int32_t> own(pairs.count);
    for (std::size_t pair = 0; pair < own.size(); ++pair) own[pair] = ids[2 * pair + side];
    exhibit.input(side == 0 ? "first id" : "second id", own, {pairs.count}).counted_by = "pair";
  }
  if (kept.size() != pairs.count) return;
  exhibit.output("kept", on_device, kept.data(), {pairs.count}).counted_by = "pair";
}

std::shared_ptr<const MatchingInput> matching_input(const Workload& workload) {
  return last_input<MatchingInput>("", workload, [&] { return build(workload); });
}

}  // namespace ladder
