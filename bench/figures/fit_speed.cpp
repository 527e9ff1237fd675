// How many cameras are scored in a second, and what a whole fit costs.
#include <fmt/format.h>

#include "bench/figures/photos.hpp"
#include "bench/reference/reference.hpp"
#include "bench/suite/timing.hpp"
#include "cuda/cast/cast.hpp"
#include "host/fit/search.hpp"

namespace firn::bench {

Figures fit_speed(const Trial& trial) {
  const Backend& backend = trial.resources.backend;
  const KnownPhoto known = known_photos(trial).front();
  Scene scene = known.settings.scene();
  scene.photo.ignore_exif = true;
  const Stopwatch watch;
  const Photo photo = load_photo(scene.photo);
  const Landscape land = open_landscape(scene, trial.resources);
  const Fit fit = attempt_fit(scene, photo, land, known.truth, trial.resources).fit;
  const double fit_s = watch.seconds();

  const Vec3 eye_m = fit.best.pose.position_m;
  const RingedTerrain rings = rings_all_round(land, eye_m, 0.05, {.near_m = fit.reach.near_m},
                                              trial.resources.backend, trial.resources.report);
  const Panorama panorama(backend, rings, horizontal(eye_m), whole_circle(eye_m, 0.05));
  const SkylineSearch search(gather_evidence(land, photo, fit_options(scene), trial.resources.backend.threads,
                                             trial.resources.report),
                             {}, backend.threads);
  const double shapes_per_s =
      search.candidates() / median_seconds(3, [&] { return search.seeds(backend, panorama, 300); });

  const WorkingImage working(photo, {}, 480);
  const Pose image = working.crop(fit.best.pose);
  const CameraModel camera(image);
  const std::vector<float> edges = gradient_of(working, 3).values;
  std::vector<Aim> aims;
  for (int step = 0; step < 720; step += trial.sample ? 20 : 1) {
    aims.push_back({camera.heading_rad + 0.5F * static_cast<float>(step) * rad_per_deg, camera.pitch_rad,
                    static_cast<float>(radians(image.roll_deg)), camera.rad_per_px});
  }
  const auto per_second = [&](int repeats, const auto& work) {
    return static_cast<double>(aims.size()) / median_seconds(repeats, work);
  };
  const Buffer<float> edges_there(backend, edges);
  const double edges_per_s = per_second(5, [&] {
    return score_edges(backend, panorama.on_backend(), edges_there, camera, {backend, aims}, 160).read();
  });
  const Pose round{.position_m = eye_m,
                   .hfov_deg = 360,
                   .width = 7200,
                   .height = 1200,
                   .lens = {Projection::equirectangular}};
  const std::vector<float> round_m = cast_distances(backend, rings, CameraModel(round)).read();
  std::vector<float> warped;
  const double warps_per_s = per_second(
      1, [&] { warped = reference::warp_and_score(round_m, round, edges, image, aims, backend.threads); });

  fmt::print("{}: a whole fit scores {:.1f} million candidates in {:.1f} s\n{:<40} {:>14} {:>8}\n",
             known.name, fit.candidates / 1e6, fit_s, "score", "candidates/s", "ratio");
  for (const auto& [name, rate] : {std::pair{"the reference: warp and mean gradient", warps_per_s},
                                   {"mean gradient on projected silhouettes", edges_per_s},
                                   {"the skyline's bends", shapes_per_s}}) {
    fmt::print("{:<40} {:14.0f} {:8.0f}\n", name, rate, rate / warps_per_s);
  }
  const auto better = std::ranges::count_if(warped, [&](float score) { return score > warped.front(); });
  return {
      {"speed of the slower score over the reference's", std::min(edges_per_s, shapes_per_s) / warps_per_s},
      {"headings that the reference prefers to the fitted one", static_cast<double>(better)}};
}

}  // namespace firn::bench
