// The twin of SegmentBounder.
#include <algorithm>

#include "cuda/cast/horizon_bounds.cuh"
#include "cuda/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cuda/simd/segment_bounder.cpp"
#include <hwy/foreach_target.h>

#include "cuda/simd/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace firn::on_cpu::HWY_NAMESPACE {

/// Lanes are nodes along a row.
HWY_INLINE Relief relief_of(const NodeBox& box, View<const float> height_m) {
  Floats highest_m = all(-infinity);
  Mask rough = hn::FirstN(floats, 0);
  for (int column = 0; column < box.columns; column += lanes) {
    const Floats left = hn::Iota(floats, static_cast<float>(column + 1));
    const Mask inside = left <= all(static_cast<float>(box.columns));
    const Mask paired = left < all(static_cast<float>(box.columns));
    const float* node = &height_m[box.first + column];
    Floats below_m = load(*node);
    Floats top_m = all(-infinity);
    Mask even_across = paired;
    Mask even_up = inside;
    for (int row = 0; row < box.rows; ++row, node += box.row_length) {
      const Floats here_m = load(*node);
      top_m = larger(top_m, here_m);
      even_across = And(even_across, Abs(here_m - load(node[1])) <= all(box.step_m));
      even_up = And(even_up, Abs(here_m - below_m) <= all(box.step_m));
      below_m = here_m;
    }
    highest_m = pick(inside, larger(highest_m, top_m), highest_m);
    rough = Or(rough, Or(Xor(even_across, paired), Xor(even_up, inside)));
  }
  return {GetLane(hn::MaxOfLanes(floats, highest_m)), any(rough)};
}

HWY_FLATTEN void bound_segments(const SegmentBounder& given, int begin, int end) {
  const SegmentBounder bounder = given;
  constexpr int block = Fan::segments_per_block;
  for (int run = begin / block; run * block < end; ++run) {
    const int wedge = run % bounder.wedges.size();
    const int first = run / bounder.wedges.size() * block;
    // Waiting for memory is most of the cost, so a whole block's ground is asked for at once.
    NodeBox boxes[block];
    for (int along = 0; along < block; ++along) {
      const NodeBox& box = boxes[along] =
          bounder.box_of(bounder.wedges[wedge], bounder.segments[first + along]);
      for (int row = 0; row < box.rows; ++row) {
        hwy::Prefetch(&bounder.height_m[box.first + row * box.row_length]);
        hwy::Prefetch(&bounder.height_m[box.first + row * box.row_length + box.columns - 1]);
      }
    }
    for (int along = std::max(0, begin - run * block); along < std::min(block, end - run * block); ++along)
      bounder.record(wedge, first + along, relief_of(boxes[along], bounder.height_m), boxes[along].clipped);
  }
}

}  // namespace firn::on_cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firn::on_cpu {
HWY_EXPORT(bound_segments);
FIRN_TWIN(SegmentBounder) { HWY_DYNAMIC_DISPATCH(bound_segments)(kernel, begin, end); }
}  // namespace firn::on_cpu
#endif
