// Qualifiers that vanish under the host compiler.
#pragma once

#ifdef __CUDACC__
#define FIRN_SHARED __host__ __device__ __forceinline__  // callable from kernels and from the host
#define FIRN_KERNEL __device__ __forceinline__           // callable from kernels only
#define FIRN_UNROLL _Pragma("unroll")
#define FIRN_LANES _Pragma("unroll")  // before a short loop whose turns are independent
#else
#define FIRN_SHARED inline
#define FIRN_KERNEL inline
#define FIRN_UNROLL
#define FIRN_LANES _Pragma("omp simd")
#endif
