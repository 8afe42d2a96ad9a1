#include "families/scan/scan_trial.hpp"

namespace ladder {

bool add_scan_variant(const ScanProblem& problem, const std::string& name, const std::string& type,
                      Trial* (*make)(const Workload&, ScanRule), const LineCap& cap,
                      Execution execution) {
  const auto prepare = [make, rule = problem.rule, cap](const Workload& workload) {
    const Matrix matrix = matrix_of(workload);
    if ((rule.down_columns ? matrix.rows : matrix.columns) > cap.length) {
      throw DoesNotFit("capped at running sums of " + std::to_string(cap.length) +
                       " elements: " + cap.reason);
    }
    return std::unique_ptr<Trial>(make(workload, rule));
  };
  return add_variant({problem.name, name, type, prepare, execution});
}

}  // namespace ladder
