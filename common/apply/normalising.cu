// Softmax and the norms, in place. For a norm, the last two rows are the weight and the bias.
#include <warpladder/norms.cuh>
#include <warpladder/softmax.cuh>

#include "request.hpp"

namespace ladder {

void apply(const Request& request) {
  const DeviceMemory<float> memory = load_input<float>(request);
  float* values = memory.get();
  warpladder::MatrixShape shape{request.rows, request.columns};
  if (request.problem == "softmax") {
    check(warpladder::softmax(values, shape, values));
  } else {
    shape.rows -= 2;
    const float* weight = values + shape.rows * shape.columns;
    const warpladder::NormOptions<float> options{weight, weight + shape.columns,
                                                 parameter_of<float>(request)};
    check(request.problem == "layer_norm" ? warpladder::layer_norm(values, shape, values, options)
                                          : warpladder::rms_norm(values, shape, values, options));
  }
  append_output(request, values, shape.rows * shape.columns * sizeof(float));
}

}  // namespace ladder
