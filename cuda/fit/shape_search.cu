#include <map>

#include "cuda/fit/run_matcher.cuh"

namespace firn::FIRN_TARGET {
namespace {

/// A GPU's thread scores headings that are a warp apart, so that a warp reads neighbouring values.
constexpr int warp = 32;
constexpr int headings_per_thread = 16;
constexpr int headings_per_warp = warp * headings_per_thread;

/// The skyline at a pattern's steps, for two circles and a margin, so that no lookup wraps.
struct SkylineTable {
  int first_item;
  int steps;
};

/// Items are stretches of the entries of all tables, within panoramas. On a GPU a warp takes such a stretch.
struct SkylineTabulator {
  static constexpr int stretch = this_target == Target::cuda ? 1 : warp;

  View<const Crest> crests;
  int bearings;
  View<const SkylineTable> tables;
  int entries;  ///< for each panorama
  View<float> table_rad;

  FIRN_KERNEL void operator()(int item) const {
    const int first = item * stretch / entries * bearings;
    const int entry = item * stretch % entries;
    const SkylineTable table = tables[part_holding(tables, entry)];
    const int steps = table.steps;
    const auto scaled =
        static_cast<long long>((entry - table.first_item + steps - steps / 2) % steps) * bearings;
    auto left = static_cast<int>(scaled / steps);
    auto rest = static_cast<int>(scaled % steps);
    for (int within = 0; within < stretch; ++within) {
      const int right = left + 1 < bearings ? left + 1 : 0;
      table_rad[item * stretch + within] = mix(crests[(first + left) * crests_per_bearing].elevation_rad,
                                               crests[(first + right) * crests_per_bearing].elevation_rad,
                                               static_cast<float>(rest) / static_cast<float>(steps));
      rest += bearings % steps;
      left += bearings / steps + (rest < steps ? 0 : 1);
      rest -= rest < steps ? 0 : steps;
      left -= left < bearings ? 0 : bearings;
    }
  }
};

/// Items are the threads of warps, within panoramas.
struct HeadingScorer {
  BendScorer scorer;
  View<const PlacedPattern> placed;
  int headings;  ///< for each panorama
  View<float> heading_scores;

  FIRN_KERNEL void operator()(int item) const {
    const int threads = headings / headings_per_thread;
    const PlacedPattern own = placed[part_holding(placed, item % threads)];
    const int first_step = (item % threads - own.first_item) / warp * headings_per_warp + item % warp;
    alignas(16) float score[headings_per_thread] = {};
    score_bends<warp>(scorer, own, item / threads, first_step, score);
    FIRN_UNROLL
    for (int lane = 0; lane < headings_per_thread; ++lane)
      heading_scores[item / threads * headings + own.first_heading + first_step + lane * warp] = score[lane];
  }
};

/// Items are the headings of the chosen runs, each of which is a warp.
struct ChosenRunScorer {
  BendScorer scorer;
  RunMatches matches;
  View<float> heading_scores;

  FIRN_KERNEL void operator()(int item) const {
    const HeadingRun run = matches.run_of(item / headings_per_run);
    float score[1] = {};
    score_bends<1>(scorer, matches.placed[run.pattern], run.panorama,
                   run.first_step + item % headings_per_run, score);
    heading_scores[item] = score[0];
  }
};

struct RunPicker {
  View<const float> heading_scores;
  int headings;
  RunMatches matches;

  FIRN_KERNEL void operator()(int item) const {
    matches.keep_best(item, [&](const PlacedPattern& placed, int panorama, int first_step, auto& score) {
      const int first = matches.chosen.size() > 0 ? item * headings_per_run
                                                  : panorama * headings + placed.first_heading + first_step;
      FIRN_UNROLL
      for (int lane = 0; lane < headings_per_run; ++lane) score[lane] = heading_scores[first + lane];
    });
  }
};

struct WinnerGatherer {
  View<const Ranked> ranked;
  int winners;  ///< of each panorama
  View<const Match> best;
  int runs;
  View<Match> gathered;

  FIRN_KERNEL void operator()(int item) const {
    gathered[item] = best[item / winners * runs + ranked[item].index];
  }
};

/// Where one panorama's tables, runs and headings lie.
struct SearchLayout {
  std::vector<SkylineTable> tables;
  std::vector<PlacedPattern> by_runs;
  std::vector<PlacedPattern> by_threads;
  int entries = 0;
  int runs = 0;
  int headings = 0;

