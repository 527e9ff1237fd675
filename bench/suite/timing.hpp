#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace firn::bench {

/// The median wall time of `repeats` calls.
template <class Work>
double median_seconds(int repeats, const Work& work) {
  std::vector<double> seconds;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    work();
    seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2];
}

}  // namespace firn::bench
