// Makes a program of `kBinding`, which the file that includes this has named. The simulator ends a
// process in which it finds a fault, so it gets one of its own.
//
// With no arguments it prints its signature. Otherwise they are a file, a count of arrays and a
// count of bytes. The file holds that many HostArrays, that many bytes of words, and the arrays,
// whose addresses count from the file's start. The results are written back in place.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <exception>
#include <string>

#include "host_arrays.hpp"

int main(int argc, char** argv) {
  using namespace ladder::bindings;
  if (argc == 1) return std::fputs(signature_of(kBinding).c_str(), stdout) < 0 ? 2 : 0;
  try {
    const int file = open(argv[1], O_RDWR);
    void* mapped =
        mmap(nullptr, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED) throw std::runtime_error(std::string("cannot read ") + argv[1]);
    const std::size_t count = std::stoul(argv[2]);
    auto* arrays = static_cast<HostArray*>(mapped);
    for (HostArray* array = arrays; array < arrays + count; ++array) {
      array->lowest =
          static_cast<std::byte*>(mapped) + reinterpret_cast<std::uintptr_t>(array->lowest);
    }
    call_on_host(kBinding, arrays, count,
                 std::string(reinterpret_cast<char*>(arrays + count), std::stoul(argv[3])));
    return 0;
  } catch (const ladder::CudaError& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return error.status() == cudaErrorInvalidValue ? 3 : 2;
  } catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 2;
  }
}
