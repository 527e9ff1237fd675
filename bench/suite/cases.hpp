// Every kernel, paired with its reference.
#pragma once

#include <functional>

#include "bench/suite/agreement.hpp"
#include "bench/suite/specimen.hpp"

namespace firn::bench {

struct Case {
  std::string name;
  std::function<void()> run_kernel;
  std::function<Values()> kernel_result;
  /// On the inputs that the kernel had, so that an error shows in the stage that made it.
  std::function<Values()> run_reference;
  std::function<Agreement(const Values& kernel, const Values& reference)> judge;
};

/// The cases in the order of the pipeline: each kernel must have run once before the next one does. The last
/// case compares the finished picture with one that the reference made from the heights alone.
std::vector<Case> make_cases(const Backend& backend, const Specimen& specimen);

}  // namespace firn::bench
