// The sweep of silhouettes, on vectors of neighbouring bearings.
#include "cuda/fit/silhouette_sweeper.cuh"
#include "cuda/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cuda/simd/silhouettes.cpp"
#include <hwy/foreach_target.h>

#include "cuda/simd/many_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace firn::on_cpu::HWY_NAMESPACE {

#include "cuda/fit/silhouette_sweeper.inl"

FIRN_VECTOR_LOOP(SilhouetteSweeper)

}  // namespace firn::on_cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firn::on_cpu {
FIRN_VECTOR_DISPATCH(SilhouetteSweeper)
}  // namespace firn::on_cpu
#endif
