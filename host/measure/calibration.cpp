#include "host/measure/calibration.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "cuda/core/random.hpp"
#include "host/io/statistics.hpp"
#include "host/light/moment.hpp"
#include "host/measure/photo_surface.hpp"
#include "host/measure/sun_search.hpp"

namespace firn {
namespace {

// How hard each part of the search tries. These were set by trial; the tests check that they recover the
// settings of renders.
constexpr int rounds = 3;
constexpr int rounds_moving_sun = 2;
constexpr int few_samples = 1500;
constexpr int many_samples = 8000;
constexpr Effort guess_effort{5, false};
constexpr Effort sun_effort{3, false};
constexpr Effort snowline_effort{2, false};
constexpr Effort full_effort{4, true};
constexpr double alike_mcc_share = 0.92;
constexpr double decisive_misfit = 20;  // a twentieth of the squared differences of colour

std::vector<int> pixels_read_as(const PhotoModel& model, std::vector<int> pixels, SurfaceClass first,
                                SurfaceClass last) {
  std::erase_if(pixels, [&](int pixel) {
    return model.readings[pixel].kind < first || model.readings[pixel].kind > last;
  });
  return pixels;
}

std::vector<int> drawn_from(const std::vector<int>& pixels, int most) {
  const float share = static_cast<float>(most) / static_cast<float>(pixels.size() + 1);
  std::vector<int> drawn = pixels;
  std::erase_if(drawn, [share](int pixel) { return random_unit(pixel, 0, 0) >= share; });
  return drawn;
}

/// Some of a photo's pixels.
struct Sampling {
  const PhotoModel& model;
  const Radiometry& prior;
  std::vector<int> pixels;
  ColourSamples colours;
  bool is_few;

  Sampling(const PhotoModel& of, const Radiometry& prior_radiometry, int count)
      : model(of),
        prior(prior_radiometry),
        pixels(drawn_from(pixels_read_as(of, of.photo.ground_pixels, SurfaceClass::bare, SurfaceClass::water),
                          count)),
        is_few(count == few_samples) {
    const PhotoView& photo = model.photo;
    colours = {.ground_count = static_cast<int>(pixels.size()), .monochrome = photo.monochrome};
    // A sliver of sky is mostly lens flare and cloud on the ridge.
    if (20 * photo.sky_pixels.size() > photo.ground_pixels.size())
      std::ranges::copy(
          drawn_from(pixels_read_as(model, photo.sky_pixels, SurfaceClass::sky, SurfaceClass::sky),
                     count / 6),
          std::back_inserter(pixels));
    for (const int pixel : pixels) colours.seen.push_back(photo.image.lab.values[pixel]);
    // The ground alone cannot tell cloud from a DEM whose shading is poor, but a blue sky can.
    std::vector<float> blueness;
    for (const Lab sky : std::span(colours.seen).subspan(colours.ground_count)) blueness.push_back(-sky.z);
    if (!blueness.empty() && !photo.monochrome)
      colours.most_overcast =
          std::max<double>(prior.air.overcast, clamped(1 - quantile(blueness, 0.5F) / 30, 0.1F, 1.0F));
  }

  [[nodiscard]] RadiometryProblem problem(SunAndSnowline under, bool has_rough_air = false) const {
    LitGround ground = is_few ? model.relight(under, pixels) : model.light(under, pixels);
    ground.has_rough_air = has_rough_air;
    const auto terms = [this, ground](const std::vector<Radiometry>& trials) {
      return model.terms(ground, trials, pixels).read();
    };
    return {prior, colours, terms, model.backend.threads};
  }

