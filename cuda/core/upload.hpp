#pragma once

#include <cstring>

#include "cuda/core/buffer.hpp"

namespace firn {

/// Small tables that reach the backend together, because a GPU's copy costs the same for a few bytes as for
/// a few hundred thousand.
class Upload {
 public:
  explicit Upload(Backend backend) : backend_(std::move(backend)) {}

  /// Kernels may be given the result at once, but it holds the values only after `send`.
  template <class T>
  Buffer<T> add(const std::vector<T>& values) {
    const std::size_t bytes = values.size() * sizeof(T);
    if (!backend_.gpu_shaped || bytes == 0 || bytes > block_bytes) return {backend_, values};
    if (staged_.size() + bytes > block_bytes) send();
    if (staged_.empty()) block_ = {backend_, block_bytes, Density::sparse};
    const std::size_t offset = staged_.size();
    staged_.resize(offset + (bytes + alignment - 1) / alignment * alignment);
    std::memcpy(&staged_[offset], values.data(), bytes);
    return {backend_, static_cast<int>(values.size()), {block_.memory_, block_.address() + offset}};
  }

  void send() {
    if (!staged_.empty()) block_.write(0, staged_);
    staged_.clear();
  }

 private:
  static constexpr std::size_t block_bytes = 1U << 20U;
  static constexpr std::size_t alignment = 16;

  Backend backend_;
  Buffer<std::byte> block_;
  std::vector<std::byte> staged_;
};

}  // namespace firn
