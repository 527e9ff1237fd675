// What a backend's stages do, counted for a benchmark. A backend without a meter counts nothing.
#pragma once

#include <cstddef>
#include <map>
#include <mutex>

namespace firn {

struct Usage {
  int launches = 0;
  int twin_launches = 0;
  int most_registers = 0;        ///< of any kernel that ran on a GPU
  int copies = 0;                ///< between the host and the backend
  std::size_t input_bytes = 0;   ///< of the older buffers that kernels were given
  std::size_t output_bytes = 0;  ///< of the new buffers that are still held
  std::size_t peak_bytes = 0;    ///< the inputs, and the most new memory that was held at once
};

class Meter {
 public:
  void restart();
  /// Since the last restart.
  [[nodiscard]] Usage usage() const;

  void allocated(const void* address, std::size_t bytes);
  void freed(const void* address);
  void used(const void* address);
  void launched(bool twin, int registers);
  void copied();

 private:
  struct Block {
    std::size_t bytes;
    bool fresh = true;
    bool counted = true;
  };

  mutable std::mutex mutex_;
  std::map<const void*, Block> blocks_;
  Usage usage_;
};

}  // namespace firn
