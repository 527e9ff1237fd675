#include "host/measure/reading_verdict.hpp"

#include <fmt/format.h>

#include "cuda/fit/shading_score.hpp"
#include "host/io/statistics.hpp"

namespace firn {
namespace {

// These were set by trial, and `firn-figures measure-webcam` checks them.
constexpr float sure_plain_share = 0.6F;
constexpr float fair_plain_share = 0.3F;  // which will do if the shading or the reader's own skyline agrees
constexpr float hopeless_plain_share = 0.12F;
constexpr float least_rough_share = 0.7F;
constexpr float sure_rough_share = 0.85F;
constexpr float least_support = 10;  // of shading
constexpr float least_support_alone = 20;
constexpr float fog_veiled_share = 0.4F;
constexpr float most_veiled_share = 0.2F;
constexpr double most_cloud_share = 0.25;
constexpr int fewest_read_pixels = 300;
constexpr double most_share_uncertainty = 0.17;

}  // namespace

float ground_sharpness(std::span<const PixelReading> pixels, int width) {
  const auto rise = [&](int pixel, int rows) {
    return square(static_cast<float>(pixels[pixel + rows * width].colour.green -
                                     pixels[pixel - rows * width].colour.green) /
                  static_cast<float>(rows));
  };
  constexpr int fewest_levels = 12;  // with less contrast, a sensor's noise passes for detail
  std::array<int, 256> levels{};
  double fine = 0;
  double broad = 0;
  for (int pixel = 3 * width; pixel + 3 * width < std::ssize(pixels); ++pixel) {
    if (pixels[pixel].kind > SurfaceClass::cloud ||
        pixels[pixel - 3 * width].kind == SurfaceClass::not_judged ||
        pixels[pixel + 3 * width].kind == SurfaceClass::not_judged)
      continue;
    fine += rise(pixel, 1);
    broad += rise(pixel, 3);
    ++levels.at(pixels[pixel].colour.green);
  }
  const int commonest = std::ranges::max(levels);
  const auto used = std::ranges::count_if(levels, [=](int count) { return 100 * count > commonest; });
  return used < fewest_levels ? 0 : static_cast<float>(fine / broad);
}

bool shows_night(const PhotoView& seen, bool sun_is_down) {
  std::vector<float> lightness;
  for (const std::vector<int>* pixels : {&seen.ground_pixels, &seen.sky_pixels}) {
    for (const int pixel : *pixels) lightness.push_back(seen.image.lab.values[pixel].x);
  }
  return quantile(lightness, 0.9F) < (sun_is_down ? 45.0F : 25.0F);
}

float shading_support(const Photo& photo, const Region& region, const Pose& pose, const PhotoView& seen,
                      const Backend& backend) {
  constexpr int thumbnail_px = 320;
  const WorkingImage image(photo, region, thumbnail_px, backend.threads);
  Thumbnail thumbnail{.usable = image.usable.values};
  std::ranges::transform(image.lab.values, std::back_inserter(thumbnail.lightness), &Lab::x);
  const std::vector<Shot> shots{{&seen.cast.rings, CameraModel(image.crop(pose))}};
  return score_shading(backend, shots, cast_shots(backend, shots), thumbnail).front();
}

Verdict judge_reading(const SurfaceReading& reading, float shading_support, const SnowFigures& figures) {
  using enum Verdict::Level;
  const SkylineCheck& skyline = reading.skyline;
  const bool has_skyline = skyline.checked_share > least_checked_share;
  const bool shading_agrees = shading_support > (has_skyline ? least_support : least_support_alone);
  const std::string agreement =
      has_skyline
          ? fmt::format("{:.0f}% of the skyline is plainly where it should be", 100 * skyline.plain_share)
          : fmt::format("with no skyline in view, the ground's shading scores {:.0f}", shading_support);
  if (ground_sharpness(reading.pixels, reading.photo.working_size.width) < least_sharpness)
    return {failed, "the photo is blurred, or shows only fog; use a sharper one"};
  const double land_km2 = figures.seen_km2 + figures.forest_km2;
  const double cloud_share = figures.cloud_km2 / (figures.cloud_km2 + land_km2);
  // White summits under a pale sky veil a skyline too, but leave the ground plain.
  if (has_skyline && skyline.veiled_share > fog_veiled_share &&
      !(shading_agrees && cloud_share < most_cloud_share))
    return {failed, fmt::format("there is only sky, fog or cloud along {:.0f}% of the skyline; use a clearer "
                                "photo, or fit this one if the camera has moved",
                                100 * skyline.veiled_share)};
  const bool is_roughly_right = has_skyline && skyline.rough_share > least_rough_share;
  if (has_skyline ? !is_roughly_right && skyline.plain_share <
                                             (shading_agrees ? hopeless_plain_share : 1.2F * fair_plain_share)
                  : !shading_agrees)
    return {failed, "the camera does not seem to be this photo's: " + agreement + "; fit the photo again"};
  const auto read = std::ranges::count_if(
      reading.pixels, [](const PixelReading& pixel) { return pixel.kind <= SurfaceClass::forest; });
  if (read < fewest_read_pixels || land_km2 == 0)
    return {
        failed,
        fmt::format(
            "too little ground can be read, only {} pixels; widen `region`, or use a nearer or clearer photo",
            read)};

  if (cloud_share > most_cloud_share || (has_skyline && skyline.veiled_share > most_veiled_share)) {
    return {ambiguous, fmt::format("cloud or fog hides {:.0f}% of the ground and {:.0f}% of the skyline, so "
                                   "the figures are of the rest alone",
                                   100 * cloud_share, 100 * skyline.veiled_share)};
  }
  if (has_skyline &&
      skyline.plain_share <
          (shading_agrees || skyline.rough_share > sure_rough_share ? fair_plain_share : sure_plain_share))
    return {ambiguous, "the camera or the DEM may be off, or something hides the view: only " + agreement +
                           "; check the fit's overlay"};
  if (figures.snow_km2.uncertainty / land_km2 > most_share_uncertainty) {
    return {ambiguous, fmt::format("snow is not distinct from pale rock, ice or haze, so its share is known "
                                   "only to {:.0f}%; look at classes.png",
                                   100 * figures.snow_share.uncertainty)};
  }
  return {confident, agreement};
}

}  // namespace firn
