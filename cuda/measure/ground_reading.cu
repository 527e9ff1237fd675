#include "cuda/core/atomics.cuh"
#include "cuda/light/film.hpp"
#include "cuda/measure/blocks.cuh"
#include "cuda/measure/class_weigher.cuh"

namespace firn::FIRN_TARGET {
namespace {

constexpr int height_bands = 32;
constexpr int tally_length = 4;  // for each band: its pixels, and those of snow, ice and forest
constexpr float tally_unit = 64;
constexpr float most_foreground = 0.2F;

enum TextureSum : std::uint8_t { bright_pixels, log_roughness, cloud_pixels };
enum EdgeSum : std::uint8_t { pale_pixels, fine_edges, broad_edges };

struct WeighedImage {
  PixelBlocks blocks;
  View<const Surveyed> surveyed;
  View<const ColumnRows> columns;
  View<const Weights> weights;

  [[nodiscard]] FIRN_KERNEL const Surveyed& at(int x, int y) const {
    return surveyed[clamped(y, 0, blocks.height - 1) * blocks.width + clamped(x, 0, blocks.width - 1)];
  }
  [[nodiscard]] FIRN_KERNEL bool is_clouded(int x, int y) const { return y < columns[x].clear; }
};

FIRN_KERNEL float total_of(const float (&weights)[guesses]) {
  float total = 1e-30F;
  FIRN_UNROLL
  for (const float weight : weights) total += weight;
  return total;
}

/// 1 where a pixel is bright enough to be cloud.
FIRN_KERNEL float paleness(const Surveyed& pixel, const Weights& weights) {
  return smoothstep(0.15F, 0.3F, (pixel.colour.y - weights.airlight) / weights.lit_snow);
}

struct TextureFinder {
  static constexpr bool has_wide_items = true;

  WeighedImage picture;
  View<Sums<3>> textures;
  View<Sums<3>> edges;

  /// The smaller of a pixel's two steps along each axis, so that the edge of a patch is not rough.
  [[nodiscard]] FIRN_KERNEL float roughness(int x, int y) const {
    const float here = picture.at(x, y).colour.y + 0.003F;
    const auto step = [&](int across, int down) {
      const float there = picture.at(x + across, y + down).colour.y + 0.003F;
      return 2 * fabsf(here - there) / (here + there);
    };
    return length(Vec2{smaller(step(-1, 0), step(1, 0)), smaller(step(0, -1), step(0, 1))}) + 0.01F;
  }

  /// The squared slope of lightness, over `reach` pixels each way.
  [[nodiscard]] FIRN_KERNEL float edge_energy(int x, int y, int reach) const {
    const auto lightness = [&](int across, int down) {
      return sqrtf(picture.at(x + across, y + down).colour.y);
    };
    const Vec2 change{lightness(reach, 0) - lightness(-reach, 0), lightness(0, reach) - lightness(0, -reach)};
    return dot(change, change) / static_cast<float>(4 * reach * reach);
  }

  FIRN_KERNEL void operator()(int block) const {
    constexpr int broad_px = 3;
    Sums<3> texture;
    Sums<3> edge;
    picture.blocks.for_pixels(block, [&](int x, int y) {
      if (!(picture.at(x, y).distance_m < infinity)) return;
      texture.of[cloud_pixels] += picture.is_clouded(x, y) ? 1.0F : 0.0F;
      const Weights& weights = picture.weights[y * picture.blocks.width + x];
      const float snow = weights.of[as_snow] / total_of(weights.of);
      const float bright = snow + weights.of[as_ice] / total_of(weights.of);
      const float pale = larger(snow, paleness(picture.at(x, y), weights));
      if (bright + pale < 0.01F) return;
      texture.add({{1, log_of(roughness(x, y))}}, bright);
      if (picture.at(x, y - broad_px - 2).distance_m < infinity)
        edge.add({{1, edge_energy(x, y, 1), edge_energy(x, y, broad_px)}}, pale);
    });
    textures[block] = texture;
    edges[block] = edge;
  }
};

/// Bare ice and rock are rough and snow is smooth, where the ground is near enough to tell.
struct TextureWeigher {
  static constexpr bool has_wide_items = true;

  PixelBlocks blocks;
  float grain;
  View<const Surveyed> surveyed;
  View<const Sums<3>> textures;
  View<Weights> weights;

