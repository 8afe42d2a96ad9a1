#include "cases/array_verdict.hpp"
#include "families/row_map/normalising.hpp"
#include "families/row_map/peers/copy_limit.hpp"
#include "limits/copy.cuh"

namespace ladder {
namespace {

template <typename T>
class LimitTrial final : public RowMapTrial<T> {
 public:
  LimitTrial(const RowMap& problem, const Workload& workload) : RowMapTrial<T>(problem, workload) {
    if (workload.count == 0 || workload.offset > 0)
      throw DoesNotFit("the copy needs an aligned input");
  }

  void launch(cudaStream_t stream) override {
    Copier<T, T>::copy(this->input().array(0), this->input().count, this->output(), this->tuning,
                       stream);
  }

  Verdict judge() override {
    const Matrix matrix = this->input().matrix;
    return judge_device_array(this->output(), this->input().values[0].get(),
                              {1, matrix.rows, matrix.columns});
  }

  [[nodiscard]] int tunings() const override { return Copier<T, T>::tunings(); }
};

}  // namespace

bool add_copy_limit(const RowMap& problem) {
  return add_row_variant<LimitTrial<float>>(problem, "limit") &&
         add_row_variant<LimitTrial<__half>>(problem, "limit") &&
         add_row_variant<LimitTrial<__nv_bfloat16>>(problem, "limit");
}

}  // namespace ladder
