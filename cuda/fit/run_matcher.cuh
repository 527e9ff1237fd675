// Scores a pattern's bends at many headings.
#pragma once

#include "cuda/core/batch.cuh"
#include "cuda/core/lane_kernel.cuh"
#include "cuda/core/ranking.hpp"
#include "cuda/fit/shape_search.hpp"

namespace firn::FIRN_TARGET {

struct PlacedPattern {
  Pattern pattern;
  int north;       ///< where bearing 0 is in a panorama's tables
  int first_item;  ///< of a launch, within a panorama
  int first_heading;
};

struct BendScorer {
  View<const BendGroup> groups;
  View<const float> table_rad;
  int entries;  ///< for each panorama
};

#include "cuda/fit/bend_scorer.inl"

struct HeadingRun {
  int panorama;
  int pattern;
  int first_step;
};

/// A launch whose items are runs of headings within panoramas.
struct RunMatches {
  View<const PlacedPattern> placed;
  View<const Ranked> chosen;  ///< each item's run; empty if they are all taken in turn
  int runs;                   ///< for each panorama
  View<Match> best;
  View<float> scores;

  [[nodiscard]] FIRN_KERNEL HeadingRun run_of(int item) const {
    const int run = chosen.size() > 0 ? chosen[item].index : item % runs;
    const int pattern = part_holding(placed, run);
    return {item / runs, pattern, (run - placed[pattern].first_item) * headings_per_run};
  }

  /// `score_run(pattern, panorama, first step, scores)` fills in the run's scores.
  template <class ScoreRun>
  FIRN_KERNEL void keep_best(int item, const ScoreRun& score_run) const {
    const auto [panorama, index, first_step] = run_of(item);
    const PlacedPattern own = placed[index];
    alignas(16) float score[headings_per_run] = {};
    score_run(own, panorama, first_step, score);
    Match match{index, first_step, -infinity};
    FIRN_UNROLL
    for (int lane = 0; lane < headings_per_run; ++lane) {
      if (first_step + lane < own.pattern.steps && score[lane] > match.score)
        match = {index, first_step + lane, score[lane]};
    }
    match.score += own.pattern.prior;
    best[item] = match;
    scores[item] = match.score;
  }
};

/// The CPU scores a run's headings side by side, in its vectors.
struct RunMatcher {
  BendScorer scorer;
  RunMatches matches;

  FIRN_KERNEL void operator()(int item) const {
    matches.keep_best(item, [&](const PlacedPattern& placed, int panorama, int first_step, auto& score) {
      score_bends<1>(scorer, placed, panorama, first_step, score);
    });
  }
};
FIRN_TWIN(RunMatcher);

}  // namespace firn::FIRN_TARGET
