// Cloud and fog, on vectors.
#include "cuda/simd/targets.hpp"
#include "cuda/weather/veils.cuh"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cuda/simd/weather.cpp"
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
#include "cuda/terrain/fields.inl"
#include "cuda/weather/clouds.inl"
#include "cuda/weather/veil_drawer.inl"
#include "cuda/weather/veil_tracer.inl"
// clang-format on

FIRN_VECTOR_LOOP(CloudLighter)
FIRN_VECTOR_LOOP(CloudShadowCaster)
FIRN_VECTOR_LOOP(VeilTracer)
FIRN_VECTOR_LOOP(VeilDrawer)

}  // namespace firn::on_cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firn::on_cpu {
FIRN_VECTOR_DISPATCH(CloudLighter)
FIRN_VECTOR_DISPATCH(CloudShadowCaster)
FIRN_VECTOR_DISPATCH(VeilTracer)
FIRN_VECTOR_DISPATCH(VeilDrawer)
}  // namespace firn::on_cpu
#endif
