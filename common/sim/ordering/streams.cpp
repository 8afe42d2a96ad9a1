#include "ordering/streams.hpp"

namespace warpladder_sim {

/// Never used twice, and never one of the small numbers that name the default streams.
template <typename Handle>
Handle Streams::next_handle() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<Handle>(std::uintptr_t{++handles_} << 8);
}

cudaStream_t Streams::create_stream(Stream::Kind kind) {
  blocking_streams_ += kind == Stream::Kind::kBlocking ? 1 : 0;
  any_non_blocking_ = any_non_blocking_ || kind == Stream::Kind::kNonBlocking;
  const auto handle = next_handle<cudaStream_t>();
  streams_.emplace(handle, Stream{handles_, kind});
  return handle;
}

cudaEvent_t Streams::create_event() { return next_handle<cudaEvent_t>(); }

Stream& Streams::operator[](cudaStream_t handle) {
  if (handle == nullptr && !default_is_per_thread_) return legacy_;
  if (handle == nullptr || handle == cudaStreamPerThread) {
    static thread_local cudaStream_t own = create_stream(Stream::Kind::kBlocking);
    handle = own;
  }
  const auto found = streams_.find(handle);
  return found == streams_.end() ? legacy_ : found->second;
}

Knowledge Streams::before_next(const Stream& stream) const {
  Knowledge past = stream.past;
  if (stream.kind == Stream::Kind::kLegacy) past.add(blocking_);
  if (stream.kind == Stream::Kind::kBlocking) past.add(legacy_.past);
  return past;
}

void Streams::wait(Stream& stream, const Knowledge& earlier) {
  stream.past = before_next(stream);
  stream.past.add(earlier);
  if (stream.kind == Stream::Kind::kBlocking) blocking_.add(stream.past);
}

Moment Streams::enqueue(Stream& stream) {
  const Moment moment{stream.number, 0, ++now_};
  wait(stream, Knowledge::of_block(stream.number, moment.time + 1));
  return moment;
}

}  // namespace warpladder_sim