  FIRN_KERNEL void operator()(int index) const {
    const Surveyed& pixel = surveyed[index];
    const float near = 1 - smoothstep(6000, 16000, pixel.distance_m);
    if (!(pixel.distance_m < infinity) || near == 0) return;
    const Sums<3> texture = blocks.read(textures, index % blocks.width, index / blocks.width);
    const float told = near * saturate(texture.of[bright_pixels]);
    if (told == 0) return;
    const float squared =
        exp_of(2 * texture.of[log_roughness] / (texture.of[bright_pixels] + 1e-6F)) - square(grain);
    const float rough = smoothstep(-7.8F, -4.1F, log_of(larger(1e-5F, squared)));  // from 0.02 to 0.13
    weights[index].of[as_ice] *= exp_of(told * (5.5F * rough - 2));
    if (pixel.ice > 0)
      weights[index].of[as_rock] *= exp_of(told * pixel.ice * smaller(0.0F, 5.5F * rough - 2));
    weights[index].of[as_snow] *= exp_of(-told * rough);
  }
};

/// A pixel's weights, given what the last round made of the rest of the picture.
struct Judge {
  WeighedImage picture;
  float lowest_m;
  float bands_per_m;
  View<const Sums<3>> textures;
  View<const Sums<guesses>> neighbours;  ///< empty in the first round
  View<const int> tallies;

  [[nodiscard]] FIRN_KERNEL int band_of(float height_m) const {
    return clamped(floor_to_int((height_m - lowest_m) * bands_per_m), 0, height_bands - 1);
  }

  /// Of snow, ice and forest, in a band of height and its two neighbours.
  [[nodiscard]] FIRN_KERNEL Vec3 shares_at(float height_m) const {
    const int band = band_of(height_m);
    const auto count = [&](int part) {
      const auto in = [&](int other) {
        return static_cast<float>(tallies[clamped(other, 0, height_bands - 1) * tally_length + part]);
      };
      return in(band - 1) + 2 * in(band) + in(band + 1);
    };
    return Vec3{count(1), count(2), count(3)} * (1 / (count(0) + tally_unit));
  }

  [[nodiscard]] FIRN_KERNEL Sums<guesses> chances(int x, int y) const {
    const Surveyed& pixel = picture.at(x, y);
    Sums<guesses> chance;
    FIRN_UNROLL
    for (int guess = 0; guess < guesses; ++guess)
      chance.of[guess] = picture.weights[y * picture.blocks.width + x].of[guess];

    if (neighbours.size() > 0) {
      const Vec3 share = shares_at(pixel.height_m);
      chance.of[as_snow] *= smaller(1.5F, 0.05F + 2.2F * share.x);
      chance.of[as_ice] *= larger(pixel.ice * (0.3F + 1.5F * share.y / (share.x + share.y + 0.01F)),
                                  smaller(3.0F, 0.05F + 10 * share.y) * (1 - pixel.ice));
      chance.of[as_forest] *= smaller(2.0F, 0.1F + 4 * share.z);
      // Snow and rock come in small patches, and the rest in large ones.
      const Sums<guesses> nearby = picture.blocks.read(neighbours, x, y);
      const float per_pixel = 1 / total_of(nearby.of);
      // Bright patches among dark ground are snow, however rough their edges make them.
      const float dark = (nearby.of[as_rock] + nearby.of[as_meadow] + nearby.of[as_forest]) * per_pixel;
      chance.of[as_ice] *=
          1 - 0.95F * smoothstep(0.05F, 0.3F, dark) *
                  smoothstep(0.002F, 0.02F, chance.of[as_snow] / (chance.of[as_ice] + 1e-30F));
      FIRN_UNROLL
      for (int guess = 0; guess < guesses; ++guess) {
        const float alone = guess == as_snow || guess == as_rock       ? 0.3F
                            : guess == as_meadow || guess == as_forest ? 0.1F
                                                                       : 0.02F;
        chance.of[guess] *= nearby.of[guess] * per_pixel + alone;
      }
    }
    Sums<guesses> shares;
    shares.add(chance, 1 / total_of(chance.of));
    return shares;
  }
};

struct NeighbourCounter {
  static constexpr bool has_wide_items = true;

  Judge judge;
  View<Sums<guesses>> neighbours;
  View<int> tallies;

