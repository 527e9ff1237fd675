// The snow model, fitted to each frame, for the ground that the camera cannot see.
#pragma once

#include "host/measure/photo_snow.hpp"
#include "host/series/series_view.hpp"

namespace firn {

struct Assimilation {
  std::vector<float> trial_snowlines_m;
  /// For each node, the snowline at which it melts out. Snow lies where that is above the fitted one.
  std::vector<float> melt_out_m;
  Buffer<float> of_places_m;

  Assimilation(const Winter& winter, const MeltModel& melt, const SeriesView& series, const Backend& backend);

  /// `cells` has a class for each of the view's places.
  [[nodiscard]] PhotoSnowline fit(std::span<const SurfaceClass> cells, const Backend& backend) const;
};

}  // namespace firn
