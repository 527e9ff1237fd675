#include "cuda/measure/blocks.cuh"
#include "cuda/series/looks.hpp"

namespace firn::FIRN_TARGET {
namespace {

// The numbers in this file were set by trial, and `firn-figures series-webcam` and `series-year` check them.
constexpr float fewest_examples = 3;
constexpr float distinct_stops = 0.8F;

struct StopsTally {
  float count = 0;
  float sum = 0;
  float squares = 0;

  FIRN_KERNEL void add(float stops) {
    ++count;
    sum += stops;
    squares += stops * stops;
  }
  [[nodiscard]] FIRN_KERNEL float mean() const { return count >= fewest_examples ? sum / count : unknown; }
  [[nodiscard]] FIRN_KERNEL float spread() const {
    return sqrtf(larger(0.0F, squares / count - square(mean())));
  }
};

struct LookLearner {
  int count;
  View<const PixelRecord> records;
  View<const float> height_m;
  View<const float> ice;
  View<const float> band_snow;
  View<PixelLook> looks;

  FIRN_KERNEL void operator()(int pixel) const {
    constexpr float bare_band = 0.12F;
    const int bands = band_snow.size() / count;
    const int band =
        floor_to_int(clamped(height_m[pixel] / look_band_m, 0.0F, static_cast<float>(bands - 1)));
    StopsTally bare;
    StopsTally snow;
    StopsTally snowless;  // in lean frames whose band is bare, whatever the pixel was read as
    float passed_for_snow = 0;
    int judged = 0;
    for (int frame = 0; frame < count; ++frame) {
      const PixelRecord record = records[frame * looks.size() + pixel];
      if (!record.shows_land()) continue;
      ++judged;
      const bool is_snow = record.kind() == SurfaceClass::snow;
      if (3 * frame < count && band_snow[frame * bands + band] < bare_band && ice[pixel] < 0.5F) {
        snowless.add(record.stops());
        passed_for_snow += is_snow ? 1.0F : 0.0F;
      } else if (is_snow) {
        snow.add(record.stops());
      }
      if (!is_snow) bare.add(record.stops());
    }
    const bool has_snowless = snowless.count >= fewest_examples;
    const float bare_stops = has_snowless ? snowless.mean() : bare.mean();
    const bool is_distinct = snow.mean() - bare_stops > distinct_stops;
    looks[pixel] = {bare_stops,
                    has_snowless ? snowless.spread() : bare.spread(),
                    is_distinct || !is_known(bare_stops) ? snow.mean() : unknown,
                    2 * judged > count,
                    10 * snow.count < bare.count,
                    !is_distinct && has_snowless && 2 * passed_for_snow > snowless.count};
  }
};

/// The mean of a block's texture and its neighbours', in stops; unknown if it has no ground.
FIRN_KERNEL float texture_around(const PixelBlocks& blocks, View<const std::uint8_t> textures, int frame,
                                 int block) {
  const int first = frame * blocks.size();
  if (textures[first + block] == 0) return unknown;
  int sum = 0;
  int count = 0;
  for (int near = 0; near < 9; ++near) {
    const int texture = textures[first + blocks.at(block % blocks.columns + near % 3 - 1,
                                                   block / blocks.columns + near / 3 - 1)];
    sum += texture;
    count += texture > 0 ? 1 : 0;
  }
  return static_cast<float>(sum) / (static_cast<float>(count) * FrameRecord::steps_per_stop);
}

struct TextureLearner {
  PixelBlocks blocks;
  int count;
  View<const std::uint8_t> textures;
  View<float> least;

  FIRN_KERNEL void operator()(int block) const {
    // The third least of many, or the second least of a few.
    Vec3 lowest{infinity, infinity, infinity};
    int seen = 0;
    for (int frame = 0; frame < count; ++frame) {
      const float texture = texture_around(blocks, textures, frame, block);
      if (!is_known(texture)) continue;
      ++seen;
      lowest = {smaller(lowest.x, texture), clamped(texture, lowest.x, lowest.y),
                clamped(texture, lowest.y, lowest.z)};
    }
    least[block] = seen >= 20 ? lowest.z : seen >= 6 ? lowest.y : unknown;
  }
};

enum VeilSum : std::uint8_t { has_lost_texture, is_plain, is_smoother_than_neighbours };

struct VeilFinder {
  PixelBlocks blocks;
  View<const std::uint8_t> textures;
  View<const float> least;
  View<const std::uint8_t> before;
  View<const std::uint8_t> after;
  View<Sums<3>> veils;

  FIRN_KERNEL void operator()(int block) const {
    constexpr float lost_stops = 1.1F;
    constexpr float plain_stops = 0.6F;
    constexpr float smoother_stops = 0.3F;
    const float texture = texture_around(blocks, textures, 0, block);
    Sums<3> veil;
    if (least.size() > 0 && texture < least[block] - lost_stops) veil.of[has_lost_texture] = 1;
    if (least.size() > 0 && texture < least[block] + plain_stops) veil.of[is_plain] = 1;
    if (before.size() > 0 && after.size() > 0 &&
        texture < larger(texture_around(blocks, before, 0, block), texture_around(blocks, after, 0, block)) -
                      smoother_stops)
      veil.of[is_smoother_than_neighbours] = 1;
    veils[block] = veil;
  }
};

struct FrameReviser {
  static constexpr bool has_wide_items = true;

