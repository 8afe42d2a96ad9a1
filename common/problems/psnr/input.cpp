#include "psnr/input.hpp"

#include <cmath>
#include <sstream>

#include "cases/exhibit.hpp"

namespace ladder {

namespace {

template <typename T>
T seeded_sample(std::size_t index) {
  const std::uint64_t bits = random_bits(index);
  return std::is_integral_v<T> ? static_cast<T>(bits)
                               : static_cast<T>(static_cast<float>(bits & 255) / 256);
}

bool near(double got, double expected, double tolerance) {
  return got == expected || std::abs(got - expected) <= tolerance;
}

std::string describe(warpladder::Psnr result) {
  std::ostringstream text;
  text << "MSE " << to_text(result.mse) << ", " << result.psnr_db << " dB";
  return text.str();
}

}  // namespace

template <typename T>
PsnrInput<T>::PsnrInput(const Workload& workload) {
  if (this->add_if_unfilled(workload, 2)) return;
  const std::size_t count = workload.count;
  const auto left = [&](std::size_t index) {
    return workload.values ? static_cast<T>(workload.values(index)) : seeded_sample<T>(index);
  };
  const auto right = [&](std::size_t index) { return left(count + index); };
  const bool shifts_right = workload.special == "right_shifted";
  this->add_array(count, shifts_right ? 0 : workload.offset, left);
  this->add_array(count, shifts_right ? workload.offset : 0, right);

  error_ = add_up<SquaredError<T>>(
      count, [&](std::size_t index) { return squared_error(left(index), right(index)); });
  expected_.mse = static_cast<double>(error_) / static_cast<double>(count);
  expected_.psnr_db = 10 * std::log10(kPeak * kPeak / expected_.mse);
}

template <typename T>
Verdict PsnrInput<T>::judge(warpladder::Psnr got) const {
  return {got.mse == expected_.mse && near(got.psnr_db, expected_.psnr_db, 1e-12), describe(got),
          describe(expected_)};
}

template <typename T>
Verdict PsnrInput<T>::judge(SquaredError<T> got) const {
  return {got == error_, to_text(got), to_text(error_)};
}

template <typename T>
Verdict PsnrInput<T>::judge(Decibels got) const {
  return {near(got.value, expected_.psnr_db, 1e-3), to_text(got.value) + " dB",
          describe(expected_)};
}

template <typename T>
void PsnrInput<T>::show(const warpladder::Psnr* result, Exhibit& exhibit) const {
  exhibit.input("left", this->elements(0), {this->count()});
  exhibit.input("right", this->elements(1), {this->count()});
  exhibit.parameter("peak", kPeak);
  exhibit.output("mse", &result->mse, &expected_.mse, {});
  exhibit.output("psnr_db", &result->psnr_db, &expected_.psnr_db, {}, [&](double got, double) {
    return judge(warpladder::Psnr{expected_.mse, got}).right;
  });
}

template class PsnrInput<std::uint8_t>;
template class PsnrInput<std::uint16_t>;
template class PsnrInput<float>;

}  // namespace ladder
