// Runs a binding whose arrays are on the host.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "binding.hpp"
#include "runtime.hpp"

namespace ladder::bindings {

/// The memory from an array's lowest element to its highest.
struct HostArray {
  std::byte* lowest;  ///< null for an array that is left out
  std::size_t bytes;
  std::size_t first;  ///< how far in the element lies whose indices are all zero
  Flag uploads;
  Flag downloads;
};

/// `words` has room for the addresses.
template <typename Binding>
void call_on_host(Binding binding, const HostArray* arrays, std::size_t count, std::string words) {
  std::vector<DeviceMemory<std::byte>> copies(count);
  for (std::size_t index = 0; index < count; ++index) {
    const HostArray& array = arrays[index];
    if (array.bytes == 0) continue;
    copies[index] = allocate<std::byte>(array.bytes);
    if (array.uploads != 0) upload(copies[index].get(), array.lowest, array.bytes);
    const auto address = reinterpret_cast<std::uintptr_t>(copies[index].get() + array.first);
    std::memcpy(&words[index * sizeof(address)], &address, sizeof(address));
  }
  DeviceMemory<std::byte> scratch;
  const auto borrow = [&scratch](std::size_t bytes) {
    if (bytes > 0) scratch = allocate<std::byte>(bytes);
    return scratch.get();
  };
  const auto workspace = [&borrow](std::size_t extra_bytes) {
    const std::size_t bytes = Workspace::bytes_for(extra_bytes);
    return Workspace::over(borrow(bytes), bytes);
  };
  check(invoke(binding, {nullptr, workspace, borrow}, words.data()));
  check(cudaDeviceSynchronize(), "running");
  for (std::size_t index = 0; index < count; ++index) {
    const HostArray& array = arrays[index];
    if (copies[index] && array.downloads != 0)
      download(array.lowest, copies[index].get(), array.bytes);
  }
}

}  // namespace ladder::bindings
