#include "shadow/bounds.hpp"

#include "scheduling/thread.hpp"

namespace warpladder_sim {
namespace {

const Fault kOutsideLocal{
    "out_of_bounds", cudaErrorIllegalAddress,
    "A local array's size is fixed when the kernel is compiled. Keep the index from 0 to one less "
    "than that size, or declare the array large enough for the largest input."};

std::string outside_array(const std::string& array, std::int64_t index, std::size_t elements) {
  return "`" + array + "[" + std::to_string(index) +
         "]`, which is out of bounds: the local array `" + array + "` has " +
         std::to_string(elements) + (elements == 1 ? " element" : " elements");
}

}  // namespace

void stop_outside_local(Thread& thread, const Access& access, const Local& local,
                        std::int64_t offset) {
  const Part& whole = local.whole;
  if (whole.elements != 0 && access.bytes <= whole.inner.front().bytes) {
    const auto stride = static_cast<std::int64_t>(whole.inner.front().bytes);
    const std::int64_t last = offset + static_cast<std::int64_t>(access.bytes) - 1;
    const std::int64_t index = (offset < 0 ? offset - stride + 1 : last) / stride;
    thread.stop(kOutsideLocal, access.site,
                verb(access.intent) + (" " + outside_array(whole.name, index, whole.elements)));
  }
  thread.stop({&kOutsideLocal,
               locate(access.site),
               who_does(access, thread.name()) + " at byte " + std::to_string(offset) +
                   " of the local variable `" + whole.name + "` (" + std::to_string(whole.bytes) +
                   " bytes), which is out of bounds",
               {thread.name()}});
}

void stop_outside_row(Thread& thread, Site site, const Local& local, const Row& row,
                      std::int64_t index) {
  const std::string name = local.name_of_array(row.offset, row.elements * row.stride, row.elements);
  thread.stop(kOutsideLocal, site, "uses " + outside_array(name, index, row.elements));
}

}  // namespace warpladder_sim
