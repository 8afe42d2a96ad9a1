#include "families/row_map/trial.hpp"

namespace ladder {

bool add_row_variant(const RowMap& problem, const std::string& name, const std::string& type,
                     Trial* (*make)(const RowMap&, const Workload&), std::size_t cap,
                     const std::string& reason) {
  const auto prepare = [&problem, make, cap, reason](const Workload& workload) {
    if (workload.matrix && workload.matrix->columns > cap) {
      throw PastItsCap("capped at rows of " + std::to_string(cap) + " elements: " + reason);
    }
    return std::unique_ptr<Trial>(make(problem, workload));
  };
  return add_variant({problem.name, name, type, prepare});
}

}  // namespace ladder
