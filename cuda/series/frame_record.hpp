// What a series keeps of each frame's reading, so that no frame is decoded twice.
#pragma once

#include "cuda/measure/ground_reading.hpp"

namespace firn {

struct PixelRecord {
  static constexpr float odds_step = 0.5F;
  static constexpr float steps_per_stop = 8;
  static constexpr float darkest_stops = -7;

  std::uint8_t state = 7;  ///< the class in the low 3 bits, and the odds of snow in the rest
  std::uint8_t level = 0;

  FIRN_SHARED static PixelRecord of(SurfaceClass kind, float log_odds, float stops) {
    const int odds = floor_to_int(clamped(log_odds / odds_step + 16, 0.0F, 31.0F));
    return {
        static_cast<std::uint8_t>((static_cast<int>(kind) & 7) | odds << 3),
        static_cast<std::uint8_t>(clamped((stops - darkest_stops) * steps_per_stop + 0.5F, 0.0F, 255.0F))};
  }

  [[nodiscard]] FIRN_SHARED SurfaceClass kind() const {
    return (state & 7) == 7 ? SurfaceClass::not_judged : static_cast<SurfaceClass>(state & 7);
  }
  [[nodiscard]] FIRN_SHARED bool shows_land() const { return kind() <= SurfaceClass::forest; }
  [[nodiscard]] FIRN_SHARED float log_odds() const {
    return (static_cast<float>(state >> 3) - 15.5F) * odds_step;
  }
  /// log₂ of its brightness, without the haze, over that which snow would have there in that light.
  [[nodiscard]] FIRN_SHARED float stops() const {
    return darkest_stops + static_cast<float>(level) / steps_per_stop;
  }
};

/// One frame, or several one after another.
struct FrameRecord {
  static constexpr float steps_per_stop = 16;

  Size size;
  Buffer<PixelRecord> pixels;
  /// For each block of pixels, the logarithm of the mean step between neighbours, as a share of their
  /// brightness. It is 0 where there is no ground.
  Buffer<std::uint8_t> textures;
};

/// Where the sun is in a picture, and how far round it white is taken for glare.
struct SunGlare {
  Vec2 at_px{unknown, unknown};
  float radius_px = 0;
};

/// `ground` is 1 for the pixels that should show ground. One that is outside the frame or in glare gets the
/// class of cloud, which in a series stands for all that hides the ground.
FIRN_STAGE(record_frame, FrameRecord(const Backend&, const ReadingInputs&, const Buffer<PixelReading>&,
                                     const Buffer<float>& ground, SunGlare));

}  // namespace firn
