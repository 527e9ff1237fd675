// The twin of ShelterFinder.
#include "cuda/snow/shelter_finder.cuh"

#include "cuda/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cuda/simd/shelter_finder.cpp"
#include <hwy/foreach_target.h>

#include "cuda/simd/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace firn::on_cpu::HWY_NAMESPACE {

HWY_FLATTEN void find_shelter(const ShelterFinder& given, int begin, int end) {
  const ShelterFinder finder = given;
  for_vectors_in_rows(finder, finder.grid.columns, begin, end, [&](int item) HWY_ATTR {
    const Node node(finder.grid, item);
    const float* here = &finder.padded_m[finder.padded_index(node)];
    Floats sum_rad = all(0.0F);
    Floats bearings = all(0.0F);
    for (int first = 0; first < finder.probes.size(); first += finder.probes_per_bearing) {
      Floats steepest = all(-infinity);
      for (int along = 0; along < finder.probes_per_bearing; ++along) {
        const Probe& probe = finder.probes[first + along];
        const float* lower = here + probe.offset;
        const float* upper = lower + probe.next_row;
        const Floats there_m =
            mix(mix(load(*lower), load(lower[probe.next_column]), all(probe.share.x)),
                mix(load(*upper), load(upper[probe.next_column]), all(probe.share.x)), all(probe.share.y));
        steepest = larger(steepest, (there_m - load(*here)) * all(probe.per_m));
      }
      const Mask found = steepest > all(-infinity);
      sum_rad = sum_rad + IfThenElseZero(found, quick_atan(steepest));
      bearings = bearings + IfThenElseZero(found, all(1.0F));
    }
    store(sum_rad / (larger(all(1.0F), bearings) * all(rad_per_deg)), finder.shelter_deg[node.index]);
  });
}

}  // namespace firn::on_cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firn::on_cpu {
HWY_EXPORT(find_shelter);
FIRN_TWIN(ShelterFinder) { HWY_DYNAMIC_DISPATCH(find_shelter)(kernel, begin, end); }
}  // namespace firn::on_cpu
#endif
