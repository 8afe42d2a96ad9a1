// Asynchronous copies and their barriers. Every form that CUDA offers is built from these.
#pragma once

#include <cstddef>
#include <cstdint>

std::size_t __cvta_generic_to_shared(const void* pointer);
void* __cvta_shared_to_generic(std::size_t address);
unsigned __isShared(const void* pointer);
unsigned __isGlobal(const void* pointer);
inline std::size_t __cvta_generic_to_global(const void* pointer) {
  return reinterpret_cast<std::size_t>(pointer);
}

namespace warpladder_sim {

void mbarrier_init(void* barrier, unsigned arrivals);
void mbarrier_invalidate(void* barrier);
/// Shows the caller's new barriers to all who pass the cluster's next barrier, even a relaxed one.
void mbarrier_publish();
/// The token has the phase in its low half, and in its high half the arrivals that were missing.
std::uint64_t mbarrier_arrive(void* barrier, unsigned arrivals = 1, bool releases = true);
/// Later phases expect so many arrivals fewer.
void mbarrier_drop(void* barrier, unsigned arrivals = 1);
/// A negative number completes that many bytes.
void mbarrier_expect(void* barrier, std::int64_t bytes);
/// The current phase also waits for the caller's `copy_async`s so far.
void mbarrier_track_copies(void* barrier);
/// Whether the last phase with the parity of `phase` has completed. It may wait for a while.
bool mbarrier_test(void* barrier, std::uint64_t phase, bool acquires = true);

inline void mbarrier_wait(void* barrier, std::uint64_t phase, bool acquires = true) {
  while (!mbarrier_test(barrier, phase, acquires)) {
  }
}

inline std::uint64_t mbarrier_arrive_expecting(void* barrier, unsigned bytes,
                                               bool releases = true) {
  mbarrier_expect(barrier, bytes);
  return mbarrier_arrive(barrier, 1, releases);
}

/// One piece of up to 16 bytes, of which the last `zeros` are filled in and not read.
void copy_async(void* to, const void* from, std::size_t bytes, std::size_t zeros = 0);
void commit_copies();
/// For all the caller's groups but the `newest`.
void wait_for_copies(std::size_t newest);

/// To shared memory, from global memory or the caller's shared memory.
void bulk_load(void* to, const void* from, std::size_t bytes, void* barrier);
void bulk_store(void* to, const void* from, std::size_t bytes);
void commit_bulk_stores();
void wait_for_bulk_stores(std::size_t newest, bool only_until_read);

/// `value` is a local variable.
void store_async(void* to, const void* value, std::size_t bytes, void* barrier);

/// The threads of a group share a copy, in pieces as wide as its alignment allows.
template <std::size_t Alignment>
void copy_together(std::size_t rank, std::size_t threads, void* to, const void* from,
                   std::size_t bytes) {
  constexpr std::size_t kPiece = Alignment < 16 ? Alignment : 16;
  for (std::size_t at = rank * kPiece; at < bytes; at += threads * kPiece) {
    copy_async(static_cast<char*>(to) + at, static_cast<const char*>(from) + at, kPiece);
  }
}

}  // namespace warpladder_sim
