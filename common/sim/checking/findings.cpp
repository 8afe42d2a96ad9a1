#include "checking/findings.hpp"

#include <filesystem>
#include <utility>

namespace warpladder_sim {

const Fault kOutOfBounds{
    "out_of_bounds", cudaErrorIllegalAddress,
    "Guard the index with `index < count`, and check that the array was sized in bytes, not "
    "elements. The last block usually has more threads than there is data."};
const Fault kBadPointer{"out_of_bounds", cudaErrorIllegalAddress,
                        "Pass the kernel memory from cudaMalloc that has not been freed, test a "
                        "pointer that may be null, and check that the index "
                        "cannot go below zero."};
const Fault kBelowZero{
    "out_of_bounds", cudaErrorIllegalAddress,
    "An unsigned index has gone below zero, and so wrapped round to billions. Keep "
    "out the threads that have no element that far before them."};
const Fault kIndexOverflow{
    "index_overflow", cudaErrorIllegalAddress,
    "Work the index out in 64 bits: convert an operand first, as in `size_t(row) * pitch`, and "
    "keep "
    "the result in a size_t. Converting the product afterwards is too late."};
const Fault kBadCopy{"out_of_bounds", cudaErrorInvalidValue,
                     "Make the byte count of the call agree with that of the allocation."};
const Fault kWrongDirection{
    "wrong_side", cudaErrorInvalidValue,
    "The order is cudaMemcpy(to, from, bytes, direction), and the direction names `from` first."};
const Fault kDevicePointerOnHost{
    "wrong_side", cudaErrorUnknown,
    "Copy the data with cudaMemcpy, or allocate it with cudaMallocManaged."};
const Fault kFillOnHost{"wrong_side", cudaErrorInvalidValue,
                        "Give cudaMemset a pointer from cudaMalloc. For host memory, use memset."};
const Fault kBadTexture{
    "out_of_bounds", cudaErrorIllegalAddress,
    "Check that cudaCreateTextureObject succeeded, and fetch the type that its format describes."};
const Fault kMisaligned{
    "misaligned_access", cudaErrorMisalignedAddress,
    "Take single elements up to the first aligned address, and use wide accesses from there."};
const Fault kUnwrittenShared{
    "uninitialised_shared_read", cudaErrorLaunchFailure,
    "Shared memory starts as garbage. Have every thread write its element first, with a neutral "
    "value if it is past the end of the input."};
const Fault kUnwrittenGlobal{
    "uninitialised_global_read", cudaErrorLaunchFailure,
    "Memory from cudaMalloc starts as garbage. Copy the input to it, or clear it with "
    "cudaMemsetAsync, before the launch; and check that the byte count covers all of it."};
const Fault kDivergentBarrier{
    "divergent_barrier", cudaErrorLaunchFailure,
    "Move the __syncthreads() out of the branch, so that all threads that have not returned wait "
    "at the same one."};
const Fault kOutsideMask{
    "shuffle_outside_mask", cudaErrorLaunchFailure,
    "Let all 32 lanes make the call, the idle ones with a neutral value. Otherwise the mask must "
    "name exactly the lanes that call, and only those may be read. Every thread of "
    "a block must call a function such as block_reduce."};
const Fault kInvalidLaunch{
    "invalid_launch", cudaErrorInvalidConfiguration,
    "The order is <<<blocks, threads, shared bytes>>>. Round the block count up, skip the launch "
    "for an empty input, and call cudaGetLastError() after it."};
const Fault kTooMuchShared{
    "invalid_launch", cudaErrorInvalidConfiguration,
    "Use a smaller tile, or an extern __shared__ array with cudaFuncSetAttribute."};
const Fault kSharedNotAllowed{
    "invalid_launch", cudaErrorInvalidValue,
    "Static and dynamic shared memory count together. Use less, or raise this kernel's "
    "cudaFuncAttributeMaxDynamicSharedMemorySize with cudaFuncSetAttribute."};
const Fault kNotCooperative{"invalid_launch", cudaErrorLaunchFailure,
                            "Launch the kernel with cudaLaunchCooperativeKernel."};
const Fault kNotResident{
    "invalid_launch", cudaErrorCooperativeLaunchTooLarge,
    "Launch no more blocks than cudaOccupancyMaxActiveBlocksPerMultiprocessor times the number of "
    "multiprocessors, and let each loop over its share."};
const Fault kSplitGrid{"divergent_barrier", cudaErrorLaunchFailure,
                       "Every block must call grid.sync(), even one that has no work. Move it out "
                       "of the branch, and do not return before it."};
const Fault kInvalidCluster{
    "invalid_launch", cudaErrorInvalidClusterSize,
    "Set all three sides of the cluster, the unused ones to 1. "
    "The grid is counted in blocks, and each of its sides must be a multiple of the cluster's. "
    "More "
    "than 8 blocks to a cluster need cudaFuncAttributeNonPortableClusterSizeAllowed."};
const Fault kOutsideCluster{
    "out_of_bounds", cudaErrorIllegalAddress,
    "Give map_shared_rank the address of one of this block's own __shared__ variables, and a rank "
    "below cluster.num_blocks(). A launch with no cluster size has one block to a cluster."};
const Fault kNotStarted{
    "shared_race", cudaErrorLaunchFailure,
    "The blocks of a cluster do not start at the same moment. Call cluster.sync() before the first "
    "access to another block's shared memory.",
    2};
const Fault kAlreadyGone{
    "shared_race", cudaErrorLaunchFailure,
    "A block's shared memory is given away when the block ends. Call cluster.sync() after the last "
    "access to another block's, so that no block leaves before that.",
    1};
const Fault kSplitCluster{
    "divergent_barrier", cudaErrorLaunchFailure,
    "Every thread of the cluster that has not returned must call cluster.sync(), or arrive and "
    "then wait. Move it out of the branch."};
const Fault kEndlessLoop{
    "never_ends", cudaErrorLaunchTimeout,
    "Check that the loop's condition can become false; an unsigned counter is never below zero. "
    "If the kernel is only long, shrink its input or raise --step-limit."};
const Fault kEndlessWait{
    "never_ends", cudaErrorLaunchTimeout,
    "Check that something writes the value waited for. A block may only wait for one that has "
    "started, so take tiles by an atomic ticket and not by blockIdx. If the kernel is only long, "
    "shrink its input or raise --step-limit."};
const Fault kAssertion{"assertion_failed", cudaErrorAssert,
                       "Print the values that the condition tests, from this thread."};
const Fault kDivisionByZero{
    "crash", cudaErrorLaunchFailure,
    "Test the divisor first; a count is zero for an empty input, and for a thread that got no "
    "element. A GPU does not stop here, but goes on with a meaningless result."};
const Fault kCrash{"crash", cudaErrorLaunchFailure,
                   "Look from this line on for a bad pointer, or for the most negative integer "
                   "divided by -1."};
const Fault kHostCrash{
    "crash", cudaErrorUnknown,
    "Check this line's pointers and indices, and the status of the CUDA calls before it."};
const Fault kLongHost{"too_long", cudaErrorUnknown,
                      "Shrink the input or raise --time-limit, and check that any loop around this "
                      "line can end."};
const Fault kOutOfSteps{"too_long", cudaErrorLaunchTimeout,
                        "Shrink the input or raise --step-limit, and check that the loop's "
                        "condition can become false."};
const Fault kOutOfTime{"too_long", cudaErrorLaunchTimeout,
                       "The simulator is thousands of times slower than a GPU. Shrink the input "
                       "or raise --time-limit."};
const Fault kUnsupported{"unsupported", cudaErrorNotSupported,
                         "docs/reference/simulator.md lists what the simulator runs."};

namespace {

std::string name_index(uint3 index) {
  if (index.y == 0 && index.z == 0) return std::to_string(index.x);
  const std::string depth = index.z == 0 ? "" : ", " + std::to_string(index.z);
  return "(" + std::to_string(index.x) + ", " + std::to_string(index.y) + depth + ")";
}

}  // namespace

std::string name_thread(const ThreadName& name) { return "thread " + name_index(name.thread); }

std::string name_in_grid(const ThreadName& name) {
  return name_thread(name) + " of block " + name_index(name.block);
}

std::string name_line(Site site, Site from) {
  const Location location = locate(site);
  std::string text = "line " + std::to_string(location.line);
  if (location.file == locate(from).file) return text;
  return text + " of " + std::filesystem::path(location.file).filename().string();
}

bool Findings::is_new(const Fault& fault, Site site, Site other) {
  return sites_.emplace(&fault, site.key(), other.key()).second;
}

bool Findings::withholds(const Fault& fault) const {
  return withholding_ && &fault != &kUnsupported && &fault != &kOutOfTime;
}

void Findings::hold_open(Finding finding) {
  all_.push_back(std::move(finding));
  held_open_ = true;
}

void Findings::add(Finding finding) {
  if (held_open_) return;
  if (withholds(*finding.fault)) {
    ++withheld_;
    return;
  }
  for (Finding& known : all_) {
    const bool same_line = known.location.file == finding.location.file &&
                           known.location.line == finding.location.line;
    if (!same_line || std::string_view(known.fault->kind) != finding.fault->kind) continue;
    if (finding.fault->rank > known.fault->rank) known = std::move(finding);
    return;
  }
  all_.push_back(std::move(finding));
}

}  // namespace warpladder_sim
