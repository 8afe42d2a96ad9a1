#include "waits/wording.hpp"

#include <filesystem>

namespace warpladder_sim {
namespace {

const Fault kBetweenStreams{
    "missing_wait", cudaErrorLaunchFailure,
    "Streams do not wait for each other. Put both in one stream; or call cudaEventRecord after the "
    "first, and have the other stream wait for that event with cudaStreamWaitEvent."};
const Fault kBesideDefaultStream{
    "missing_wait", cudaErrorLaunchFailure,
    "A non-blocking stream and the default stream, which cudaMemcpy and cudaMemset use, do not "
    "wait for each other. Put both in one stream, with cudaMemcpyAsync for a copy; or call "
    "cudaStreamSynchronize on the first one's stream between them."};
const Fault kReturnsEarly{
    "missing_wait", cudaErrorLaunchFailure,
    "cudaMemset, and cudaMemcpy to the device from memory that is not pinned, may return before "
    "they are done, and a non-blocking stream does not wait for them. Use their Async forms in "
    "that stream, or call cudaDeviceSynchronize after them."};
const Fault kHostTooEarly{
    "missing_wait", cudaErrorLaunchFailure,
    "A launch or an Async call returns before its work is done. Before this line, call "
    "cudaStreamSynchronize on that work's stream, or cudaDeviceSynchronize."};
const Fault kInputReused{
    "missing_wait", cudaErrorLaunchFailure,
    "Work reads its input when its stream gets to it, not when it is queued. Before you reuse the "
    "memory, call cudaStreamSynchronize on that stream, or cudaEventSynchronize on an event that "
    "was recorded after the work. Or use another buffer."};

std::filesystem::path normal(const std::string& path) {
  return std::filesystem::path(path).lexically_normal();
}

Location place_of(const Origin& origin) {
  if (origin.kind == Origin::Kind::kLaunch) return {normal(origin.file), origin.line};
  return locate({code_address(origin.caller), 0});
}

/// The code that prepares and judges an exercise is nothing that a learner can change.
bool in_harness(const Location& location) {
  const auto under = [&](const char* folder) {
    return location.file.rfind(normal(std::string(WARPLADDER_SIM_SOURCES) + folder), 0) == 0;
  };
  return location.file.empty() || under("../harness/") || under("../problems/");
}

std::string noun(const Origin& origin) {
  constexpr std::array kNouns{"launch", "copy", "fill", "allocation", "free", "host function"};
  const std::string kernel = origin.kernel == nullptr ? "" : std::string(" of ") + origin.kernel;
  return kNouns.at(static_cast<std::size_t>(origin.kind)) + kernel;
}

std::string verb_of(const Origin& origin, Way way) {
  if (origin.kind == Origin::Kind::kAllocation) return "allocates";
  if (origin.kind == Origin::Kind::kFree) return "frees";
  return is_store(way) ? "writes" : "reads";
}

/// Such as "the copy on line 12".
std::string name_from(const Origin& origin, const Location& from) {
  const Location place = place_of(origin);
  if (in_harness(place)) return "the harness's " + noun(origin);
  const std::string file = " of " + std::filesystem::path(place.file).filename().string();
  return "the " + noun(origin) + " on line " + std::to_string(place.line) +
         (place.file == from.file ? "" : file);
}

std::string in_stream(Stream::Kind own, Stream::Kind other, const char* otherwise) {
  if (own == Stream::Kind::kLegacy) return " in the default stream";
  return other == Stream::Kind::kLegacy ? " in a non-blocking stream" : otherwise;
}

std::string name_byte(std::uintptr_t byte) {
  const Region* region = memory_map().find_holding_identity(byte);
  if (region == nullptr) return "memory";
  return region->describe_byte(byte - region->identity() + region->base);
}

std::optional<Location> unless_in_harness(const Location& location) {
  return in_harness(location) ? std::nullopt : std::optional(location);
}

}  // namespace

Finding missing_wait(const Clash& clash, const Origin& later, Stream::Kind stream) {
  const Work& earlier = clash.earlier;
  const Location first = place_of(earlier.origin);
  const Location second = place_of(later);
  const std::string byte = name_byte(clash.byte);
  const std::string first_verb = verb_of(earlier.origin, clash.earlier_way);
  const std::string second_verb = verb_of(later, clash.later_way);
  if (in_harness(second) && !in_harness(first)) {
    return {&kBetweenStreams, first,
            "this " + noun(earlier.origin) + " " + first_verb + " " + byte + ", which " +
                name_from(later, first) + " then " + second_verb +
                ", and job.stream is not made to wait for this one's stream"};
  }

  const bool beside_default =
      stream == Stream::Kind::kLegacy || earlier.stream == Stream::Kind::kLegacy;
  const Fault& fault = !beside_default                    ? kBetweenStreams
                       : earlier.origin.looks_synchronous ? kReturnsEarly
                                                          : kBesideDefaultStream;
  const char* elsewhere = in_harness(first) ? " in job.stream" : " in another stream";
  return {&fault,
          second,
          "this " + noun(later) + in_stream(stream, earlier.stream, "") + " " + second_verb + " " +
              byte + ", with no wait for " + name_from(earlier.origin, second) + ", which " +
              first_verb + " it" + in_stream(earlier.stream, stream, elsewhere),
          {},
          unless_in_harness(first)};
}

Finding missing_wait_on_host(const Clash& clash, const char* action) {
  const Origin& earlier = clash.earlier.origin;
  const Location place = innermost_user_line().value_or(place_of(earlier));
  return {is_store(clash.earlier_way) ? &kHostTooEarly : &kInputReused,
          place,
          std::string(action) + " " + name_byte(clash.byte) + ", with no wait for " +
              name_from(earlier, place) + ", which " + verb_of(earlier, clash.earlier_way) + " it",
          {},
          unless_in_harness(place_of(earlier))};
}

}  // namespace warpladder_sim
