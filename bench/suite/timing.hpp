#pragma once

#include "bench/suite/cases.hpp"

namespace firn::bench {

struct Timing {
  std::vector<double> seconds;  ///< of each run, shortest first
  Usage usage{};                ///< of one run

  [[nodiscard]] double median_s() const {
    return (seconds[seconds.size() / 2] + seconds[(seconds.size() - 1) / 2]) / 2;
  }
};

/// The median wall time of `repeats` calls.
double median_seconds(int repeats, const std::function<void()>& work);

/// Usage is counted if the backend has a meter.
Timing time_kernel(const Backend& backend, const std::function<void()>& run, int warmups, int repeats);

/// With as many bytes copied to the backend before each run, and back after it, as the kernel reads and
/// leaves.
Timing time_with_transfers(const Backend& backend, const std::function<void()>& run, const Usage& usage,
                           int repeats);

/// A case's reference or peer, repeated for no more than a few seconds. Its memory is the growth of this
/// process.
Timing time_reference(const Case& stage, int repeats, Values& result);

/// How fast the backend's memory is read and written, by a copy too large for any cache.
double bytes_per_second(const Backend& backend);

}  // namespace firn::bench
