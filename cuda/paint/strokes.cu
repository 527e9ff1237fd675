// Each pixel's indices, and the colour that each combination of them gets.
#include "cuda/core/algorithms.hpp"
#include "cuda/core/atomics.cuh"
#include "cuda/paint/paint_inputs.cuh"

namespace firn::FIRN_TARGET {
namespace {

FIRN_KERNEL bool is_stone(Pigment pigment) { return pigment == Pigment::rock || pigment == Pigment::scree; }
FIRN_KERNEL bool is_snow(Pigment pigment) { return pigment == Pigment::snow || pigment == Pigment::firn; }
FIRN_KERNEL std::uint8_t step_of(float value, int steps) {
  return static_cast<std::uint8_t>(clamped(floor_to_int(value), 0, steps - 1));
}

/// What relief and side light add to the sun's modelling, which says little when it is high or hidden.
FIRN_KERNEL float form_of(const Sketch& sketch) {
  return clamped((0.5F * sketch.relief + sketch.side_light) / sketch.samples, -1.0F, 1.0F);
}

struct StrokeChooser {
  PaintInputsView inputs;
  View<const float> snow;
  View<const float> haze;
  float clearest;
  float band_width;
  Film film;
  PaintModel model;
  View<Stroke> strokes;

  [[nodiscard]] FIRN_KERNEL Pigment pigment_of(int pixel) const {
    const Sketch& sketch = inputs.sketch[pixel];
    if (snow[pixel] > 0)
      return sketch.look.snow_tone < 0.88F * sketch.samples ? Pigment::firn : Pigment::snow;
    int most = 0;
    for (int material = 1; material < ground_materials; ++material)
      most = sketch.look.ground[material] > sketch.look.ground[most] ? material : most;
    return static_cast<Pigment>(most);
  }

  FIRN_KERNEL void operator()(int pixel) const {
    const Sketch& sketch = inputs.sketch[pixel];
    if (!inputs.on_ground(pixel)) {
      const Lab colour = lab_of(film_response(film, sketch.look.glow));
      strokes[pixel] = {Pigment::sky, 0,
                        step_of(colour.x * (sky_lightness_steps / 100.0F), sky_lightness_steps),
                        step_of(colour.z / 4 + 13, sky_blueness_steps)};
      return;
    }
    const Pigment pigment = pigment_of(pixel);
    const float direct = sketch.look.direct / sketch.samples;
    const bool lit =
        direct > 0.06F && direct * luminance(sketch.look.beam) > 0.25F * luminance(sketch.look.ambient);
    const float value = lit ? direct + model.relief_gain * form_of(sketch)
                            : 0.5F + 1.5F * model.relief_gain * form_of(sketch);
    // Wooded ridges have two values in shade and three in the sun.
    const bool plain = pigment == Pigment::forest || pigment == Pigment::meadow || pigment == Pigment::water;
    const int step = plain ? (lit            ? 1 + step_of(3.5F * value, 3)
                              : value > 0.5F ? 2
                                             : 1)
                           : 1 + step_of(4 * value, value_steps - 2);
    strokes[pixel] = {pigment, static_cast<std::uint8_t>(lit), static_cast<std::uint8_t>(step),
                      step_of((haze[pixel] - clearest) / band_width, model.haze_bands)};
  }
};

/// Bands take the majority of 3 × 3 pixels, and a stroke that stands alone gives way to its neighbours'.
struct StrokeCleaner {
  PaintInputsView inputs;
  View<const Stroke> before;
  View<Stroke> after;

  FIRN_KERNEL void operator()(int pixel) const {
    Stroke stroke = before[pixel];
    const Stroke own = stroke;
    int most_alike = 0;
    int most_in_band = 0;
    for (int point = 0; point < 9 && own.pigment != Pigment::sky; ++point) {
      // The pixel itself comes first, and so wins ties.
      const Stroke candidate = before[inputs.on_surface(pixel, (point + 1) % 3 - 1, (point / 3 + 1) % 3 - 1)];
      int alike = 0;
      int in_band = 0;
      for (int other = 0; other < 9; ++other) {
        const Stroke voter = before[inputs.on_surface(pixel, other % 3 - 1, other / 3 - 1)];
        alike +=
            voter.pigment == candidate.pigment && voter.lit == candidate.lit && voter.step == candidate.step
                ? 1
                : 0;
        in_band += voter.band == candidate.band ? 1 : 0;
      }
      if (point == 0 && alike >= 3) alike = 9;
      if (alike > most_alike && is_snow(candidate.pigment) == is_snow(own.pigment)) {
        most_alike = alike;
        stroke = {candidate.pigment, candidate.lit, candidate.step, stroke.band};
      }
      if (in_band > most_in_band) {
        most_in_band = in_band;
        stroke.band = candidate.band;
      }
    }
    after[pixel] = stroke;
  }
};

/// Imhof's skeleton lines, where relief peaks across the fall line: dark gullies, heavier in shade, and lit
/// crests.
struct LineDrawer {
  PaintInputsView inputs;
  float threshold;
  View<Stroke> strokes;

  [[nodiscard]] FIRN_KERNEL float along_fall(int pixel) const {
    const Vec2 fall = inputs.fall(pixel);
    return (inputs.relief(inputs.towards(pixel, fall)) + inputs.relief(pixel) +
            inputs.relief(inputs.towards(pixel, fall * -1))) /
           3;
  }