  PixelBlocks blocks;
  View<const PixelRecord> records;
  View<const PixelLook> looks;
  View<const Sums<3>> veils;
  View<const PixelRecord> before;
  View<const PixelRecord> after;
  float excess_stops;
  View<PixelReading> readings;

  /// What the pixel's own looks add to the logarithm of its odds.
  [[nodiscard]] FIRN_KERNEL static float log_odds_of(PixelRecord record, const PixelLook& look) {
    constexpr float odds_per_share = 10;
    constexpr float least_spread = 0.3F;
    const float own = record.log_odds();
    if (!is_known(look.bare_stops)) return own;
    if (!is_known(look.snow_stops))
      return record.stops() < look.bare_stops + 2 * larger(least_spread, look.bare_spread)
                 ? smaller(own, -3.0F)
                 : own;
    const float bare = exp2f(look.bare_stops);
    const float share = (exp2f(record.stops()) - bare) / (exp2f(look.snow_stops) - bare);
    return own + clamped(odds_per_share * (share - 0.35F), -3.0F, 3.0F);
  }

  /// In the nearest of these frames that shows the pixel; unknown if none does.
  [[nodiscard]] FIRN_KERNEL float log_odds_in(View<const PixelRecord> frames, int pixel,
                                              const PixelLook& look) const {
    for (int index = pixel; index < frames.size(); index += readings.size()) {
      if (frames[index].shows_land()) return log_odds_of(frames[index], look);
    }
    return unknown;
  }

  [[nodiscard]] FIRN_KERNEL PixelReading revise(int pixel) const {
    constexpr float doubt_of_odds = 4.5F;
    PixelRecord record = records[pixel];
    const PixelLook look = looks.size() > 0 ? looks[pixel] : PixelLook();
    if (excess_stops > 0 && is_known(look.bare_stops)) {
      const float stops = record.stops() - excess_stops;
      record = PixelRecord::of(record.kind(), 4 * (stops - look.bare_stops - 1), stops);
    }
    if (look.is_always_bright) return {};
    if (record.kind() == SurfaceClass::not_judged && look.is_usually_judged) return {SurfaceClass::cloud};
    if (!record.shows_land()) return {record.kind()};
    const Sums<3> veil = blocks.read(veils, pixel % blocks.width, pixel / blocks.width);
    const float log_odds = log_odds_of(record, look);
    const bool is_fleeting = veil.of[is_smoother_than_neighbours] > 0.5F &&
                             log_odds * log_odds_in(before, pixel, look) < 0 &&
                             log_odds * log_odds_in(after, pixel, look) < 0;
    // Snow where there is hardly ever any would bring edges with it. Without them it may be haze.
    const bool is_doubtful = log_odds > 0 && look.is_seldom_snowy && veil.of[is_plain] > 0.5F;
    if (veil.of[has_lost_texture] > 0.4F || is_fleeting || is_doubtful) return {SurfaceClass::cloud};
    const auto chance = [against = expf(-log_odds)](float factor) {
      return static_cast<std::uint8_t>(floor_to_int(255 * factor / (factor + against) + 0.5F));
    };
    // Dark ground on which snow shows in other frames is open, and no forest.
    const bool is_open = record.kind() == SurfaceClass::snow ||
                         (record.kind() == SurfaceClass::forest && is_known(look.snow_stops));
    return {log_odds > 0 ? SurfaceClass::snow
            : is_open    ? SurfaceClass::bare
                         : record.kind(),
            chance(1), chance(doubt_of_odds), chance(1 / doubt_of_odds)};
  }

  FIRN_KERNEL void operator()(int pixel) const { readings[pixel] = revise(pixel); }
};

}  // namespace

GroundLooks learn_looks(const Backend& backend, const LookLesson& lesson) {
  const PixelBlocks blocks{lesson.frames.size.width, lesson.frames.size.height};
  GroundLooks looks{{backend, static_cast<std::size_t>(lesson.height_m.size())},
                    {backend, static_cast<std::size_t>(blocks.size())}};
  launch(backend, "learn looks", looks.pixels.size(),
         LookLearner{lesson.count, lesson.frames.pixels, lesson.height_m, lesson.ice, lesson.band_snow,
                     looks.pixels});
  launch(backend, "learn textures", blocks.size(),
         TextureLearner{blocks, lesson.count, lesson.frames.textures, looks.least_texture});
  return looks;
}

Buffer<PixelReading> revise_frame(const Backend& backend, const FrameRecord& frame, const GroundLooks& looks,
                                  const NearbyFrames& nearby, float excess_stops) {
  const PixelBlocks blocks{frame.size.width, frame.size.height};
  Buffer<Sums<3>> veils(backend, blocks.size());
  launch(backend, "find veils", blocks.size(),
         VeilFinder{blocks, frame.textures, looks.least_texture, nearby.before.textures,
                    nearby.after.textures, veils});
  Buffer<PixelReading> readings(backend, frame.pixels.size());
  launch(backend, "revise frame", readings.size(),
         FrameReviser{blocks, frame.pixels, looks.pixels, veils, nearby.before.pixels, nearby.after.pixels,
                      excess_stops, readings});
  return readings;
}

}  // namespace firn::FIRN_TARGET
