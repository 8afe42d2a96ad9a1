// The two planes are a and b. The result takes the place of a.
#include <warpladder/recurrence.cuh>

#include "request.hpp"

namespace ladder {
namespace {

template <typename T>
void apply_to(const Request& request) {
  const DeviceMemory<T> planes = load_input<T>(request);
  const std::size_t count = request.rows * request.columns;
  check(warpladder::recurrence(planes.get(), planes.get() + count, {request.rows, request.columns},
                               planes.get()));
  append_output(request, planes.get(), count * sizeof(T));
}

}  // namespace

void apply(const Request& request) {
  request.type == "float32" ? apply_to<float>(request) : apply_to<double>(request);
}

}  // namespace ladder
