#include "host/fit/polish.hpp"

#include <utility>

#include "host/fit/covariance.hpp"
#include "host/io/statistics.hpp"

namespace firn {
namespace {

constexpr int polish_samples = 400;

// More freedom is tried only on a well-matched skyline, and kept only if it clearly helps. Otherwise it
// absorbs the DEM's errors. These were set by trial, and `firn-figures fit-photos` checks them.
constexpr double narrowest_bent_deg = 25;
constexpr float least_explained_to_bend = 0.6F;
constexpr float least_explained_to_move = 0.4F;
constexpr float most_bent_misfit_share = 0.75F;
constexpr float most_moved_misfit_share = 0.7F;
constexpr float least_bent_gain = 3;
constexpr double most_k1 = 0.35;
constexpr float most_moved_errors = 3;

/// The height by which a DEM misses a skyline: trees, and a part of a cell.
float skyline_error_m(float cell_m) { return 1.5F + 0.05F * cell_m; }

/// That of the DEM where the skyline typically is.
float skyline_cell_m(const Panorama& panorama, const Landscape& land) {
  std::vector<float> cells_m;
  const Sweep& sweep = panorama.sweep();
  for (int bearing = 0; bearing < sweep.bearings; bearing += divide_up(sweep.bearings, 16)) {
    const Vec2 crest_m = horizontal(sweep.eye_m) +
                         bearing_vector(sweep.bearing_rad(bearing)) * panorama.crest(bearing, 0).distance_m;
    if (is_known(crest_m.x)) cells_m.push_back(land.cell_at({crest_m, crest_m}));
  }
  return larger(land.tiers().front().cell_m, quantile(cells_m, 0.5F));
}

}  // namespace

Polished polish(const Candidate& rough, Evidence evidence, const Reach& reach, const Landscape& land,
                const Backend& backend, Report& report) {
  const auto sweep_view = [&](const Pose& pose) {
    return std::make_shared<const Panorama>(
        silhouettes_in_view(pose, reach, land, evidence.image, backend, report));
  };
  const Priors& priors = evidence.priors;
  const bool pinned = !evidence.points.empty();
  std::shared_ptr<const Panorama> fine = sweep_view(rough.pose);
  const float cell_m = skyline_cell_m(*fine, land);
  const auto skyline = [&] { return SkylineFit(evidence, *fine, skyline_error_m(cell_m)); };
  const auto refined = [&](const Candidate& start, const Freedom& freedom) {
    return report.clocked(Backend(), "refine", [&] {
      return skyline().judged(skyline().refined(start, freedom, polish_samples, pinned));
    });
  };
  std::ranges::copy(
      report.timed(
          "trace",
          [&] { return trace_near(evidence.image, skyline().expected(rough.pose), backend.threads); }),
      std::back_inserter(evidence.traces));
  Freedom freedom{
      .hfov_deg = priors.hfov_deg, .centre = priors.free_centre, .tilt = rough.pose.lens.is_panorama()};
  Candidate best = refined(skyline().on_best_trace(rough), freedom);
  const auto is_clearly_better = [&](const Candidate& other, float misfit_share) {
    return other.misfit_px < misfit_share * best.misfit_px && other.skyline > best.skyline + least_bent_gain;
  };

  Freedom bending = freedom;
  bending.k1 =
      !priors.k1 && best.pose.hfov_deg >= narrowest_bent_deg && best.explained >= least_explained_to_bend;
  const Candidate bent = bending.k1 ? refined(best, bending) : best;
  Freedom moving = freedom;
  moving.position = priors.position_error_m > 0 && !pinned && best.explained >= least_explained_to_move;
  Candidate moved = moving.position ? refined(best, moving) : best;
  if (is_clearly_better(moved, most_moved_misfit_share) && moved.misfit_px < bent.misfit_px &&
      length(moved.pose.position_m - best.pose.position_m) < most_moved_errors * priors.position_error_m) {
    constexpr float lowest_eye_m = 0.5F;
    Vec3& eye_m = moved.pose.position_m;
    if (!(best.pose.position_m.z < land.ground_m(horizontal(best.pose.position_m))))
      eye_m.z = larger(eye_m.z, land.ground_m(horizontal(eye_m)) + lowest_eye_m);
    const std::shared_ptr<const Panorama> unmoved = std::exchange(fine, sweep_view(moved.pose));
    moved = refined(moved, freedom);
    if (is_clearly_better(moved, most_moved_misfit_share)) {
      std::tie(best, freedom) = std::pair(moved, moving);
    } else {
      fine = unmoved;
    }
  }
  if (!freedom.position && is_clearly_better(bent, most_bent_misfit_share) &&
      std::abs(bent.pose.k1) < most_k1)
    std::tie(best, freedom) = std::pair(bent, bending);

  const SkylineFit last = skyline();
  return {best.pose,
          covariance_of(best.pose, freedom, skyline_observations(last, best, evidence, fitted_count(freedom)),
                        position_error_on(cell_m, priors.position_error_m),
                        land.frame().north_deg(horizontal(best.pose.position_m))),
          fine};
}

}  // namespace firn
