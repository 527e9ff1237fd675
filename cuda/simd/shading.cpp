// Shading, on vectors.
#include "cuda/light/shading_model.cuh"
#include "cuda/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cuda/simd/shading.cpp"
#include <hwy/foreach_target.h>

#include "cuda/simd/many_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace firn::on_cpu::HWY_NAMESPACE {

// Each builds on those before it.
// clang-format off
#include "cuda/core/random.inl"
#include "cuda/air/haze.inl"
#include "cuda/air/tables.inl"
#include "cuda/cast/rays.inl"
#include "cuda/cast/sun.inl"
#include "cuda/light/appearance.inl"
#include "cuda/light/detail.inl"
#include "cuda/light/ground_look.inl"
#include "cuda/light/shading_model.inl"
// clang-format on

FIRN_VECTOR_LOOP(PhysicalShader)
FIRN_VECTOR_LOOP(ShadingTermWriter)
FIRN_VECTOR_LOOP(Sketcher)

}  // namespace firn::on_cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firn::on_cpu {
FIRN_VECTOR_DISPATCH(PhysicalShader)
FIRN_VECTOR_DISPATCH(ShadingTermWriter)
FIRN_VECTOR_DISPATCH(Sketcher)
}  // namespace firn::on_cpu
#endif
