#include <map>

#include "cuda/core/kernel.cuh"
#include "cuda/fit/shape_search.hpp"

namespace firn::FIRN_TARGET {
namespace {

constexpr int run = Matches::headings_per_run;

/// Items are steps of one table: the skyline at a pattern's steps, for two circles and a run, so that no
/// lookup wraps.
struct SkylineTabulator {
  View<const Crest> crests;
  int steps;
  int first;
  View<float> table_rad;

  FIRN_KERNEL void operator()(int item) const {
    const int bearings = crests.size() / crests_per_bearing;
    const long long scaled = static_cast<long long>((item + steps - steps / 2) % steps) * bearings;
    const auto left = static_cast<int>(scaled / steps);
    table_rad[first + item] = mix(crests[left * crests_per_bearing].elevation_rad,
                                  crests[(left + 1) % bearings * crests_per_bearing].elevation_rad,
                                  static_cast<float>(scaled % steps) / static_cast<float>(steps));
  }
};

struct PlacedPattern {
  Pattern pattern;
  int north;  ///< where bearing 0 is in the tables
  int first_run;
};

/// Items are runs of headings.
struct PatternMatcher {
  View<const PlacedPattern> placed;
  View<const BendGroup> groups;
  View<const float> table_rad;
  View<Match> matches;
  View<float> scores;

  FIRN_KERNEL void operator()(int item) const {
    int index = 0;
    for (int end = placed.size(); end - index > 1;) {
      const int middle = (index + end) / 2;
      (placed[middle].first_run <= item ? index : end) = middle;
    }
    const Pattern pattern = placed[index].pattern;
    const int first_step = (item - placed[index].first_run) * run;
    const int origin = placed[index].north + first_step;
    alignas(16) float score[run] = {};
    for (int group = pattern.first_group; group < pattern.first_group + pattern.groups; ++group) {
      alignas(16) float ratio[run];
      FIRN_UNROLL
      for (float& value : ratio) value = 1;
      for (const Bend bend : groups[group].bends) {
        FIRN_LANES
        for (int lane = 0; lane < run; ++lane) {
          const float middle_rad = table_rad[origin + bend.middle + lane];
          const float bend_rad = table_rad[origin + bend.before + lane] - middle_rad +
                                 (table_rad[origin + bend.after + lane] - middle_rad);
          ratio[lane] *= stray_share + bend.gain / (1 + square((bend_rad - bend.bend_rad) * bend.sharpness));
        }
      }
      const float weight = groups[group].weight;
      FIRN_LANES
      for (int lane = 0; lane < run; ++lane) score[lane] += weight * quick_log(ratio[lane]);
    }
    float best = -infinity;
    int best_step = first_step;
    FIRN_UNROLL
    for (int lane = 0; lane < run; ++lane) {
      if (first_step + lane >= pattern.steps || score[lane] <= best) continue;
      best = score[lane];
      best_step = first_step + lane;
    }
    matches[item] = {index, best_step};
    scores[item] = best + pattern.prior;
  }
};

}  // namespace

Matches match_patterns(const Backend& backend, const Buffer<Crest>& crests, const Patterns& patterns) {
  std::map<int, int> table_starts;  // by number of steps
  std::vector<PlacedPattern> placed;
  int table_size = 0;
  int runs = 0;
  for (const Pattern& pattern : patterns.patterns) {
    const auto [table, is_new] = table_starts.emplace(pattern.steps, table_size);
    if (is_new) table_size += 2 * pattern.steps + run;
    placed.push_back({pattern, table->second + pattern.steps / 2, runs});
    runs += divide_up(pattern.steps, run);
  }
  Buffer<float> table_rad(backend, table_size);
  for (const auto& [steps, first] : table_starts) {
    launch(backend, "tabulate skyline", 2 * steps + run, SkylineTabulator{crests, steps, first, table_rad});
  }
  const Buffer<PlacedPattern> placed_table(backend, placed);
  const Buffer<BendGroup> groups(backend, patterns.groups);
  Matches matches{{backend, static_cast<std::size_t>(runs)}, {backend, static_cast<std::size_t>(runs)}};
  launch(backend, "match patterns", runs,
         PatternMatcher{placed_table, groups, table_rad, matches.best, matches.scores});
  return matches;
}

}  // namespace firn::FIRN_TARGET
