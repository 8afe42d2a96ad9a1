#include <cstring>
#include <memory>
#include <optional>

#include "assignment/case_file.hpp"
#include "cases/exhibit.hpp"
#include "cases/registry.hpp"
#include "runtime.hpp"

namespace ladder::assignment {
namespace {

using Bytes = std::shared_ptr<const std::vector<std::byte>>;

/// A second call finds this in place of the usual poison, which any maximum would replace.
constexpr int kLargeGarbage = 0x7f;

bool is_filled_with(int byte, const std::byte* element, std::size_t size) {
  const auto count = std::count(element, element + size, static_cast<std::byte>(byte));
  return static_cast<std::size_t>(count) == size;
}

/// Whether it holds what the check put there. Any other place may hold the same bits by right.
bool is_unset(const Argument& array, const std::byte* values, std::size_t index) {
  const std::size_t size = array.element.bytes;
  const int poison = array.element.is_float ? kPoison<float> : kPoison<int>;
  const auto is_garbage = [&](const std::byte* all) {
    const std::byte* element = all + index * size;
    return is_filled_with(poison, element, size) || is_filled_with(kLargeGarbage, element, size);
  };
  return array.role == Role::kOutput && is_garbage(values) && !is_garbage(array.after.data());
}

std::string json_at(const Argument& array, const std::byte* values, std::size_t index) {
  const bool unset = is_unset(array, values, index);
  return unset ? "null" : array.element.json(values + index * array.element.bytes);
}

void enlarge_garbage(Argument& output) {
  const std::size_t size = output.element.bytes;
  for (std::size_t index = 0; index < output.count(); ++index) {
    if (!is_unset(output, output.before.data(), index)) continue;
    std::memset(&output.before[index * size], kLargeGarbage, size);
  }
}

std::optional<std::size_t> first_wrong(const Argument& array, const std::vector<std::byte>& got) {
  if (got.empty() || std::memcmp(got.data(), array.right().data(), got.size()) == 0) return {};
  for (std::size_t index = 0; index < array.count(); ++index) {
    if (!array.agrees(&got[index * array.element.bytes], index)) return index;
  }
  return {};
}

Verdict wrong_at(const Argument& array, const std::vector<std::byte>& got, std::size_t index) {
  const auto text = [&](const std::vector<std::byte>& values) {
    std::string json = json_at(array, values.data(), index);
    json.erase(std::remove(json.begin(), json.end(), '"'), json.end());
    return json == "null" ? "unset" : json;
  };
  const std::size_t columns = array.shape.back();
  const std::string row = array.shape.size() > 1 ? std::to_string(index / columns) + "][" : "";
  const std::string place = " in " + array.name + "[" + row + std::to_string(index % columns) + "]";
  return {false, text(got) + place + (array.role == Role::kInput ? ", which is an input" : ""),
          text(array.right())};
}

class SolveTrial final : public Trial {
 public:
  SolveTrial(Call call, const Workload& workload)
      : call_(call), case_(read_case(workload.special, !workload.unfilled)) {
    for (Argument& one : case_.arguments) {
      if (one.role != Role::kNumber) {
        one.word.pointer = memory_.emplace_back(allocate<std::byte>(one.bytes())).get();
      }
      words_.push_back(one.word);
    }
    fill(Role::kInput);
  }

  void poison(cudaStream_t stream) override {
    for (Argument& one : case_.arguments) {
      if (one.role == Role::kOutput && has_run_) enlarge_garbage(one);
      if (one.role != Role::kScratch) continue;
      const int garbage = has_run_ ? kLargeGarbage : kPoison<float>;
      check(cudaMemsetAsync(address_of(one), garbage, one.bytes(), stream), "poisoning memory");
    }
    has_run_ = true;
    fill(Role::kOutput);
    restore();
    check(cudaDeviceSynchronize(), "preparing");
  }

  void restore() override { fill(Role::kUpdated); }
  void launch(cudaStream_t /*stream*/) override { call_(words_.data()); }

  Verdict judge() override {
    check(cudaDeviceSynchronize(), "running");
    for (const bool of_inputs : {true, false}) {
      for (const Argument& one : case_.arguments) {
        if (!is_judged(one) || (one.role == Role::kInput) != of_inputs) continue;
        const Bytes got = contents_of(one);
        if (const auto index = first_wrong(one, *got)) return wrong_at(one, *got, *index);
      }
    }
    return {true, "the right values", "the right values"};
  }

  void show(Exhibit& exhibit) const override {
    for (const Argument& one : case_.arguments) {
      if (one.role == Role::kNumber) {
        one.type == "f64" ? exhibit.parameter(one.name, one.word.real)
                          : exhibit.parameter(one.name, one.word.whole);
      }
      if (!is_judged(one)) continue;
      const Bytes got = contents_of(one);
      const auto shown = [](const Argument& array, const Bytes& values) {
        return [array, values](std::size_t at) { return json_at(array, values->data(), at); };
      };
      const auto copy = [](const auto& bytes) {
        return std::make_shared<Bytes::element_type>(bytes);
      };
      const bool is_result = one.role != Role::kInput || first_wrong(one, *got);
      if (one.role == Role::kUpdated || !is_result) {
        exhibit.add({one.name, one.type, one.shape, shown(one, copy(one.before))});
      }
      if (!is_result) continue;
      std::vector<bool> wrong(one.count());
      for (std::size_t at = 0; at < wrong.size(); ++at) {
        wrong[at] = !one.agrees(&(*got)[at * one.element.bytes], at);
      }
      exhibit.add({one.name, one.type, one.shape, shown(one, got), shown(one, copy(one.right())),
                   std::move(wrong), one.word.pointer, one.element.bytes});
    }
  }

  [[nodiscard]] std::size_t bytes() const override {
    return case_.bytes_read + case_.bytes_written;
  }

 private:
  static bool is_judged(const Argument& one) {
    return one.role != Role::kNumber && one.role != Role::kScratch;
  }
  static std::byte* address_of(const Argument& one) {
    return static_cast<std::byte*>(one.word.pointer);
  }
  static Bytes contents_of(const Argument& one) {
    return std::make_shared<Bytes::element_type>(Exhibit::downloaded(address_of(one), one.bytes()));
  }

  void fill(Role role) const {
    for (const Argument& one : case_.arguments) {
      if (one.role == role) upload(address_of(one), one.before.data(), one.before.size());
    }
  }

  Call call_;
  CaseFile case_;
  std::vector<DeviceMemory<std::byte>> memory_;
  std::vector<Word> words_;
  bool has_run_ = false;
};

}  // namespace

bool add_solve(const char* name, Call call, const std::string& signature) {
  const auto prepare = [call](const Workload& workload) {
    return std::make_unique<SolveTrial>(call, workload);
  };
  // It may allocate, copy and wait.
  Variant variant{"assignment", name, "case", prepare, Execution::kWaitsForGpu};
  variant.signature = signature;
  return add_variant(variant);
}

}  // namespace ladder::assignment
