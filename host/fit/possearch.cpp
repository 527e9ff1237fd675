#include "host/fit/possearch.hpp"

#include <fmt/format.h>

#include "firn/errors.hpp"
#include "host/fit/skyline_fit.hpp"
#include "host/fit/standpoint_walk.hpp"
#include "host/io/json.hpp"
#include "host/io/statistics.hpp"

namespace firn {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Vec2, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Vec3, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pose, position_m, heading_deg, pitch_deg, roll_deg, hfov_deg, width,
                                   height, k1, centre_shift_px)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Candidate, pose, trace, skyline, surface, prior, explained, misfit_px)

namespace {

using Message = nlohmann::json;

constexpr std::size_t refined_count = 24;
constexpr std::size_t standpoints_per_batch = 64;
constexpr std::size_t walks_per_batch = 12;  // each holds its own terrain, of up to 160 MB

Grid grid_around(Vec2 tag_m, const FitSettings& fit) {
  constexpr double most_standpoints = 200'000;
  const double steps = std::floor(1000 * fit.radius_km / fit.step_m);
  if (pi * steps * steps > most_standpoints) {
    throw InputError(
        fmt::format("that is {:.0f} standpoints, and the limit is {}; raise --step or lower --radius",
                    pi * steps * steps, most_standpoints));
  }
  const int half = std::max(1, static_cast<int>(steps));
  return {2 * half + 1, 2 * half + 1, tag_m - Vec2{fit.step_m, fit.step_m} * static_cast<float>(half),
          fit.step_m};
}

/// A search from hundreds of standpoints cannot afford to doubt EXIF's lens.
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

PositionSearch::PositionSearch(const Scene& scene, const Landscape& land, const Evidence& evidence,
                               const Context& context)
    : scene_(scene),
      land_(land),
      evidence_(evidence),
      context_(context),
      tag_m_(locate(scene.view.at.value(), land, "the tag")),
      grid_(grid_around(tag_m_, scene.fit)),
      reach_{doubtful_near_m(scene, land, tag_m_), scene.reach.range_km, scene.reach.refraction},
      step_deg_(std::clamp(evidence.priors.likely_hfov_deg.value_or(
                               std::sqrt(evidence.priors.hfov_deg.low * evidence.priors.hfov_deg.high)) /
                               200,
                           0.02, 0.15)),
      rings_(context.timed(
          "load",
          [&] { return rings_all_round(land, {tag_m_.x, tag_m_.y, 0}, step_deg_, reach_, context); })),
      search_(with_likely_lens(evidence), {.samples = 32, .rolls_deg = {0}}) {}

Vec3 PositionSearch::eye_at(Vec2 position_m) const {
  return {position_m.x, position_m.y, land_.ground_m(position_m) + scene_.view.eye_height_m};
}

/// The grid's nodes, and the highest ground in each square kilometre, where photographers tend to stand.
std::vector<Vec2> PositionSearch::standpoints_m() const {
  const float radius_m = 1000 * scene_.fit.radius_km;
  std::vector<Vec2> places_m;
  for (int node = 0; node < grid_.size(); ++node)
    places_m.push_back(grid_.position_m(node % grid_.columns, node / grid_.columns));
  const Grid squares = grid_over(Box::around(tag_m_, radius_m), std::max(1000.0F, 2 * grid_.cell_m));
  for (int node = 0; node < squares.size(); ++node) {
    places_m.push_back(horizontal(land_.highest_near(
        squares.position_m(node % squares.columns, node / squares.columns), 0.6F * squares.cell_m)));
  }
  std::erase_if(places_m, [&](Vec2 place_m) {
    return length(place_m - tag_m_) > 1.001F * radius_m || !is_known(land_.ground_m(place_m));
  });
  if (places_m.empty())
    throw InputError("no DEM has ground within --radius of the tag; add a --dem that covers the camera");
  return places_m;
}

std::vector<Candidate> PositionSearch::fit_coarsely(const std::vector<Vec2>& places_m) const {
  constexpr int seeds_each = 24;
  std::vector<Lookout> lookouts;
  for (const Vec2 place_m : places_m)
    lookouts.push_back({&rings_, tag_m_, whole_circle(eye_at(place_m), step_deg_)});
  const Panoramas panoramas = sweep_panoramas(context_.backend, lookouts);
  std::vector<Candidate> kept;
  for (int place = 0;
       std::vector<Candidate> & seeds : search_.seeds(context_.backend, panoramas, seeds_each)) {
    const SkylineFit skyline(evidence_, panoramas.each[place++]);
    change_each(seeds, context_.backend, [&](const Candidate& seed) {
      return skyline.judged(skyline.refined(skyline.levelled(seed), {evidence_.priors.hfov_deg}, 64));
    });
    std::erase_if(seeds, [](const Candidate& seed) { return !is_known(seed.score() + seed.misfit_px); });
    std::ranges::copy(best_distinct(seeds, evidence_.plate, 2), std::back_inserter(kept));
  }
  return kept;
}

std::string PositionSearch::do_task(const std::string& input) const {
  const Message task = Message::parse(input);
  if (!task.front().contains("pose")) return Message(fit_coarsely(task.get<std::vector<Vec2>>())).dump();
  std::vector<Walk> walks;
  for (const Candidate& start : task.get<std::vector<Candidate>>())
    walks.push_back({start, rings_all_round(land_, start.pose.position_m, step_deg_, reach_, context_)});
  return Message(walk_to_better_standpoints(context_.backend, walks, evidence_, grid_.cell_m,
                                            [this](Vec2 place_m) { return eye_at(place_m); }))
      .dump();
}

TriedStandpoints PositionSearch::try_standpoints(const TaskRunner& run_tasks) const {
  const auto results_of = [&](const auto& jobs, std::size_t gpu_batch) {
    const std::size_t batch = context_.backend.gpu_shaped ? gpu_batch : 1;
    std::vector<std::string> inputs;
    for (std::size_t first = 0; first < jobs.size(); first += batch)
      inputs.push_back(Message(std::span(jobs).subspan(first, std::min(batch, jobs.size() - first))).dump());
    std::vector<Candidate> all;
    for (const std::string& result : run_tasks(inputs)) {
      for (const Message& candidate : Message::parse(result)) all.push_back(candidate.get<Candidate>());
    }
    return all;
  };
  const std::vector<Vec2> places_m = standpoints_m();
  const Context timer = context_.on_cpu();
  TriedStandpoints tried{static_cast<int>(places_m.size()),
                         timer.timed("search", [&] { return results_of(places_m, standpoints_per_batch); })};
  tried.refined = timer.timed("refine", [&] {
    const std::vector<Candidate> starts = best_apart(tried.coarse, 1.5F * grid_.cell_m, refined_count);
    return best_apart(results_of(starts, walks_per_batch), grid_.cell_m / 2, refined_count);
  });
  return tried;
}

Located PositionSearch::run_here() const {
  const auto run_tasks = [this](std::vector<std::string> texts) {
    for (std::string& text : texts) text = do_task(text);
    return texts;
  };
  return conclude(try_standpoints(run_tasks), context_);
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

Located PositionSearch::conclude(const TriedStandpoints& tried, const Context& context) const {
  Located located{.ranked = tried.refined,
                  .scores = score_map(tried.coarse),
                  .tag_m = tag_m_,
                  .standpoints = tried.count};
  Fit& fit = located.fit;
  if (located.ranked.empty()) {
    fit = fit_from({eye_at(standpoints_m().front()), reach_.near_m}, scene_, land_, evidence_, context);
    located.uncertainty_m = 2000 * scene_.fit.radius_km;
    return located;
  }
  const Candidate best = located.ranked.front();
  // The full search from the best standpoint supplies its rivals, and the last refinement.
  fit = fit_from({best.pose.position_m, reach_.near_m}, scene_, land_, evidence_, context);

  // The DEM's errors move the best standpoint too: by the misfit's angle times the skyline's distance, many
  // times over.
  const Panorama panorama = silhouettes_in_view(best.pose, reach_, land_, evidence_.plate, context);
  std::vector<float> distances_m;
  for (int bearing = 0; bearing < panorama.sweep().bearings; ++bearing)
    distances_m.push_back(panorama.crest(bearing, 0).distance_m);
  constexpr float misfit_leverage = 25;
  located.uncertainty_m =
      larger(grid_.cell_m / 4,
             misfit_leverage * best.misfit_px * Camera(best.pose).rad_per_px * quantile(distances_m, 0.5F));
  const auto reach_past = [&](const Candidate& other) {
    located.uncertainty_m = std::max(located.uncertainty_m, 1.25F * apart_m(best, other));
  };
  for (const Candidate& other : located.ranked) {
    if (other.score() > 0.7F * best.score()) reach_past(other);
  }
  for (const Candidate& other : tried.coarse) {
    if (other.skyline > 0.9F * best.skyline && same_subject(best.pose, other.pose)) reach_past(other);
  }
  const std::string place = fmt::format("the standpoint is known to {:.0f} m", located.uncertainty_m);
  if (fit.verdict.confident() && (located.uncertainty_m > 500 * scene_.fit.radius_km ||
                                  distinct(fit.best.pose, best.pose, evidence_.plate))) {
    fit.verdict = {Verdict::Level::ambiguous,
                   "standpoints far apart fit alike: " + place + "; see the score map"};
  } else if (fit.verdict.confident() && length(horizontal(best.pose.position_m) - located.tag_m) >
                                            1000 * scene_.fit.radius_km - grid_.cell_m / 2) {
    fit.verdict = {
        Verdict::Level::ambiguous,
        "the best standpoint is at the edge of the search, so a better may lie beyond; raise --radius"};
  } else if (fit.verdict.confident()) {
    fit.verdict.reason += "; " + place;
  }
  return located;
}

}  // namespace firn