  explicit SearchLayout(const std::vector<Pattern>& patterns) {
    std::map<int, int> table_starts;  // by number of steps
    for (const Pattern& pattern : patterns) {
      const auto [table, is_new] = table_starts.emplace(pattern.steps, entries);
      if (is_new) {
        tables.push_back({entries, pattern.steps});
        entries += divide_up(2 * pattern.steps, warp) * warp + headings_per_warp;
      }
      const int north = table->second + pattern.steps / 2;
      by_runs.push_back({pattern, north, runs, headings});
      by_threads.push_back({pattern, north, headings / headings_per_thread, headings});
      runs += divide_up(pattern.steps, headings_per_run);
      headings += divide_up(pattern.steps, headings_per_warp) * headings_per_warp;
    }
  }
};

std::vector<PlacedPattern> for_screening(std::vector<PlacedPattern> all) {
  for (PlacedPattern& placed : all) {
    placed.pattern.groups = placed.pattern.screening_groups;
    placed.pattern.prior = placed.pattern.screening_prior;
  }
  return all;
}

void score_runs(const Backend& backend, const BendScorer& scorer, const RunMatches& matches,
                const Buffer<PlacedPattern>& by_threads, int headings) {
  const int runs = matches.best.size();
  if (!backend.gpu_shaped) {
    launch(backend, "match runs", runs, RunMatcher{scorer, matches});
    return;
  }
  const bool are_chosen = matches.chosen.size() > 0;
  Buffer<float> scores(backend, are_chosen ? runs * headings_per_run : runs / matches.runs * headings);
  if (are_chosen) {
    launch(backend, "score chosen runs", scores.size(), ChosenRunScorer{scorer, matches, scores});
  } else {
    launch(backend, "score headings", scores.size() / headings_per_thread,
           HeadingScorer{scorer, by_threads, headings, scores});
  }
  launch(backend, "pick from runs", runs, RunPicker{scores, headings, matches});
}

}  // namespace

Matches match_patterns(const Backend& backend, const Buffer<Crest>& crests, int panoramas,
                       const Patterns& patterns, int screened_runs) {
  constexpr int most_headings_at_once = 64 << 20;  // a quarter of a gigabyte of scores
  const SearchLayout layout(patterns.patterns);
  const bool screens = screened_runs > 0 && screened_runs < layout.runs;
  Upload upload(backend);
  const Buffer<SkylineTable> tables = upload.add(layout.tables);
  const Buffer<PlacedPattern> by_runs = upload.add(layout.by_runs);
  const Buffer<PlacedPattern> screening = upload.add(for_screening(layout.by_runs));
  const Buffer<PlacedPattern> by_threads =
      upload.add(screens ? for_screening(layout.by_threads) : layout.by_threads);
  const Buffer<BendGroup> groups = upload.add(patterns.groups);
  upload.send();

  const int runs = screens ? screened_runs : layout.runs;
  const std::size_t all_runs = std::size_t{1} * panoramas * runs;
  Matches matches{panoramas, {backend, all_runs}, {backend, all_runs}};
  const int crests_each = crests.size() / panoramas;
  const int at_once = backend.gpu_shaped ? larger(1, most_headings_at_once / larger(1, layout.headings)) : 1;
  for (int first = 0; first < panoramas; first += at_once) {
    const int count = smaller(at_once, panoramas - first);
    const Buffer<Crest> own_crests = crests.slice(first * crests_each, count * crests_each);
    Buffer<float> table_rad(backend, count * layout.entries);
    launch(backend, "tabulate skylines", table_rad.size() / SkylineTabulator::stretch,
           SkylineTabulator{own_crests, crests_each / crests_per_bearing, tables, layout.entries, table_rad});
    const BendScorer scorer{groups, table_rad, layout.entries};
    Buffer<Ranked> chosen;
    if (screens) {
      Buffer<Match> rough(backend, count * layout.runs);
      Buffer<float> rough_scores(backend, rough.size());
      score_runs(backend, scorer, {screening, chosen, layout.runs, rough, rough_scores}, by_threads,
                 layout.headings);
      chosen = firn::largest_values(backend, rough_scores, count, runs);
    }
    Buffer<Match> best = matches.best.slice(first * runs, count * runs);
    Buffer<float> scores = matches.scores.slice(first * runs, count * runs);
    score_runs(backend, scorer, {by_runs, chosen, runs, best, scores}, by_threads, layout.headings);
  }
  return matches;
}

std::vector<Match> best_matches(const Backend& backend, const Matches& matches, int count) {
  const Buffer<Ranked> ranked = firn::largest_values(backend, matches.scores, matches.panoramas, count);
  Buffer<Match> gathered(backend, ranked.size());
  launch(backend, "gather winners", ranked.size(),
         WinnerGatherer{ranked, ranked.size() / matches.panoramas, matches.best,
                        matches.best.size() / matches.panoramas, gathered});
  return gathered.read();
}

}  // namespace firn::FIRN_TARGET
