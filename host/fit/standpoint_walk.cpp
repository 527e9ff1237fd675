#include "host/fit/standpoint_walk.hpp"

#include "host/fit/skyline_fit.hpp"
#include "host/fit/surface_check.hpp"

namespace firn {
namespace {

constexpr int most_rounds = 16;

/// Rendering is the costly part, so a step that loses more of the skyline's score than this is not verified.
constexpr float most_skyline_loss = 3;

/// A camera that one walk tries.
struct Trial {
  int walk = 0;
  Candidate camera;
  float least_skyline = -infinity;
  const Panorama* panorama = nullptr;
};

/// Fits each trial's camera at its position, and scores it. Those that cannot be scored are dropped.
std::vector<Trial> fit_trials(const Backend& backend, std::vector<Trial> trials,
                              const std::vector<Walk>& walks, const Evidence& evidence, bool choose_traces) {
  constexpr double bearings_across = 600;
  std::erase_if(trials, [](const Trial& trial) { return !is_known(trial.camera.pose.position_m.z); });
  std::vector<Lookout> lookouts;
  for (const Trial& trial : trials) {
    const Walk& walk = walks[trial.walk];
    const Pose& pose = trial.camera.pose;
    lookouts.push_back({&walk.rings, horizontal(walk.start.pose.position_m),
                        sector_of(pose, pose.hfov_deg / bearings_across, 0.15F)});
  }
  const Panoramas panoramas = sweep_panoramas(backend, lookouts);
  for (int index = 0; Trial & trial : trials) trial.panorama = &panoramas.each[index++];
  change_each(trials, backend, [&](const Trial& trial) {
    const SkylineFit skyline(evidence, *trial.panorama);
    Candidate camera = choose_traces ? skyline.on_best_trace(trial.camera) : trial.camera;
    camera.surface = 0;
    return Trial{trial.walk, skyline.judged(skyline.refined(camera, {evidence.priors.hfov_deg}, 100)),
                 trial.least_skyline};
  });
  std::erase_if(trials,
                [](const Trial& trial) { return !is_known(trial.camera.score() + trial.camera.misfit_px); });

  std::vector<Candidate*> promising;
  std::vector<PosedGround> views;
  for (Trial& trial : trials) {
    if (trial.camera.skyline <= trial.least_skyline) continue;
    promising.push_back(&trial.camera);
    views.push_back({&walks[trial.walk].rings, trial.camera.pose});
  }
  for (int index = 0; const float score : surface_scores(backend, views, evidence.thumbnail)) {
    Candidate& camera = *promising[index++];
    camera.surface = counted_surface(score, camera.explained);
  }
  return trials;
}

}  // namespace

std::vector<Candidate> walk_to_better_standpoints(const Backend& backend, const std::vector<Walk>& walks,
                                                  const Evidence& evidence, Strides strides,
                                                  const std::function<Vec3(Vec2)>& eye_at) {
  std::vector<Candidate> best;
  std::vector<Trial> trials;
  for (const Walk& walk : walks) {
    trials.push_back({static_cast<int>(best.size()), walk.start});
    best.push_back(walk.start);
  }
  for (const Trial& trial : fit_trials(backend, trials, walks, evidence, true))
    best[trial.walk] = trial.camera;

  std::vector<float> strides_m(walks.size(), strides.first_m);
  for (int round = 0; round < most_rounds; ++round) {
    trials.clear();
    for (int walk = 0; walk < std::ssize(walks); ++walk) {
      // Along the view a camera is hardest to place, so the steps follow it.
      for (int side = 0; side < 4 && strides_m[walk] >= strides.least_m; ++side) {
        Pose& pose =
            trials.emplace_back(Trial{walk, best[walk], best[walk].skyline - most_skyline_loss}).camera.pose;
        const Vec2 way = bearing_vector(static_cast<float>(radians(pose.heading_deg + 90 * side)));
        pose.position_m = eye_at(horizontal(pose.position_m) + way * strides_m[walk]);
      }
    }
    std::vector<float> next_strides_m = strides_m;
    for (float& stride_m : next_strides_m) stride_m /= 2;
    for (const Trial& trial : fit_trials(backend, trials, walks, evidence, false)) {
      if (trial.camera.score() <= best[trial.walk].score()) continue;
      best[trial.walk] = trial.camera;
      next_strides_m[trial.walk] = strides_m[trial.walk];
    }
    strides_m = next_strides_m;
  }
  return best;
}

}  // namespace firn
