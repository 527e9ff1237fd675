#include "host/series/assimilation.hpp"

#include "host/snow/climate.hpp"

namespace firn {

SeasonOptions season_of_frame(SeasonOptions season, std::chrono::year_month_day date, LatLon place) {
  constexpr double steps = 12;
  if (!season.summer) season.summer = std::round(steps * summer_by_date(place.lat_deg, date)) / steps;
  return season;
}

Assimilation::Assimilation(const Winter& winter, const SeasonOptions& season, const SeriesView& series,
                           const Backend& backend)
    : trial_snowlines_m(firn::trial_snowlines_m(winter.grids, backend)),
      summer(season.summer.value()),
      melt_out_m(melt_out_snowlines_m(winter, season, trial_snowlines_m, backend).read()) {
  std::vector<float> in_view_m;
  for (const SeenPlace& place : series.places) in_view_m.push_back(melt_out_m[place.node]);
  of_places_m = {backend, in_view_m};
}

PhotoSnowline Assimilation::fit(std::span<const SurfaceClass> cells, const Backend& backend) const {
  std::vector<Sightings> seen;
  for (const SurfaceClass kind : cells)
    seen.push_back({snow_in(kind) == 1 ? 1U : 0U, snow_in(kind) == 0 ? 1U : 0U});
  return best_snowline(
      {trial_snowlines_m, score_thresholds(backend, of_places_m, {backend, seen}, trial_snowlines_m)},
      trial_snowlines_m.front());
}

}  // namespace firn