  FIRN_KERNEL void operator()(int block) const {
    Sums<guesses> sums;
    float count = 0;
    float heights_m = 0;
    float distances_m = 0;
    judge.picture.blocks.for_pixels(block, [&](int x, int y) {
      const Surveyed& pixel = judge.picture.at(x, y);
      if (!(pixel.distance_m < infinity) || judge.picture.is_clouded(x, y) ||
          pixel.foreground > most_foreground)
        return;
      sums.add(judge.chances(x, y), 1);
      heights_m += pixel.height_m;
      distances_m += pixel.distance_m;
      ++count;
    });
    neighbours[block] = sums;
    if (count == 0) return;
    const int first = judge.band_of(heights_m / count) * tally_length;
    // Near ground fills many pixels, and says little about the rest at its height.
    const float weight = tally_unit * smaller(1.0F, square(distances_m / count / 2000) + 0.02F);
    const auto tally = [&](int part, float pixels) {
      add_to(tallies[first + part], floor_to_int(pixels * weight + 0.5F));
    };
    tally(0, count);
    tally(1, sums.of[as_snow]);
    tally(2, sums.of[as_ice]);
    tally(3, sums.of[as_forest]);
  }
};

struct Reader {
  static constexpr bool has_wide_items = true;

  Judge judge;
  View<const Sums<3>> edges;
  View<PixelReading> readings;

  /// Snow ends at sharp edges, and cloud at soft ones or at cloud that hides the skyline.
  [[nodiscard]] FIRN_KERNEL bool looks_like_cloud(int x, int y, float lit_snow) const {
    const PixelBlocks& blocks = judge.picture.blocks;
    const Sums<3> edge = blocks.read(edges, x, y);
    return blocks.read(judge.textures, x, y).of[cloud_pixels] > 0.12F * block_px * block_px ||
           (edge.of[fine_edges] < 1.4F * edge.of[broad_edges] &&
            edge.of[broad_edges] > 2e-5F * lit_snow * edge.of[pale_pixels]);
  }

  [[nodiscard]] FIRN_KERNEL PixelReading read(int x, int y) const {
    constexpr float least_contrast = 0.2F;  // of snow against the haze in front of it
    const Surveyed& pixel = judge.picture.at(x, y);
    if (pixel.distance_m == infinity) return {SurfaceClass::sky};
    if (!is_known(pixel.distance_m) || pixel.foreground > most_foreground) return {};
    const Weights& weights = judge.picture.weights[y * judge.picture.blocks.width + x];
    if (judge.picture.is_clouded(x, y) || weights.lit_snow < least_contrast * weights.airlight)
      return {SurfaceClass::cloud};

    const Sums<guesses> chance = judge.chances(x, y);
    const float snow = chance.of[as_snow];
    SurfaceClass kind = SurfaceClass::bare;
    float most = chance.of[as_rock] + chance.of[as_meadow];
    const auto consider = [&](SurfaceClass other, float its_chance) {
      kind = its_chance > most ? other : kind;
      most = larger(most, its_chance);
    };
    consider(SurfaceClass::ice, chance.of[as_ice]);
    consider(SurfaceClass::forest, chance.of[as_forest]);
    consider(SurfaceClass::water, chance.of[as_water]);
    consider(SurfaceClass::not_judged, chance.of[as_other]);
    if (snow > 0.5F) kind = SurfaceClass::snow;
    const bool could_be_cloud =
        kind == SurfaceClass::snow || (kind == SurfaceClass::bare && paleness(pixel, weights) > 0.5F);
    if (could_be_cloud && looks_like_cloud(x, y, weights.lit_snow)) return {SurfaceClass::cloud};

    const auto byte = [](float value) { return static_cast<std::uint8_t>(value); };
    const auto chance_with = [&](float factor) {
      return byte(255 * snow * factor / (snow * factor + larger(1e-12F, 1 - snow)) + 0.5F);
    };
    const float limit = kind == SurfaceClass::snow ? mix(weights.airlight, pixel.colour.y, 0.3F)
                        : snow > 0.02F             ? weights.airlight + 0.75F * weights.lit_snow
                                                   : 1;
    return {kind,
            chance_with(1),
            chance_with(larger(1.0F, weights.if_snow_is_dimmer)),
            chance_with(smaller(1.0F, weights.if_snow_is_brighter)),
            {},
            byte(srgb_code(limit))};
  }

