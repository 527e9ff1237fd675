// Slides a photo's skyline round the terrain's. Both are compared by their bends, the second differences of
// elevation over several spans, which pitch and a little roll leave alone: those two need no search.
#pragma once

#include <vector>

#include "cuda/fit/silhouettes.hpp"

namespace firn {

/// The share of a traced skyline's bends that may be cloud, trees or a wrong trace.
inline constexpr float stray_share = 0.3F;

/// One bend of the photo's skyline. With the terrain's bend b at the same three bearings, it is
/// stray_share + gain / (1 + (sharpness × (b − bend_rad))²) times as likely as by chance.
struct Bend {
  int before = 0;  ///< steps from the heading
  int middle = 0;
  int after = 0;
  float bend_rad = 0;
  float sharpness = 0;
  float gain = 0;  ///< at most 1,000
};

/// Bends that share a weight, so that one logarithm serves them all. Spare ones have no sharpness, and a gain
/// of 1 − stray_share.
struct BendGroup {
  static constexpr int size = 8;
  Bend bends[size];
  float weight = 0;
};

/// A skyline as one lens and roll would see it. It is tried at `steps` equal headings round the circle.
struct Pattern {
  int steps = 0;
  int first_group = 0;
  int groups = 0;
  float prior = 0;           ///< added to its scores
  int screening_groups = 0;  ///< the first ones, whose bends are a sample of all
  float screening_prior = 0;
};

struct Patterns {
  std::vector<Pattern> patterns;
  std::vector<BendGroup> groups;
};

/// A pattern's headings are taken in runs, and only the best of each run is kept.
inline constexpr int headings_per_run = 32;

struct Match {
  int pattern = 0;
  int step = 0;
  float score = 0;  ///< the weighted logarithm of the likelihood ratio, plus the prior
};

/// For each panorama, the best heading of each run that was scored.
struct Matches {
  int panoramas = 1;
  Buffer<Match> best;
  Buffer<float> scores;  ///< those of `best`
};

/// `crests` holds `panoramas` equal sweeps of the whole circle from bearing 0. Bends may reach half a circle
/// from the heading. With `screened_runs` of 0, every run of each pattern in turn is scored. Otherwise only
/// so many of each panorama are: those that the screening groups score best.
FIRN_STAGE(match_patterns, Matches(const Backend&, const Buffer<Crest>& crests, int panoramas,
                                   const Patterns&, int screened_runs));

/// For each panorama in turn its `count` best matches, or all if it has fewer; best first.
FIRN_STAGE(best_matches, std::vector<Match>(const Backend&, const Matches&, int count));

}  // namespace firn
