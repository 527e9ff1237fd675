#include "bench/reference/geometry.hpp"

namespace firn::reference {
namespace {

int beside(const Canvas& canvas, int pixel, double right, double down) {
  const int row = pixel / canvas.width;
  const int height = static_cast<int>(canvas.sketch.size()) / canvas.width;
  const auto moved = [](int from, double by, int size) {
    return std::clamp(from + static_cast<int>(std::floor(by + 0.5)), 0, size - 1);
  };
  const int other =
      moved(row, down, height) * canvas.width + moved(pixel % canvas.width, right, canvas.width);
  return std::abs(double{canvas.distance_m[other]} / canvas.distance_m[pixel] - 1) < 0.08 ? other : pixel;
}

/// So many pixels down the fall line, and so many across it.
int downhill(const Canvas& canvas, int pixel, double along, double across = 0) {
  const Vec2 fall = canvas.sketch[pixel].fall;
  const double size = std::max(1e-3, std::hypot(double{fall.x}, double{fall.y}));
  return beside(canvas, pixel, (fall.x * along - fall.y * across) / size,
                (fall.y * along + fall.x * across) / size);
}

double relief(const Sketch& sketch) { return double{sketch.relief} / sketch.samples; }
double form(const Sketch& sketch) {
  return std::clamp(relief(sketch) / 2 + sketch.side_light / sketch.samples, -1.0, 1.0);
}
double brightness(Triple colour) { return colour.dot({0.2126, 0.7152, 0.0722}); }
bool snowy(Stroke stroke) { return stroke.pigment == Pigment::snow || stroke.pigment == Pigment::firn; }
std::uint8_t step_in(double value, int steps) {
  return static_cast<std::uint8_t>(std::clamp(std::floor(value), 0.0, steps - 1.0));
}

Stroke ground_stroke(const Sketch& sketch, bool snow, double gain) {
  const Appearance& look = sketch.look;
  auto pigment = static_cast<Pigment>(std::ranges::max_element(look.ground) - std::begin(look.ground));
  if (snow) pigment = look.snow_tone / sketch.samples < 0.88 ? Pigment::firn : Pigment::snow;
  const double direct = look.direct / sketch.samples;
  const bool lit = direct > std::max(0.06, brightness(look.ambient) / brightness(look.beam) / 4);
  const double value = lit ? direct + gain * form(sketch) : 0.5 + 1.5 * gain * form(sketch);
  const bool plain = pigment >= Pigment::meadow && pigment <= Pigment::water;
  return {pigment, static_cast<std::uint8_t>(lit),
          static_cast<std::uint8_t>(1 + (!plain ? step_in(4 * value, 4)
                                         : lit  ? step_in(3.5 * value, 3)
                                                : static_cast<int>(value > 0.5))),
          0};
}

Stroke by_majority(const Canvas& canvas, const std::vector<Stroke>& strokes, int pixel) {
  std::vector<Stroke> around;
  for (const int down : {0, 1, -1}) {
    for (const int right : {0, 1, -1}) around.push_back(strokes[beside(canvas, pixel, right, down)]);
  }
  const auto alike = [&](Stroke one) {
    return snowy(one) != snowy(around.front()) ? 0 : std::ranges::count_if(around, [&](Stroke other) {
      return std::tie(one.pigment, one.lit, one.step) == std::tie(other.pigment, other.lit, other.step);
    });
  };
  Stroke chosen = alike(around.front()) >= 3 ? around.front() : *std::ranges::max_element(around, {}, alike);
  chosen.band = std::ranges::max_element(around, {}, [&](Stroke one) {
                  return std::ranges::count(around, one.band, &Stroke::band);
                })->band;
  return chosen;
}

void draw_line(const Canvas& canvas, int pixel, Stroke& stroke) {
  if (stroke.pigment != Pigment::rock && stroke.pigment != Pigment::scree) return;
  const auto mean = [&](double across) {
    const int start = downhill(canvas, pixel, 0, across);
    return (relief(canvas.sketch[downhill(canvas, start, -1)]) + relief(canvas.sketch[start]) +
            relief(canvas.sketch[downhill(canvas, start, 1)])) /
           3;
  };
  const double least = canvas.model.line_threshold * (stroke.pigment == Pigment::scree ? 1.5 : 1);
  if (mean(0) < std::min({mean(-1), mean(1), -least * (stroke.lit != 0 ? 1 : 0.6)})) stroke.step = 0;
  if (stroke.lit != 0 && mean(0) > std::max({mean(-1), mean(1), 1.3 * least})) stroke.step = 5;
}

}  // namespace

Values mask_snow(const Canvas& canvas) {
  const int pixels = static_cast<int>(canvas.sketch.size());
  std::vector<int> rough(pixels);
  for_each_item(canvas.threads, pixels, [&](int pixel) {
    double cover = 0;
    for (const int step : {-2, -1, -1, 0, 0, 0, 1, 1, 2}) {
      const Sketch& there = canvas.sketch[downhill(canvas, pixel, step)];
      cover += there.look.snow / there.samples / 9;
    }
    rough[pixel] = static_cast<int>(std::isfinite(canvas.distance_m[pixel]) &&
                                    cover > 0.45 + std::clamp(relief(canvas.sketch[pixel]), -1.0, 1.0) / 4);
  });
  Values snow(pixels);
  for (const auto& [wide, high] : {std::pair{3, 2}, {2, 3}, {7, 1}}) {
    for (int corner = 0; corner + (high - 1) * canvas.width < pixels; ++corner) {
      if (corner % canvas.width + wide > canvas.width) continue;
      int filled = 0;
      for (int part = 0; part < wide * high; ++part)
        filled += rough[corner + part / wide * canvas.width + part % wide];
      for (int part = 0; part < wide * high && filled == wide * high; ++part)
        snow[corner + part / wide * canvas.width + part % wide] = 1;
    }
  }
  return snow;
}

Values level_haze(const Canvas& canvas) {
  Values haze;
  const Values& distance_m = canvas.distance_m;
  const int mist_rows = std::max(2, canvas.width / 30);
  for (int pixel = 0; const Sketch& sketch : canvas.sketch) {
    double mist = 0;
    for (int rows = mist_rows - 1; rows >= 0; --rows) {
      const int above = pixel + rows * canvas.width;
      if (above + canvas.width < std::ssize(distance_m) &&
          distance_m[above + canvas.width] < 0.88 * distance_m[above])
        mist = 1 - 1.0 * rows / mist_rows;
    }
    const double away_km = distance_m[pixel++] / 1000.0;
    haze.push_back(std::isfinite(away_km)
                       ? static_cast<float>(std::sqrt(sketch.look.opacity / sketch.samples) +
                                            std::log(away_km) / 4 + 0.15 * mist)
                       : unknown);
  }
  for (int reach = std::max(1, canvas.width / 40); reach > 0; reach /= 2) {
    const Values before = haze;
    for_each_item(canvas.threads, static_cast<int>(haze.size()), [&](int pixel) {
      double sum = 0;
      for (const int down : {-reach, 0, reach}) {
        for (const int right : {-reach, 0, reach}) sum += before[beside(canvas, pixel, right, down)];
      }
      haze[pixel] = static_cast<float>(sum / 9);
    });
  }
  return haze;
}

std::vector<Stroke> choose_strokes(const Canvas& canvas, const Values& snow, const Values& haze) {
  Values known = haze;
  std::erase_if(known, [](float value) { return std::isnan(value); });
  const auto [clearest, haziest] = std::ranges::minmax(known);
  const double band_width = std::max(0.02, (double{haziest} - clearest) / canvas.model.haze_bands);
  const int pixels = static_cast<int>(snow.size());
  std::vector<Stroke> strokes(pixels);
  for_each_item(canvas.threads, pixels, [&](int pixel) {
    if (std::isnan(haze[pixel])) {
      const Triple colour = cielab(exposed(canvas.film, canvas.sketch[pixel].look.glow));
      strokes[pixel] = {Pigment::sky, 0, step_in(0.72 * colour.x, 72), step_in(13 + colour.z / 4, 24)};
      return;
    }
    strokes[pixel] = ground_stroke(canvas.sketch[pixel], snow[pixel] > 0, canvas.model.relief_gain);
    strokes[pixel].band = step_in((haze[pixel] - clearest) / band_width, canvas.model.haze_bands);
  });
  for (int pass = 0; pass < 2; ++pass) {
    const std::vector<Stroke> before = strokes;
    for_each_item(canvas.threads, pixels,
                  [&](int pixel) { strokes[pixel] = by_majority(canvas, before, pixel); });
  }
  for_each_item(canvas.threads, pixels, [&](int pixel) { draw_line(canvas, pixel, strokes[pixel]); });
  return strokes;
}

Values mix_palette(const Canvas& canvas, const std::vector<Stroke>& strokes) {
  std::vector<std::pair<Triple, int>> sums(palette_entries);
  for (std::size_t pixel = 0; pixel < strokes.size(); ++pixel) {
    const Stroke stroke = strokes[pixel];
    const Sketch& sketch = canvas.sketch[pixel];
    const Appearance& look = sketch.look;
    Triple colour = look.glow;
    if (stroke.pigment != Pigment::sky) {
      const Triple snow =
          Triple(canvas.materials.albedos.by_material[ground_materials]) * (look.snow_tone / sketch.samples);
      Triple ground;
      for (int material = 0; material < ground_materials; ++material)
        ground = ground +
                 canvas.materials.albedos.by_material[material] * (look.ground[material] / sketch.samples);
      const Triple albedo = blend(
          snowy(stroke) ? snow
                        : Triple(canvas.materials.albedos.by_material[static_cast<int>(stroke.pigment)]),
          blend(ground, snow, look.snow / sketch.samples), 0.5);
      const double value =
          std::array{0.5, 1.0, 1.0, 1.0, 1.0, 1.3}.at(stroke.step) *
          (1 + canvas.model.relief_gain * form(sketch) / (snowy(stroke) && stroke.lit != 0 ? 2 : 1));
      const bool green = stroke.pigment == Pigment::forest || stroke.pigment == Pigment::meadow;
      const double layer = 1.0 * stroke.band / canvas.model.haze_bands;
      const double real = std::max(1e-3, double{look.opacity} / sketch.samples);
      const double wanted = snowy(stroke) ? real
                                          : 1 - (1 - real * std::min(1.0, 0.5 + 2 * layer)) *
                                                    (1 - (green ? 0.8 : 0.3) * layer * layer);
      const Triple sunny = green ? Triple(2, 1.6, 1) : Triple(1.04, 1.01, 0.97);
      colour =
          colour * std::min(1.0, wanted / real) +
          blend(colour, Triple(1.2, 1.2, 1.2) * brightness(colour), 0.45) * std::max(0.0, wanted / real - 1) +
          albedo * (stroke.lit != 0 ? sunny : Triple(0.93, 1, 1.1)) *
              (Triple(look.beam) * (look.direct / sketch.samples) + look.ambient) *
              (value * (1 - wanted) / std::max(1e-3, 1 - real));
    }
    auto& [sum, count] = sums[entry_of(stroke)];
    sum = sum + colour * (1.0 / sketch.samples);
    ++count;
  }
  return paint(1, sums.size(),
               [&](int entry) { return sums[entry].first * (1.0 / std::max(1, sums[entry].second)); });
}

Values shade_ridges(const Values& distance_m, const Pose& pose, double nearest_m, double farthest_m,
                    int threads) {
  const Lens lens(pose);
  const double start_m = std::max(nearest_m, farthest_m / 60);
  return paint(threads, distance_m.size(), [&](int pixel) {
    const double up = lens.ray(pixel).z;
    const double along_m = distance_m[pixel];
    Triple root = blend({0.88, 0.89, 0.86}, {0.58, 0.72, 0.83}, ramp(0, 0.35, up));
    if (std::isfinite(along_m)) {
      const double far = std::clamp(std::log(along_m / start_m) / std::log(farthest_m / start_m), 0.0, 1.0);
      const double mist = ramp(800, -1200, along_m * (up + 0.87 * along_m / (2 * radius_m)));
      const double fade = (1 - 0.78 * far) * (1 - 0.35 * far * mist);
      root = blend({0.22, 0.41, 0.56}, fade > 0.5 ? Triple(0.07, 0.19, 0.16) : Triple(0.80, 0.86, 0.90),
                   std::abs(2 * fade - 1));
    }
    return root * root;
  });
}

}  // namespace firn::reference
