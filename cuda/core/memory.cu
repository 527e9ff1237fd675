#include <sys/mman.h>

#include <cstring>
#include <new>

#include "cuda/core/kernel.cuh"

namespace firn::FIRN_TARGET {

#ifdef __CUDACC__

std::shared_ptr<void> allocate_bytes(const Backend& backend, std::size_t bytes) {
  require_cuda(cudaSetDevice(backend.device), "choosing the device");
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();  // or the next launch would report it again
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    cudaMemGetInfo(&free_bytes, &total_bytes);
    throw std::runtime_error(gpu_memory_shortage(bytes, free_bytes, total_bytes));
  }
  require_cuda(status, "allocating memory");
  return {memory, [](void* address) { cudaFree(address); }};
}

void copy_bytes(const Backend& backend, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  require_cuda(cudaSetDevice(backend.device), "choosing the device");
  require_cuda(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "a copy, or a kernel before it");
}

void wait_for_kernels(const Backend& backend) {
  require_cuda(cudaSetDevice(backend.device), "choosing the device");
  require_cuda(cudaDeviceSynchronize(), "a kernel");
}

#else

std::shared_ptr<void> allocate_bytes(const Backend& /*backend*/, std::size_t bytes) {
  // Huge pages: with small ones, first touching a picture's buffer costs as much as casting it.
  constexpr std::size_t huge_page_bytes = 2U << 20U;
  const bool large = bytes >= huge_page_bytes;
  const std::size_t alignment = large ? huge_page_bytes : 64;
  const std::size_t padded_bytes = (bytes / alignment + 1) * alignment;
  void* memory = std::aligned_alloc(alignment, padded_bytes);
  if (memory == nullptr) throw std::bad_alloc();
  if (large) madvise(memory, padded_bytes, MADV_HUGEPAGE);
#ifdef FIRN_CHECKED
  std::memset(memory, 0xFF, bytes);  // NaN or −1, so that reading what was never written shows
#endif
  return {memory, std::free};
}

void copy_bytes(const Backend& /*backend*/, void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) std::memcpy(to, from, bytes);
}

void wait_for_kernels(const Backend& /*backend*/) {}

#endif

}  // namespace firn::FIRN_TARGET
