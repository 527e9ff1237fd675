

/// The mean, the blueness and the greenness of logarithms of red, green and blue.
FIRN_KERNEL Real3 opponents_of(Real3 logs) {
  return {(logs.x + logs.y + logs.z) * (1.0F / 3), logs.z - logs.x, logs.y - (logs.x + logs.z) * 0.5F};
}

FIRN_KERNEL Real asinh_of(Real value) {
  return with_sign_of(log_of(size_of(value) + root_of(value * value + 1)), value);
}

/// Light in units of its own error: linear where that error rules, and logarithmic where albedo does.
FIRN_LARGE Real3 compressed(const Real3& light) {
  return opponents_of({asinh_of(light.x), asinh_of(light.y), asinh_of(light.z)});
}

/// Student's density with 9 degrees of freedom, less its constant. Its tails forgive an odd colour.
FIRN_KERNEL Real density_of(Real3 miss, Real3 variance, bool monochrome) {
  const Real squares = square(miss.x) / variance.x +
                       (monochrome ? Real(0.0F) : square(miss.y) / variance.y + square(miss.z) / variance.z);
  const Real falling = square(1 / (1 + smaller(1000.0F, squares) * (1.0F / 9)));
  return falling * falling * falling /
         root_of(monochrome ? variance.x : variance.x * variance.y * variance.z);
}

/// `expected` is in units of the error, and `seen` is compressed.
FIRN_LARGE Real likelihood_of(const PhotoLight& light, int guess, const Real3& seen, const Real3& expected,
                              const Real3& light_variance) {
  const ClassColour colour = colour_of(guess);
  const Real signal = guess < as_water ? square(expected.y) / (1 + square(expected.y)) : Real(1.0F);
  Real3 miss = seen - compressed(light.monochrome ? grey(expected.y) : expected);
  // Nothing is brighter than snow.
  if (guess == as_snow) miss.x = pick(miss.x > 0, miss.x * 0.6F, miss.x);
  return density_of(
      miss,
      {mix(Real(0.4F), Real(firn::square(colour.albedo_spread)), signal) + light_variance.x,
       mix(Real(0.15F),
           firn::square(colour.blueness_spread) + firn::square(light.tint_spread) + light_variance.y,
           signal) +
           0.002F,
       mix(Real(0.02F), firn::square(colour.greenness_spread) + light_variance.z, signal) + 0.0003F},
      light.monochrome);
}

/// Dark ground under somewhat more haze than the table has. `stretch` changes to the compressed units.
FIRN_KERNEL Real more_haze_likelihood(Real3 colour, Real3 airlight, Real3 stretch, bool monochrome) {
  const Real3 ratio = (colour + grey(Real(0.002F))) / (airlight + grey(Real(0.002F)));
  const Real3 miss =
      opponents_of({log_of(ratio.x), log_of(ratio.y), log_of(ratio.z)}) - Real3{0.35F, 0.1F, 0.02F};
  return density_of(miss, {0.16F, 0.06F, 0.003F}, monochrome) *
         (monochrome ? stretch.y : stretch.x * stretch.y * stretch.z);
}

FIRN_KERNEL void apply_priors(const SurveyedOf<Real, Real3>& pixel, float mapped_trust,
                              WeightsOf<Real>& weights) {
  const Real steep = smoothstep(40, 58, pixel.slope_deg);
  const Real level = 1 - smoothstep(0.2F, 1.2F, pixel.slope_deg);
  const Real off_ice = 1 - 0.95F * pixel.ice;
  // Ice that no map has is known by its texture, which only near ground shows. Seracs are steep.
  const Real unmapped_ice =
      0.015F * (1 - smoothstep(20, 35, pixel.slope_deg) * smoothstep(1000, 2500, pixel.distance_m)) *
      (1 - 0.9F * smoothstep(5000, 9000, pixel.distance_m));
  Real* of = weights.of;
  of[as_snow] = of[as_snow] * 0.3F * (1 - 0.8F * steep) * (1 - 0.8F * pixel.water);
  of[as_ice] = of[as_ice] * (0.15F * pixel.ice + unmapped_ice);
  of[as_rock] = of[as_rock] * 0.35F * (1 - 0.7F * pixel.ice);
  of[as_meadow] = of[as_meadow] * 0.1F * off_ice * (1 - 0.8F * steep);
  of[as_forest] = of[as_forest] * (0.1F + mapped_trust * (pixel.tree - 0.1F)) * off_ice;
  of[as_water] = of[as_water] * (0.001F + 0.8F * larger(level, pixel.water) +
                                 0.04F * (1 - smoothstep(2, 6, pixel.slope_deg)));
  of[as_other] = of[as_other] * (0.01F + 0.1F * (1 - smoothstep(300, 2000, pixel.distance_m)) * off_ice);
}

// The DEM's light; the shadow of a cloud or a crag; and sun that the DEM misses.
inline constexpr int light_kinds = 3;

