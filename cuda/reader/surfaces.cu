// What each patch and pixel of a picture shows, by the perceptrons.
#include "cuda/light/film.hpp"
#include "cuda/reader/pixel_blocks.cuh"
#include "cuda/reader/products.hpp"

namespace firn::FIRN_TARGET {
namespace {

template <int outputs, int inputs>
FIRN_KERNEL void apply_layer(const float (&in)[inputs], View<const float> weights, View<const float> biases,
                             float (&out)[outputs]) {
  FIRN_UNROLL
  for (int output = 0; output < outputs; ++output) out[output] = biases[output];
  FIRN_UNROLL
  for (int input = 0; input < inputs; ++input) {
    FIRN_LANES
    for (int output = 0; output < outputs; ++output)
      out[output] += in[input] * weights[input * outputs + output];
  }
}

/// A perceptron's second half: the rectifier, the scores, and their softmax.
struct KindScorer {
  View<const float> weights;
  View<const float> biases;

  FIRN_KERNEL void find_chances(float (&hidden)[hidden_unit_count],
                                float (&scores)[surface_kinds + 1]) const {
    FIRN_UNROLL
    for (float& value : hidden) value = larger(0.0F, value);
    apply_layer(hidden, weights, biases, scores);
    float most = scores[0];
    FIRN_UNROLL
    for (int kind = 1; kind < surface_kinds; ++kind) most = larger(most, scores[kind]);
    float total = 0;
    FIRN_UNROLL
    for (int kind = 0; kind < surface_kinds; ++kind) total += scores[kind] = exp_of(scores[kind] - most);
    FIRN_UNROLL
    for (int kind = 0; kind < surface_kinds; ++kind) scores[kind] /= total;
  }
};

struct PatchScorer {
  View<const float> sums;
  View<const float> hidden_biases;
  KindScorer scorer;
  View<float> chances;

  FIRN_KERNEL void operator()(int patch) const {
    float hidden[hidden_unit_count];
    FIRN_UNROLL
    for (int unit = 0; unit < hidden_unit_count; ++unit)
      hidden[unit] = sums[patch * hidden_unit_count + unit] + hidden_biases[unit];
    float own[surface_kinds + 1];
    scorer.find_chances(hidden, own);
    FIRN_UNROLL
    for (int kind = 0; kind < surface_kinds; ++kind) chances[patch * surface_kinds + kind] = own[kind];
  }
};

/// Snow is the bright part of the patches that hold it.
struct PatchReader {
  static constexpr int reach = 4;

  PatchGrid grid;
  View<const int> cells;
  View<const Tone> tones;
  View<const float> highlights;
  View<const float> chances;
  View<PatchReading> readings;

  FIRN_KERNEL void operator()(int patch) const {
    const int column = cells[patch] % grid.columns;
    const int row = cells[patch] / grid.columns;
    Vec3 snow{};  // sums of tone and blueness, and their weight
    Vec3 snowless{};
    Vec2 snow_area{};  // round the patch, and in all
    Vec2 land_area{1e-3F, 1e-3F};
    for (int other = 0; other < cells.size(); ++other) {
      const auto chance = [&](int kind) { return chances[other * surface_kinds + kind]; };
      const int across = cells[other] % grid.columns - column;
      const int down = cells[other] / grid.columns - row;
      const float weight = 1 / static_cast<float>(2 + across * across + down * down);
      const float open = chance(as_bare) + chance(as_forest);
      snow_area = snow_area + Vec2{weight, 1} * chance(as_snow);
      land_area = land_area + Vec2{weight, 1} * (open + chance(as_snow) + chance(as_ice));
      if (larger(abs(across), abs(down)) > reach) continue;
      snow = snow + Vec3{highlights[other], tones[other].y, 1} * (weight * (square(chance(as_snow)) + 1e-6F));
      snowless =
          snowless + Vec3{tones[other].x, tones[other].y, 1} * (weight * (square(square(open)) + 1e-6F));
    }
    PatchReading reading{
        {},
        horizontal(snow) * (1 / snow.z),
        horizontal(snowless) * (1 / snowless.z),
        {quick_log(snow_area.x / land_area.x + 1e-3F), quick_log(snow_area.y / land_area.y + 1e-3F)}};
    FIRN_UNROLL
    for (int kind = 0; kind < surface_kinds; ++kind)
      reading.chances[kind] = chances[patch * surface_kinds + kind];
    readings[patch] = reading;
  }
};

struct PixelCueFinder {
  PixelBlocks blocks;
  PatchGrid grid;
  View<const int> patches;
  View<const Tone> tones;
  View<const Tone> patch_tones;
  View<const ToneSums> near;
  View<const ToneSums> wide;

  explicit PixelCueFinder(const SeenPicture& seen)
      : blocks{seen.picture.size},
        grid(seen.picture.grid),
        patches(seen.patches),
        tones(seen.tones),
        patch_tones(seen.patch_tones),
        near(seen.near),
        wide(seen.wide) {}

