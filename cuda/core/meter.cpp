#include "cuda/core/meter.hpp"

#include <algorithm>

namespace firn {

void Meter::restart() {
  const std::scoped_lock lock(mutex_);
  for (auto& [address, block] : blocks_) block.fresh = block.counted = false;
  usage_ = {};
}

Usage Meter::usage() const {
  const std::scoped_lock lock(mutex_);
  Usage usage = usage_;
  usage.peak_bytes += usage.input_bytes;
  return usage;
}

void Meter::allocated(const void* address, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  blocks_[address] = {bytes};
  usage_.output_bytes += bytes;
  usage_.peak_bytes = std::max(usage_.peak_bytes, usage_.output_bytes);
}

void Meter::freed(const void* address) {
  const std::scoped_lock lock(mutex_);
  const auto block = blocks_.extract(address);
  if (block && block.mapped().fresh) usage_.output_bytes -= block.mapped().bytes;
}

void Meter::used(const void* address) {
  const std::scoped_lock lock(mutex_);
  const auto found = blocks_.find(address);
  if (found == blocks_.end() || found->second.counted) return;
  found->second.counted = true;
  usage_.input_bytes += found->second.bytes;
}

void Meter::launched(bool twin, int registers) {
  const std::scoped_lock lock(mutex_);
  ++usage_.launches;
  usage_.twin_launches += twin ? 1 : 0;
  usage_.most_registers = std::max(usage_.most_registers, registers);
}

void Meter::copied() {
  const std::scoped_lock lock(mutex_);
  ++usage_.copies;
}

}  // namespace firn
