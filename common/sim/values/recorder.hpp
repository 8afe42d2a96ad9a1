// Notes the values that one thread loads, stores and shuffles, in a run that is traced.
#pragma once

#include <vector>

#include "checking/access.hpp"
#include "values/typing.hpp"

namespace warpladder_sim {

struct Thread;

class Recorder {
 public:
  /// Only if its block `is_traced` do the values go into the thread's log. The other blocks still
  /// tell what type each word of memory holds.
  void start(Thread& thread, bool is_traced);
  [[nodiscard]] bool is_on() const { return thread_ != nullptr; }

  void expect(std::uintptr_t to, std::uintptr_t from, const char* layout);
  void reinterpret(const void* value, std::size_t bytes, const char* layout);
  /// Each of these comes just before the thread logs its step: an access as pieces of `width`
  /// bytes.
  void access(const Access& access, std::size_t width, const Region& region);
  void shuffle(const void* value, std::size_t bytes, const char* layout);
  void pass_barrier() { ++barriers_; }

  /// A hook comes before its store, so the value is only there when the thread next calls one.
  void settle() {
    if (!unsettled_.empty()) settle_stores();
  }

 private:
  struct Piece {
    Access access;
    const Region* region;
    LaneValue value;
  };

  void settle_stores();
  void finish(Piece& piece);

  Thread* thread_ = nullptr;
  bool is_traced_ = false;
  unsigned barriers_ = 0;
  Typing typing_;
  std::uintptr_t expected_to_ = 0;
  std::uintptr_t expected_from_ = 0;
  const char* expected_layout_ = nullptr;
  std::vector<Piece> unsettled_;
};

}  // namespace warpladder_sim
