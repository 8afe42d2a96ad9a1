// Every number that decides only speed. They were chosen by timing on an H100, unless marked. None
// depends on the GPU that runs the kernel, except how many blocks it holds, so neither does the
// order in which values combine, unless a cluster holds the row or a ring scans it.
//
// Each kernel keeps 512 threads resident on a multiprocessor with 64 KB of shared memory and 64 K
// registers, as long as its values take at most 16 bytes. tests/library/ checks that. A ring
// is not launched on such a card.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/elements/numbers.hpp>
#include <warpladder/detail/target.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {
namespace tuning {

/// For __launch_bounds__: `blocks` to a multiprocessor that holds 2048 threads. Others take up to
/// `most_on_others`.
__host__ __device__ constexpr unsigned on_large_multiprocessors(
    unsigned blocks, [[maybe_unused]] unsigned most_on_others = 1) {
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
  return blocks;
#else
  return lesser(blocks, most_on_others);
#endif
}

struct ReduceFlat {
  /// Each thread issues this many loads before it uses one. A block's loads together are a tile.
  static constexpr unsigned kLoads = 4;
  static constexpr unsigned kThreads = 512;
  /// Blocks whose partials one warp can fetch at once.
  static constexpr unsigned kGroup = 256;
  static constexpr unsigned kMostTilesOfOneGroup = 8 * kGroup;
  /// Blocks that read neighbouring tiles and move on together, so that memory is read in one
  /// narrow sweep. They never wait for each other, so the GPU need not hold them all at once.
  static constexpr unsigned kTeam = 256;
  /// A block loads nothing while it hands in, so with fewer tiles each, fast memory stands idle.
  /// With one, an H200 is 15% slower. With many more, blocks drift apart.
  static constexpr unsigned kTilesEach = 4;
  /// These take one tile each, so that all multiprocessors finish together.
  static constexpr unsigned kLastBlocks = 1024;

