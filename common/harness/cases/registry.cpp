#include "cases/registry.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace ladder {
namespace {

struct Registry {
  std::map<std::string, Suites> problems;
  std::vector<Variant> variants;
};

Registry& registry() {
  static Registry instance;
  return instance;
}

bool holds(const std::vector<std::string>& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::vector<Variant> chosen_variants(const std::string& problem,
                                     const std::vector<std::string>& stages) {
  std::vector<Variant> chosen;
  bool wanted = false;
  for (const Variant& variant : variants()) {
    if (variant.problem != problem) continue;
    const bool named = stages.empty() || variant.is_among(stages);
    if (named || !variant.is_stage()) chosen.push_back(variant);
    wanted = wanted || named;
  }
  return wanted ? chosen : std::vector<Variant>{};
}

void add_cases(std::vector<Case>& all, const Suite& suite, const std::vector<Variant>& chosen) {
  for (const std::string& type : suite.types) {
    for (const Workload& workload : suite.workloads) {
      for (const Variant& variant : chosen) {
        const bool takes_it = suite.only.empty() || holds(suite.only, variant.name);
        if (variant.type == type && takes_it) all.push_back({variant, workload});
      }
    }
  }
}

void require_known(const std::string& stage) {
  const auto& all = registry().variants;
  const auto is_it = [&](const Variant& one) { return one.is_among({stage}); };
  if (std::none_of(all.begin(), all.end(), is_it)) {
    throw std::invalid_argument("there is no stage named " + stage);
  }
}

}  // namespace

bool Variant::is_among(const std::vector<std::string>& stages) const {
  return is_ours() && holds(stages, is_stage() ? name : problem + "." + name);
}

std::string Case::name() const {
  return variant.problem + "/" + variant.name + "/" + variant.type + "/" + workload.name();
}

std::unique_ptr<Trial> Case::prepare() const {
  if (workload.count > variant.cap) {
    throw DoesNotFit("capped at " + std::to_string(variant.cap) +
                     " elements: " + variant.cap_reason);
  }
  return variant.prepare(workload);
}

bool add_problem(const std::string& name, Suites suites) {
  registry().problems[name].merge(suites);
  return true;
}

bool add_variant(Variant variant) {
  registry().variants.push_back(std::move(variant));
  return true;
}

bool add_variant(const char* problem, const std::string& name, const std::string& type,
                 Trial* (*make)(const Workload&), Execution execution, std::size_t cap,
                 const std::string& cap_reason) {
  const auto prepare = [make](const Workload& workload) {
    return std::unique_ptr<Trial>(make(workload));
  };
  return add_variant({problem, name, type, prepare, execution, cap, cap_reason});
}

const std::map<std::string, Suites>& problems() { return registry().problems; }

std::vector<Variant> variants() {
  std::vector<Variant> sorted = registry().variants;
  std::sort(sorted.begin(), sorted.end(), [](const Variant& left, const Variant& right) {
    return std::tie(left.problem, left.type, left.name) <
           std::tie(right.problem, right.type, right.name);
  });
  return sorted;
}

std::vector<Case> cases(const std::string& suite, const std::vector<std::string>& stages) {
  for (const std::string& stage : stages) require_known(stage);

  std::vector<Case> all;
  bool known = false;
  for (const auto& [problem, suites] : problems()) {
    const auto [first, last] = suites.equal_range(suite);
    known = known || first != last;
    const std::vector<Variant> chosen = chosen_variants(problem, stages);
    for (auto part = first; part != last; ++part) add_cases(all, part->second, chosen);
  }
  if (!known) throw std::invalid_argument("there is no suite named " + suite);
  return all;
}

}  // namespace ladder
