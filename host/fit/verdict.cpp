#include "host/fit/verdict.hpp"

#include <fmt/format.h>

#include "host/fit/points.hpp"
#include "host/fit/skyline_fit.hpp"
#include "host/io/statistics.hpp"

namespace firn {
namespace {

// A confident fit needs all of these. They were set by trial: right fits in `firn-figures fit-photos` should
// pass, and nothing in `firn-figures fit-deceptions` may.
constexpr float least_explained = 0.45F;
constexpr float least_score = 20;
constexpr float least_skyline_score = 3;
/// Bands of cloud or one straight edge can give a wrong view a high score for shading, so the skyline and the
/// camera's likelihood must reach this without it.
constexpr float least_unshaded_score = 8;
constexpr float least_margin = 10;  // over the best rival
constexpr float least_ratio = 1.7F;
/// Below this the fit has failed.
constexpr float hopeless_explained = 0.3F;
/// A skyline of which less is explained can still be believed, if nearer things hide nearly all the rest.
constexpr float least_explained_if_hidden = 0.2F;
constexpr float least_explained_or_hidden = 0.85F;
/// A camera of the same view that scores within this of the best must also point within a degree of it.
constexpr float neighbours_margin = 3;
constexpr float least_ground_score = 40;
constexpr float least_ground_ratio = 2.5F;

bool ties_elsewhere(const Candidate& best, const Candidate& other) {
  return other.score() > best.score() - neighbours_margin && degrees_apart(other.pose, best.pose) > 1;
}

}  // namespace

Verdict judge_skyline(const Candidate& best, const std::vector<Candidate>& rivals,
                      const std::vector<Candidate>& neighbours) {
  if (best.trace < 0)
    return {Verdict::Level::failed, "no skyline was found in the photo; give six or more `point`"};
  const std::string share = fmt::format("{:.0f}% of the skyline", 100 * best.explained);
  const bool rest_is_hidden = best.explained >= least_explained_if_hidden &&
                              best.explained + best.hidden >= least_explained_or_hidden;
  if ((best.explained < hopeless_explained && !rest_is_hidden) || best.score() < least_score / 2) {
    return {Verdict::Level::failed,
            fmt::format("no view of this terrain is like the photo: the best scores {:.0f} "
                        "and explains {}; check `at` and "
                        "`dem`, or leave out the foreground with `region`",
                        best.score(), share)};
  }
  // With no rival, as when the lens and heading are all but given, the score alone must do.
  const float rival_score = rivals.empty() ? least_score / 2 : rivals.front().score();
  const std::string scores =
      fmt::format("it scores {:.0f} against {:.0f} for its best rival, and explains {}", best.score(),
                  rival_score, share);
  if (best.score() < std::max({least_score, rival_score + least_margin, rival_score * least_ratio})) {
    return {Verdict::Level::ambiguous,
            "another view fits almost as well: " + scores + "; narrow `hfov`, or add `point` or `region`"};
  }
  if ((best.explained < least_explained && !rest_is_hidden) || best.skyline < least_skyline_score ||
      best.skyline + best.prior < least_unshaded_score) {
    return {Verdict::Level::ambiguous, "too little of the photo agrees: " + scores +
                                           "; leave out what hides it with `region` or `mask`"};
  }
  for (const Candidate& other : neighbours) {
    if (ties_elsewhere(best, other)) {
      return {Verdict::Level::ambiguous,
              fmt::format("the mountain is found, but lenses of {:.0f}° and {:.0f}° fit it "
                          "alike; narrow `hfov`, or add `point`",
                          best.pose.hfov_deg, other.pose.hfov_deg)};
    }
  }
  return {Verdict::Level::confident, scores};
}

bool is_shaded_by_chance(const Candidate& view, const Candidate& other) {
  constexpr float whole_explained = 0.9F;
  return view.skyline + view.prior < least_unshaded_score && view.score() > other.score() &&
         other.explained > whole_explained && other.skyline + other.prior > 3 * least_unshaded_score;
}

bool is_beyond_doubt(const Candidate& best, const std::vector<Candidate>& rivals) {
  constexpr float sure_score = 30;
  constexpr float sure_ratio = 3;
  const float rival_score = rivals.empty() ? 0 : rivals.front().score();
  return best.explained > sure_explained && best.score() > std::max(sure_score, sure_ratio * rival_score);
}

bool confirms(const Candidate& best, const std::vector<Candidate>& rivals, const Pose& pose) {
  return best.trace >= 0 && best.explained >= least_explained &&
         best.score() > std::max(least_score / 2, rivals.empty() ? 0 : rivals.front().score()) &&
         degrees_apart(best.pose, pose) < pose.hfov_deg / 50;
}

Verdict judge_ground(const Candidate& best, const std::vector<Candidate>& rivals,
                     const std::vector<Candidate>& neighbours) {
  const float rival_score = rivals.empty() ? 0 : rivals.front().score();
  // A camera can slide along one straight edge, and keep its score.
  const bool leads =
      best.score() > std::max(least_ground_score, least_ground_ratio * rival_score) &&
      std::ranges::none_of(neighbours, [&](const Candidate& other) { return ties_elsewhere(best, other); });
  return {leads ? Verdict::Level::confident : Verdict::Level::failed,
          fmt::format("the skyline does not decide, but the ground's ridges and shading score {:.0f} against "
                      "{:.0f} for the best rival",
                      best.score(), rival_score)};
}

bool shows_near_skyline(const Panorama& panorama, float near_m) {
  int near = 0;
  for (int bearing = 0; bearing < panorama.sweep().bearings; ++bearing)
    near += panorama.crest(bearing, 0).distance_m < near_m ? 1 : 0;
  return near > panorama.sweep().bearings / 50;
}

Verdict judge_points(const Pose& pose, const Evidence& evidence) {
  std::vector<float> sizes_px;
  for (const Vec2 error_px : point_errors_px(pose, evidence))
    sizes_px.push_back(smaller(1e6F, length(error_px)));
  const float allowed_px = marking_error_px(pose);
  const auto worst = std::ranges::max_element(sizes_px);
  const std::string rms =
      fmt::format("the {} points fit to {:.1f} px rms", sizes_px.size(), points_rms_px(pose, evidence));
  if (quantile(sizes_px, 0.5F) > 2 * allowed_px)
    return {Verdict::Level::failed, rms + "; check them, and `at`"};
  if (*worst > 2 * allowed_px) {
    return {Verdict::Level::ambiguous, fmt::format("{}, but {} is {:.0f} px off; check it", rms,
                                                   evidence.points[worst - sizes_px.begin()].name, *worst)};
  }
  if (quantile(sizes_px, 0.5F) > allowed_px)
    return {Verdict::Level::ambiguous, rms + ", which is loose; check them, and `at`"};
  return {Verdict::Level::confident, rms};
}

std::optional<std::string> blocked_view(const Panorama& panorama) {
  constexpr float close_m = 1000;
  constexpr float high_rad = 3 * rad_per_deg;
  constexpr double least_noted_share = 0.25;
  int walled = 0;
  for (int bearing = 0; bearing < panorama.sweep().bearings; ++bearing) {
    const Crest skyline = panorama.crest(bearing, 0);
    walled += skyline.distance_m < close_m && skyline.elevation_rad > high_rad ? 1 : 0;
  }
  const double share = 1.0 * walled / panorama.sweep().bearings;
  if (share < least_noted_share) return std::nullopt;
  return fmt::format(
      "ground within {:.0f} m blocks {:.0f}% of the view from this standpoint; if its position is doubtful, "
      "try `snap` "
      "or firn possearch",
      close_m, 100 * share);
}

}  // namespace firn
