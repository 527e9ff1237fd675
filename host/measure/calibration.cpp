#include "host/measure/calibration.hpp"

#include <fmt/format.h>

#include "cuda/core/random.hpp"
#include "firn/errors.hpp"
#include "host/io/statistics.hpp"
#include "host/measure/sun_search.hpp"

namespace firn {
namespace {

std::vector<int> drawn_from(const std::vector<int>& pixels, int most) {
  const float share = static_cast<float>(most) / static_cast<float>(pixels.size() + 1);
  std::vector<int> drawn = pixels;
  std::erase_if(drawn, [share](int pixel) { return random_unit(pixel, 0, 0) >= share; });
  return drawn;
}

/// Some of a photo's pixels.
struct Sampling {
  const PhotoView& photo;
  const Context& context;
  std::vector<int> pixels;
  ColourSamples colours;

  Sampling(const PhotoView& view, int count, const Context& quiet)
      : photo(view), context(quiet), pixels(drawn_from(view.ground_pixels, count)) {
    colours = {.ground_count = static_cast<int>(pixels.size()), .monochrome = photo.monochrome};
    // A sliver of sky is mostly lens flare and cloud on the ridge.
    if (20 * photo.sky_pixels.size() > photo.ground_pixels.size())
      std::ranges::copy(drawn_from(photo.sky_pixels, count / 6), std::back_inserter(pixels));
    for (const int pixel : pixels) colours.seen.push_back(photo.plate.lab.values[pixel]);
  }

  [[nodiscard]] std::vector<Radiometry> fit_each(const Scene& prior, const GBuffer& gbuffer,
                                                 const std::vector<Dials>& starts, Effort effort) const {
    const Explainer explain = [&](const std::vector<Scene>& scenes) {
      return photo.explain(scenes, gbuffer, pixels, context).read();
    };
    return fit_radiometry(prior, starts, colours, explain, effort, context.backend.threads);
  }

  [[nodiscard]] Radiometry fit(const Scene& prior, const GBuffer& gbuffer, const Dials& start,
                               Effort effort) const {
    return fit_each(prior, gbuffer, {start}, effort).front();
  }

