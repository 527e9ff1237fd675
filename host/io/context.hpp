#pragma once

#include "cuda/core/backend.hpp"
#include "host/io/cache.hpp"
#include "host/io/network.hpp"

namespace firn {

/// Where a run computes, what it may reuse, and whom it tells.
struct Context {
  Backend backend;
  Cache cache;
  Report& report;
  Network network{};

  /// For work that must go on even if this rank's GPU is lost.
  [[nodiscard]] Context on_cpu() const { return {cpu_backend(backend.threads), cache, report, network}; }

  /// Runs `work` as one step of the progress bar, and adds its time to a stage's seconds.
  template <class Work>
  auto timed(const std::string& stage, const Work& work) const {
    report.begin_step(stage);
    const Stopwatch watch;
    auto result = work();
    wait_for_kernels(backend);
    report.add_seconds(stage, watch.seconds());
    return result;
  }
};

}  // namespace firn