FIRN_KERNEL Real direct_in(int kind, Real given, bool sun_is_known) {
  return kind == 0 ? given : kind == 1 ? Real(0.0F) : sun_is_known ? 0.6F + 0.3F * given : Real(0.5F);
}

FIRN_KERNEL float chance_of_light(int kind, bool sun_is_known) {
  return kind == 2 ? 0.35F : sun_is_known ? (kind == 0 ? 0.63F : 0.02F) : (kind == 0 ? 0.45F : 0.2F);
}

FIRN_KERNEL void run_lanes(const ClassWeigher& job, Items items) {
  const PhotoLight& light = job.light;
  const auto pixel = load_lanes<SurveyedOf<Real, Real3>>(job.surveyed, items.first);
  const Truth on_ground = pixel.distance_m < infinity;
  WeightsOf<Real> weights{};
  if (any(on_ground)) {
    auto haze = each_lane<HazeOf<Real3>>(items, [&](int item) {
      return haze_at(job.haze, light,
                     (static_cast<float>(item % job.width) + 0.5F) / static_cast<float>(job.width),
                     job.surveyed[item].log_path);
    });
    // Haze is smooth, so more of it cannot explain a pixel that stands out. Its dark neighbours then tell how
    // much there is.
    const Real even =
        1 - 0.99F * smoothstep(1.15F, 1.6F, (pixel.colour.y + 0.003F) / (pixel.darkest + 0.003F));
    haze.airlight = haze.airlight * mix(clamped(0.9F * pixel.darkest / (haze.airlight.y + 1e-4F), 1.0F, 1.5F),
                                        Real(1.0F), even);
    const Real3 error = haze.airlight * mix(Real(0.15F), Real(0.4F), even) + grey(Real(0.01F * light.snow.y));
    const Real3 excess = (pixel.colour - haze.airlight) / error;
    const Real3 seen = compressed(excess);
    const Real3 slope{root_of(square(excess.x) + 1), root_of(square(excess.y) + 1),
                      root_of(square(excess.z) + 1)};
    // An error in the haze moves the faint channels more than the strong ones, and so changes the hue.
    const Real3 hue_error = opponents_of(Real3{1 / slope.x, 1 / slope.y, 1 / slope.z}) * 0.8F;
    Real dimmer = 0;
    Real brighter = 0;
    const Real given = light.sun_is_known ? pixel.direct : Real(1.0F);
    for (int kind = 0; kind < light_kinds; ++kind) {
      const Real direct = direct_in(kind, given, light.sun_is_known);
      const float chance = chance_of_light(kind, light.sun_is_known);
      const Real3 snow =
          mix(Real3(light.shaded_snow), Real3(light.snow), direct) * haze.transmittance / error;
      // The DEM's error of incidence matters most where the sun grazes.
      const Real grazing =
          0.005F + square(0.22F * smoothstep(0, 0.1F, direct) * smoothstep(0.9F, 0.2F, direct) *
                          (1 - light.shaded_snow.y / light.snow.y));
      const Real3 variance{grazing, 0.3F * grazing + square(hue_error.y), square(hue_error.z)};
      FIRN_UNROLL
      for (int guess = 0; guess < guesses; ++guess) {
        if (guess < as_water || kind == 2)
          weights.of[guess] =
              weights.of[guess] + (guess < as_water ? chance : 1.0F) *
                                      likelihood_of(light, guess, seen, snow * job.albedos[guess], variance);
      }
      dimmer =
          dimmer + chance * likelihood_of(light, as_snow, seen, snow * (1 / snow_colour_doubt), variance);
      brighter = brighter + chance * likelihood_of(light, as_snow, seen, snow * snow_colour_doubt, variance);
    }
    weights.if_snow_is_dimmer = dimmer / weights.of[as_snow];
    weights.if_snow_is_brighter = brighter / weights.of[as_snow];
    const Real hazier =
        even * more_haze_likelihood(pixel.colour, haze.airlight,
                                    slope * error / (pixel.colour + grey(Real(0.002F))), light.monochrome);
    weights.of[as_rock] = weights.of[as_rock] + 0.15F * hazier;
    weights.of[as_forest] = weights.of[as_forest] + 0.5F * hazier;
    apply_priors(pixel, job.mapped_trust, weights);
    // Where snow would hardly change an even stretch of haze, the photo cannot tell.
    const Real contrast = haze.transmittance.y * mix(Real(light.shaded_snow.y), Real(light.snow.y), given);
    weights.of[as_other] =
        weights.of[as_other] + pick(even > 0.5F && contrast < 0.3F * haze.airlight.y, Real(1e4F), Real(0.0F));
    weights.of[as_snow] = weights.of[as_snow] *
                          (1 - 0.97F * even * smoothstep(1.8F, 0.8F, contrast / (haze.airlight.y + 1e-4F)) *
                                   smoothstep(0.8F, 0.5F, given));
    weights.airlight = haze.airlight.y;
    weights.lit_snow = haze.transmittance.y * light.snow.y;
  }
  store_lanes(weights, job.weights, items.first);
}
