// The accesses to one word of memory that a later access could still race with.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "checking/access.hpp"
#include "ordering/knowledge.hpp"

namespace warpladder_sim {

inline constexpr std::size_t kWordBytes = 4;

/// An access, as races see it. Reads come first. An atomic update is a write.
enum class Kind : std::uint8_t {
  kPlainRead,
  kComparedRead,  ///< volatile: safe beside an atomic, but not beside a volatile store
  kStrongRead,
  kBlockRead,  ///< strong within its block only
  kPlainWrite,
  kVolatileWrite,
  kAtomicWrite,
  kBlockWrite,
};

inline bool is_write(Kind kind) { return kind >= Kind::kPlainWrite; }
inline unsigned bit(Kind kind) { return 1U << static_cast<unsigned>(kind); }

/// The kinds that race with `kind` unless they are ordered, as bits.
unsigned conflicting_kinds(Kind kind, bool same_block);

/// The same access by some lanes of one warp.
struct Touch {
  Site site;
  std::uint32_t block;
  std::uint32_t time;
  std::uint32_t lanes;  ///< none in an empty place
  std::uint8_t warp;
  std::uint8_t bytes;  ///< a bit for each byte of the word
  Kind kind;
  bool waits : 1;    ///< a plain load that a loop waits on
  bool updates : 1;  ///< a store by a thread that has read the word
  bool is_copy : 1;  ///< `block` is then an agent
  bool refills : 1;  ///< a copy to bytes that had been written before

  /// Of the first of `among`.
  [[nodiscard]] Moment moment(std::uint32_t among = ~0U) const {
    return {block, warp * 32U + __builtin_ctz(lanes & among), time};
  }
};

/// Most words are touched once, and then take no memory beyond this object.
class History {
 public:
  /// Calls `visit(touch)` for those of the `kinds`, until it returns true.
  template <typename Visit>
  void search(unsigned kinds, Visit visit) const {
    const auto wanted = [&](const Touch& touch) { return (bit(touch.kind) & kinds) != 0; };
    if (only_.lanes != 0 && wanted(only_) && visit(only_)) return;
    if (more_ == nullptr) return;
    for (const List* list : {&more_->writes, &more_->reads}) {
      if ((list->kinds & kinds) == 0) continue;
      for (const Touch& touch : list->touches) {
        if (wanted(touch) && visit(touch)) return;
      }
    }
  }

  /// The touch that has been kept longest, if there is one.
  [[nodiscard]] const Touch* oldest() const { return only_.lanes != 0 ? &only_ : nullptr; }
  /// `barrier` is the time of the latest one in the touch's block. True if the block has
  /// made a list longer.
  bool add(const Touch& touch, std::uint32_t barrier);
  /// A barrier does not wait for asynchronous copies, so their touches can outlast one.
  void clear(bool keeps_copies);
  /// One touch that nothing can be ordered after races with all that the others of its kind and
  /// bytes would race with. This keeps the one, and frees what it can.
  void thin_out(const std::function<bool(const Touch&)>& out_of_reach);

  /// A kernel has waited on this word, so it is a flag.
  [[nodiscard]] bool watched() const { return more_ != nullptr && more_->watched; }
  void mark_watched() { more().watched = true; }
  [[nodiscard]] bool raced() const { return more_ != nullptr && more_->raced; }
  void mark_raced() { more().raced = true; }

 private:
  struct List {
    std::vector<Touch> touches;
    unsigned kinds = 0;
  };

  struct More {
    List reads;
    List writes;
    bool watched = false;
    bool raced = false;
  };

  More& more();
  template <typename Test>
  void drop(Test test);

  Touch only_{};
  std::unique_ptr<More> more_;
};

}  // namespace warpladder_sim
