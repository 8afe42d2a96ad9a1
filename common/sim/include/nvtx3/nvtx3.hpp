// NVTX's C++ ranges, which have nothing to do here.
#pragma once

#include "nvToolsExt.h"

#define NVTX3_FUNC_RANGE()
#define NVTX3_FUNC_RANGE_IN(domain)

namespace nvtx3 {

struct rgb {
  unsigned char red, green, blue;
};

template <typename Domain = void>
struct scoped_range_in {
  template <typename... Attributes>
  explicit scoped_range_in(const Attributes&... /*attributes*/) {}
};
using scoped_range = scoped_range_in<>;
using unique_range = scoped_range_in<>;

template <typename... Attributes>
void mark(const Attributes&... /*attributes*/) {}

}  // namespace nvtx3
