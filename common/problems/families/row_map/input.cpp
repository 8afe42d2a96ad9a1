#include "families/row_map/input.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "cases/exhibit.hpp"
#include "device/memory_budget.hpp"
#include "inputs/last_input.hpp"
#include "inputs/parallel.hpp"

namespace ladder {
namespace {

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

DeviceMemory<float> fill_statistic(ArrayRule rule, const float* matrix, std::size_t columns,
                                   std::size_t offset, float* on_host) {
  const auto each_row = [&](std::size_t first, std::size_t end) {
    for (std::size_t row = first; row < end; ++row) {
      on_host[row] = static_cast<float>(rule.of_row(matrix + row * columns, columns));
    }
  };
  parallel_chunks(rule.count, each_row, rows_worth_a_thread(columns));
  rule.value_at = [on_host](std::size_t row) { return on_host[row]; };
  return fill<float>(rule, offset, on_host);
}

void work_out(const RowMap& map, const HostValues& values, std::vector<ExpectedOutput>& expected) {
  Outputs<Approximate> results{};
  for (std::size_t number = 0; number < expected.size(); ++number) {
    expected[number].values.reset(results.at(number) =
                                      new Approximate[expected[number].shape.count()]);
  }
  const ResultShape shape = expected[0].shape;
  if (map.whole_reference != nullptr) {
    map.whole_reference(values, shape, results);
  } else if (shape.count() > 0) {
    const auto each_row = [&](std::size_t first, std::size_t end) {
      for (std::size_t row = first; row < end; ++row) {
        map.reference(values, row, shape.columns, results[0] + row * shape.columns);
      }
    };
    parallel_chunks(shape.rows, each_row, rows_worth_a_thread(shape.columns));
  }
  for (ExpectedOutput& output : expected) output.keep_on_device();
}

}  // namespace

template <typename T>
RowMapInput<T>::RowMapInput(const RowMap& map, const Workload& workload)
    : problem(&map),
      batch(workload.batch),
      matrix(workload.matrix.value_or(Matrix{1, workload.count})),
      count(workload.count),
      offset(workload.offset) {
  const ResultShape whole{batch, matrix.rows, matrix.columns};
  expected.emplace_back(map.output_name, whole);
  for (const auto& [name, is_matrix] : map.further_outputs) {
    if (name == nullptr) break;
    expected.emplace_back(name, is_matrix ? whole : ResultShape{1, 1, matrix.columns});
  }
  if (workload.unfilled) {
    for (const auto& rule : map.arrays(workload, matrix)) {
      memory.push_back(allocate<std::byte>(rule.count * (rule.of_row ? sizeof(float) : sizeof(T))));
    }
    return;
  }
  const std::size_t written = map.matrices_moved() - map.matrices;
  require_host_memory(count *
                      (map.matrices * sizeof(float) + written * sizeof(Approximate) + sizeof(T)));
  require_device_memory(count * map.matrices_moved() * sizeof(T));
  rules = map.arrays(workload, matrix);
  if (workload.values) rules[map.matrices - 1].value_at = workload.values;
  for (const ArrayRule& rule : rules) {
    float* on_host = values.emplace_back(rule.count > 0 ? new float[rule.count] : nullptr).get();
    if (rule.count == 0) {
      memory.emplace_back();
    } else if (rule.of_row != nullptr) {
      memory.push_back(fill_statistic(rule, values[0].get(), matrix.columns, offset, on_host));
    } else {
      memory.push_back(fill<T>(rule, offset, on_host));
    }
  }
  check(cudaDeviceSynchronize(), "preparing the input");
  work_out(map, values, expected);
}

template <typename T>
auto RowMapInput<T>::make(const RowMap& problem, const Workload& workload)
    -> std::shared_ptr<const RowMapInput> {
  return last_input<RowMapInput>(problem.name, workload,
                                 [&] { return RowMapInput(problem, workload); });
}

template <typename T>
Verdict RowMapInput<T>::judge(const Outputs<T>& outputs) const {
  for (std::size_t number = 0;; ++number) {
    Verdict verdict = expected[number].judge(outputs.at(number));
    if (!verdict.right && expected.size() > 1) {
      verdict.got += std::string(" of ") + expected[number].name;
    }
    if (!verdict.right || number + 1 == expected.size()) return verdict;
  }
}

template <typename T>
void RowMapInput<T>::show(const Outputs<T>& outputs, Exhibit& exhibit) const {
  const Exhibit::Shape whole{batch * matrix.rows, matrix.columns};
  for (std::size_t number = 0; number < rules.size(); ++number) {
    const ArrayRule& rule = rules[number];
    const Exhibit::Shape line{rule.is_by_row ? rule.count : 1, rule.is_by_row ? 1 : rule.count};
    if (rule.of_row != nullptr) {
      exhibit.input(rule.name, array<float>(number), line);
    } else if (number < problem->matrices || rule.count > 0) {
      exhibit.input(rule.name, array(number), number < problem->matrices ? whole : line);
    }
  }
  if (problem->epsilon != 0) exhibit.parameter("epsilon", problem->epsilon);
  for (std::size_t number = 0; number < expected.size(); ++number) {
    const ExpectedOutput& right = expected[number];
    const Exhibit::Shape shape{right.shape.batch * right.shape.rows, right.shape.columns};
    exhibit.output(right.name, outputs.at(number), right.values.get(), shape, agrees<T>);
  }
}

template struct RowMapInput<float>;
template struct RowMapInput<__half>;
template struct RowMapInput<__nv_bfloat16>;

}  // namespace ladder
