#include "host/fit/possearch.hpp"

#include <fmt/format.h>

#include "firn/errors.hpp"
#include "host/fit/covariance.hpp"
#include "host/fit/standpoint_walk.hpp"
#include "host/io/statistics.hpp"

namespace firn {
namespace {

constexpr std::size_t refined_count = 24;
constexpr std::size_t closely_refined_count = 8;
constexpr std::size_t standpoints_per_batch = 64;
constexpr std::size_t walks_per_batch = 12;  // each holds its own terrain, of up to 160 MB

// The radius of uncertainty. These were set by trial, and `firn-figures possearch` checks that it holds the
// true position.
constexpr float misfit_leverage = 25;
constexpr float near_score_share =
    0.7F;  // a refined standpoint with this share of the best score is nearly as good
constexpr float near_skyline_share = 0.9F;  // and so is a coarse one with this share of the skyline's
constexpr float radius_margin = 1.25F;

Grid grid_around(Vec2 tag_m, const SearchOptions& options) {
  constexpr double most_standpoints = 200'000;
  const double steps = std::floor(1000 * options.radius_km / options.step_m);
  if (pi * steps * steps > most_standpoints) {
    throw InputError(
        fmt::format("that is {:.0f} standpoints, and the limit is {}; raise `step` or lower `radius`",
                    pi * steps * steps, most_standpoints));
  }
  const int half = std::max(1, static_cast<int>(steps));
  return {2 * half + 1, 2 * half + 1, tag_m - Vec2{options.step_m, options.step_m} * static_cast<float>(half),
          options.step_m};
}

const SearchDetail coarse_detail{.samples = 32, .rolls_deg = {0}};

/// From hundreds of standpoints, the lenses near EXIF's take a tenth of the time that all do.
Evidence with_likely_lens(Evidence evidence) {
  Interval& range_deg = evidence.priors.hfov_deg;
  if (const std::optional<double> likely_deg = evidence.priors.likely_hfov_deg;
      likely_deg > range_deg.low && likely_deg < range_deg.high) {
    range_deg = {std::max(range_deg.low, *likely_deg / 1.3), std::min(range_deg.high, *likely_deg * 1.2)};
  }
  return evidence;
}

float apart_m(const Candidate& one, const Candidate& other) {
  return length(horizontal(one.pose.position_m - other.pose.position_m));
}

/// Whether two cameras look at the same mountains, from wherever they stand.
bool same_subject(const Pose& one, const Pose& other) {
  return std::abs(std::remainder(one.heading_deg - other.heading_deg, 360)) < one.hfov_deg / 3 &&
         std::abs(std::log(one.hfov_deg / other.hfov_deg)) < 0.3;
}

std::vector<Candidate> best_apart(std::vector<Candidate> candidates, float least_m, std::size_t count) {
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
  std::vector<Candidate> kept;
  for (const Candidate& candidate : candidates) {
    const auto covers = [&](const Candidate& better) {
      return apart_m(better, candidate) < least_m && same_subject(better.pose, candidate.pose);
    };
    if (kept.size() < count && std::ranges::none_of(kept, covers)) kept.push_back(candidate);
  }
  return kept;
}

}  // namespace

float standpoint_error_m(const Candidate& best, const Reach& reach, const Landscape& land,
                         const Evidence& evidence, const Backend& backend, Report& report) {
  const Panorama panorama = silhouettes_in_view(best.pose, reach, land, evidence.image, backend, report);
  std::vector<float> distances_m;
  for (int bearing = 0; bearing < panorama.sweep().bearings; ++bearing)
    distances_m.push_back(panorama.crest(bearing, 0).distance_m);
  return larger(0.0F, misfit_leverage * best.misfit_px * CameraModel(best.pose).rad_per_px *
                          quantile(distances_m, 0.5F));
}

void widen_covariance(Fit& fit, float uncertainty_m, const Landscape& land, const Evidence& evidence) {
  if (!fit.covariance || evidence.traces.empty()) return;
  const Freedom freedom{evidence.priors.hfov_deg};
  const SkylineFit skyline(evidence, *fit.silhouettes);
  fit.covariance = covariance_of(
      fit.best.pose, freedom,
      skyline_observations(skyline, skyline.on_best_trace(fit.best), evidence, fitted_count(freedom)),
      position_error_on(0, uncertainty_m / 2), land.frame().north_deg(horizontal(fit.best.pose.position_m)));
}

PositionSearch::PositionSearch(const Landscape& land, const Evidence& evidence, const FitOptions& fit,
                               const SearchOptions& options, const Backend& backend, Report& report)
    : land_(land),
      evidence_(evidence),
      backend_(backend),
      report_(report),
      eye_height_m_(fit.eye_height_m + evidence.priors.flying_height_m),
      radius_m_(1000 * options.radius_km),
      tag_m_(locate(fit.position.value(), land, "the tag")),
      grid_(grid_around(tag_m_, options)),
      reach_(trusted_reach(fit.reach, land, tag_m_)),
      step_deg_(std::clamp(evidence.priors.likely_hfov_deg.value_or(
                               std::sqrt(evidence.priors.hfov_deg.low * evidence.priors.hfov_deg.high)) /
                               200,
                           0.02, 0.15)),
      rings_(report.timed(backend, "load",
                          [&] {
                            return rings_all_round(land, {tag_m_.x, tag_m_.y, 0}, step_deg_, reach_, backend,
                                                   report);
                          })),
      search_(with_likely_lens(evidence), coarse_detail, backend.threads) {
  const Interval all_deg = evidence.priors.hfov_deg;
  if (const auto likely_deg = evidence.priors.likely_hfov_deg;
      likely_deg > all_deg.low && likely_deg < all_deg.high)
    wide_search_.emplace(evidence, coarse_detail, backend.threads);
}

Vec3 PositionSearch::eye_at(Vec2 position_m) const {
  return {position_m.x, position_m.y, land_.ground_m(position_m) + eye_height_m_};
}

/// The grid's nodes, and the highest ground in each square kilometre, where photographers tend to stand.
std::vector<Vec2> PositionSearch::standpoints_m() const {
  std::vector<Vec2> places_m;
  for (int node = 0; node < grid_.size(); ++node)
    places_m.push_back(grid_.position_m(node % grid_.columns, node / grid_.columns));
  const Grid squares = grid_over(Box::around(tag_m_, radius_m_), std::max(1000.0F, 2 * grid_.cell_m));
  for (int node = 0; node < squares.size(); ++node) {
    places_m.push_back(horizontal(land_.highest_near(
        squares.position_m(node % squares.columns, node / squares.columns), 0.6F * squares.cell_m)));
  }
  std::erase_if(places_m, [&](Vec2 place_m) {
    return length(place_m - tag_m_) > 1.001F * radius_m_ || !is_known(land_.ground_m(place_m));
  });
  if (places_m.empty())
    throw InputError("no DEM has ground within `radius` of the tag; add a `dem` that covers the camera");
  return places_m;
}

std::vector<Candidate> PositionSearch::fit_coarsely(const std::vector<Vec2>& places_m,
                                                    const SkylineSearch& search) const {
  constexpr int seeds_each = 24;
  constexpr std::size_t refined_each = 8;
  const auto is_unscored = [](const Candidate& seed) { return !is_known(seed.score() + seed.misfit_px); };
  std::vector<Lookout> lookouts;
  for (const Vec2 place_m : places_m)
    lookouts.push_back({&rings_, tag_m_, whole_circle(eye_at(place_m), step_deg_)});
  const Panoramas panoramas = sweep_panoramas(backend_, lookouts);
  std::vector<Candidate> kept;
  for (int place = 0; std::vector<Candidate> & seeds : search.seeds(backend_, panoramas, seeds_each)) {
    const SkylineFit skyline(evidence_, panoramas.each[place++]);
    change_each(seeds, backend_,
                [&](const Candidate& seed) { return skyline.judged(skyline.levelled(seed)); });
    std::erase_if(seeds, is_unscored);
    std::ranges::stable_sort(seeds, std::greater(), &Candidate::score);
    seeds.resize(std::min(seeds.size(), refined_each));
    change_each(seeds, backend_, [&](const Candidate& seed) {
      return skyline.judged(skyline.refined(seed, {evidence_.priors.hfov_deg}, 64));
    });
    std::erase_if(seeds, is_unscored);
    std::ranges::copy(best_distinct(seeds, evidence_.image, 2), std::back_inserter(kept));
  }
  return kept;
}

std::vector<Candidate> PositionSearch::do_task(const SearchTask& task) const {
  if (task.starts.empty()) return fit_coarsely(task.places_m, task.any_lens ? wide_search_.value() : search_);
  std::vector<Walk> walks;
  for (const Candidate& start : task.starts)
    walks.push_back(
        {start, rings_all_round(land_, start.pose.position_m, step_deg_, reach_, backend_, report_)});
  const float cell_m = grid_.cell_m;
  return walk_to_better_standpoints(
      backend_, walks, evidence_,
      task.closely ? Strides{cell_m / 4, cell_m / 16} : Strides{cell_m, cell_m / 2},
      [this](Vec2 place_m) { return eye_at(place_m); });
}

TriedStandpoints PositionSearch::try_standpoints(const TaskRunner& run_tasks, bool any_lens) const {
  const auto results_of = [&](const auto& jobs, auto list, std::size_t gpu_batch, bool closely = false) {
    const std::size_t batch = backend_.gpu_shaped ? gpu_batch : 1;
    std::vector<SearchTask> tasks((jobs.size() + batch - 1) / batch,
                                  {.any_lens = any_lens, .closely = closely});
    for (std::size_t job = 0; job < jobs.size(); ++job) (tasks[job / batch].*list).push_back(jobs[job]);
    return run_tasks(tasks);
  };
  const std::vector<Vec2> places_m = standpoints_m();

  TriedStandpoints tried{static_cast<int>(places_m.size()), report_.timed("search", [&] {
                           return results_of(places_m, &SearchTask::places_m, standpoints_per_batch);
                         })};
  tried.refined = report_.timed("refine", [&] {
    const std::vector<Candidate> starts = best_apart(tried.coarse, 1.5F * grid_.cell_m, refined_count);
    std::vector<Candidate> moved =
        best_apart(results_of(starts, &SearchTask::starts, walks_per_batch), grid_.cell_m / 2, refined_count);
    const std::span leaders = std::span(moved).first(std::min(closely_refined_count, moved.size()));
    std::ranges::copy(results_of(leaders, &SearchTask::starts, walks_per_batch, true), moved.begin());
    return best_apart(moved, grid_.cell_m / 2, refined_count);
  });
  return tried;
}

Located PositionSearch::run(const TaskRunner& run_tasks,
                            const std::function<Backend()>& final_backend) const {
  constexpr double agreeing_lens_share = 0.15;
  constexpr float well_explained = 0.75F;
  const auto attempt = [&](bool any_lens) {
    const TriedStandpoints tried = try_standpoints(run_tasks, any_lens);
    return conclude(tried, final_backend());
  };
  Located first = attempt(false);
  if (!wide_search_) return first;
  const double tagged_deg = evidence_.priors.likely_hfov_deg.value();
  const auto agrees = [&](const Fit& fit) {
    return std::abs(std::log(fit.best.pose.hfov_deg / tagged_deg)) < agreeing_lens_share;
  };
  const bool is_good =
      first.fit.verdict.confident() || (judge_skyline(first.fit.best, first.fit.rivals).confident() &&
                                        first.fit.best.explained > well_explained);
  if (is_good && agrees(first.fit)) return first;
  Located second = attempt(true);
  Located& better = second.fit.best.score() > first.fit.best.score() ? second : first;
  if (!agrees(better.fit) && better.fit.verdict.level != Verdict::Level::failed)
    report_.note(
        fmt::format("EXIF's lens of {:.1f}° does not fit the picture, which may have been cropped or resized",
                    tagged_deg));
  if (agrees(better.fit) && !better.fit.verdict.confident())
    report_.note(
        fmt::format("this camera leans on EXIF's lens of {:.1f}°; if the picture was cropped or resized, "
                    "give `ignore_exif`",
                    tagged_deg));
  return std::move(better);
}

Located PositionSearch::run_here() const {
  const auto run_tasks = [this](const std::vector<SearchTask>& tasks) {
    std::vector<Candidate> all;
    for (const SearchTask& task : tasks) std::ranges::copy(do_task(task), std::back_inserter(all));
    return all;
  };
  return run(run_tasks, [this] { return backend_; });
}

Raster PositionSearch::score_map(const std::vector<Candidate>& coarse) const {
  Raster scores{grid_, std::vector<float>(grid_.size(), unknown)};
  for (const Candidate& candidate : coarse) {
    const Vec2 cells = grid_.to_cells(horizontal(candidate.pose.position_m)) + Vec2{0.5F, 0.5F};
    if (!grid_.has_node(floor_to_int(cells.x), floor_to_int(cells.y))) continue;
    float& score = scores.at(floor_to_int(cells.x), floor_to_int(cells.y));
    score = larger(candidate.score(), score);
  }
  return scores;
}

Located PositionSearch::conclude(const TriedStandpoints& tried, const Backend& backend) const {
  Located located{.ranked = tried.refined,
                  .scores = score_map(tried.coarse),
                  .tag_m = tag_m_,
                  .standpoints = tried.count};
  Fit& fit = located.fit;
  if (located.ranked.empty()) {
    fit = fit_from({eye_at(standpoints_m().front()), reach_}, land_, evidence_, backend, report_);
    located.uncertainty_m = 2 * radius_m_;
    return located;
  }
  const Candidate best = located.ranked.front();
  // The full search from the best standpoint supplies its rivals, and the last refinement.
  fit = fit_from({best.pose.position_m, reach_}, land_, evidence_, backend, report_);

  located.uncertainty_m =
      larger(grid_.cell_m / 4, standpoint_error_m(best, reach_, land_, evidence_, backend, report_));
  const auto reach_past = [&](const Candidate& other) {
    located.uncertainty_m = std::max(located.uncertainty_m, radius_margin * apart_m(best, other));
  };
  for (const Candidate& other : located.ranked) {
    if (other.score() > near_score_share * best.score()) reach_past(other);
  }
  for (const Candidate& other : tried.coarse) {
    if (other.skyline > near_skyline_share * best.skyline && same_subject(best.pose, other.pose))
      reach_past(other);
  }
  widen_covariance(fit, located.uncertainty_m, land_, evidence_);
  const std::string place = fmt::format("the standpoint is known to {:.0f} m", located.uncertainty_m);
  if (fit.verdict.confident() &&
      (located.uncertainty_m > radius_m_ / 2 || distinct(fit.best.pose, best.pose, evidence_.image))) {
    fit.verdict = {Verdict::Level::ambiguous,
                   "standpoints far apart fit alike: " + place + "; see the score map"};
  } else if (fit.verdict.confident() &&
             length(horizontal(best.pose.position_m) - located.tag_m) > radius_m_ - grid_.cell_m / 2) {
    fit.verdict = {
        Verdict::Level::ambiguous,
        "the best standpoint is at the edge of the search, so a better may lie beyond; raise `radius`"};
  } else if (fit.verdict.confident()) {
    fit.verdict.reason += "; " + place;
  }
  return located;
}

}  // namespace firn
