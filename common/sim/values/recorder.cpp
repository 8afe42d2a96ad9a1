#include "values/recorder.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/settings.hpp"
#include "scheduling/block.hpp"

namespace warpladder_sim {
namespace {

std::uintptr_t followed_address = 0;

PieceBytes piece_at(const void* start, std::size_t width) {
  PieceBytes bytes{};
  std::memcpy(bytes.data(), start, width);
  return bytes;
}

PieceBytes piece_at(const Access& access, const Region& region) {
  return piece_at(region.data() + (access.address - region.base), access.bytes);
}

}  // namespace

void follow(const void* address) { followed_address = reinterpret_cast<std::uintptr_t>(address); }

void Recorder::start(Thread& thread, bool is_traced) {
  thread_ = thread.counts != nullptr && settings().shown_block() ? &thread : nullptr;
  is_traced_ = is_traced;
  barriers_ = 0;
  expected_layout_ = nullptr;
  typing_.start(thread.launch->request);
  thread.log.values.clear();
  thread.log.bulk_copies.clear();
}

void Recorder::expect(std::uintptr_t to, std::uintptr_t from, const char* layout) {
  expected_to_ = to;
  expected_from_ = from;
  expected_layout_ = layout;
}

void Recorder::reinterpret(const void* value, std::size_t bytes, const char* layout) {
  settle();
  for (std::size_t done = 0; done < bytes; done += kWidestPiece) {
    const std::size_t width = std::min(bytes - done, kWidestPiece);
    typing_.remember(piece_at(static_cast<const char*>(value) + done, width),
                     letters_in(layout, done, width), width);
  }
}

void Recorder::access(const Access& access, std::size_t width, const Region& region) {
  const bool is_expected = access.address == expected_to_ || access.address == expected_from_;
  for (std::size_t done = 0; done < access.bytes; done += width) {
    Piece piece{access, &region, {}};
    piece.access.address += done;
    piece.access.bytes = width;
    piece.value.before = piece_at(piece.access, region);
    piece.value.letters = letters_in(is_expected ? expected_layout_ : nullptr, done, width);
    if (writes(access.intent)) {
      unsettled_.push_back(piece);
    } else {
      finish(piece);
    }
  }
}

void Recorder::shuffle(const void* value, std::size_t bytes, const char* layout) {
  settle();
  LaneValue offered{piece_at(value, bytes), {}, letters_in(layout, 0, bytes)};
  typing_.shuffled(offered, bytes);
  if (is_traced_) thread_->log.values.push_back(offered);
}

void Recorder::settle_stores() {
  for (Piece& piece : unsettled_) finish(piece);
  unsettled_.clear();
}

void Recorder::finish(Piece& piece) {
  const Access& access = piece.access;
  LaneValue& value = piece.value;
  value.bytes = piece_at(access, *piece.region);
  // Adding zero, or a swap that fails, is one way to watch a flag.
  const bool only_reads =
      !writes(access.intent) || (reads(access.intent) && value.bytes == value.before);
  if (only_reads) {
    typing_.loaded(value, access.address, access.bytes, *piece.region);
  } else {
    typing_.stored(value, access.address, access.bytes, *piece.region);
  }
  value.stores_followed = writes(access.intent) && followed_address - access.address < access.bytes;
  if (piece.region->space == Space::kGlobal && settings().replay_block) {
    Messages& messages = thread_->launch->messages;
    const Sender sender{thread_->block->index(), thread_->rank, barriers_};
    messages.add({sender, access.site, access.address, access.bytes, value.bytes, value.letters,
                  !only_reads, access.is_volatile || is_atomic(access.intent)});
    value.moment = messages.moment();
  }
  if (is_traced_) thread_->log.values.push_back(value);
}

}  // namespace warpladder_sim
