#include "sort_pairs/input.hpp"

#include <utility>

#include "families/sorting/survey.hpp"

namespace ladder {

// Each value is the index that its key came from. If the pairs rise strictly, no index occurs
// twice, so all are there, and in the one order that is sorted and stable.
Verdict PairsInput::judge(const std::uint32_t* result) const {
  const auto is_right = [&](const std::uint32_t* key, const std::uint32_t* value, bool first) {
    return *value < count() && *key == key_at(*value) &&
           (first || std::pair(key[-1], value[-1]) < std::pair(*key, *value));
  };
  const std::uint32_t* values = result + count();
  const std::size_t place = survey(result, values, count(), is_right).first_wrong;
  const std::string wanted = "the input's pairs by key, and equal keys in their order";
  if (place == Survey::kNone) return {true, wanted, wanted};
  return {false,
          "key " + to_text(download(result + place)) + " with value " +
              to_text(download(values + place)) + " in place " + to_text(place),
          wanted};
}

}  // namespace ladder