  [[nodiscard]] RadiometryFit fit(SunAndSnowline under, const Parameters& start, Effort effort) const {
    return fit_radiometry(problem(under), {start}, effort).front();
  }
};

/// The best so far.
struct Estimate {
  SunAndSnowline under;
  Parameters parameters{};
};

/// Tries a few hazes.
Estimate first_guess(SunAndSnowline under, const Sampling& few) {
  std::vector<Parameters> starts;
  for (const auto& [range_km, overcast] : {std::pair{25.0, 0.0}, {70, 0}, {200, 0}, {150, 0.9}}) {
    Parameters& start = starts.emplace_back();
    start[visual_range_parameter] = std::log(range_km / few.prior.air.visual_range_km);
    start[overcast_parameter] = std::min(overcast, 0.9 * few.colours.most_overcast) - few.prior.air.overcast;
  }
  return {under, std::ranges::min(fit_radiometry(few.problem(under), starts, guess_effort), {},
                                  &RadiometryFit::misfit)
                     .parameters};
}

SunSearch::Misfit sun_misfit(const Estimate& now, const Sampling& few) {
  return [&](SunPosition sun) {
    return fit_radiometry(few.problem({sun, now.under.snowline_m}, true), {now.parameters}, sun_effort)
        .front()
        .misfit;
  };
}

/// Classes say nothing of pixels that are part snow. Among the snowlines that they cannot tell apart, this
/// takes the one whose render is nearest the photo.
double polished_snowline_m(const Estimate& now, const ScoreCurve& curve, const Sampling& sampling) {
  std::vector<float> alike_m;
  for (std::size_t step = 0; step < curve.scores.size(); ++step) {
    if (curve.scores[step].mcc() >= alike_mcc_share * curve.best_score().mcc())
      alike_m.push_back(curve.heights_m[step]);
  }
  if (alike_m.empty()) return curve.best_m();
  std::map<int, double> misfits;
  const auto misfit = [&](int trial) {
    if (!misfits.contains(trial))
      misfits[trial] = sampling.fit({now.under.sun, alike_m[trial]}, now.parameters, snowline_effort).misfit;
    return misfits[trial];
  };
  // A Fibonacci search, down to one step: where ice shows only through thin snow, 10 m of snowline passes
  // for a tenth of its albedo.
  int shorter = 1;
  int longer = 1;
  while (shorter + longer <= std::ssize(alike_m)) shorter = std::exchange(longer, shorter + longer);
  int below = -1;
  for (; longer > 1; longer = std::exchange(shorter, longer - shorter)) {
    if (below + longer < std::ssize(alike_m) && misfit(below + longer) < misfit(below + shorter))
      below += shorter;
  }
  return alike_m[below + 1];
}

}  // namespace

Calibration uncalibrated(const CalibrationStart& start, const PlacedCamera& view) {
  Report unsaid;
  return {start.radiometry,
          radiometry_errors(prior_errors()),
          {.curve = {{static_cast<float>(start.snowline_m)}, {{}}}, .snowline_m = start.snowline_m},
          choose_sun({.time = start.time, .position = start.sun}, view.place, view.pose.position_m.z, unsaid)
              .position,
          false,
          start.sun.has_value()};
}

Calibration calibrate(const PhotoModel& guessed, const CalibrationStart& start, Report& report) {
  const PlacedCamera& view = guessed.photo.cast.view;
  PhotoSnowline snowline = report.timed(guessed.backend, "calibrate", [&] {
    return fit_photo_snowline(guessed, start.snowline_m, start.shows_snow);
  });
  const SunAndSnowline first{uncalibrated(start, view).sun, snowline.snowline_m};
  PhotoModel model = guessed;
  model.know(report.timed(model.backend, "calibrate", [&] {
    return guessed.lessons(
        surface_of_reading(model.photo, model.readings, guessed.light(first).gbuffer, model.backend), first);
  }));
  const Sampling few(model, start.radiometry, few_samples);
  const Sampling many(model, start.radiometry, many_samples);
  Estimate now = report.timed(model.backend, "calibrate", [&] { return first_guess(first, few); });
  SunSearch sun(view.place, start.time);
  if (!start.sun) {
    now.under.sun = report.timed(model.backend, "sun", [&] { return sun.survey(sun_misfit(now, few)); });
    now = first_guess(now.under, few);
  }

  for (int round = 0; round < rounds; ++round) {
    now.parameters = report.timed(model.backend, "calibrate", [&] {
      if (round == 0) now.parameters = few.fit(now.under, now.parameters, full_effort).parameters;
      if (round == rounds - 1) {
        if (const PhotoModel tested = model.with_modelled_snow(); snowline.determined)
          snowline.snowline_m =
              polished_snowline_m(now, snowline.curve, {tested, start.radiometry, many_samples});
        model.know(
            guessed.lessons(with_plants(model, now.under, with_parameters(start.radiometry, now.parameters)),
                            {now.under.sun, snowline.snowline_m}));
      }
      now.under.snowline_m = snowline.snowline_m;
      if (!start.sun && round < rounds_moving_sun) now.under.sun = sun.refine(sun_misfit(now, few));
      return many.fit(now.under, now.parameters, full_effort).parameters;
    });
  }
  // Classes round off thin snow and small patches, and so dim the snow. The photo's colours say whether the
  // models have those rightly.
  const bool is_as_modelled = report.timed(model.backend, "calibrate", [&] {
    const RadiometryFit modelled =
        Sampling(guessed, start.radiometry, few_samples).fit(now.under, now.parameters, sun_effort);
    if (modelled.misfit + decisive_misfit > few.fit(now.under, now.parameters, {0, false}).misfit)
      return false;
    now.parameters = modelled.parameters;
    return true;
  });
  const Sampling chosen(is_as_modelled ? guessed : model, start.radiometry, many_samples);
  for (int round = 0; is_as_modelled && round < rounds - 1; ++round) {
    now.parameters = report.timed(model.backend, "calibrate", [&] {
      if (round > 0 && snowline.determined)
        now.under.snowline_m = snowline.snowline_m = polished_snowline_m(now, snowline.curve, chosen);
      return chosen.fit(now.under, now.parameters, full_effort).parameters;
    });
  }
  const bool sun_is_determined = start.sun || sun.is_distinct();
  if (!start.sun) {
    report.note(fmt::format(
        "the photo has no time of day, so the sun was fitted: azimuth {:.0f}°, elevation {:.0f}°{}",
        now.under.sun.azimuth_deg, now.under.sun.elevation_deg,
        sun_is_determined ? "" : ", though others fit as well"));
  }
  const Parameters errors = report.timed(model.backend, "calibrate", [&] {
    return standard_errors_at(chosen.problem(now.under), now.parameters);
  });
  return {with_parameters(start.radiometry, now.parameters),
          radiometry_errors(errors),
          snowline,
          now.under.sun,
          !start.sun,
          sun_is_determined,
          model.known,
          is_as_modelled};
}

}  // namespace firn
