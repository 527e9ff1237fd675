#pragma once

#ifdef __CUDACC__
#include <cuda/atomic>
#else
#include <atomic>
#endif

#include "cuda/core/kernel.cuh"

namespace firn::FIRN_TARGET {

/// Decrements a counter and returns what is left. The thread that reaches zero sees all that the other
/// threads wrote before their own decrements.
FIRN_KERNEL int count_down(int& counter) {
#ifdef __CUDACC__
  return cuda::atomic_ref<int, cuda::thread_scope_device>(counter).fetch_sub(1, cuda::memory_order_acq_rel) -
         1;
#else
  return std::atomic_ref<int>(counter).fetch_sub(1, std::memory_order_acq_rel) - 1;
#endif
}

/// Returns the count before. It orders no other access.
template <class Integer>
FIRN_KERNEL Integer add_to(Integer& counter, Integer amount) {
#ifdef __CUDACC__
  return atomicAdd(&counter, amount);
#else
  return std::atomic_ref<Integer>(counter).fetch_add(amount, std::memory_order_relaxed);
#endif
}

}  // namespace firn::FIRN_TARGET
