// The snowline and the scale that best explain surveyed depths, and the wind that best explains any
// observation.
#pragma once

#include "cuda/snow/depths.hpp"
#include "host/snow/snowline_fit.hpp"

namespace firn {

/// The model's depths against `observed_m`, which is a field over the winter's first grid.
PairSums compare_depths(const Winter& winter, const SeasonOptions& season, const Buffer<float>& observed_m,
                        const Backend& backend);

struct DepthSnowline {
  double snowline_m;
  /// False if any snowline that melts nothing does as well, as in midwinter.
  bool is_determined;
};

/// By least squares, with the depth's scale left free.
DepthSnowline fit_depth_snowline(const Winter& winter, const SeasonOptions& season,
                                 const Buffer<float>& observed_m, const Backend& backend);

struct FittedWind {
  Winter winter;
  double score_range;  ///< from the worst bearing to the best
};

/// Tries bearings 30° apart, and then narrows in to 5°.
FittedWind fit_wind(const Winter& winter, const std::function<double(const Winter&)>& score,
                    const Backend& backend, Report& report);

}  // namespace firn