  FIRN_KERNEL void operator()(int pixel) const {
    const int width = judge.picture.blocks.width;
    const int x = pixel % width;
    const int y = pixel / width;
    const auto is_sky = [&](int across, int down) {
      return judge.picture.at(x + across, y + down).distance_m == infinity;
    };
    // Nothing needs the colour of the sky far from any ground.
    if (is_sky(0, 0) && is_sky(0, 4) && is_sky(-2, 2) && is_sky(2, 2)) {
      readings[pixel] = {SurfaceClass::sky};
      return;
    }
    // A pixel of the skyline is partly sky, which would pass for snow.
    const bool on_skyline = judge.picture.at(x, y).distance_m < infinity && is_sky(0, -1);
    PixelReading reading = read(x, on_skyline ? smaller(y + 1, judge.picture.blocks.height - 1) : y);
    const Rgb colour = judge.picture.surveyed[pixel].colour;
    const auto code = [](float linear) { return static_cast<std::uint8_t>(srgb_code(linear)); };
    reading.colour = {code(colour.x), code(colour.y), code(colour.z)};
    readings[pixel] = reading;
  }
};

struct EdgeAdder {
  View<const Sums<3>> wider;
  float weight;
  View<Sums<3>> sums;

  FIRN_KERNEL void operator()(int block) const { sums[block].add(wider[block], weight); }
};

/// Ever wider means with ever less weight, so that the inside of a patch is ruled by its nearest edges.
Buffer<Sums<3>> spread_inward(const Backend& backend, const PixelBlocks& blocks,
                              const Buffer<Sums<3>>& edges) {
  Buffer<Sums<3>> sums = smoothed(backend, blocks, edges);
  Buffer<Sums<3>> wider = sums;
  float weight = 1;
  for (const int step : {2, 4, 8}) {
    wider = smoothed(backend, blocks, wider, step);
    launch(backend, "add edges", sums.size(), EdgeAdder{wider, weight *= 0.2F, sums});
  }
  return sums;
}

Buffer<Weights> weigh_classes(const Backend& backend, const ReadingInputs& in) {
  Buffer<Weights> weights(backend, in.surveyed.size());
  ClassWeigher weigher{in.width,    in.light, {},     in.cover_is_mapped ? 0.7F : 0.1F,
                       in.surveyed, in.haze,  weights};
  for (int guess = 0; guess < guesses; ++guess)
    weigher.albedos[guess] =
        tint_of(colour_of(guess).blueness, colour_of(guess).greenness) * colour_of(guess).albedo;
  launch_lanes(backend, "weigh classes", weights.size(), weigher);
  return weights;
}

}  // namespace

Buffer<PixelReading> read_ground(const Backend& backend, const ReadingInputs& in) {
  constexpr int rounds = 2;
  const PixelBlocks blocks{in.width, in.height};
  Buffer<Weights> weights = weigh_classes(backend, in);
  const WeighedImage picture{blocks, in.surveyed, in.columns, weights};
  Buffer<Sums<3>> textures(backend, blocks.size());
  Buffer<Sums<3>> edges(backend, blocks.size());
  launch(backend, "find textures", blocks.size(), TextureFinder{picture, textures, edges});
  textures = smoothed(backend, blocks, textures);
  edges = spread_inward(backend, blocks, edges);
  launch(backend, "weigh textures", weights.size(),
         TextureWeigher{blocks, in.light.grain, in.surveyed, textures, weights});

  Buffer<Sums<guesses>> neighbours;
  Buffer<int> tallies;
  const auto judge = [&] {
    return Judge{picture,  in.lowest_m, height_bands / larger(1.0F, in.highest_m - in.lowest_m),
                 textures, neighbours,  tallies};
  };
  for (int round = 0; round < rounds; ++round) {
    Buffer<Sums<guesses>> counted(backend, blocks.size());
    Buffer<int> tallied = filled(backend, height_bands * tally_length, 0);
    launch(backend, "count neighbours", blocks.size(), NeighbourCounter{judge(), counted, tallied});
    neighbours = smoothed(backend, blocks, counted);
    tallies = tallied;
  }
  Buffer<PixelReading> readings(backend, in.surveyed.size());
  launch(backend, "read ground", readings.size(), Reader{judge(), edges, readings});
  return readings;
}

}  // namespace firn::FIRN_TARGET
