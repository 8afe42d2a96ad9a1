#pragma once

#include <memory>

#include "ordering/streams.hpp"
#include "source/symbols.hpp"
#include "waits/touches.hpp"

namespace warpladder_sim {

/// The call that put something into a stream.
struct Origin {
  enum class Kind { kLaunch, kCopy, kFill, kAllocation, kFree, kCallback };

  Kind kind;
  const void* caller = nullptr;    ///< the return address, except for a launch
  bool looks_synchronous = false;  ///< its name does not end in Async
  const char* kernel = nullptr;
  const char* file = nullptr;
  int line = 0;
};

/// One launch, copy, fill or the like. It has run, but on a GPU it might not have yet.
struct Work {
  Origin origin;
  Stream::Kind stream;
  Moment moment;
  Knowledge past;  ///< what is done once it is, itself included
  std::shared_ptr<const Touched> touched;
};

/// A byte that earlier work and something later both touch, with no wait between them.
struct Clash {
  Work earlier;
  std::uintptr_t byte;  ///< by its region's identity
  Way earlier_way;
  Way later_way;
};

}  // namespace warpladder_sim
