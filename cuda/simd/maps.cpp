// The kernels of a map's layers, on vectors.
#include "cuda/maps/layer_reader.cuh"
#include "cuda/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cuda/simd/maps.cpp"
#include <hwy/foreach_target.h>

#include "cuda/simd/many_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace firn::on_cpu::HWY_NAMESPACE {

// Each builds on those before it.
// clang-format off
#include "cuda/cast/sun.inl"
#include "cuda/terrain/fields.inl"
#include "cuda/maps/cells.inl"
#include "cuda/maps/layer_reader.inl"
// clang-format on

FIRN_VECTOR_LOOP(HornDifferencer)
FIRN_VECTOR_LOOP(LayerReader)

}  // namespace firn::on_cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firn::on_cpu {
FIRN_VECTOR_DISPATCH(HornDifferencer)
FIRN_VECTOR_DISPATCH(LayerReader)
}  // namespace firn::on_cpu
#endif
