// Runs each case of a suite once and prints its verdict, one JSON object a line. Built for the GPU,
// this is what compute-sanitizer and Nsight Compute run; built for the simulator, it is what
// `warpladder explain` runs. With --list it only names the cases.
#include <algorithm>
#include <exception>
#include <iomanip>
#include <iostream>
#include <set>

#include "cases/selection.hpp"
#include "device/open_device.hpp"
#include "marks.hpp"
#include "runtime.hpp"

namespace {

struct Outcome {
  std::string status;
  std::string detail;
};

class MarkedTrial final : public ladder::Trial {
 public:
  MarkedTrial(const ladder::Case& one, unsigned number) : trial_(one.prepare()), number_(number) {}

  void poison(cudaStream_t stream) override { trial_->poison(stream); }
  void launch(cudaStream_t stream) override {
    ladder::mark_stage_begins(number_, stream);
    trial_->launch(stream);
    ladder::mark_stage_ends(stream);
  }
  ladder::Verdict judge() override { return trial_->judge(); }
  [[nodiscard]] std::size_t bytes() const override { return trial_->bytes(); }

 private:
  std::unique_ptr<ladder::Trial> trial_;
  unsigned number_;
};

Outcome verify(const ladder::Case& one, unsigned number, cudaStream_t stream) {
  try {
    MarkedTrial trial(one, number);
    const ladder::Verdict verdict = ladder::run_and_judge(trial, stream);
    return {verdict.right ? "right" : "wrong", verdict.describe()};
  } catch (const ladder::DoesNotFit& reason) {
    return {"skipped", reason.what()};
  } catch (const ladder::CudaError& error) {
    return {"wrong", error.what()};
  }
}

/// The stages and the library, or only the selected ones; with `names`, only those cases.
std::vector<ladder::Case> chosen(const ladder::Selection& selection, std::set<std::string> names) {
  const bool by_name = !names.empty();
  std::vector<ladder::Case> cases;
  for (const ladder::Case& one : ladder::cases(selection.suite, selection.stages)) {
    const bool selected =
        selection.stages.empty() ? one.variant.is_ours() : one.variant.is_among(selection.stages);
    if (by_name ? names.erase(one.name()) > 0 : selected) cases.push_back(one);
  }
  if (!names.empty()) {
    throw std::invalid_argument("the suite " + selection.suite + " has no case " + *names.begin());
  }
  return cases;
}

int run(const std::vector<std::string>& arguments) {
  ladder::Selection selection{"verify"};
  std::set<std::string> names;
  bool only_lists = false;
  for (const std::string& argument : arguments) {
    if (std::string name; ladder::read_flag(argument, "--case", name)) {
      names.insert(name);
    } else if (argument == "--list") {
      only_lists = true;
    } else if (!selection.accept(argument)) {
      throw std::invalid_argument("unknown flag " + argument);
    }
  }
  const std::vector<ladder::Case> cases = chosen(selection, names);
  if (only_lists) {
    for (const ladder::Case& one : cases) std::cout << one.name() << '\n';
    return 0;
  }
  ladder::open_device(selection.device);
  const ladder::Stream stream = ladder::make_stream();

  int status = 0;
  unsigned number = 0;
  for (const ladder::Case& one : cases) {
    const Outcome outcome = verify(one, ++number, stream.get());
    if (outcome.status == "wrong") status = 1;
    std::cout << "{\"name\": " << std::quoted(one.name())
              << ", \"status\": " << std::quoted(outcome.status)
              << ", \"detail\": " << std::quoted(outcome.detail) << "}\n"
              << std::flush;
  }
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
