// The snowline that best explains observed snow.
#pragma once

#include "cuda/snow/score.hpp"
#include "host/io/json.hpp"
#include "host/snow/winter.hpp"

namespace firn {

/// Scores against a threshold of height.
struct ScoreCurve {
  std::vector<float> heights_m;
  std::vector<Confusion> scores;

  /// By MCC; the middle one of equals.
  [[nodiscard]] std::size_t best() const;
  [[nodiscard]] float best_m() const { return heights_m[best()]; }
  [[nodiscard]] const Confusion& best_score() const { return scores[best()]; }
};

/// Every 10 m, from well below the terrain to well above it.
std::vector<float> trial_snowlines_m(const Groundwork& ground, const Backend& backend);

/// `seen` is a field over the ground's grids.
ScoreCurve sweep_snowlines(const Scene& scene, const Groundwork& ground, const PreparedSnow& winter,
                           const Buffer<Sightings>& seen, const std::vector<float>& snowlines_m,
                           const Context& context);

Json describe_score(const Confusion& score);
/// With the threshold, as a baseline is reported.
Json describe_best(const ScoreCurve& curve);

}  // namespace firn
