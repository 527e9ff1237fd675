#include "host/snow/depth_fit.hpp"

namespace firn {

PairSums compare_depths(const Winter& winter, const SeasonOptions& season, const Buffer<float>& observed_m,
                        const Backend& backend) {
  const SnowGrids& grids = winter.grids;
  const SnowPack pack =
      apply_melt(backend, grids.terrain, winter.snow, grids.cover, model_on(grids, winter.model), season.melt,
                 season_at(season.snowline_m.value(), season, grids), PackFields::all);
  return sum_pairs(backend, pack.depth_m.slice(0, observed_m.size()), observed_m);
}

DepthSnowline fit_depth_snowline(const Winter& winter, const SeasonOptions& season,
                                 const Buffer<float>& observed_m, const Backend& backend) {
  constexpr double same_error = 1.001;
  const std::vector<float> trials_m = trial_snowlines_m(winter.grids, backend);
  std::map<int, double> errors_m;
  int best = 0;
  const auto try_at = [&](int trial) {
    if (trial < 0 || trial >= std::ssize(trials_m) || errors_m.contains(trial)) return;
    const PairSums sums = compare_depths(winter, at_snowline(season, trials_m[trial]), observed_m, backend);
    errors_m[trial] = sums.rms_error(sums.best_scale());
    if (errors_m[trial] < errors_m[best]) best = trial;
  };
  constexpr int first_step = 16;
  for (int trial = 0; trial < std::ssize(trials_m); trial += first_step) try_at(trial);
  for (int step = first_step / 2; step > 0; step /= 2) {
    for (const int trial : {best - step, best + step}) try_at(trial);
  }
  return {trials_m[best], errors_m[0] > same_error * errors_m[best]};
}

FittedWind fit_wind(const Winter& winter, const std::function<double(const Winter&)>& score,
                    const Backend& backend, Report& report) {
  constexpr int first_step_deg = 30;
  Winter best = winter;
  double most = -infinity;
  double least = infinity;
  int tried = 0;
  const auto try_from = [&](float bearing_deg) {
    SnowModel model = winter.model;
    model.wind_from_deg = std::fmod(bearing_deg + 360, 360.0F);
    const Winter blown = with_model(winter, model, backend);
    const double own = score(blown);
    if (own > most) std::tie(best, most) = std::pair(blown, own);
    least = smaller(least, own);
    report.count(++tried, 360 / first_step_deg + 6, "winds");
  };
  for (int bearing_deg = 0; bearing_deg < 360; bearing_deg += first_step_deg)
    try_from(static_cast<float>(bearing_deg));
  for (const float step_deg : {15.0F, 10.0F, 5.0F}) {
    const float middle_deg = best.model.wind_from_deg;
    for (const float bearing_deg : {middle_deg - step_deg, middle_deg + step_deg}) try_from(bearing_deg);
  }
  return {best, most - least};
}

}  // namespace firn
