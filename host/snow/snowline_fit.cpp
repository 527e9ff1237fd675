#include "host/snow/snowline_fit.hpp"

#include <algorithm>

#include "cuda/core/algorithms.hpp"

namespace firn {

std::size_t ScoreCurve::best() const {
  const double most = std::ranges::max(scores, {}, &Confusion::mcc).mcc();
  std::vector<std::size_t> equals;
  for (std::size_t step = 0; step < scores.size(); ++step) {
    if (scores[step].mcc() == most) equals.push_back(step);
  }
  return equals[equals.size() / 2];
}

std::vector<float> trial_snowlines_m(const Groundwork& ground, const Backend& backend) {
  constexpr int step_m = 10;
  constexpr int margin_m =
      1500;  // sunny slopes melt far above the snowline, and shaded drifts last far below
  const Census heights_m = take_census(backend, ground.terrain.height_m);
  const int lowest_m = std::max(-500, floor_to_int(heights_m.lowest / step_m) * step_m - margin_m);
  const int highest_m = std::min(9000, floor_to_int(heights_m.highest) + margin_m);
  std::vector<float> snowlines_m;
  for (int snowline_m = lowest_m; snowline_m <= highest_m; snowline_m += step_m)
    snowlines_m.push_back(static_cast<float>(snowline_m));
  return snowlines_m;
}

ScoreCurve sweep_snowlines(const Scene& scene, const Groundwork& ground, const PreparedSnow& winter,
                           const Buffer<Sightings>& seen, const std::vector<float>& snowlines_m,
                           const Context& context) {
  return context.timed("snow_sweep", [&] {
    std::vector<Season> seasons;
    for (const float snowline_m : snowlines_m) seasons.push_back(season_of(snowline_m, scene, ground));
    const Buffer<float> melt_out_m = melt_out_snowlines(context.backend, ground.terrain, winter, ground.cover,
                                                        scene.snow, scene.melt, seasons);
    return ScoreCurve{snowlines_m, score_thresholds(context.backend, melt_out_m, seen, snowlines_m)};
  });
}

Json describe_score(const Confusion& score) {
  return {{"mcc", rounded(score.mcc(), 4)}, {"iou", rounded(score.iou(), 4)}};
}

Json describe_best(const ScoreCurve& curve) {
  Json json{{"snowline_m", curve.best_m()}};
  json.update(describe_score(curve.best_score()));
  return json;
}

}  // namespace firn
