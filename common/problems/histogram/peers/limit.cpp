#include "families/reduction/device_trial.hpp"
#include "histogram/input.hpp"

namespace ladder {
namespace {

const bool kAdded =
    add_trials<LimitTrial<HistogramInput<std::uint8_t>>, LimitTrial<HistogramInput<float>>>(
        "limit");

}  // namespace
}  // namespace ladder
