#include "host/measure/photo_light.hpp"

#include "host/io/statistics.hpp"

namespace firn {
namespace {

// The numbers in this file were set by trial on the working half of the labelled photos.

float mean_of(Rgb colour) { return (colour.x + colour.y + colour.z) / 3; }
Rgb lighter(Rgb one, Rgb other) {
  return {larger(one.x, other.x), larger(one.y, other.y), larger(one.z, other.z)};
}

float channel_quantile(std::span<const Rgb> colours, float Rgb::* channel, float share) {
  std::vector<float> values;
  for (const Rgb colour : colours) values.push_back(colour.*channel);
  return quantile(std::move(values), share);
}

Rgb median_colour(std::span<const Rgb> colours) {
  return {channel_quantile(colours, &Rgb::x, 0.5F), channel_quantile(colours, &Rgb::y, 0.5F),
          channel_quantile(colours, &Rgb::z, 0.5F)};
}

struct LightSample {
  Rgb colour;
  float log_path;
  float across;  ///< as a share of the width
  const Surveyed* pixel;
};

/// The mean of the samples whose rank by brightness is between two shares.
LightSample mean_between(std::vector<LightSample>& samples, float from, float to) {
  const auto rank = [&](float share) {
    return samples.begin() + static_cast<int>(share * static_cast<float>(samples.size() - 1));
  };
  const auto brightness = [](const LightSample& sample) { return mean_of(sample.colour); };
  std::ranges::nth_element(samples, rank(to), {}, brightness);
  std::ranges::nth_element(samples.begin(), rank(from), rank(to), {}, brightness);
  LightSample mean = *rank(to);
  for (float count = 1; const LightSample& sample : std::span(rank(from), rank(to))) {
    mean.colour = mix(mean.colour, sample.colour, 1 / ++count);
    mean.log_path = mix(mean.log_path, sample.log_path, 1 / count);
  }
  return mean;
}

/// Ground that no cloud and nothing nearer hides, clear of the skyline. If there is hardly any, all ground.
std::vector<LightSample> open_ground(std::span<const Surveyed> pixels, int width,
                                     const SkylineCheck& skyline) {
  constexpr std::size_t fewest = 200;
  const int stride = pixels.size() > 500'000 ? 2 : 1;
  std::vector<LightSample> samples;
  for (const bool strictly : {true, false}) {
    if (samples.size() >= fewest) break;
    samples.clear();
    for (std::size_t index = 0; index < pixels.size(); index += stride) {
      const Surveyed& pixel = pixels[index];
      const auto [y, x] = std::div(static_cast<int>(index), width);
      const ColumnRows rows = skyline.columns[x];
      if (pixel.distance_m < infinity &&
          (!strictly ||
           (y >= std::max({rows.terrain + 2, rows.ground + 2, rows.clear}) && pixel.foreground < 0.03F)))
        samples.push_back({pixel.colour, pixel.log_path,
                           (static_cast<float>(x) + 0.5F) / static_cast<float>(width), &pixel});
    }
  }
  return samples;
}

template <class Value>
float quantile_by(const std::vector<LightSample>& samples, float share, const Value& value) {
  std::vector<float> values;
  for (std::size_t index = 0; index < samples.size(); index += 1 + samples.size() / 20'000)
    values.push_back(value(samples[index]));
  return quantile(std::move(values), share);
}

/// The darkest ground in each cell of the table that holds enough.
std::vector<LightSample> darkest_ground(const std::vector<LightSample>& samples, const PhotoLight& light) {
  const auto fewest = clamped<std::size_t>(samples.size() / 200, 8, 60);
  std::vector<std::vector<LightSample>> cells(std::size_t{haze_steps} * haze_sectors);
  for (const LightSample& sample : samples) {
    const int step = floor_to_int((sample.log_path - light.first_log_path) / light.log_path_step);
    if (step >= 0)
      cells[std::min(step, haze_steps - 1) * haze_sectors + floor_to_int(sample.across * haze_sectors)]
          .push_back(sample);
  }
  std::vector<LightSample> darkest;
  for (std::vector<LightSample>& cell : cells) {
    if (cell.size() >= fewest) darkest.push_back(mean_between(cell, 0.01F, 0.06F));
  }
  return darkest;
}

/// Where all the ground is snow, its darkest is no guide. So the airlight is also bounded by that of farther
/// ground, more loosely by that of nearer ground and in other directions, and by the thickest haze through
/// which ground can be read.
std::vector<Haze> tabulate_haze(const std::vector<LightSample>& darkest, const PhotoLight& light,
                                const PhotoSky& sky, float shade_share, float sun_elevation_deg) {
  // A camera's curve presses bright things together, so on a sunny day snow stands out of haze more than it
  // should.
  const float opaque = mix(1.75F, 1.0F, shade_share);
  constexpr float thickest_haze_km = 4;
  // Under a low sun whole slopes are in shade, and there snow is easily taken for haze.
  const float most_path_ratio = mix(1.3F, 4.0F, smoothstep(36, 26, sun_elevation_deg));
  constexpr float air_share_of_darkest = 0.88F;
  std::vector<Haze> table;
  for (int step = 0; step < haze_steps; ++step) {
    const float log_path = light.first_log_path + (static_cast<float>(step) + 0.5F) * light.log_path_step;
    for (int sector = 0; sector < haze_sectors; ++sector) {
      const Rgb far = lighter(sky.horizon, sky.by_sector.at(sector));
      Rgb bound = far * (1 - std::exp(-std::exp2(log_path) / thickest_haze_km));
      for (const LightSample& dark : darkest) {
        const float ratio = std::exp2(log_path - dark.log_path);
        if (ratio > most_path_ratio) continue;
        const int other = floor_to_int(dark.across * haze_sectors);
        const float glare =
            larger(1.0F, mean_of(sky.by_sector.at(sector)) / mean_of(sky.by_sector.at(other)));
        const Rgb limit =
            dark.colour * ((ratio < 1 ? std::min(1.0F, 1.2F * std::sqrt(ratio))
                                      : ratio * std::pow(larger(1.0F, ratio / 1.3F), 0.3F)) *
                           (1 + 1.2F * static_cast<float>(std::abs(sector - other))) * glare * glare);
        if (mean_of(limit) < mean_of(bound)) bound = limit;
      }
      const Rgb airlight = bound * air_share_of_darkest;
      const Rgb clear = grey(1) - airlight / lighter(far, grey(mean_of(far))) * (1 / opaque);
      table.push_back({airlight, lighter(clear, grey(0.15F))});
    }
  }
  return table;
}

Rgb without_haze(const LightSample& sample, const LightAndHaze& found) {
  const Haze haze = haze_at(found.haze, found.light, sample.across, sample.log_path);
  return lighter(sample.colour - haze.airlight, grey(1e-4F)) / haze.transmittance;
}

struct BrightSlopes {
  Rgb colour;
  float off_ice;  ///< the brightness of the sunlit ones that no glacier covers
};

/// The brightest of the farther slopes, without their haze and as if level. Level ground may be water.
BrightSlopes brightest_slopes(const std::vector<LightSample>& samples, const LightAndHaze& found,
                              float shade_share) {
  const PhotoLight& light = found.light;
  const float least_m = std::min(1500.0F, quantile_by(samples, 0.5F, [](const LightSample& sample) {
                                   return sample.pixel->distance_m;
                                 }));
  std::vector<LightSample> slopes;
  std::ranges::copy_if(samples, std::back_inserter(slopes), [&](const LightSample& sample) {
    return sample.pixel->distance_m >= least_m && sample.pixel->slope_deg > 8;
  });
  if (slopes.size() < 50) slopes = samples;
  for (LightSample& sample : slopes) {
    const float lit = light.sun_is_known ? mix(larger(0.8F, sample.pixel->direct), 1.0F, shade_share) : 1;
    sample.colour = without_haze(sample, found) * (1 / lit);
  }
  const Rgb common = mean_between(slopes, 0.96F, 0.995F).colour;
  // Where snow is rare, the common bright ground is rock: a few patches are much brighter, and less warm.
  const Rgb rare = mean_between(slopes, 0.996F, 0.999F).colour;
  const Rgb brightest = mix(common, rare,
                            smoothstep(1.7F, 2.2F, mean_of(rare) / mean_of(common)) *
                                smoothstep(0.05F, 0.15F, std::log(rare.z / rare.x * common.x / common.z)));
  std::erase_if(slopes, [](const LightSample& sample) {
    return sample.pixel->ice > 0.05F || sample.pixel->direct < 0.8F;
  });
  return {brightest, slopes.size() < 50 ? 0 : mean_of(mean_between(slopes, 0.96F, 0.995F).colour)};
}

/// On a sunny day, glaciers that are little brighter than the sky, above rock that shows no snow, are bare
/// ice.
float least_snow_by_rock(const BrightSlopes& slopes, float least_snow_by_sky, float shade_share) {
  const float glaciers = mean_of(slopes.colour);
  return std::min(2 * glaciers, 5 * slopes.off_ice) * smoothstep(0.6F, 0.5F, slopes.off_ice / glaciers) *
         smoothstep(1.8F, 1.5F, glaciers / least_snow_by_sky) * smoothstep(0.4F, 0.25F, shade_share);
}

/// Snow in shade is about as bright as the sky, and blue. The bright ground in the DEM's shadows corrects
/// that, as far as it is like snow and not like rock or sunlight.
Rgb shaded_snow(const std::vector<LightSample>& samples, const LightAndHaze& found, const PhotoSky& sky,
                float shade_share) {
  const Rgb snow = found.light.snow;
  const float clear = 1 - shade_share;
  const float by_sky = sky.is_seen ? clamped(0.8F * sky.dark / snow.y, 0.08F, 0.25F) : shade_share;
  const float share = mix(shade_share, by_sky, 0.6F * smoothstep(0.5F, 0.2F, shade_share));
  const Rgb expected =
      snow * tint_of(found.light.monochrome ? 0 : 1.1F * clear, found.light.monochrome ? 0 : 0.05F * clear) *
      share;
  std::vector<LightSample> shaded;
  for (LightSample sample : samples) {
    if (!found.light.sun_is_known || sample.pixel->direct > 0.02F) continue;
    const float seen = sample.colour.y;
    sample.colour = without_haze(sample, found);
    const bool could_be_haze =
        seen < 1.3F * sample.pixel->darkest &&
        seen < 3 * haze_at(found.haze, found.light, sample.across, sample.log_path).airlight.y;
    if (!could_be_haze && sample.colour.y < 1.6F * expected.y) shaded.push_back(sample);
  }
  if (shaded.size() < 50 + samples.size() / 200) return expected;
  const Rgb bright = mean_between(shaded, 0.9F, 0.99F).colour;
  const float trust =
      smoothstep(0.2F, 0.4F, bright.y / expected.y) *
      smoothstep(0.55F, 0.25F, std::abs(std::log(bright.z / bright.x * expected.x / expected.z)));
  return mix(expected, bright * 0.9F, trust);
}

}  // namespace

PhotoSky describe_sky(const Plane<Rgb>& colours, const Plane<float>& distance_m,
                      const SkylineCheck& skyline) {
  std::vector<Rgb> upper;
  std::vector<Rgb> ground;
  float log_roughness = 0;
  const int stride = 1 + colours.width / 300;
  for (int y = 0; y < colours.height; y += stride) {
    for (int x = 0; x < colours.width; x += stride) {
      const Rgb colour = colours.nearest(x, y);
      if (distance_m.nearest(x, y) < infinity && is_known(colour.x)) ground.push_back(colour);
      if (distance_m.nearest(x, y) != infinity || y >= skyline.columns[x].terrain - skyline.margin_px)
        continue;
      const auto step = [&](int across, int down) {
        return std::abs(colours.nearest(x + across, y + down).y - colour.y) / (colour.y + 0.003F);
      };
      const float roughness =
          std::hypot(std::min(step(-1, 0), step(1, 0)), std::min(step(0, -1), step(0, 1)));
      if (!is_known(roughness)) continue;
      upper.push_back(colour);
      log_roughness += std::log(roughness + 0.01F);
    }
  }
  PhotoSky sky{.is_seen = skyline.checked_share > 0.05F && !upper.empty(),
               .brightest_ground_blue = channel_quantile(ground, &Rgb::z, 0.95F)};
  const Rgb floor = grey(1e-3F);
  if (!sky.is_seen) {
    sky.bright = std::min(0.6F, 6 * channel_quantile(ground, &Rgb::y, 0.25F));
    sky.horizon = lighter(floor, grey(0.7F * std::max(sky.bright, channel_quantile(ground, &Rgb::y, 0.95F))));
    sky.by_sector.fill(sky.horizon);
    return sky;
  }
  sky.horizon = lighter(floor, median_colour(skyline.sky));
  for (int sector = 0; sector < haze_sectors; ++sector) {
    const int span = colours.width / haze_sectors;
    const Rgb own = median_colour(std::span(skyline.sky).subspan(std::size_t{1} * sector * span, span));
    sky.by_sector.at(sector) = is_known(own.x) ? lighter(floor, own) : sky.horizon;
  }
  const Rgb usual = lighter(floor, median_colour(upper));
  sky.bright = channel_quantile(upper, &Rgb::y, 0.85F);
  sky.dark = channel_quantile(upper, &Rgb::y, 0.15F);
  sky.blueness = std::log(usual.z / usual.x);
  sky.grain = std::exp(log_roughness / static_cast<float>(upper.size()));
  return sky;
}

LightAndHaze estimate_light(std::span<const Surveyed> pixels, int width, const SkylineCheck& skyline,
                            const PhotoSky& sky, std::optional<double> sun_elevation_deg, bool monochrome) {
  const std::vector<LightSample> samples = open_ground(pixels, width, skyline);
  LightAndHaze found{
      {.grain = sky.grain, .sun_is_known = sun_elevation_deg.has_value(), .monochrome = monochrome}};
  if (samples.empty())
    return {found.light, std::vector(std::size_t{haze_steps} * haze_sectors, Haze{{}, grey(1)})};
  PhotoLight& light = found.light;
  const auto height_m = [](const LightSample& sample) { return sample.pixel->height_m; };
  found.lowest_m = quantile_by(samples, 0, height_m);
  found.highest_m = quantile_by(samples, 1, height_m);
  const auto log_path = [](const LightSample& sample) { return sample.log_path; };
  const float last_log_path = quantile_by(samples, 0.995F, log_path) + 0.01F;
  light.first_log_path =
      std::min(last_log_path - 1, std::max(-1.0F, quantile_by(samples, 0.02F, log_path) - 0.01F));
  light.log_path_step = (last_log_path - light.first_log_path) / haze_steps;

  // At dusk the ground has the light of the zenith, and the horizon is much brighter than snow.
  const float warm_horizon =
      monochrome || !sky.is_seen ? 0 : smoothstep(0.1F, -0.4F, std::log(sky.horizon.z / sky.horizon.x));
  const float dusk =
      sun_elevation_deg ? smoothstep(8, -2, static_cast<float>(*sun_elevation_deg)) : 0.5F * warm_horizon;
  const float overcast = monochrome ? 0.2F : 0.7F * smoothstep(0.5F, 0.1F, sky.blueness);
  const float shade_share = mix(0.2F, 1.0F, std::max(dusk, overcast));
  light.tint_spread = 0.1F + 0.3F * dusk;

  found.haze = tabulate_haze(darkest_ground(samples, light), light, sky, shade_share,
                             static_cast<float>(sun_elevation_deg.value_or(90)));
  const BrightSlopes slopes = brightest_slopes(samples, found, shade_share);
  const Rgb brightest = slopes.colour;
  const float least_snow =
      sky.is_seen ? std::max(mean_of(sky.horizon) * (1.4F - 0.65F * shade_share), 0.9F * sky.bright) *
                        (1 - 0.85F * dusk)
                  : sky.bright;
  const float trust = 0.8F * smoothstep(0.5F, 1, mean_of(brightest) / least_snow);
  const float blueness = clamped(std::log(brightest.z / brightest.x), -0.8F, 0.3F + dusk);
  const float greenness =
      clamped(std::log(brightest.y / std::sqrt(brightest.x * brightest.z)), -0.04F, 0.04F);
  light.snow = tint_of(mix(0.7F * dusk, blueness, trust), trust * greenness) *
               std::max({0.92F * mean_of(brightest), least_snow,
                         least_snow_by_rock(slopes, least_snow, shade_share), 0.01F});
  light.shaded_snow = shaded_snow(samples, found, sky, shade_share);
  return found;
}

}  // namespace firn