  FIRN_KERNEL void operator()(int pixel) const {
    Stroke& stroke = strokes[pixel];
    if (!is_stone(stroke.pigment)) return;
    const Vec2 fall = inputs.fall(pixel);
    const float here = along_fall(pixel);
    const float left = along_fall(inputs.towards(pixel, {fall.y, -fall.x}));
    const float right = along_fall(inputs.towards(pixel, {-fall.y, fall.x}));
    const float least = threshold * (stroke.pigment == Pigment::rock ? 1 : 1.5F);
    if (here < smaller(left, right) && here < (stroke.lit != 0 ? -least : -0.6F * least)) stroke.step = 0;
    if (here > larger(left, right) && here > 1.3F * least && stroke.lit != 0) stroke.step = value_steps - 1;
  }
};

/// In fixed point, so that sums do not depend on their order.
struct Tally {
  unsigned long long red = 0;
  unsigned long long green = 0;
  unsigned long long blue = 0;
  unsigned long long pixels = 0;
};
constexpr float fixed_one = 1 << 20;

struct PaletteMixer {
  PaintInputsView inputs;
  View<const Stroke> strokes;
  Materials materials;
  float relief_gain;
  int bands;
  View<Tally> tallies;

  [[nodiscard]] FIRN_KERNEL Rgb radiance(Stroke stroke, const Sketch& sketch) const {
    const Appearance& look = sketch.look;
    const float share = 1 / sketch.samples;
    if (stroke.pigment == Pigment::sky) return look.glow * share;
    const Rgb snow = materials.albedo(Material::snow) * (look.snow_tone * share);
    const Rgb pigment =
        is_snow(stroke.pigment) ? snow : materials.albedos.by_material[static_cast<int>(stroke.pigment)];
    // Half of it is what the pixel really holds, so that rock flecked with snow is paler.
    const Rgb albedo =
        mix(pigment, mix(ground_albedo(look, materials) * share, snow, look.snow * share), 0.5F);
    const float line = stroke.step == 0 ? 0.5F : stroke.step == value_steps - 1 ? 1.3F : 1;
    // Lit snow is almost one value.
    const float modelling =
        1 + relief_gain * form_of(sketch) * (is_snow(stroke.pigment) && stroke.lit != 0 ? 0.5F : 1);
    // Light is made a little warmer than it is, and shade a little bluer.
    const bool is_green = stroke.pigment == Pigment::forest || stroke.pigment == Pigment::meadow;
    const Rgb tint = stroke.lit == 0 ? Rgb{0.93F, 1, 1.1F}
                     : is_green      ? Rgb{2, 1.6F, 1}
                                     : Rgb{1.04F, 1.01F, 0.97F};
    const Rgb ground = radiance_of(look, albedo * tint * (line * modelling), look.direct * share) - look.glow;
    // Each layer of ridges gets more of the air's own colour than it has, and the nearest less.
    const float depth = static_cast<float>(stroke.band) / static_cast<float>(bands);
    const float opacity = larger(1e-3F, look.opacity * share);
    const float painted = is_snow(stroke.pigment) ? opacity
                                                  : mix(opacity * smaller(1.0F, 0.5F + 2 * depth), 1.0F,
                                                        (is_green ? 0.8F : 0.3F) * square(depth));
    return (ground * ((1 - painted) / larger(1e-3F, 1 - opacity)) +
            look.glow * smaller(1.0F, painted / opacity) +
            mix(look.glow, grey(1.2F * luminance(look.glow)), 0.45F) * larger(0.0F, painted / opacity - 1)) *
           share;
  }

  FIRN_KERNEL void operator()(int pixel) const {
    const Rgb colour = radiance(strokes[pixel], inputs.sketch[pixel]);
    const auto fixed = [](float value) {
      return static_cast<unsigned long long>(clamped(value, 0.0F, 1000.0F) * fixed_one);
    };
    Tally& tally = tallies[entry_of(strokes[pixel])];
    add_to(tally.red, fixed(colour.x));
    add_to(tally.green, fixed(colour.y));
    add_to(tally.blue, fixed(colour.z));
    add_to(tally.pixels, 1ULL);
  }
};

}  // namespace

Buffer<Stroke> choose_strokes(const Backend& backend, const PaintInputs& inputs, const Buffer<float>& snow,
                              const Buffer<float>& haze) {
  constexpr float narrowest_band = 0.02F;
  const Census range = take_census(backend, haze);
  const float band_width =
      larger(narrowest_band, (range.highest - range.lowest) / static_cast<float>(inputs.model.haze_bands));
  const PaintInputsView view(inputs);
  Buffer<Stroke> strokes(backend, snow.size());
  Buffer<Stroke> cleaner(backend, snow.size());
  launch(backend, "choose strokes", snow.size(),
         StrokeChooser{view, snow, haze, range.lowest, band_width, inputs.film, inputs.model, strokes});
  launch(backend, "clean strokes", snow.size(), StrokeCleaner{view, strokes, cleaner});
  launch(backend, "clean strokes", snow.size(), StrokeCleaner{view, cleaner, strokes});
  launch(backend, "draw lines", snow.size(), LineDrawer{view, inputs.model.line_threshold, strokes});
  return strokes;
}

std::vector<PaletteEntry> mix_palette(const Backend& backend, const PaintInputs& inputs,
                                      const Buffer<Stroke>& strokes) {
  Buffer<Tally> tallies = filled(backend, palette_entries, Tally{});
  launch(backend, "mix palette", strokes.size(),
         PaletteMixer{PaintInputsView(inputs), strokes, inputs.materials, inputs.model.relief_gain,
                      inputs.model.haze_bands, tallies});
  std::vector<PaletteEntry> palette;
  for (const Tally& tally : tallies.read()) {
    const auto pixels = static_cast<float>(tally.pixels);
    palette.push_back(
        {Rgb{static_cast<float>(tally.red), static_cast<float>(tally.green), static_cast<float>(tally.blue)} *
             (1 / (fixed_one * larger(1.0F, pixels))),
         pixels});
  }
  return palette;
}

}  // namespace firn::FIRN_TARGET
