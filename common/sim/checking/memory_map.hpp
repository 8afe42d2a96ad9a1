// Every piece of memory that a kernel may touch, with its exact size.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>

namespace warpladder_sim {

class Block;

extern "C" const char __executable_start, __data_start;  // from the linker

enum class Space { kGlobal, kShared, kConstant };

struct Region {
  std::uintptr_t base = 0;
  std::size_t bytes = 0;
  Space space = Space::kGlobal;
  std::string name;  ///< empty for an allocation
  /// The call that made an allocation. Unregistered stands for cudaHostRegister, and for variables
  /// that are not `__managed__`.
  cudaMemoryType type = cudaMemoryTypeUnregistered;
  bool freed = false;
  /// A bit for each byte that has been written. Null where the host could write unseen.
  std::uint8_t* written = nullptr;
  /// For a window: the shared variable that it shows, and the block whose copy that is.
  const Region* home = nullptr;
  Block* owner = nullptr;

  /// It may lack values, because a launch that writes it was not run whole.
  mutable bool incomplete = false;
  /// Numbers from one counter: when it last changed, and the last launches to read and write it.
  mutable std::uint64_t changed = 0, read_by = 0, written_by = 0;

  /// An allocation takes over that of a freed one of its size. It is no real address.
  std::uintptr_t lineage = 0;

  /// The same in each trip of a loop that allocates and frees.
  [[nodiscard]] std::uintptr_t identity() const { return lineage != 0 ? lineage : base; }
  /// From cudaMalloc, so host code may not touch it.
  [[nodiscard]] bool device_only() const { return type == cudaMemoryTypeDevice; }
  /// Pinned, registered or managed, so host code reads and writes it with no call that would tell.
  [[nodiscard]] bool open_to_host() const {
    return name.empty() ? !device_only() : type == cudaMemoryTypeManaged;
  }
  [[nodiscard]] char* data() const {
    return reinterpret_cast<char*>(base);  // NOLINT(performance-no-int-to-ptr)
  }
  [[nodiscard]] bool holds(std::uintptr_t address, std::size_t length) const {
    return address - base < bytes && length <= bytes - (address - base) && !freed;
  }
  /// Such as "the shared array `tile` (1024 bytes)".
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] std::string describe_byte(std::uintptr_t address) const;

  /// These two have a bit for each byte of the aligned four that hold `address`.
  [[nodiscard]] unsigned written_in_word(std::uintptr_t address) const {
    return written == nullptr ? 0xf : written[(address - base) / 8] >> (address & 4) & 0xf;
  }
  void mark_in_word(std::uintptr_t address, unsigned which) const {
    if (written != nullptr) written[(address - base) / 8] |= which << (address & 4);
  }
  /// For an aligned access of up to 16 bytes.
  void mark(std::uintptr_t address, std::size_t length) const {
    for (std::size_t done = 0; done < length; done += 4) {
      mark_in_word(address + done, length >= 4 ? 0xf : ((1U << length) - 1) << address % 4);
    }
  }
};

class MemoryMap {
 public:
  MemoryMap();

  /// Null if the simulated device is full. Allocations lie far apart, with nothing in between.
  void* allocate(std::size_t bytes, cudaMemoryType type);
  /// False unless this is the start of a live allocation, and is `pinned` as the caller says.
  bool release(void* pointer, bool pinned);
  /// For memory of the host's own that kernels may use too. False if it is, or is not, known.
  bool register_host(void* pointer, std::size_t bytes);
  bool unregister_host(void* pointer);
  [[nodiscard]] std::size_t allocated_bytes() const { return allocated_bytes_; }
  static std::size_t capacity();

  /// For a copy or fill by the runtime. What is copied from unwritten memory stays unwritten.
  void mark_written(const void* to, std::size_t bytes, const void* from = nullptr);

  /// While device-only memory is hidden, touching it crashes, as it does in a GPU's host program.
  void hide_device_memory(bool hidden);

  /// A shared variable has one address, so other blocks see a block's copy of it at another.
  const Region& open_window(const Region& variable, Block& owner);
  void close_window(const Region& window);

  [[nodiscard]] const Region& dynamic_shared() const;
  void resize_dynamic_shared(std::size_t bytes);
  static bool is_dynamic_shared(const Region& region);
  /// Declared with a memory space. A function's static variable that is not may be the host's.
  static bool is_marked_variable(std::uintptr_t address);

  /// The region that holds the whole access, or null.
  const Region* find(std::uintptr_t address, std::size_t bytes) {
    for (const Region* region : recent_) {
      if (region != nullptr && region->holds(address, bytes)) return region;
    }
    return search(address, bytes);
  }

  /// The live region with this identity, or null.
  const Region* find_by_identity(std::uintptr_t identity);
  /// The same for any of its bytes, counted on from its identity.
  const Region* find_holding_identity(std::uintptr_t byte);

  /// A live region that is known already or, with none, the addresses between two.
  struct Stretch {
    std::uintptr_t begin;
    std::uintptr_t end;
    const Region* region;
  };
  [[nodiscard]] Stretch stretch_at(std::uintptr_t address) const;

  /// The region that a stray address most likely aimed at, or null if none is close.
  const Region* nearest(std::uintptr_t address);

  /// String literals, constexpr tables and the like, which any thread may read.
  static bool is_read_only_data(std::uintptr_t address) {
    return address < reinterpret_cast<std::uintptr_t>(&__data_start) &&
           address >= reinterpret_cast<std::uintptr_t>(&__executable_start);
  }

 private:
  const Region* search(std::uintptr_t address, std::size_t bytes);
  void learn_variable(std::uintptr_t address);

  std::map<std::uintptr_t, Region> regions_;
  std::array<const Region*, 4> recent_{};
  std::size_t next_recent_ = 0;
  std::deque<std::uintptr_t> freed_;
  std::map<std::size_t, std::set<std::uintptr_t>> vacant_;  ///< identities, by size
  std::map<std::uintptr_t, std::uintptr_t> base_by_identity_;
  std::uintptr_t identities_ = 0;
  std::size_t allocated_bytes_ = 0;
};

/// Never freed: destructors of globals call cudaFree.
inline MemoryMap& memory_map() {
  static auto* const map = new MemoryMap;
  return *map;
}

}  // namespace warpladder_sim