  /// Blocks to a multiprocessor: 4 leaves a thread 32 registers, and 3 leaves it 40.
  template <typename Value>
  static constexpr unsigned kBlocksEach = sizeof(Value) <= 8 ? 4 : 1;
  /// Pairs of a value and an index cost more to combine across a block, so their tiles are larger.
  static constexpr unsigned kExtremeLoads = 6;
  template <typename T>
  static constexpr unsigned kExtremeBlocksEach = sizeof(T) == 4 ? 3 : 1;
  /// Not timed: the most blocks that leave a variance of floats or doubles enough registers.
  template <typename Number>
  static constexpr unsigned kVarianceBlocksEach = sizeof(Number) == 4 ? 3 : 2;
  /// Bytes cost the PSNR least to process, so they gain from a deeper queue: this many pairs.
  static constexpr unsigned kBytePairLoads = 3;
};

struct ReduceRows {
  static constexpr unsigned kPartialsInFlight = 8;
  static constexpr unsigned kThreads = 256;
  /// A row of up to this many vectors gets a lane for each. With several loads to a lane, each load
  /// would take a part of many cache lines, at as little as a third of the speed.
  static constexpr unsigned kMostTinyVectors = 32;
  static constexpr unsigned kTinyRowsInFlight = 3;
  /// A row of up to this many tiles of a warp goes to one warp, if there are rows enough.
  static constexpr unsigned kMostWarpTiles = 8;
  /// A long row is shared among blocks, which read up to this many of their tiles each.
  static constexpr unsigned kTilesEach = 4;
  static constexpr unsigned kEnoughBlocks = 1024;
};

template <typename Value>
struct ReduceColumns {
  static constexpr unsigned kBlocksEach = 2;
  static constexpr unsigned kThreads = power_within(16384 / sizeof(Value), 512);
  /// A thread keeps a value for each column of its vector.
  static constexpr unsigned kMostWidth = power_within(32 / sizeof(Value), 8);
  static constexpr unsigned kBytesInFlight = 128;
  /// Threads side by side. With a row of under 512 bytes, memory is 3% slower.
  static constexpr unsigned kAcross = 32;
  /// With more, the last block has too many partials to read.
  static constexpr unsigned kEnoughBlocks = 512;
};

struct ExpSums {
  static constexpr unsigned kLoads = 4;
};

/// A thread rescales each column's sum once for all the rows that it has in flight.
template <typename Value>
struct ExpSumsOfColumns : ReduceColumns<Value> {
  static constexpr unsigned kThreads = 256;
  static constexpr unsigned kMostWidth = 64 / sizeof(Value);
};

struct Losses {
  static constexpr unsigned kThreads = 256;
  static constexpr unsigned kMostBlocks = 1024;
};

struct ScaledShares {
  static constexpr unsigned kThreads = 256;
  static constexpr unsigned kLoads = 4;
  /// Down columns. With fewer, the lines' facts are a large part of what a thread reads.
  static constexpr unsigned kRowsEach = 32;
  static constexpr unsigned kRowsInFlight = 8;
};

/// Not timed. For the mean and the variance, whose values are large: fewer threads, more registers.
template <typename Value>
struct MomentsOfColumns : ReduceColumns<Value> {
  static constexpr unsigned kThreads = 256;
  static constexpr unsigned kMostWidth = 64 / sizeof(Value);
  static constexpr unsigned kBytesInFlight = 256;
};

template <typename State>
struct Scan {
  static constexpr unsigned kMostWidth = power_within(32 / sizeof(State), 8);
  /// A thread that looks back by itself reads fewer than this many totals at once. Each extra poll
  /// of a line that is being written delays the writer.
  static constexpr unsigned kGroup = sizeof(State) <= 8 ? 7 : 3;
  /// How far ahead a tile asks L2 for a later one. Much more, and L2 drops it before it is read.
  static constexpr unsigned kLeadBytes = 1 << 20;
};

/// Timed on an H200. A block learns what lies before a tile in a microsecond or two, so smaller
/// tiles cannot keep up with memory. With larger ones, too few slots fit.
struct Ring {
  static constexpr unsigned kThreads = 384;
  static constexpr unsigned kLeastSlots = 4;
  static constexpr unsigned kMostSlots = 12;
  /// The totals that each lane of the follower holds.
  static constexpr unsigned kFollowed = 4;
};

template <unsigned Sources>
struct ScanRing : Ring {
  /// Of each source in a thread's strip. An odd number puts the lanes in different banks.
  static constexpr unsigned kVectors = Sources == 1 ? 7 : 3;
  /// Of all sources. With less, or with shorter rows, tiles in registers are as fast or faster.
  static constexpr std::size_t kLeastBytes = 32 << 20;
  static constexpr std::size_t kLeastRowBytes = 1 << 20;
};

/// With two `Sources`, a thread needs twice the registers for a tile.
template <typename State, unsigned Sources>
struct ScanRows {
  static constexpr bool kDoubled = Sources == 2 && sizeof(State) == 8;
  /// A recurrence is faster in two blocks of 8 warps than in one of 16.
  static constexpr unsigned kMostWarps = kDoubled ? 8 : 16;
  static constexpr unsigned kChainedWarps = 8;
  static constexpr unsigned kBlocksEach = sizeof(State) <= 8 ? 2 : 1;
  /// For a thread's elements. With more, wide states spill; with fewer, a recurrence loses 8%.
  static constexpr unsigned kRegisters = kDoubled ? 64 : sizeof(State) == 8 ? 24 : 32;
  template <unsigned Width>
  static constexpr unsigned kVectors =
      clamped(kRegisters / (divide_up(sizeof(State), 4) * Width), 1, 16);
  /// Each slot gets a sector to itself, which makes polling it cheaper.
  static constexpr unsigned kSlotStride = clamped(16 / sizeof(State), 1, 4);
};

struct ScanShort {
  static constexpr unsigned kBlocksEach = 4;
  static constexpr unsigned kThreads = 128;
  static constexpr unsigned kRowsInFlight = 2;
  /// Each pair of rows is a trip to memory, which only more columns can hide. Past 64 rows, a plain
  /// chain of float additions loses too much.
  static constexpr bool suits(std::size_t rows, std::size_t columns) {
    return rows <= 64 && rows <= 8 + columns / 4096;
  }
};

template <typename State>
struct ScanThin {
  static constexpr unsigned kThreads = power_within(8192 / sizeof(State), 256);
  static constexpr unsigned kMostLines = kThreads / 4;
  /// With its two totals a strip takes under 128 bytes. An odd length puts the threads that walk
  /// neighbouring strips in different banks.
  static constexpr unsigned kStrip = (clamped(124 / sizeof(State), 3, 31) - 3) | 1;
  /// A wide matrix needs more registers for its addresses.
  __host__ __device__ static constexpr unsigned blocks_each(bool tall) {
    const unsigned of_tall = sizeof(State) <= 4 ? 6 : sizeof(State) <= 8 ? 5 : 2;
    return on_large_multiprocessors(tall ? of_tall : sizeof(State) <= 4 ? 5 : 4, 3);
  }
  static constexpr unsigned kStoresUnrolled = 8;
  /// With rows of this many bytes, threads that each load their own strip waste no sectors.
  static constexpr unsigned kLeastRowBytes = 64;
  /// A tile of a wide matrix takes a whole number of these from each row.
  static constexpr unsigned kCacheLine = power_within(128 / sizeof(State), 32);
  static constexpr unsigned kGroup = sizeof(State) <= 8 ? 6 : 3;
};

/// Tiles fill a multiprocessor's registers. Larger ones spill, which costs far more than it gains.
struct ScanTiles {
  static constexpr unsigned kRegroupedRows = 4;
  static constexpr unsigned kThreadsEach = 512;
  /// The first tickets come from DRAM. Meanwhile these blocks ask L2 for the start of the input.
  static constexpr unsigned kFirstBlocks = 256;
  static constexpr unsigned kFirstBytesEach = 16384;
};

template <typename State>
struct ScanColumns {
  static constexpr unsigned kWarps = power_within(512 / sizeof(State), 8);
  static constexpr unsigned kMostRowsPerWarp = 18;
  static constexpr unsigned kRegisters = 72;
  /// Asking L2 for the slots pays in a short launch, and costs 1% in a long one.
  static constexpr unsigned kMostTilesPrepared = 4096;
};

template <typename State>
struct ScanTable {
  static constexpr unsigned kWarps = 4;
  static constexpr unsigned kRowsPerWarp = sizeof(State) <= 4 ? 20 : 16;
  /// Before it waits, a tile asks L2 for the first rows of a later one.
  static constexpr unsigned kLeadTiles = 264;
  static constexpr unsigned kLeadRows = 48;
  /// Tickets run down a matrix that has this many times more tiles across than down, or all the
  /// resident tiles would wait in one row. On a square matrix, that order is 10% slower.
  static constexpr unsigned kDownFirstRatio = 8;
};

struct ExactSum {
  static constexpr unsigned kThreads = 256;
  static constexpr unsigned kLoads = 4;
  /// A block needs a few tiles to pay for clearing and merging its bins, and with many more the
  /// blocks drift apart and finish unevenly.
  static constexpr unsigned kMostTilesEach = 8;
  static constexpr unsigned kEnoughBlocks = 768;
};

/// Enough blocks on a multiprocessor, and loads in each thread, to keep memory busy. More would
/// only read further past a hit.
struct Threshold {
  static constexpr unsigned kThreads = 512;
  static constexpr int kBlocksEach = 3;
  static constexpr unsigned kLoads = 5;
};

struct Matching {
  static constexpr unsigned kBidThreads = 256;
  static constexpr unsigned kBidsPerThread = 4;
  /// A slot for each id would not stay in L2.
  static constexpr unsigned kLeastSlotBits = 16;
  static constexpr unsigned kMostSlotBits = 22;
  /// A launch and a trip to the host are small beside this many bids, so more only collide.
  static constexpr std::size_t kMostBids = std::size_t{1} << 19;
  /// If the pairs left would take more rounds than this, one pass in list order is quicker.
  static constexpr std::size_t kMostRoundsAhead = 128;
  /// The host makes that pass over this many at a time, which stay in its cache.
  static constexpr unsigned kPairsToHost = 1 << 16;
  /// With a byte for each id, its steps do not wait for each other's stores, and take half the
  /// time.
  static constexpr std::size_t kMostIdsInBytes = 1 << 24;
};

// Select, the histogram, the lanes of short rows and the scan of pairs were timed on an H200.

struct Normalise {
  static constexpr unsigned kBlocksOfLongRows = 2;
  /// For each thread: half of its 64 registers. With 16, they spill.
  static constexpr unsigned kVectors = 8;
  /// For each lane of a short row. Halves take twice the arithmetic, and fewer lanes shuffle less.
  static constexpr unsigned short_row_vectors(unsigned width) { return width > 4 ? 8 : 4; }
  /// With fewer to a row, a load takes small parts of many cache lines.
  static constexpr unsigned kLeastLanes = 4;
  /// Blocks of short rows are fastest with one warp, if that moves this many vectors.
  static constexpr unsigned kLeastBlockVectors = 128;
  static constexpr unsigned kWarpsOfShortRows = 4;
  /// With more, the norms spill.
  static constexpr unsigned kBlocksOfShortRows = 5;
  static constexpr unsigned kMostWarps = 32;
  /// Up to here, a cluster gains under 1%.
  static constexpr unsigned kWarpsWithNoCluster = 16;
  /// How far ahead a row asks L2 for a later one. Too far, and L2 drops it before it is read.
  static constexpr std::size_t kLeadBytes = 2 << 20;
  /// Rows that start off a 16-byte boundary are up to 10% slower with the shorter lead.
  static constexpr std::size_t kLeadBytesOfShiftedRows = 6 << 20;
  /// The largest cluster that every GPU with clusters has. Fewer, larger blocks are slower.
  static constexpr unsigned kMostBlocks = 8;
  /// Of a row that no cluster holds. Its last block combines this many summaries.
  static constexpr unsigned kMostParts = 512;
  static constexpr unsigned kWarps = 8;  ///< for each part
};

/// Timed on an H200, like the stepping below.
template <bool IsNorm>
struct Backward {
  /// Of each array, for each thread. A norm keeps two sums for each element, so it has twice the
  /// registers and half the threads.
  static constexpr unsigned kVectors = 4;
  static constexpr unsigned kMostThreads = IsNorm ? 512 : 1024;
  /// The same in rows that are read an element at a time, once those are widened.
  static constexpr unsigned kSingleBytes = 48;
  /// With the rest, that is within the 48 KB that a block gets without asking.
  static constexpr unsigned kMostWeightBytes = 44 << 10;
  static constexpr unsigned kLeastLanes = 4;
  /// A block has as many teams as fit in so many threads.
  static constexpr unsigned kThreads = IsNorm ? 512 : 128;
  /// A norm has blocks enough to fill so many. On another GPU it has the same, and so the same
  /// bits.
  static constexpr unsigned kMultiprocessors = 128;
  /// Of each array. A norm's team fetches its next row instead.
  static constexpr std::size_t kLeadBytes = 1 << 20;
};

struct BackwardSums {
  static constexpr unsigned kThreads = 256;
  static constexpr unsigned kLoads = 16;
};

struct Stepping {
  static constexpr unsigned kThreads = 128;
  static constexpr unsigned kBlocksEach = 512 / kThreads;
  /// Of each array, widened. A thread with a line to itself needs many loads in flight.
  static constexpr unsigned strip_bytes(bool in_teams, bool backward) {
    return in_teams ? 32 : backward ? 64 : 96;
  }
  /// With more such threads, their loads are enough, and asking L2 for the next strip does harm.
  static constexpr std::size_t kMostThreadsAhead = 40'000;
  /// With fewer lines side by side, their threads would waste most of each sector.
  static constexpr int kLeastSideBySide = 8;
  /// With fewer, cutting the lines is worth reading them twice.
  static constexpr std::size_t enough_threads(bool in_teams) { return in_teams ? 16384 : 6144; }
  static constexpr std::size_t kThreadsWhenCut = 1 << 17;
  /// In a round, each thread takes a strip. The first is for a line, the second for a chunk.
  static constexpr unsigned kLeastRoundsToCut = 12;
  static constexpr unsigned kLeastRounds = 2;
  /// One warp goes through them in order.
  static constexpr unsigned kMostChunks = 2048;
};

template <typename T>
struct Select {
  static constexpr unsigned kWarps = 8;
  /// Each element of a vector costs a vote.
  static constexpr unsigned kWidth = 16 % sizeof(T) == 0 ? clamped(16 / sizeof(T), 1, 4) : 1;
  /// For each thread. Two tiles then fit in 64 KB of shared memory.
  static constexpr unsigned kItems = clamped(112 / sizeof(T), 1, 28);
  static constexpr unsigned kTile = kWarps * kWarpSize * kItems;
  static constexpr unsigned kSlotStride = 2;
  static constexpr unsigned kLeadTiles = (2 << 20) / sizeof(T) / kTile;
  /// With six, it spills.
  __host__ __device__ static constexpr unsigned blocks_each(bool wide) {
    return wide && sizeof(T) <= 16 ? on_large_multiprocessors(sizeof(T) == 4 ? 5 : 4, 4) : 2;
  }
};

/// For so many bytes of each element and its mask.
template <unsigned Bytes>
struct SelectRing : Ring {
  static constexpr unsigned kElementBytes = Bytes;
  static constexpr unsigned kStrip = Bytes == 5 ? 20 : clamped(112 / Bytes, 1, 28);
  static constexpr unsigned kTile = kThreads * kStrip;
  static constexpr std::size_t kLeastBytes = 16 << 20;
};

struct Histogram {
  static constexpr unsigned kBlocksEach = 2;
  static constexpr unsigned kThreads = 1024;
  static constexpr unsigned kLoads = 2;
  /// In a block's shared memory: 32 copies of 256 bins.
  static constexpr unsigned kCounters = 8192;
};

struct Segments {
  static constexpr unsigned kThreads = 256;
  /// Of a thread's strip. An odd number puts the lanes in different banks.
  static constexpr unsigned kNarrowVectors = 5;
  __host__ __device__ static constexpr unsigned blocks_each(std::size_t state_bytes) {
    return on_large_multiprocessors(state_bytes <= 8 ? 5 : 2, 2);
  }
  /// The offsets that a thread loads at once.
  static constexpr unsigned kEndBytes = 24;
  static constexpr unsigned kLeadPieces = 56;
  static constexpr unsigned kSlotStride = 4;
  static constexpr unsigned kCutThreads = 128;
  /// For a matrix. A thread adds so many rows in a plain chain.
  static constexpr unsigned kRowsOfPiece = 64;
  static constexpr unsigned kRowsInFlight = 8;
};

struct Sort {
  /// Up to here, every pair of a row's keys is compared. It comes from counting instructions.
  static constexpr unsigned kMostTinyLength = 128;
  /// For each thread of a block that holds a whole row. A cell has room for a key, or for a value.
  __host__ __device__ static constexpr unsigned held_items(unsigned cell_bytes) {
    return cell_bytes <= 4 ? 14 : 8;
  }
  __host__ __device__ static constexpr unsigned blocks_of_rows(unsigned cell_bytes) {
    return on_large_multiprocessors(cell_bytes <= 8 ? 4 : 2, 2);
  }
  static constexpr std::size_t kLeastLargeTiles = 512;
  static constexpr unsigned kStoreBytesInFlight = 48;
  static constexpr std::size_t kLeadBytes = 2 << 20;
  static constexpr unsigned kCountThreads = 1024;
  static constexpr unsigned kCountLoads = 4;
  static constexpr std::size_t kLeastKeysCounted = 8192;
  /// A copy of the bins has to be cleared and added up.
  static constexpr std::size_t kKeysForEachCopy = 4096;
};

/// The tiles of a pass over long rows. A thread of the look-back reads `Looks` words at once.
template <unsigned CellBytes, unsigned Threads, unsigned ThreadBytes, unsigned Looks>
struct SweepTiles {
  static constexpr unsigned kThreads = Threads;
  static constexpr unsigned kItems = power_within(ThreadBytes / CellBytes, ThreadBytes / 4);
  static constexpr unsigned kTile = kThreads * kItems;
  static constexpr std::size_t kSharedBytes = std::size_t{kTile} * CellBytes;
  static constexpr unsigned kLooks = Looks;
  __host__ __device__ static constexpr unsigned blocks() {
    return Threads > 256 ? 1 : on_large_multiprocessors(ThreadBytes <= 128 ? 3 : 2, 2);
  }
};

/// They fit any GPU. In a short sort all tiles start together, so the look-back is long.
template <unsigned CellBytes>
using SmallSweepTiles = SweepTiles<CellBytes, 256, 128, 8>;

/// Each end of a run fills part of a sector, whose rest L2 must then read. So where memory sets the
/// pace, one tile fills a multiprocessor. Narrow keys alone gain more if two tiles take turns.
template <unsigned CellBytes, bool HasValues>
using LargeSweepTiles = SweepTiles<CellBytes, (HasValues || CellBytes > 4 ? 512 : 256), 256, 4>;

struct Unique {
  static constexpr unsigned kThreads = 256;
  static constexpr unsigned kItems = 16;
  static constexpr unsigned kTile = kThreads * kItems;
};

}  // namespace tuning
}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
