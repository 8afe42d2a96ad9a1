#include "cross_entropy/input.hpp"
#include "families/reduction/device_trial.hpp"

namespace ladder {
namespace {

const bool kAdded =
    add_trials<LimitTrial<CrossEntropyInput<float>>, LimitTrial<CrossEntropyInput<__nv_bfloat16>>>(
        "limit");

}  // namespace
}  // namespace ladder
