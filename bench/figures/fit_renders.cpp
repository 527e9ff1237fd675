// Fits of seeded renders, whose cameras are known exactly.
#include <fmt/format.h>

#include "bench/figures/drawn_views.hpp"
#include "bench/figures/photos.hpp"
#include "bench/figures/spoiling.hpp"
#include "cuda/core/random.hpp"
#include "host/io/statistics.hpp"
#include "host/settings/render_scene.hpp"

namespace firn::bench {
namespace {

const std::vector<std::string> rendered_terrains{"rainier/rainier_30m.tif", "oetztal/oetztal_90m.tif",
                                                 "columbia/columbia_100m.tif", "fuji/fuji_90m.tif", "demo"};

TrueCamera camera_in(const Scene& scene) {
  return {scene.view.heading_deg.value(), scene.view.pitch_deg.value(), scene.view.hfov_deg.value().low};
}

/// A third are portraits. Half are taken from any ground, and lack what the DEM has within 300 m; those have
/// a lake or a bank before them. The fit is told a position up to 7 m away, and a height up to 2 m off.
Attempt fit_hard_render(const Scene& base, PreparedSite& site, int seed, const Resources& resources) {
  const auto draw = [seed](int which) { return random_unit(which, 80, seed); };
  const Landscape& land = site.land();
  const bool on_a_top = draw(0) < 0.5F;
  const Habit habit{
      draw(1) < 0.33F ? Size{600, 800} : Size{900, 600}, {12, 105}, on_a_top, on_a_top ? 0.0F : 300};
  Scene scene = drawn_view(base, land, habit, seed, resources);
  scene.picture.supersample = 1;
  const Rendering rendering = render_scene(scene, site, resources);
  const bool has_lake =
      !on_a_top && scene.view.pitch_deg > 0.05 * rendering.view.pose.hfov_deg && draw(2) < 0.7F;
  Image image =
      has_lake ? with_lake(rendering.image, CameraModel(rendering.view.pose), seed) : rendering.image;
  if (!has_lake && (!on_a_top || draw(2) < 0.3F)) image = with_bank(image, seed);
  image = weathered(image, seed);

  const Vec3 eye_m = rendering.view.pose.position_m;
  const Vec2 tag_m = horizontal(eye_m) + bearing_vector(2 * pi * draw(3)) * (7 * draw(4));
  Scene told = base;
  told.view.at = {
      {land.frame().to_earth(tag_m), larger(eye_m.z + 4 * draw(5) - 2, land.ground_m(tag_m) + 0.5F)}};
  return attempt_fit(told, Photo::of(image), land, camera_in(scene), resources);
}

}  // namespace

Figures fit_hard_renders(const Trial& trial) {
  int right = 0;
  int confident = 0;
  int wrong_but_confident = 0;
  int covered = 0;
  std::vector<float> sigmas_off;
  for (int first_seed = 1000; const std::string& terrain : rendered_terrains) {
    const Scene base = trial.settings({{"dem", terrain}}).scene();
    PreparedSite site = open_site(base, trial.resources);
    std::vector<int> views = trial.cases(60, 1);
    // Here misplaced near ground hides half of the skyline, and a wrong camera fits the other half.
    if (trial.sample && terrain == "demo") views.push_back(56);
    for (const int view : views) {
      const int seed = first_seed + view;
      const Attempt attempt = fit_hard_render(base, site, seed, trial.resources);
      const bool is_confident = attempt.fit.verdict.confident();
      right += attempt.within(0.2) ? 1 : 0;
      confident += is_confident ? 1 : 0;
      wrong_but_confident += is_confident && !attempt.within(1) ? 1 : 0;
      sigmas_off.push_back(std::ranges::max(attempt.sigmas_off()));
      covered += sigmas_off.back() <= 2 ? 1 : 0;
      if (!attempt.within(0.2) || !is_confident)
        fmt::print("seed {} on {:<14} {:3.0f} degree lens: {}\n", seed, Path(terrain).stem().string(),
                   attempt.fit.best.pose.hfov_deg / (1 + attempt.hfov_error), attempt.row());
    }
    first_seed += 1000;
  }
  const auto count = static_cast<int>(sigmas_off.size());
  fmt::print(
      "{} of {} within 0.2 degrees; {} confident, of which {} off by over 1 degree\n"
      "{} have heading, pitch and hfov all within 2 sigma; the worst of the three is {:.2f} sigma off in the "
      "median\n",
      right, count, confident, wrong_but_confident, covered, quantile(sigmas_off, 0.5F));
  return {{"% within 0.2 degrees", percent(right, count)},
          {"% confident", percent(confident, count)},
          {"% within 2 sigma", percent(covered, count)},
          {"confident and off by over 1 degree", wrong_but_confident}};
}

Figures fit_renders(const Trial& trial) {
  constexpr int each = 40;
  int count = 0;
  int right = 0;
  int confident = 0;
  int wrong_but_confident = 0;
  for (int first_seed = 1; const std::string& terrain : rendered_terrains) {
    const Scene base = trial.settings({{"dem", terrain}}).scene();
    PreparedSite site = open_site(base, trial.resources);
    for (const int view : trial.cases(each, 1)) {
      const int seed = first_seed + view;
      ++count;
      Scene scene = drawn_view(base, site.land(), {}, seed, trial.resources);
      scene.picture.detail.plain =
          true;  // crags would move a near skyline by more than the 0.1° that is asked
      const Photo photo = Photo::of(weathered(render_scene(scene, site, trial.resources).image, seed));
      const TrueCamera truth = camera_in(scene);
      scene.view = {.at = scene.view.at};
      const Attempt attempt = attempt_fit(scene, photo, site.land(), truth, trial.resources);
      right += attempt.within(0.1) ? 1 : 0;
      confident += attempt.within(0.1) && attempt.fit.verdict.confident() ? 1 : 0;
      wrong_but_confident += !attempt.within(1) && attempt.fit.verdict.confident() ? 1 : 0;
      if (!attempt.within(0.1))
        fmt::print("missed seed {:4} on {}, {:.0f} degree lens: {}\n", seed, Path(terrain).stem().string(),
                   truth.hfov_deg, attempt.row());
    }
    first_seed += each;
  }
  fmt::print(
      "{} of {} renders within 0.1 degree, {} of them confident; {} confident and off by over 1 degree\n",
      right, count, confident, wrong_but_confident);
  return {{"% within 0.1 degree", percent(right, count)},
          {"% of those that are confident", percent(confident, right)},
          {"confident and off by over 1 degree", wrong_but_confident}};
}

}  // namespace firn::bench