  [[nodiscard]] FIRN_KERNEL PixelCues at(int x, int y) const {
    const auto tone_at = [&](int across, int down) {
      return tones[clamped(y + down, 0, blocks.size.height - 1) * blocks.size.width +
                   clamped(x + across, 0, blocks.size.width - 1)];
    };
    const Tone tone = tone_at(0, 0);
    const float sides = (tone_at(-1, 0).x + tone_at(1, 0).x + tone_at(0, -1).x + tone_at(0, 1).x) / 4;
    const ToneSums small = blocks.read(near, x, y);
    const ToneSums large = blocks.read(wide, x, y);
    const auto spread_of = [](const ToneSums& sums) {
      return sqrtf(larger(0.0F, sums.tone_squared / sums.weight - square(sums.tone / sums.weight)) + 1e-3F);
    };
    const float small_step = tone.x - small.tone / small.weight;
    const float large_step = tone.x - large.tone / large.weight;
    PixelCues cues{{tone.x, tone.y, tone.z, tone.x - sides, small_step, large_step,
                    small_step / spread_of(small), large_step / spread_of(large), sqrtf(spread_of(small)),
                    sqrtf(spread_of(large)), tone.x - quick_log(large.bright / large.weight) / 2,
                    tone.x + quick_log(large.dark / large.weight), tone.y - small.blueness / small.weight,
                    tone.y - large.blueness / large.weight}};

    const Vec2 cells{(static_cast<float>(x) + 0.5F) / grid.cell_px.x,
                     (static_cast<float>(y) + 0.5F - grid.top_px) / grid.cell_px.y};
    float total = 0;
    FIRN_UNROLL
    for (int index = 0; index < nearby_patches; ++index) {
      const int column = floor_to_int(cells.x) + index % 3 - 1;
      const int row = floor_to_int(cells.y) + index / 3 - 1;
      const int patch =
          patches[clamped(row, 0, grid.rows - 1) * grid.columns + clamped(column, 0, grid.columns - 1)];
      const Tone unlike = (patch_tones[patch] - tone) * Tone{2, 4, 8};
      // It falls to nothing at one and a half cells, where the nine change.
      const auto nearness = [](float offset) { return square(2.25F - square(offset)); };
      cues.patches[index] = patch;
      total += cues.weights[index] = nearness(cells.x - static_cast<float>(column) - 0.5F) *
                                     nearness(cells.y - static_cast<float>(row) - 0.5F) /
                                     (1 + dot(unlike, unlike));
    }
    FIRN_UNROLL
    for (float& weight : cues.weights) weight /= total;
    return cues;
  }
};

struct CueLister {
  PixelCueFinder finder;
  View<const int> pixels;
  View<PixelCues> cues;

  FIRN_KERNEL void operator()(int item) const {
    cues[item] = finder.at(pixels[item] % finder.blocks.size.width, pixels[item] / finder.blocks.size.width);
  }
};

struct PixelReader {
  static constexpr bool has_wide_items = true;

  PixelCueFinder finder;
  View<const int> skyline;
  View<const PatchReading> patches;
  View<const float> hidden_weights;
  View<const float> hidden_biases;
  KindScorer scorer;
  View<PixelChances> chances;

  FIRN_KERNEL void operator()(int pixel) const {
    const int x = pixel % finder.blocks.size.width;
    const int y = pixel / finder.blocks.size.width;
    PixelChances read;
    if (static_cast<float>(skyline[x] - y) > finder.grid.cell_px.y) {
      read.of[as_air] = 255;
      chances[pixel] = read;
      return;
    }
    const PixelCues cues = finder.at(x, y);
    const PatchReading around = blend_patches(cues, patches);
    float hidden[hidden_unit_count];
    apply_layer(inputs_of(cues, around).of, hidden_weights, hidden_biases, hidden);
    float scores[surface_kinds + 1];
    scorer.find_chances(hidden, scores);
    FIRN_UNROLL
    for (int kind = 0; kind < surface_kinds; ++kind)
      read.of[kind] = static_cast<std::uint8_t>(floor_to_int(255 * scores[kind] + 0.5F));

    // A power of 2.2 is near enough to sRGB's curve for a limit.
    const auto code = [](float tone) {
      return static_cast<std::uint8_t>(255 * exp_of(smaller(0.0F, tone) / 2.2F));
    };
    read.brightest = code(cues.own[0] - cues.own[10]);
    if (around.snow.x > around.snowless.x + 1 && fabsf(around.chances[as_snow] - 0.5F) < 0.3F) {
      read.snow_above = code(around.snow.x);
      read.bare_below = code(around.snowless.x);
    }
    chances[pixel] = read;
  }
};

}  // namespace

Buffer<PatchReading> read_patches(const Backend& backend, const Perceptron& layers, const SeenPicture& seen) {
  const int patches = seen.picture.cells.size();
  const int features = seen.features.size() / patches;
  Buffer<float> sums(backend, patches * hidden_unit_count);
  FIRN_TARGET::multiply_matrices(backend, {patches,
                                           hidden_unit_count,
                                           features,
                                           {seen.features, features},
                                           {layers.hidden.weights, hidden_unit_count},
                                           {sums, hidden_unit_count},
                                           false});
  Buffer<float> chances(backend, patches * surface_kinds);
  launch(backend, "score patches", patches,
         PatchScorer{sums, layers.hidden.biases, {layers.scores.weights, layers.scores.biases}, chances});
  Buffer<PatchReading> readings(backend, patches);
  launch(backend, "read patches", patches,
         PatchReader{seen.picture.grid, seen.picture.cells, seen.patch_tones, seen.patch_highlights, chances,
                     readings});
  return readings;
}

Buffer<PixelCues> find_cues(const Backend& backend, const SeenPicture& seen, const Buffer<int>& pixels) {
  Buffer<PixelCues> cues(backend, pixels.size());
  launch(backend, "find cues", pixels.size(), CueLister{PixelCueFinder(seen), pixels, cues});
  return cues;
}

Buffer<PixelChances> read_surface_kinds(const Backend& backend, const Perceptron& layers,
                                        const SeenPicture& seen, const Buffer<PatchReading>& patches) {
  Buffer<PixelChances> chances(backend, seen.tones.size());
  launch(backend, "read pixels", chances.size(),
         PixelReader{PixelCueFinder(seen),
                     seen.skyline,
                     patches,
                     layers.hidden.weights,
                     layers.hidden.biases,
                     {layers.scores.weights, layers.scores.biases},
                     chances});
  return chances;
}

}  // namespace firn::FIRN_TARGET
