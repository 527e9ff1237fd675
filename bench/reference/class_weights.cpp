#include "bench/reference/class_weights.hpp"

namespace firn::reference {
namespace {

template <class Function>
Triple by_channel(Triple colour, const Function& function) {
  return {function(colour.x), function(colour.y), function(colour.z)};
}
Triple inverse_of(Triple colour) { return {1 / colour.x, 1 / colour.y, 1 / colour.z}; }
Triple opponents(Triple logs) {
  return {(logs.x + logs.y + logs.z) / 3, logs.z - logs.x, logs.y - (logs.x + logs.z) / 2};
}
Triple compress(Triple light) {
  return opponents(by_channel(light, [](double value) { return std::asinh(value); }));
}

double student_density(Triple miss, Triple variance, bool monochrome) {
  const double squares = monochrome ? miss.x * miss.x / variance.x : (miss * miss).dot(inverse_of(variance));
  return std::pow(1 + std::min(1000.0, squares) / 9, -6) /
         std::sqrt(monochrome ? variance.x : variance.x * variance.y * variance.z);
}

double likelihood(const PhotoLight& light, int guess, Triple seen, Triple expected, double light_variance,
                  Triple hue_error) {
  const ClassColour colour = colour_of(guess);
  const double signal = guess < as_water ? 1 - 1 / (1 + expected.y * expected.y) : 1;
  Triple miss = seen + compress(light.monochrome ? Triple(1, 1, 1) * expected.y : expected) * -1;
  if (guess == as_snow && miss.x > 0) miss.x *= 0.6;
  const Triple spread(colour.albedo_spread, std::hypot(colour.blueness_spread, light.tint_spread),
                      colour.greenness_spread);
  return student_density(
      miss,
      blend({0.4, 0.15, 0.02}, spread * spread + Triple(0, 0.3 * light_variance, 0) + hue_error * hue_error,
            signal) +
          Triple(light_variance, 0.002, 0.0003),
      light.monochrome);
}

Triple albedo_of(int guess) {
  const ClassColour colour = colour_of(guess);
  const Triple logs = Triple(-1, 0, 1) * (colour.blueness / 2) + Triple(-1, 2, -1) * (colour.greenness / 3);
  return attenuated(logs * -1) * colour.albedo;
}

ByClass priors(const Surveyed& pixel, bool cover_is_mapped) {
  const double steep = ramp(40, 58, pixel.slope_deg);
  const double off_ice = 1 - 0.95 * pixel.ice;
  return {0.3 * (1 - 0.8 * steep) * (1 - 0.8 * pixel.water),
          0.15 * pixel.ice + 0.015 *
                                 (1 - ramp(20, 35, pixel.slope_deg) * ramp(1000, 2500, pixel.distance_m)) *
                                 (1 - 0.9 * ramp(5000, 9000, pixel.distance_m)),
          0.35 * (1 - 0.7 * pixel.ice),
          0.1 * off_ice * (1 - 0.8 * steep),
          std::lerp(0.1, double{pixel.tree}, cover_is_mapped ? 0.7 : 0.1) * off_ice,
          0.001 + 0.8 * std::max<double>(ramp(1.2, 0.2, pixel.slope_deg), pixel.water) +
              0.04 * ramp(6, 2, pixel.slope_deg),
          0.01 + 0.1 * ramp(2000, 300, pixel.distance_m) * off_ice};
}

Triple from_table(const std::vector<Haze>& table, Rgb Haze::* part, double step, double sector) {
  const auto weight = [](int node, double at, int nodes) {
    return std::max(0.0, 1 - std::abs(node - std::clamp(at, 0.0, nodes - 1.001)));
  };
  Triple sum;
  for (int index = 0; const Haze& haze : table) {
    const auto [row, column] = std::div(index++, haze_sectors);
    sum = sum + Triple(haze.*part) * (weight(row, step, haze_steps) * weight(column, sector, haze_sectors));
  }
  return sum;
}

}  // namespace

ClassWeights weigh_classes(const Surveyed& pixel, double across, const std::vector<Haze>& table,
                           const ReadingInputs& in) {
  const PhotoLight& light = in.light;
  const Triple white(1, 1, 1);
  const double beyond = pixel.log_path - light.first_log_path;
  const auto haze = [&](Rgb Haze::* part, Triple clear) {
    return blend(clear,
                 from_table(table, part, beyond / light.log_path_step - 0.5, across * haze_sectors - 0.5),
                 std::min(1.0, std::exp2(beyond)));
  };
  const Triple transmittance = haze(&Haze::transmittance, white);
  Triple airlight = haze(&Haze::airlight, {});
  const double even = 1 - 0.99 * ramp(1.15, 1.6, (pixel.colour.y + 0.003) / (pixel.darkest + 0.003));
  airlight = airlight * std::lerp(std::clamp(0.9 * pixel.darkest / (airlight.y + 1e-4), 1.0, 1.5), 1.0, even);
  const Triple error = airlight * (0.15 + 0.25 * even) + white * (0.01 * light.snow.y);
  const Triple excess = (Triple(pixel.colour) + airlight * -1) * inverse_of(error);
  const Triple seen = compress(excess);
  const Triple slope = by_channel(excess, [](double value) { return std::hypot(value, 1); });
  const Triple hue_error = opponents(inverse_of(slope)) * Triple(0, 0.8, 0.8);
  const double given = light.sun_is_known ? pixel.direct : 1;
  const std::array directs{given, 0.0, light.sun_is_known ? 0.6 + 0.3 * given : 0.5};
  const std::array chances = light.sun_is_known ? std::array{0.63, 0.02, 0.35} : std::array{0.45, 0.2, 0.35};

  const auto under_light = [&](int kind, int guess, double gain) {
    const double direct = directs.at(kind);
    const double doubt =
        0.22 * ramp(0, 0.1, direct) * ramp(0.9, 0.2, direct) * (1 - light.shaded_snow.y / light.snow.y);
    const Triple expected = blend(light.shaded_snow, light.snow, direct) * transmittance * inverse_of(error) *
                            albedo_of(guess) * gain;
    return likelihood(light, guess, seen, expected, 0.005 + doubt * doubt, hue_error);
  };
  const auto under_any_light = [&](int guess, double gain) {
    return chances[0] * under_light(0, guess, gain) + chances[1] * under_light(1, guess, gain) +
           chances[2] * under_light(2, guess, gain);
  };
  ClassWeights weights{.airlight = airlight.y, .lit_snow = transmittance.y * light.snow.y};
  for (int guess = 0; guess < guesses; ++guess)
    weights.of.at(guess) = guess < as_water ? under_any_light(guess, 1) : under_light(2, guess, 1);
  weights.if_dimmer = under_any_light(as_snow, 1 / snow_colour_doubt) / weights.of[as_snow];
  weights.if_brighter = under_any_light(as_snow, snow_colour_doubt) / weights.of[as_snow];

  const Triple floored = Triple(pixel.colour) + white * 0.002;
  const Triple log_ratio = by_channel(floored * inverse_of(airlight + white * 0.002),
                                      [](double ratio) { return std::log(ratio); });
  const Triple stretch = slope * error * inverse_of(floored);
  const double hazier = even *
                        student_density(opponents(log_ratio) + Triple(-0.35, -0.1, -0.02),
                                        {0.16, 0.06, 0.003}, light.monochrome) *
                        (light.monochrome ? stretch.y : stretch.x * stretch.y * stretch.z);
  weights.of[as_rock] += 0.15 * hazier;
  weights.of[as_forest] += 0.5 * hazier;
  std::ranges::transform(weights.of, priors(pixel, in.cover_is_mapped), weights.of.begin(),
                         std::multiplies());

  const double contrast = transmittance.y * blend(light.shaded_snow, light.snow, given).y;
  if (even > 0.5 && contrast < 0.3 * airlight.y) weights.of[as_other] += 1e4;
  weights.of[as_snow] *=
      1 - 0.97 * even * ramp(1.8, 0.8, contrast / (airlight.y + 1e-4)) * ramp(0.8, 0.5, given);
  return weights;
}

}  // namespace firn::reference
