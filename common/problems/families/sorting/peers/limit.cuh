// The limit of a sort: one read of the keys, and a copy of everything for each 8 bits of a key.
#pragma once

#include <cstdint>

#include "families/reduction/device_trial.hpp"
#include "families/sorting/survey.hpp"
#include "limits/copy.cuh"

namespace ladder {

template <typename Input>
class LimitOfSort final : public InputTrial<Input> {
 public:
  explicit LimitOfSort(const Workload& workload) : InputTrial<Input>(workload) {
    if (workload.count == 0 || workload.count % 4 != 0 || workload.offset > 0) {
      throw DoesNotFit("the copy needs whole, aligned vectors");
    }
  }

  void poison(cudaStream_t stream) override {
    ladder::poison(output_.get(), this->input().result_count(), stream);
    ladder::poison(spare_.get(), this->input().result_count(), stream);
  }

  void launch(cudaStream_t stream) override {
    reader_.read(read_tuning(), stream);
    const std::size_t count = this->input().count();
    for (std::size_t array = 0; array < this->input().arrays.size(); ++array) {
      const Key* from = this->input().elements(array);
      for (unsigned pass = 0; pass < Input::kPasses; ++pass) {
        Key* to = (pass % 2 == 0 ? spare_ : output_).get() + array * count;
        WordCopier::copy(reinterpret_cast<const Word*>(from), count * sizeof(Key) / sizeof(Word),
                         reinterpret_cast<Word*>(to), this->tuning % WordCopier::tunings(), stream);
        from = to;
      }
    }
  }

  Verdict judge() override {
    const std::size_t count = this->input().count();
    for (std::size_t array = 0; array < this->input().arrays.size(); ++array) {
      if (hash_of_all(output_.get() + array * count, count) !=
          hash_of_all(this->input().elements(array), count)) {
        return {false, "a copy that differs", "the input"};
      }
    }
    return reader_.judge(read_tuning());
  }

  [[nodiscard]] int tunings() const override { return kReadTunings * WordCopier::tunings(); }

 private:
  using Key = typename Input::Element;
  using Word = std::uint32_t;
  using WordCopier = Copier<Word, Word>;

  // The read is a ninth of the work at most, so only its first two shapes are tried.
  static constexpr int kReadTunings = 2;
  [[nodiscard]] int read_tuning() const { return this->tuning / WordCopier::tunings(); }

  RegionReader reader_{this->input().must_read};
  DeviceMemory<Key> output_ = allocate<Key>(this->input().result_count());
  DeviceMemory<Key> spare_ = allocate<Key>(this->input().result_count());
};

}  // namespace ladder
