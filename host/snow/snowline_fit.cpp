#include "host/snow/snowline_fit.hpp"

#include <algorithm>

#include "cuda/core/algorithms.hpp"
#include "host/snow/climate.hpp"

namespace firn {

std::size_t ScoreCurve::best() const {
  const double most = std::ranges::max(scores, {}, &Confusion::mcc).mcc();
  std::vector<std::size_t> equals;
  for (std::size_t step = 0; step < scores.size(); ++step) {
    if (scores[step].mcc() == most) equals.push_back(step);
  }
  return equals[equals.size() / 2];
}

std::vector<float> trial_snowlines_m(const SnowGrids& ground, const Backend& backend) {
  constexpr int step_m = 10;
  constexpr int margin_m =
      1500;  // sunny slopes melt far above the snowline, and shaded drifts last far below
  const Census heights_m = take_census(backend, ground.terrain.height_m);
  const int lowest_m = std::max(static_cast<int>(lowest_snowline_m),
                                floor_to_int(heights_m.lowest / step_m) * step_m - margin_m);
  const int highest_m = std::min(9000, floor_to_int(heights_m.highest) + margin_m);
  std::vector<float> snowlines_m;
  for (int snowline_m = lowest_m; snowline_m <= highest_m; snowline_m += step_m)
    snowlines_m.push_back(static_cast<float>(snowline_m));
  return snowlines_m;
}

Buffer<float> melt_out_snowlines_m(const Winter& winter, const SeasonOptions& season,
                                   const std::vector<float>& snowlines_m, const Backend& backend) {
  std::vector<Season> seasons;
  for (const float snowline_m : snowlines_m) seasons.push_back(season_at(snowline_m, season, winter.grids));
  return melt_out_snowlines(backend, winter.grids.terrain, winter.snow, winter.grids.cover,
                            model_on(winter.grids, winter.model), season.melt, seasons);
}

ScoreCurve sweep_snowlines(const Winter& winter, const SeasonOptions& season, const Buffer<Sightings>& seen,
                           const std::vector<float>& snowlines_m, const Backend& backend) {
  return {snowlines_m, score_thresholds(backend, melt_out_snowlines_m(winter, season, snowlines_m, backend),
                                        seen, snowlines_m)};
}

}  // namespace firn
