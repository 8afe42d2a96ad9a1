#include "sum/input.hpp"

#include "cases/exhibit.hpp"

namespace ladder {

template <typename T>
SumInput<T>::SumInput(const Workload& workload) {
  if (this->add_if_unfilled(workload)) return;
  const ExactValues<T> seeded(workload.count);
  const auto value_at = [&](std::size_t index) {
    return workload.values ? static_cast<T>(workload.values(index)) : seeded(index);
  };
  this->add_array(workload.count, workload.offset, value_at);
  total_ = add_up<double>(workload.count, value_at);
}

template <typename T>
template <typename Total>
void SumInput<T>::show_any(const Total* total, Exhibit& exhibit) const {
  exhibit.input("input", this->elements(), {this->count()});
  exhibit.output("total", total, &total_, {}, [&](Total got, double) { return judge(got).right; });
}

template <typename T>
void SumInput<T>::show(const T* total, Exhibit& exhibit) const {
  show_any(total, exhibit);
}

template <typename T>
void SumInput<T>::show(const std::int64_t* widened, Exhibit& exhibit) const {
  show_any(widened, exhibit);
}

template class SumInput<std::int32_t>;
template class SumInput<float>;
template class SumInput<double>;

}  // namespace ladder
