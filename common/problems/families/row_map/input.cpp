#include "families/row_map/input.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "cases/array_verdict.hpp"
#include "cases/exhibit.hpp"
#include "device/memory_budget.hpp"
#include "inputs/last_input.hpp"
#include "inputs/parallel.hpp"

namespace ladder {
namespace {

constexpr std::size_t kLeastJudgedOnDevice = std::size_t{1} << 26;

template <typename T>
DeviceMemory<T> fill(const ArrayRule& rule, std::size_t offset, float* on_host) {
  // Not a vector, which would be filled with zeros on one core first.
  const std::unique_ptr<T[]> elements(new T[rule.count]);
  parallel_chunks(rule.count, [&](std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index) {
      elements[index] = static_cast<T>(static_cast<float>(rule.value_at(index)));
      on_host[index] = static_cast<float>(elements[index]);
    }
  });
  DeviceMemory<T> memory = allocate<T>(offset + rule.count);
  poison(memory.get(), offset, nullptr);
  upload(memory.get() + offset, elements.get(), rule.count);
  return memory;
}

}  // namespace

template <typename T>
RowMapInput<T>::RowMapInput(const RowMap& map, const Workload& workload)
    : problem(&map),
      matrix(workload.matrix.value_or(Matrix{1, workload.count})),
      count(workload.count),
      offset(workload.offset) {
  if (workload.unfilled) {
    for (const auto& rule : map.arrays(workload, matrix)) {
      memory.push_back(allocate<T>(rule.count));
    }
    return;
  }
  require_host_memory(count * (map.matrices * sizeof(float) + sizeof(Approximate) + sizeof(T)));
  require_device_memory(count * (map.matrices + 1) * sizeof(T));
  rules = map.arrays(workload, matrix);
  if (workload.values) rules[map.matrices - 1].value_at = workload.values;
  for (const ArrayRule& rule : rules) {
    float* on_host = values.emplace_back(rule.count > 0 ? new float[rule.count] : nullptr).get();
    memory.push_back(rule.count > 0 ? fill<T>(rule, offset, on_host) : nullptr);
  }
  check(cudaDeviceSynchronize(), "preparing the input");

  expected.reset(new Approximate[count]);
  if (count == 0) return;
  const auto work_out = [&](std::size_t first, std::size_t end) {
    for (std::size_t row = first; row < end; ++row) {
      map.reference(values, row, matrix.columns, &expected[row * matrix.columns]);
    }
  };
  parallel_chunks(matrix.rows, work_out, 1 + (std::size_t{1} << 18) / matrix.columns);

  std::size_t free_bytes = 0;
  std::size_t all_bytes = 0;
  if (count < kLeastJudgedOnDevice) return;
  check(cudaMemGetInfo(&free_bytes, &all_bytes), "asking for the free memory");
  // It must not take the room of the output, or of a stage's scratch.
  if (free_bytes < 4 * count * sizeof(Approximate)) return;
  expected_on_device = allocate<Approximate>(count);
  upload(expected_on_device.get(), expected.get(), count);
  check(cudaDeviceSynchronize(), "preparing the input");
}

template <typename T>
auto RowMapInput<T>::make(const RowMap& problem, const Workload& workload)
    -> std::shared_ptr<const RowMapInput> {
  return last_input<RowMapInput>(problem.name, workload,
                                 [&] { return RowMapInput(problem, workload); });
}

template <typename T>
Verdict RowMapInput<T>::judge(const T* on_device) const {
  if (expected_on_device && count_agreeing(on_device, expected_on_device.get(), count) == count) {
    return {true, to_text(download(on_device + count - 1)),
            to_text(static_cast<T>(expected[count - 1].value))};
  }
  std::atomic<bool> unwritten = false;
  const auto note_poison = [&](T got, Approximate right) {
    if (agrees(got, right)) return true;
    const auto* bytes = reinterpret_cast<const unsigned char*>(&got);
    if (std::count(bytes, bytes + sizeof(T), 0xff) == sizeof(T)) unwritten = true;
    return false;
  };
  Verdict verdict =
      judge_device_array(on_device, expected.get(), {1, matrix.rows, matrix.columns}, note_poison);
  // `check` takes "nan" for the poison, and here a NaN is often worked out.
  const std::size_t nan = verdict.got.find("nan");
  if (nan != std::string::npos && !unwritten) verdict.got.replace(0, nan + 3, "NaN");
  return verdict;
}

template <typename T>
void RowMapInput<T>::show(const T* on_device, Exhibit& exhibit) const {
  const Exhibit::Shape whole{matrix.rows, matrix.columns};
  for (std::size_t number = 0; number < rules.size(); ++number) {
    const ArrayRule& rule = rules[number];
    const Exhibit::Shape line{rule.is_by_row ? rule.count : 1, rule.is_by_row ? 1 : rule.count};
    if (number < problem->matrices || rule.count > 0) {
      exhibit.input(rule.name, array(number), number < problem->matrices ? whole : line);
    }
  }
  if (problem->epsilon != 0) exhibit.parameter("epsilon", problem->epsilon);
  exhibit.output(problem->output_name, on_device, expected.get(), whole, agrees<T>);
}

template struct RowMapInput<float>;
template struct RowMapInput<__half>;
template struct RowMapInput<__nv_bfloat16>;

}  // namespace ladder
