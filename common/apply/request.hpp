// What `warpladder apply` asks of these programs. It has already decoded and checked the user's
// files, so arrays come and go as raw bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "runtime.hpp"

namespace ladder {

struct Request {
  std::string problem;
  std::string type;
  /// The input is `planes` matrices of this shape, one after another.
  std::size_t planes;
  std::size_t rows;
  std::size_t columns;
  /// The threshold, the peak, epsilon, the number of ids, or a count of bins and their two ends.
  std::string parameter;
  std::string input_path;
  std::string output_path;

  [[nodiscard]] std::size_t count() const { return planes * rows * columns; }
};

/// Each program defines this for its own problems.
void apply(const Request& request);

void load_input(const Request& request, void* device, std::size_t bytes);
void append_output(const Request& request, const void* device, std::size_t bytes);

template <typename T>
DeviceMemory<T> load_input(const Request& request) {
  DeviceMemory<T> input = allocate<T>(request.count());
  load_input(request, input.get(), request.count() * sizeof(T));
  return input;
}

template <typename T>
T parameter_of(const Request& request) {
  if constexpr (std::is_integral_v<T>) {
    return std::stoll(request.parameter);
  } else {
    return static_cast<T>(std::strtod(request.parameter.c_str(), nullptr));
  }
}

/// Calls `work` with a value of the request's type. Narrower integers arrive widened, which saves
/// compiling every kernel for each of them.
template <typename Work>
void with_type(const Request& request, Work work) {
  if (request.type == "int64") return work(std::int64_t{});
  if (request.type == "float32") return work(float{});
  if (request.type == "float64") return work(double{});
  throw std::invalid_argument(request.problem + " does not take " + request.type);
}

}  // namespace ladder
