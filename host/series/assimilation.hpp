// The snow model, fitted to each frame, for the ground that the camera cannot see.
#pragma once

#include "host/measure/photo_snow.hpp"
#include "host/series/series_view.hpp"

namespace firn {

struct Assimilation {
  std::vector<float> trial_snowlines_m;
  double summer;
  /// For each node, the snowline at which it melts out. Snow lies where that is above the fitted one.
  std::vector<float> melt_out_m;
  Buffer<float> of_places_m;

  /// For the frames whose `season_of_frame` is this one.
  Assimilation(const Winter& winter, const SeasonOptions& season, const SeriesView& series,
               const Backend& backend);

  /// `cells` has a class for each of the view's places.
  [[nodiscard]] PhotoSnowline fit(std::span<const SurfaceClass> cells, const Backend& backend) const;
};

/// With `summer` from the frame's date unless it is given, in steps, so that many frames share a melt.
SeasonOptions season_of_frame(SeasonOptions season, std::chrono::year_month_day date, LatLon place);

}  // namespace firn
