#include "host/fit/possearch.hpp"

#include <fmt/format.h>

#include "firn/errors.hpp"
#include "host/fit/skyline_fit.hpp"
#include "host/fit/surface_check.hpp"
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

std::vector<Candidate> PositionSearch::fit_coarsely(Vec2 position_m) const {
  const Panorama panorama(context_.backend, rings_, tag_m_, whole_circle(eye_at(position_m), step_deg_));
  const SkylineFit skyline(evidence_, panorama);
  std::vector<Candidate> seeds = search_.seeds(context_.backend, panorama, 24);
  change_each(seeds, context_.backend, [&](const Candidate& seed) {
    return skyline.judged(skyline.refined(skyline.levelled(seed), {evidence_.priors.hfov_deg}, 64));
  });
  std::erase_if(seeds, [](const Candidate& seed) { return !is_known(seed.score() + seed.misfit_px); });
  return best_distinct(seeds, evidence_.plate, 2);
}

/// A compass search over the ground, which fits the camera anew at each step.
Candidate PositionSearch::refine(Candidate best) const {
  const Vec2 centre_m = horizontal(best.pose.position_m);
  const RingedTerrain rings = rings_all_round(land_, best.pose.position_m, step_deg_, reach_, context_);
  const auto fitted_at = [&](Vec2 position_m, bool first) {
    Candidate moved = best;
    moved.pose.position_m = eye_at(position_m);
    if (!is_known(moved.pose.position_m.z)) return best;
    const Panorama panorama(context_.backend, rings, centre_m,
                            sector_of(moved.pose, moved.pose.hfov_deg / 600, 0.15F));
    const SkylineFit skyline(evidence_, panorama);
    moved = skyline.judged(
        skyline.refined(first ? skyline.on_best_trace(moved) : moved, {evidence_.priors.hfov_deg}, 100));
    // Rendering is the costly part, so a step that spoils the skyline is not verified.
    const bool promising = first || moved.skyline > best.skyline - 3;
    moved.surface = promising ? surface_score(context_.backend, rings, moved.pose, evidence_.thumbnail) : 0;
    return is_known(moved.score() + moved.misfit_px) ? moved : best;
  };
  best = fitted_at(centre_m, true);
  float stride_m = grid_.cell_m;
  for (int move = 0; move < 16 && stride_m > grid_.cell_m / 20; ++move) {
    const Candidate before = best;
    // Along the view a camera is hardest to place, so the steps follow it.
    for (int side = 0; side < 4; ++side) {
      const Vec2 step_m =
          bearing_vector(static_cast<float>(radians(before.pose.heading_deg + 90 * side))) * stride_m;
      if (const Candidate moved = fitted_at(horizontal(before.pose.position_m) + step_m, false);
          moved.score() > best.score())
        best = moved;
    }
    if (best.score() <= before.score()) stride_m /= 2;
  }
  return best;
}

std::string PositionSearch::do_task(const std::string& input) const {
  const Message task = Message::parse(input);
  return Message(task.contains("pose") ? std::vector{refine(task.get<Candidate>())}
                                       : fit_coarsely(task.get<Vec2>()))
      .dump();
}

Located PositionSearch::run(const TaskRunner& run_tasks) const {
  const auto results_of = [&](const auto& tasks) {
    std::vector<std::string> inputs;
    for (const auto& task : tasks) inputs.push_back(Message(task).dump());
    std::vector<Candidate> all;
    for (const std::string& result : run_tasks(inputs)) {
      for (const Message& candidate : Message::parse(result)) all.push_back(candidate.get<Candidate>());
    }
    return all;
  };
  const std::vector<Vec2> places_m = standpoints_m();
  Located located{.scores = {grid_, std::vector<float>(grid_.size(), unknown)},
                  .tag_m = tag_m_,
                  .standpoints = static_cast<int>(places_m.size())};
  const std::vector<Candidate> coarse = context_.timed("search", [&] { return results_of(places_m); });
  for (const Candidate& candidate : coarse) {
    const Vec2 cells = grid_.to_cells(horizontal(candidate.pose.position_m)) + Vec2{0.5F, 0.5F};
    if (!grid_.has_node(floor_to_int(cells.x), floor_to_int(cells.y))) continue;
    float& score = located.scores.at(floor_to_int(cells.x), floor_to_int(cells.y));
    score = larger(candidate.score(), score);
  }
  located.ranked = context_.timed("refine", [&] {
    return best_apart(results_of(best_apart(coarse, 1.5F * grid_.cell_m, refined_count)), grid_.cell_m / 2,
                      refined_count);
  });
  conclude(located, coarse);
  return located;
}

Located PositionSearch::run_here() const {
  return run([this](std::vector<std::string> texts) {
    for (std::string& text : texts) text = do_task(text);
    return texts;
  });
}

void PositionSearch::conclude(Located& located, const std::vector<Candidate>& coarse) const {
  Fit& fit = located.fit;
  if (located.ranked.empty()) {
    fit = fit_from({eye_at(standpoints_m().front()), reach_.near_m}, scene_, land_, evidence_, context_);
    located.uncertainty_m = 2000 * scene_.fit.radius_km;
    return;
  }
  const Candidate best = located.ranked.front();
  // The full search from the best standpoint supplies its rivals, and the last refinement.
  fit = fit_from({best.pose.position_m, reach_.near_m}, scene_, land_, evidence_, context_);

  // The DEM's errors move the best standpoint too: by the misfit's angle times the skyline's distance, many
  // times over.
  const Panorama panorama = silhouettes_in_view(best.pose, reach_, land_, evidence_.plate, context_);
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
  for (const Candidate& other : coarse) {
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
}

}  // namespace firn
