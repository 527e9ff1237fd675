#include "cuda/measure/blocks.cuh"
#include "cuda/series/frame_record.hpp"

namespace firn::FIRN_TARGET {
namespace {

struct PixelRecorder {
  static constexpr bool has_wide_items = true;

  int width;
  PhotoLight light;
  View<const Surveyed> surveyed;
  View<const Haze> haze;
  View<const PixelReading> readings;
  View<const float> ground;
  SunGlare glare;
  View<PixelRecord> records;

  [[nodiscard]] FIRN_KERNEL PixelRecord record(int index) const {
    constexpr float clipped = 0.9F;
    constexpr float least_direct = 0.15F;  // the DEM's shadows are not exactly the ground's
    if (ground[index] == 0) return {};
    const Surveyed& pixel = surveyed[index];
    const PixelReading reading = readings[index];
    const int y = index / width;
    const Vec2 at_px{static_cast<float>(index - y * width) + 0.5F, static_cast<float>(y) + 0.5F};
    if (!is_known(pixel.distance_m) ||
        (pixel.colour.y > clipped && length(at_px - glare.at_px) < glare.radius_px))
      return PixelRecord::of(SurfaceClass::cloud, 0, 0);
    if (reading.kind > SurfaceClass::water) return PixelRecord::of(reading.kind, 0, 0);
    const Haze air = haze_at(haze, light, at_px.x / static_cast<float>(width), pixel.log_path);
    const float snow = air.transmittance.y * mix(light.shaded_snow.y, light.snow.y,
                                                 light.sun_is_known ? larger(least_direct, pixel.direct) : 1);
    const auto chance = static_cast<float>(reading.snow_chance);
    return PixelRecord::of(reading.kind, quick_log((chance + 0.5F) / (255.5F - chance)),
                           quick_log(larger(0.0F, pixel.colour.y - air.airlight.y) / snow + 0.02F) *
                               std::numbers::log2e_v<float>);
  }

  FIRN_KERNEL void operator()(int index) const { records[index] = record(index); }
};

struct TextureRecorder {
  PixelBlocks blocks;
  View<const Surveyed> surveyed;
  View<std::uint8_t> textures;

  FIRN_KERNEL void operator()(int block) const {
    constexpr float least_step = 1.0F / 1024;
    float steps = 0;
    float brightness = 0;
    blocks.for_pixels(block, [&](int x, int y) {
      const Surveyed& here = surveyed[y * blocks.width + x];
      const Surveyed& right = surveyed[y * blocks.width + smaller(x + 1, blocks.width - 1)];
      const Surveyed& below = surveyed[smaller(y + 1, blocks.height - 1) * blocks.width + x];
      if (!(here.distance_m + right.distance_m + below.distance_m < infinity)) return;
      steps += fabsf(right.colour.y - here.colour.y) + fabsf(below.colour.y - here.colour.y);
      brightness += 2 * here.colour.y + 0.01F;
    });
    const float stops =
        quick_log(1 + steps / (brightness + 1e-9F) / least_step) * std::numbers::log2e_v<float>;
    textures[block] = static_cast<std::uint8_t>(
        brightness > 0 ? clamped(stops * FrameRecord::steps_per_stop + 0.5F, 1.0F, 255.0F) : 0);
  }
};

}  // namespace

FrameRecord record_frame(const Backend& backend, const ReadingInputs& in,
                         const Buffer<PixelReading>& readings, const Buffer<float>& ground, SunGlare glare) {
  const PixelBlocks blocks{in.width, in.height};
  FrameRecord record{{in.width, in.height},
                     {backend, static_cast<std::size_t>(readings.size())},
                     {backend, static_cast<std::size_t>(blocks.size())}};
  launch(backend, "record pixels", readings.size(),
         PixelRecorder{in.width, in.light, in.surveyed, in.haze, readings, ground, glare, record.pixels});
  launch(backend, "record textures", blocks.size(), TextureRecorder{blocks, in.surveyed, record.textures});
  return record;
}

}  // namespace firn::FIRN_TARGET
