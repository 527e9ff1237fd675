// The kernels of maps, on vectors.
#include "cuda/maps/layer_reader.cuh"
#include "cuda/maps/patch_sampler.cuh"
#include "cuda/maps/seen_cells.cuh"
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
#include "cuda/cast/turns.inl"
#include "cuda/terrain/fields.inl"
#include "cuda/maps/cells.inl"
#include "cuda/maps/layer_reader.inl"
#include "cuda/maps/ring_surface.inl"
#include "cuda/maps/sight.inl"
#include "cuda/maps/seen_cells.inl"
#include "cuda/maps/patch_sampler.inl"
// clang-format on

FIRN_VECTOR_LOOP(HornDifferencer)
FIRN_VECTOR_LOOP(LayerReader)
FIRN_VECTOR_LOOP(SightStretcher)
FIRN_VECTOR_LOOP(ViewshedFinder)
FIRN_VECTOR_LOOP(CellProjector)
FIRN_VECTOR_LOOP(ColourSampler)
FIRN_VECTOR_LOOP(ValueSampler)

}  // namespace firn::on_cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firn::on_cpu {
FIRN_VECTOR_DISPATCH(HornDifferencer)
FIRN_VECTOR_DISPATCH(LayerReader)
FIRN_VECTOR_DISPATCH(SightStretcher)
FIRN_VECTOR_DISPATCH(ViewshedFinder)
FIRN_VECTOR_DISPATCH(CellProjector)
FIRN_VECTOR_DISPATCH(ColourSampler)
FIRN_VECTOR_DISPATCH(ValueSampler)
}  // namespace firn::on_cpu
#endif
