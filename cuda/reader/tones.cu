// The tones of a picture's pixels, of their surroundings and of its patches.
#include "cuda/light/film.hpp"
#include "cuda/reader/pixel_blocks.cuh"

namespace firn::FIRN_TARGET {
namespace {

constexpr float black_level = 0.003F;  // about a camera's noise, so that logarithms stay finite

struct ToneFinder {
  static constexpr bool has_wide_items = true;

  PixelBlocks blocks;
  View<const Pixel> pixels;
  View<const float> linear;
  View<const int> skyline;
  View<Tone> tones;
  View<ToneSums> sums;

  FIRN_KERNEL void operator()(int block) const {
    constexpr float sky_weight = 0.001F;
    const int left = block % blocks.columns * block_px;
    const int top = block / blocks.columns * block_px;
    ToneSums sum{};
    for (int y = top; y < smaller(blocks.size.height, top + block_px); ++y) {
      for (int x = left; x < smaller(blocks.size.width, left + block_px); ++x) {
        const Pixel pixel = pixels[y * blocks.size.width + x];
        const Rgb colour = Rgb{linear[pixel.red], linear[pixel.green], linear[pixel.blue]};
        const Rgb logs{linear[256 + pixel.red], linear[256 + pixel.green], linear[256 + pixel.blue]};
        const float light = luminance(colour);
        const Tone tone{quick_log(light), logs.z - logs.x, logs.y - (logs.x + logs.z) / 2};
        tones[y * blocks.size.width + x] = tone;
        add_weighted(sum, {1, tone.x, square(tone.x), tone.y, square(light), 1 / light},
                     y >= skyline[x] ? 1 : sky_weight);
      }
    }
    sums[block] = sum;
  }
};

/// The filter (1 2 1) / 4 both ways, with its taps `step` blocks apart.
struct BlockSmoother {
  static constexpr bool has_wide_items = true;

  PixelBlocks blocks;
  int step;
  View<const ToneSums> sums;
  View<ToneSums> smoothed;

  FIRN_KERNEL void operator()(int block) const {
    ToneSums mean{};
    for (int down = -1; down <= 1; ++down) {
      for (int across = -1; across <= 1; ++across)
        add_weighted(
            mean,
            sums[blocks.at(block % blocks.columns + step * across, block / blocks.columns + step * down)],
            static_cast<float>((2 - across * across) * (2 - down * down)) / 16);
    }
    smoothed[block] = mean;
  }
};

struct PatchToneFinder {
  static constexpr int taps = 12;

  Size size;
  PatchGrid grid;
  View<const int> cells;
  View<const Tone> tones;
  View<Tone> means;
  View<float> highlights;

  FIRN_KERNEL void operator()(int patch) const {
    const Vec2 corner_px = grid.corner_px(cells[patch]);
    Tone sum{};
    float bright = 0;
    for (int tap = 0; tap < taps * taps; ++tap) {
      const int row = tap / taps;
      const int x =
          floor_to_int(corner_px.x + (static_cast<float>(tap % taps) + 0.5F) / taps * grid.cell_px.x);
      const int y = floor_to_int(corner_px.y + (static_cast<float>(row) + 0.5F) / taps * grid.cell_px.y);
      const Tone tone = tones[clamped(y, 0, size.height - 1) * size.width + smaller(x, size.width - 1)];
      sum = sum + tone;
      bright += exp_of(4 * tone.x);
    }
    means[patch] = sum * (1.0F / (taps * taps));
    highlights[patch] = quick_log(bright / (taps * taps)) / 4;
  }
};

/// The linear value of each code, and then its logarithm.
std::vector<float> decoding_table() {
  std::vector<float> table(512);
  for (int code = 0; code < 256; ++code) {
    const double level = code / 255.0;
    table[code] = black_level + static_cast<float>(level <= 0.04045 ? level / 12.92
                                                                    : std::pow((level + 0.055) / 1.055, 2.4));
    table[256 + code] = std::log(table[code]);
  }
  return table;
}

}  // namespace

SeenPicture measure_tones(const Backend& backend, SeenPicture seen) {
  const PatchedPicture& picture = seen.picture;
  const PixelBlocks blocks{picture.size};
  const auto smoothed = [&](const Buffer<ToneSums>& sums, int step) {
    Buffer<ToneSums> result(backend, sums.size());
    launch(backend, "smooth blocks", sums.size(), BlockSmoother{blocks, step, sums, result});
    return result;
  };
  const Buffer<float> linear(backend, decoding_table());
  Buffer<ToneSums> sums(backend, blocks.columns * blocks.rows);
  seen.tones = Buffer<Tone>(backend, picture.pixels.size());
  launch(backend, "find tones", sums.size(),
         ToneFinder{blocks, picture.pixels, linear, seen.skyline, seen.tones, sums});
  seen.near = smoothed(sums, 1);
  seen.wide = smoothed(smoothed(seen.near, 2), 4);
  seen.patch_tones = Buffer<Tone>(backend, picture.cells.size());
  seen.patch_highlights = Buffer<float>(backend, picture.cells.size());
  launch(backend, "find patch tones", picture.cells.size(),
         PatchToneFinder{picture.size, picture.grid, picture.cells, seen.tones, seen.patch_tones,
                         seen.patch_highlights});
  return seen;
}

}  // namespace firn::FIRN_TARGET
