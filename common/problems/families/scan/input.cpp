#include "families/scan/input.hpp"

#include <cuda_bf16.h>

#include <cstdint>
#include <string>

#include "cases/array_verdict.hpp"
#include "cases/exhibit.hpp"
#include "device/memory_budget.hpp"
#include "inputs/last_input.hpp"
#include "inputs/parallel.hpp"
#include "inputs/seeded.hpp"

namespace ladder {
namespace {

template <typename T, typename Sum>
ScanInput<T, Sum> build(const Workload& workload, ScanRule rule) {
  const std::size_t count = workload.count;
  if (workload.unfilled) {
    return {matrix_of(workload), workload.batch, count, 0, allocate<T>(count), nullptr, nullptr};
  }
  require_host_memory(count * (sizeof(T) + sizeof(Sum)));
  require_device_memory(count * (sizeof(T) + sizeof(Sum)));

  // Not vectors, which would be filled with zeros on one core first.
  ScanInput<T, Sum> input{matrix_of(workload),
                          workload.batch,
                          count,
                          workload.offset,
                          allocate<T>(workload.offset + count),
                          std::unique_ptr<T[]>(new T[count]),
                          std::unique_ptr<Sum[]>(new Sum[count])};
  const ExactValues<T> seeded(count);
  parallel_chunks(count, [&](std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index) {
      input.values[index] =
          workload.values ? static_cast<T>(workload.values(index)) : seeded(index);
      input.sums[index] = Sum{};  // has every core take its share of the page faults
    }
  });
  input.scan_on_host(input.sums.get(), rule);
  poison(input.memory.get(), workload.offset, nullptr);
  upload(input.memory.get() + workload.offset, input.values.get(), count);
  check(cudaDeviceSynchronize(), "preparing the input");
  return input;
}

}  // namespace

template <typename T, typename Sum>
void ScanInput<T, Sum>::scan_on_host(Sum* output, ScanRule rule) const {
  for (std::size_t first = 0; first < count; first += matrix.rows * matrix.columns) {
    scan_on_cpu(values.get() + first, matrix, output + first, rule);
  }
}

template <typename T, typename Sum>
auto ScanInput<T, Sum>::make(const Workload& workload, ScanRule rule)
    -> std::shared_ptr<const ScanInput> {
  const std::string kind = std::string(rule.along_rows ? "rows " : "") +
                           (rule.down_columns ? "columns " : "") +
                           (rule.running == Running::kSum ? "sum" : "maximum");
  return last_input<ScanInput>(kind, workload, [&] { return build<T, Sum>(workload, rule); });
}

template <typename T, typename Sum>
Verdict ScanInput<T, Sum>::judge_sums(const Sum* on_device) const {
  return judge_device_array(on_device, sums.get(), {batch, matrix.rows, matrix.columns});
}

template <typename T, typename Sum>
Verdict ScanInput<T, Sum>::judge_copy(const Sum* on_device) const {
  return judge_device_array(on_device, values.get(), {batch, matrix.rows, matrix.columns});
}

template <typename T, typename Sum>
Verdict ScanInput<T, Sum>::judge_on_host(const Sum* on_host) const {
  return judge_host_array(on_host, sums.get(), {batch, matrix.rows, matrix.columns});
}

template <typename T, typename Sum>
void ScanInput<T, Sum>::show(const Sum* on_device, Exhibit& exhibit) const {
  const std::size_t rows = batch * matrix.rows;
  const auto shape = rows == 1 ? Exhibit::Shape{count} : Exhibit::Shape{rows, matrix.columns};
  exhibit.input("input", elements(), shape);
  exhibit.output("output", on_device, sums.get(), shape);
}

template struct ScanInput<std::uint8_t, std::uint64_t>;
template struct ScanInput<std::int32_t, std::int32_t>;
template struct ScanInput<std::int32_t, std::int64_t>;
template struct ScanInput<__nv_bfloat16, __nv_bfloat16>;
template struct ScanInput<float, float>;
template struct ScanInput<double, double>;

}  // namespace ladder
