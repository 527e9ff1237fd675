// A backend's memory and clock.
#include <chrono>
#include <cstring>
#include <map>
#include <mutex>
#include <new>

#include "cuda/core/huge_pages.hpp"
#include "cuda/core/kernel.cuh"

namespace firn::FIRN_TARGET {
namespace {

#ifdef __CUDACC__

/// Memory comes from the device's pool, because cudaMalloc and cudaFree wait for all earlier kernels and cost
/// more than most of them. Returns whether there is one.
bool open_pool(int device) {
  int supported = 0;
  require_cuda(cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, device),
               "choosing the device");
  if (supported == 0) return false;
  cudaMemPool_t pool = nullptr;
  std::uint64_t kept_bytes = 1U << 30U;
  require_cuda(cudaDeviceGetDefaultMemPool(&pool, device), "opening the memory pool");
  require_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes),
               "opening the memory pool");
  return true;
}

std::shared_ptr<void> allocate(const Backend& backend, std::size_t bytes, Density /*density*/) {
  if (bytes == 0) return nullptr;
  require_cuda(cudaSetDevice(backend.device), "choosing the device");
  const bool pooled = open_pool(backend.device);
  void* memory = nullptr;
  const cudaError_t status =
      pooled ? cudaMallocAsync(&memory, bytes, cudaStreamLegacy) : cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();  // or the next launch would report it again
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    cudaMemGetInfo(&free_bytes, &total_bytes);
    throw std::runtime_error(gpu_memory_shortage(bytes, free_bytes, total_bytes));
  }
  require_cuda(status, "allocating memory");
  return {memory, [pooled, device = backend.device](void* address) {
            cudaSetDevice(device);
            pooled ? cudaFreeAsync(address, cudaStreamLegacy) : cudaFree(address);
          }};
}

struct Event {
  cudaEvent_t handle = nullptr;

  Event() { require_cuda(cudaEventCreate(&handle), "timing"); }
  ~Event() { cudaEventDestroy(handle); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
};

#else

/// Large blocks that were freed. The system clears fresh pages, which costs as much as most kernels do.
class SpareBlocks {
 public:
  /// Null if none fits. It then frees as much as is wanted, so that spares never add to the peak.
  std::shared_ptr<void> take(std::size_t& bytes) {
    const std::scoped_lock lock(mutex_);
    if (const auto fit = blocks_.lower_bound(bytes);
        fit != blocks_.end() && fit->first <= bytes + bytes / 4) {
      bytes = fit->first;
      return remove(fit);
    }
    for (const std::size_t before = bytes_; !blocks_.empty() && before - bytes_ < bytes;)
      remove(blocks_.begin());
    return nullptr;
  }

  void give(std::shared_ptr<void> block, std::size_t bytes) {
    constexpr std::size_t most_bytes = 300U << 20U;
    const std::scoped_lock lock(mutex_);
    blocks_.emplace(bytes, std::move(block));
    for (bytes_ += bytes; bytes_ > most_bytes;) remove(blocks_.begin());
  }

 private:
  using Blocks = std::multimap<std::size_t, std::shared_ptr<void> >;

  std::shared_ptr<void> remove(Blocks::iterator block) {
    bytes_ -= block->first;
    return std::move(blocks_.extract(block).mapped());
  }

  std::mutex mutex_;
  Blocks blocks_;
  std::size_t bytes_ = 0;
};

constexpr std::size_t vector_bytes = 64;  // a twin may load this far past the end

/// Not by aligned_alloc. It frees the block's margins, other objects settle there, and the next block of the
/// same size then no longer fits, so the heap of a long run grows without end.
std::shared_ptr<void> aligned_block(std::size_t bytes, std::size_t alignment_bytes) {
  std::size_t room_bytes = bytes + alignment_bytes;
  const std::shared_ptr<void> block(std::malloc(room_bytes), std::free);
  void* memory = block.get();
  if (memory == nullptr) throw std::bad_alloc();
  return {block, std::align(alignment_bytes, bytes, memory, room_bytes)};
}

std::shared_ptr<void> large_block(const Backend& backend, std::size_t bytes, Density density) {
  static SpareBlocks& spares = *new SpareBlocks;  // it outlives every static buffer
  std::size_t padded_bytes = ((bytes + vector_bytes) / huge_page_bytes + 1) * huge_page_bytes;
  std::shared_ptr<void> block = density == Density::dense ? spares.take(padded_bytes) : nullptr;
  if (!block) {
    block = aligned_block(padded_bytes, huge_page_bytes);
    use_huge_pages(backend, block.get(), padded_bytes / huge_page_bytes, density);
    if (density == Density::sparse) return block;
  }
  return {block.get(), [block, padded_bytes](void*) mutable { spares.give(std::move(block), padded_bytes); }};
}

std::shared_ptr<void> allocate(const Backend& backend, std::size_t bytes, Density density) {
  std::shared_ptr<void> memory = bytes < huge_page_bytes ? aligned_block(bytes + vector_bytes, vector_bytes)
                                                         : large_block(backend, bytes, density);
#ifdef FIRN_CHECKED
  std::memset(memory.get(), 0xFF, bytes);  // NaN or −1, so that reading what was never written shows
#endif
  return memory;
}

#endif

}  // namespace

#ifdef __CUDACC__
void require_cuda(cudaError_t status, const char* step) {
  if (status == cudaSuccess) return;
  const std::string failure = std::string("CUDA failed in ") + step + ": ";
  // Within a major version an older driver runs machine code, but cannot compile the toolkit's PTX.
  if (status == cudaErrorUnsupportedPtxVersion || status == cudaErrorCallRequiresNewerDriver)
    throw GpuLost(failure + old_driver_advice());
  if (status == cudaErrorInitializationError) throw GpuLost(failure + std::string(forked_advice));
  throw GpuLost(failure + cudaGetErrorString(status) +
                (status == cudaErrorNoKernelImageForDevice
                     ? "; build for every GPU with ./dev install, or pass `backend` cpu"
                     : "; try another GPU, or pass `backend` cpu"));
}
#endif

std::shared_ptr<void> allocate_bytes(const Backend& backend, std::size_t bytes, Density density) {
  std::shared_ptr<void> memory = allocate(backend, bytes, density);
  if (!backend.meter || !memory) return memory;
  backend.meter->allocated(memory.get(), bytes);
  return {memory.get(), [memory, meter = backend.meter](void* address) { meter->freed(address); }};
}

void copy_bytes(const Backend& backend, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  if (backend.meter) backend.meter->copied();
#ifdef __CUDACC__
  require_cuda(cudaSetDevice(backend.device), "choosing the device");
  require_cuda(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "a copy, or a kernel before it");
#else
  std::memcpy(to, from, bytes);
#endif
}

void wait_for_kernels([[maybe_unused]] const Backend& backend) {
#ifdef __CUDACC__
  require_cuda(cudaSetDevice(backend.device), "choosing the device");
  require_cuda(cudaDeviceSynchronize(), "a kernel");
#endif
}

double busy_seconds([[maybe_unused]] const Backend& backend, const std::function<void()>& work) {
#ifdef __CUDACC__
  wait_for_kernels(backend);
  const Event start;
  const Event stop;
  require_cuda(cudaEventRecord(start.handle), "timing");
  work();
  require_cuda(cudaEventRecord(stop.handle), "timing");
  require_cuda(cudaEventSynchronize(stop.handle), "a kernel");
  float milliseconds = 0;
  require_cuda(cudaEventElapsedTime(&milliseconds, start.handle, stop.handle), "timing");
  return milliseconds / 1e3;
#else
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
#endif
}

}  // namespace firn::FIRN_TARGET
