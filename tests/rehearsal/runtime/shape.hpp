// The shape of a run: how its work is divided among launches and threads, and what a model of an H100 makes
// of that. If FIRN_SHAPE names a file, the shape is written there as JSON at exit, and printed as a table.
#pragma once

#include <cstdint>
#include <string>

namespace firn::rehearsal {

struct Launch {
  int threads = 0;
  std::uint64_t warp_instructions = 0;  ///< a warp counts as its longest thread
  std::uint64_t longest_thread = 0;

  /// 4 µs + max(2 × warp instructions ÷ 528, 10 × the longest thread) ÷ 1.7 GHz. It leaves out memory, so it
  /// is a floor for ranking kernels, and never a GPU's time.
  [[nodiscard]] double modelled_ms() const;
};

void record_launch(const std::string& kernel, const Launch& launch);
void record_copy(bool from_device, bool to_device, std::size_t bytes);
void record_wait();
void record_held(std::size_t bytes);

}  // namespace firn::rehearsal
