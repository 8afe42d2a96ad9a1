#include "plan.hpp"

#include <cstdlib>
#include <iomanip>
#include <stdexcept>
#include <utility>

namespace ladder {
namespace {

/// Not by operator>>, which reads neither "nan" nor "inf".
std::vector<double> read_numbers(std::istream& text) {
  std::size_t count = 0;
  text >> count;
  std::vector<double> numbers(count);
  for (double& number : numbers) {
    std::string word;
    text >> word;
    number = std::strtod(word.c_str(), nullptr);
  }
  return numbers;
}

}  // namespace

std::vector<Step> read_plan(std::istream& text) {
  std::vector<Step> plan;
  for (Step step; text >> step.type; step = {}) {
    Workload& workload = step.workload;
    text >> step.runs >> workload.offset >> std::quoted(workload.special) >> workload.unfilled;
    const std::vector<double> shape = read_numbers(text);
    std::vector<double> values = read_numbers(text);
    if (!text || shape.empty()) throw std::invalid_argument("the plan is cut short");

    workload.count = static_cast<std::size_t>(shape[0]);
    if (const std::size_t sides = shape.size(); sides > 1) {
      const Matrix each{static_cast<std::size_t>(shape[sides - 2]),
                        static_cast<std::size_t>(shape[sides - 1])};
      workload.matrix = each;
      workload.batch = sides > 2 ? workload.count : 1;
      workload.count = workload.batch * each.rows * each.columns;
    }
    if (!values.empty()) {
      workload.values = [chosen = std::move(values)](std::size_t at) { return chosen.at(at); };
    }
    plan.push_back(step);
  }
  return plan;
}

}  // namespace ladder
