// For the tests of calls along an axis.
#pragma once

#include <cstddef>
#include <ostream>
#include <vector>
#include <warpladder/axis.hpp>

#include "support.hpp"

namespace ladder::test {

/// An axis, and how many elements into their allocations its arrays start.
struct AxisCase {
  warpladder::Axis axis;
  std::size_t offset = 0;

  [[nodiscard]] std::size_t count() const { return axis.outer * axis.length * axis.inner; }
  [[nodiscard]] std::size_t lines() const { return axis.outer * axis.inner; }
  [[nodiscard]] std::size_t place(std::size_t line, std::size_t index) const {
    return (line / axis.inner * axis.length + index) * axis.inner + line % axis.inner;
  }
};

inline std::ostream& operator<<(std::ostream& out, const AxisCase& one) {
  return out << one.axis.outer << "x" << one.axis.length << "x" << one.axis.inner << " + "
             << one.offset;
}

template <typename Make>
auto made(std::size_t count, Make make) {
  std::vector<decltype(make(count))> values;
  values.reserve(count);
  for (std::size_t index = 0; index < count; ++index) values.push_back(make(index));
  return values;
}

/// Values that end where their allocation does, so that a memory checker sees any overrun.
template <typename T>
class OffsetArray {
 public:
  OffsetArray(std::size_t count, std::size_t offset) : memory_(offset + count), offset_(offset) {}
  OffsetArray(const std::vector<T>& values, std::size_t offset)
      : OffsetArray(values.size(), offset) {
    upload(data(), values.data(), values.size());
    check(cudaDeviceSynchronize(), "copying to the GPU");
  }

  [[nodiscard]] T* data() const { return memory_.data() + offset_; }

  /// Waits for the device first.
  [[nodiscard]] std::vector<T> values() const {
    const std::vector<T> all = memory_.values();
    return {all.begin() + static_cast<std::ptrdiff_t>(offset_), all.end()};
  }

  /// The first index at which it differs from `expected` in any bit, or else its size.
  [[nodiscard]] std::size_t agreement_with(const std::vector<T>& expected) const {
    std::vector<T> got = expected;
    check(cudaDeviceSynchronize(), "running");
    download(got.data(), data(), got.size());
    const auto* bytes = reinterpret_cast<const unsigned char*>(got.data());
    const auto* end = bytes + got.size() * sizeof(T);
    const auto* other = reinterpret_cast<const unsigned char*>(expected.data());
    const std::size_t equal_bytes = std::mismatch(bytes, end, other).first - bytes;
    return equal_bytes / sizeof(T);
  }

 private:
  DeviceArray<T> memory_;
  std::size_t offset_;
};

}  // namespace ladder::test
