#include "checking/unwritten.hpp"

namespace warpladder_sim {

void UnwrittenReads::add(const Read& read) {
  constexpr unsigned kMostAtASite = 4096;
  if (++at_site_[read.site.key()] <= kMostAtASite) reads_.push_back(read);
}

void UnwrittenReads::report(Findings& findings) {
  if (reads_.empty()) return;
  for (const Read& read : reads_) {
    const Fault& fault = read.region->space == Space::kShared ? kUnwrittenShared : kUnwrittenGlobal;
    if (read.history->raced() || !findings.is_new(fault, read.site)) continue;
    findings.add(
        {&fault,
         locate(read.site),
         name_in_grid(read.who) + " " + verb(read.intent) + " " +
             read.region->describe_byte(read.address) + ", which was never written",
         {read.who},
         std::nullopt,
         {witness({read.address, read.bytes, read.intent, read.site}, *read.region, read.who)}});
  }
  reads_.clear();
  at_site_.clear();
}

}  // namespace warpladder_sim
