// The twins of HorizonGatherer and ExposureAdder.
#include "cuda/light/exposure_adder.cuh"

#include "cuda/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cuda/simd/exposure_adder.cpp"
#include <hwy/foreach_target.h>

#include "cuda/simd/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace firn::on_cpu::HWY_NAMESPACE {

HWY_INLINE Floats swept_tangents(const SweptHorizon& horizon, const Node& node) {
  const SweepLines& lines = horizon.lines;
  const int major = lines.along_x ? node.column : node.row;
  const int minor = lines.along_x ? node.row : node.column;
  const float onward = lines.along_x ? (lines.backwards ? -1.0F : 1.0F) : 0.0F;
  const Floats shift =
      (all(static_cast<float>(lines.major_at(major))) + hn::Iota(floats, 0.0F) * all(onward)) *
      all(lines.drift);
  const Floats above = load(horizon.line_tangents[lines.slot(major, minor)]);
  const Floats below = load(horizon.line_tangents[lines.slot(major, minor - 1)]);
  const Floats between = mix(above, below, shift - Floor(shift));
  return pick(IsNaN(between), pick(IsNaN(above), below, above), between);
}

HWY_FLATTEN void gather_horizons(const HorizonGatherer& given, int begin, int end) {
  const HorizonGatherer gatherer = given;
  const Grid& grid = gatherer.ground.grid;
  for_vectors_in_rows(gatherer, grid.columns, begin, end, [&](int item) HWY_ATTR {
    const Node node(grid, item);
    const Floats swept = swept_tangents(gatherer.horizon, node);
    store(swept, gatherer.tangents[node.index]);
    for (unsigned left = bits_of(IsNaN(swept)); left != 0; left &= left - 1)
      gatherer(item + std::countr_zero(left));
  });
}

HWY_FLATTEN void add_exposure(const ExposureAdder& given, int begin, int end) {
  const ExposureAdder adder = given;
  const SweepLines& lines = adder.horizon.lines;
  const float* table = &adder.suns_above[adder.first_bin].season.x;
  const bool sunny = table[2] > 0;
  for_vectors_in_rows(adder, lines.grid.columns, begin, end, [&](int item) HWY_ATTR {
    const Node node(lines.grid, item);
    const Floats one = all(1.0F);
    Floats east;
    Floats north;
    hn::LoadInterleaved2(floats, &adder.gradients[item].x, east, north);
    const Floats upright = one / Sqrt(one + (east * east + north * north));
    const Floats slope = east * all(lines.bearing.x) + north * all(lines.bearing.y);
    const Floats tangent = larger(larger(all(0.0F), slope), swept_tangents(adder.horizon, node));
    const Floats elevation_rad = quick_atan(tangent);
    const Floats cosine_squared = one / (one + tangent * tangent);
    const auto add = [&](View<float> field, Floats light)
                         HWY_ATTR { store(load(field[node.index]) + light, field[node.index]); };
    add(adder.sky_view,
        all(adder.bearing_share) * upright *
            (cosine_squared - slope * (all(pi / 2) - elevation_rad - tangent * cosine_squared)));
    if (!sunny) return;
    const Ints entry =
        whole(elevation_rad * all(bins_per_rad) + all(0.5F)) * all(int{sizeof(SunsAbove) / sizeof(float)});
    const auto direct = [&](const float* sums) HWY_ATTR {
      const Pair level = gather_pairs(sums, entry);
      return upright * larger(all(0.0F), gather_pairs(sums + 2, entry).first -
                                             (east * level.first + north * level.second));
    };
    add(adder.insolation, direct(table));
    add(adder.spring_insolation, direct(table + offsetof(SunsAbove, spring) / sizeof(float)));
  });
}

}  // namespace firn::on_cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firn::on_cpu {
HWY_EXPORT(gather_horizons);
FIRN_TWIN(HorizonGatherer) { HWY_DYNAMIC_DISPATCH(gather_horizons)(kernel, begin, end); }
HWY_EXPORT(add_exposure);
FIRN_TWIN(ExposureAdder) { HWY_DYNAMIC_DISPATCH(add_exposure)(kernel, begin, end); }
}  // namespace firn::on_cpu
#endif