  const std::vector<Reading>& read(const Scene& scene) {
    return colours.readings = photo.read(scene, pixels, context).readings;
  }
};

/// Tries a few snowlines and hazes with the model's own snow, and leaves the best snowline in `prior`.
Dials first_guess(Scene& prior, const Sampling& few) {
  const std::vector<float> all_m = few.photo.fill(prior, few.context).read(Band::height_m);
  std::vector<float> heights_m;
  for (const int pixel : few.pixels) heights_m.push_back(all_m[pixel]);
  std::vector<Dials> starts;
  for (const auto& [range_km, overcast] : {std::pair{25.0, 0.0}, {70, 0}, {200, 0}, {150, 0.9}}) {
    Dials& start = starts.emplace_back();
    start[visual_range_dial] = std::log(range_km / prior.air.visual_range_km);
    start[overcast_dial] = overcast - prior.air.overcast;
  }
  Scene tried = prior;
  Radiometry best;
  for (const double snowline_m :
       {prior.snowline_m.value(), quantile(heights_m, 0) - 300.0, quantile(heights_m, 0.25F) + 0.0,
        quantile(heights_m, 0.6F) + 0.0, quantile(heights_m, 0.9F) + 0.0, quantile(heights_m, 1) + 1000.0}) {
    tried.snowline_m = std::clamp(snowline_m, -500.0, 9000.0);
    for (const Radiometry& fit :
         few.fit_each(tried, few.photo.fill(tried, few.context), starts, {5, false})) {
      if (fit.misfit < best.misfit) std::tie(best, prior.snowline_m) = std::pair(fit, tried.snowline_m);
    }
  }
  return best.dials;
}

auto sun_misfit(const Scene& prior, const Dials& dials, const Sampling& few) {
  return [&](SunPosition sun) {
    Scene tried = prior;
    tried.sun = sun;
    return few.fit(tried, few.photo.fill(tried, few.context), dials, {3, false}).misfit;
  };
}

/// Classes say nothing of pixels that are part snow. Among the snowlines that they cannot tell apart, this
/// takes the one whose render is nearest the photo.
double polished_snowline_m(Scene prior, const Dials& dials, const ScoreCurve& curve, Sampling sampling) {
  constexpr std::size_t most_trials = 8;
  std::vector<float> alike_m;
  for (std::size_t step = 0; step < curve.scores.size(); ++step) {
    if (curve.scores[step].mcc() >= 0.92 * curve.best_score().mcc()) alike_m.push_back(curve.heights_m[step]);
  }
  sampling.colours.readings.clear();
  std::pair<double, double> best{infinity, curve.best_m()};
  for (std::size_t trial = 0; trial < alike_m.size(); trial += 1 + alike_m.size() / most_trials) {
    prior.snowline_m = alike_m[trial];
    const double misfit =
        sampling.fit(prior, sampling.photo.fill(prior, sampling.context), dials, {2, false}).misfit;
    best = std::min(best, {misfit, alike_m[trial]});
  }
  return best.second;
}

Scene with_conditions(Scene scene, const PhotoView& photo, bool sun_is_fitted, const Context& context) {
  Report unsaid;
  const Groundwork& ground = photo.site.ground(scene, context);
  scene.snowline_m = choose_snowline_m(scene, ground.origin, unsaid);
  scene.sun = choose_conditions(scene, photo.view, ground, sun_is_fitted ? unsaid : context.report).sun;
  if (scene.sun->elevation_deg < -6 && !sun_is_fitted) {
    throw InputError(
        fmt::format("at that time the sun is {:.0f}° below the horizon; correct --time and its zone, or give "
                    "only the date to have the sun fitted",
                    -scene.sun->elevation_deg));
  }
  return scene;
}

}  // namespace

Calibration calibrate(const Scene& scene, const PhotoView& photo, const Context& context) {
  constexpr int rounds = 4;
  const bool sun_is_fitted = !scene.sun && !scene.moment && !(scene.time && scene.time->clock_s);
  Scene prior = with_conditions(scene, photo, sun_is_fitted, context);
  photo.site.winter(scene, context);
  Report unsaid;
  const Context quiet{context.backend, context.cache, unsaid, context.network};
  Sampling few(photo, 1500, quiet);
  Sampling many(photo, 8000, quiet);

  Radiometry fit{context.timed("calibrate", [&] { return first_guess(prior, few); })};
  SunSearch sun(photo.view.place, scene.time);
  if (sun_is_fitted) {
    prior.sun = context.timed("sun", [&] { return sun.survey(sun_misfit(prior, fit.dials, few)); });
    fit.dials = first_guess(prior, few);
  }
  PhotoSnowline snowline;
  for (int round = 0; round < rounds; ++round) {
    fit = context.timed("calibrate", [&] {
      if (round == 0) fit = few.fit(prior, photo.fill(prior, quiet), fit.dials, {4, true});
      snowline = fit_photo_snowline(prior, photo, many.pixels, many.read(turned(prior, fit.dials)), quiet);
      if (round == rounds - 1 && snowline.determined)
        snowline.snowline_m = polished_snowline_m(prior, fit.dials, snowline.curve, many);
      prior.snowline_m = snowline.snowline_m;
      if (sun_is_fitted && round < 2) prior.sun = sun.refine(sun_misfit(prior, fit.dials, few));
      return many.fit(prior, photo.fill(prior, quiet), fit.dials, {4, true});
    });
  }
  if (sun_is_fitted) {
    context.report.note(
        fmt::format("the photo has no time of day, so the sun was fitted: azimuth {:.0f}°, elevation {:.0f}°",
                    prior.sun->azimuth_deg, prior.sun->elevation_deg));
  }
  const Scene found = turned(prior, fit.dials);
  return {found, calibrated_settings(found, fit.doubts), snowline, sun_is_fitted};
}

}  // namespace firn
