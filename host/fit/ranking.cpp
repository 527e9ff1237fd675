#include "host/fit/ranking.hpp"

#include <algorithm>
#include <utility>

#include "host/fit/finalists.hpp"
#include "host/fit/ground_fit.hpp"
#include "host/fit/points.hpp"
#include "host/fit/search.hpp"
#include "host/fit/skyline_fit.hpp"
#include "host/fit/verdict.hpp"

namespace firn {
namespace {

struct SearchEffort {
  SearchDetail detail;
  int seeds;
  Shortlists lengths;
};

constexpr std::size_t rival_count = 5;
constexpr int lenses_through_points = 40;
constexpr float doubtful_ground_m =
    600;  // within which a DEM's errors, or the position's, can wall in a view
constexpr float doubtful_ground_cost = 3;

/// `ranked` are distinct, and the first is taken as the best.
Ranking ranking_of(const std::vector<Candidate>& ranked, const Evidence& evidence) {
  Ranking ranking{.best = ranked.empty() ? Candidate() : ranked.front()};
  for (const Candidate& other : ranked) {
    if (!distinct(ranking.best.pose, other.pose, evidence.image)) continue;
    if (same_view(ranking.best, other, evidence)) {
      ranking.neighbours.push_back(other);
    } else if (ranking.rivals.size() < rival_count) {
      ranking.rivals.push_back(other);
    }
  }
  ranking.verdict = judge_skyline(ranking.best, ranking.rivals, ranking.neighbours);
  return ranking;
}

/// The free search has run even with control points, so that a wrong one shows as a better rival.
Ranking ranking_through_points(std::vector<Candidate> ranked, const Evidence& evidence,
                               const Surroundings& around, const Backend& backend, Report& report) {
  if (ranked.empty()) return ranking_of(ranked, evidence);
  std::vector<Candidate> seeds{ranked.front()};
  for (const Pose& pose :
       poses_through_points(evidence, around.panorama.sweep().eye_m, lenses_through_points)) {
    for (int trace = 0; trace < std::ssize(evidence.traces); ++trace) seeds.push_back({pose, trace});
  }
  ranked.insert(ranked.begin(), finalists_of(seeds, true, {}, evidence, around, backend, report).front());
  Ranking ranking = ranking_of(ranked, evidence);
  const Verdict points = judge_points(ranking.best.pose, evidence);
  if (ranked[1].score() > ranking.best.score() &&
      distinct(ranked[1].pose, ranking.best.pose, evidence.image)) {
    ranking.verdict = {std::max(ranking.verdict.level, Verdict::Level::ambiguous),
                       "the skyline fits better where the points do not put it; check that each `point` is "
                       "on the right summit"};
  } else if (ranking.verdict.confident() && !points.confident()) {
    ranking.verdict = {Verdict::Level::ambiguous, points.reason};
  }
  return ranking;
}

/// The ground confirms the skyline's best view, or replaces it, only if it is itself beyond doubt.
Ranking with_ground(Ranking ranking, const std::vector<Candidate>& by_ground, const Evidence& evidence) {
  if (by_ground.empty()) return ranking;
  const Candidate& leader = by_ground.front();
  const bool agrees = ranking.best.trace >= 0 && !distinct(ranking.best.pose, leader.pose, evidence.image);
  std::vector<Candidate> rivals = ranking.rivals;
  if (!agrees && ranking.best.trace >= 0) rivals.push_back(ranking.best);
  rivals.insert(rivals.end(), by_ground.begin(), by_ground.end());
  std::erase_if(rivals, [&](const Candidate& other) {
    return degrees_apart(other.pose, leader.pose) < leader.pose.hfov_deg / 12;
  });
  rivals = best_distinct(rivals, evidence.image, rival_count);
  const Verdict verdict = judge_ground(leader, rivals, by_ground);
  if (!verdict.confident()) return ranking;
  const bool skyline_serves = agrees && ranking.verdict.level != Verdict::Level::failed &&
                              ranking.best.surface > 0.7F * leader.surface;
  return {skyline_serves ? ranking.best : leader, rivals, {}, verdict};
}

void add_sky_trace(Evidence& evidence) {
  if (Trace trace = evidence.trace_sky ? std::exchange(evidence.trace_sky, nullptr)(evidence.image) : Trace();
      !trace.empty())
    evidence.traces.push_back(std::move(trace));
}

/// A person has put the terrain roughly on the photo.
Ranking ranking_near_aim(Evidence& evidence, const Surroundings& around, const Backend& backend,
                         Report& report) {
  constexpr float whole_explained = 0.85F;
  // No rivals are sought elsewhere, and the base of a cloud can pass for part of a skyline.
  constexpr float least_partial_score = 40;
  const Priors& priors = evidence.priors;
  const double error_deg = priors.aim_error_deg.value();
  Pose aim = evidence.frame;
  std::tie(aim.position_m, aim.heading_deg, aim.pitch_deg, aim.roll_deg, aim.hfov_deg) =
      std::tuple(around.panorama.sweep().eye_m, priors.compass_deg.value(), priors.pitch_deg.value(),
                 priors.roll_deg, std::sqrt(priors.hfov_deg.low * priors.hfov_deg.high));
  const auto ranking_from = [&](std::vector<Candidate> seeds) {
    const auto is_far = [&](const Candidate& view) {
      return !(degrees_apart(view.pose, aim) < 1.5 * error_deg);
    };
    std::erase_if(seeds, is_far);
    for (int trace = 0; trace < std::ssize(evidence.traces); ++trace) {
      for (const double turn : {-0.8, -0.4, 0.0, 0.4, 0.8})
        seeds.emplace_back(Candidate{aim, trace}).pose.heading_deg += turn * error_deg;
    }
    std::vector<Candidate> views = finalists_of(seeds, false, {24, 8, 3}, evidence, around, backend, report);
    std::erase_if(views, is_far);
    return ranking_of(views, evidence);
  };
  Ranking ranking = ranking_from({});
  if (ranking.verdict.confident() && ranking.best.explained > whole_explained) return ranking;
  add_sky_trace(evidence);
  ranking = ranking_from(
      SkylineSearch(evidence, {.samples = 48}, backend.threads).seeds(backend, around.panorama, 300));
  if (ranking.verdict.level == Verdict::Level::failed)
    return {.verdict = {Verdict::Level::ambiguous,
                        "no skyline fits near the given aim, so the camera is left there; look at the "
                        "overlay, or add `point`"}};
  if (ranking.verdict.confident() &&
      !(ranking.best.score() > least_partial_score && is_beyond_doubt(ranking.best, ranking.rivals)))
    ranking.verdict = {
        Verdict::Level::ambiguous,
        "too little of the skyline shows to confirm the given aim; look at the overlay, or add `point`"};
  return ranking;
}

}  // namespace

Ranking rank_views(Evidence& evidence, const Surroundings& around, bool persists, const Backend& backend,
                   Report& report) {
  const SearchEffort quick{{.samples = 48, .rolls_deg = {0}}, 100, {24, 12, 3}};
  const SearchEffort thorough{{}, 300, {}};
  double candidates = 0;
  std::vector<Candidate> ranked;
  const auto search = [&](const Surroundings& terrain, const SearchEffort& effort, float cost) {
    std::vector<Candidate> seeds = report.timed(backend, "search", [&] {
      const SkylineSearch patterns(evidence, effort.detail, backend.threads);
      candidates += patterns.candidates();
      return patterns.seeds(backend, terrain.panorama, effort.seeds);
    });
    if (cost > 0) seeds.insert(seeds.end(), ranked.begin(), ranked.end());
    for (Candidate& seed : seeds) seed.surface = 0;
    for (Candidate& finalist :
         finalists_of(seeds, false, effort.lengths, evidence, terrain, backend, report)) {
      finalist.prior -= cost;
      ranked.push_back(finalist);
    }
    std::erase_if(ranked, [all = ranked](const Candidate& view) {
      return std::ranges::any_of(all,
                                 [&](const Candidate& other) { return is_shaded_by_chance(view, other); });
    });
    ranked = best_distinct(ranked, evidence.image, thorough.lengths.verified_views);
    return ranking_of(ranked, evidence);
  };

  if (evidence.priors.aim_error_deg && evidence.points.empty())
    return ranking_near_aim(evidence, around, backend, report);
  Ranking ranking = search(around, quick, 0);
  if (!ranking.verdict.confident()) add_sky_trace(evidence);
  if (evidence.points.size() < 2 &&
      (!is_beyond_doubt(ranking.best, ranking.rivals) || !ranking.verdict.confident()))
    ranking = search(around, thorough, 0);
  if (!evidence.points.empty()) {
    ranking = ranking_through_points(ranked, evidence, around, backend, report);
  } else if (persists) {
    // Near ground that is misplaced can also leave half of a skyline to a camera that is a little wrong.
    if ((!ranking.verdict.confident() || ranking.best.explained < sure_explained) && !ranked.empty() &&
        shows_near_skyline(around.panorama, doubtful_ground_m)) {
      RingedTerrain farther = around.rings;
      farther.near_m = doubtful_ground_m;
      ranking =
          search({farther, around.panorama.sweep().eye_m, backend, report}, quick, doubtful_ground_cost);
    }
    if (!ranking.verdict.confident())
      ranking = with_ground(
          ranking, report.timed(backend, "search", [&] { return fit_by_ground(evidence, around, backend); }),
          evidence);
  }
  ranking.candidates = candidates;
  return ranking;
}

}  // namespace firn
