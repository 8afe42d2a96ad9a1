#include <cub/device/device_select.cuh>

#include "peers/cub_call.hpp"
#include "select/trial.hpp"

namespace ladder {
namespace {

struct Passes {
  float level;
  __host__ __device__ bool operator()(float value) const { return value >= level; }
};

void launch(const SelectJob<float>& job) {
  call_cub(job.scratch, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::If(scratch, bytes, job.input, job.output, job.kept,
                                 static_cast<int>(job.count), Passes{job.level}, job.stream);
  });
}

const bool kAdded = add_cub_peer<SelectJobTrial<&launch>>();

}  // namespace
}  // namespace ladder
