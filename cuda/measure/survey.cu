#include "cuda/measure/blocks.cuh"

namespace firn::FIRN_TARGET {
namespace {

struct Darkest {
  float green = infinity;
  float log_path = 0;
};

struct Surveyor {
  static constexpr bool has_wide_items = true;

  PixelBlocks blocks;
  CameraModel camera;
  Vec3 sun;
  float sky_blue;
  View<const float> bands;
  View<const Rgb> colours;
  View<const ColumnRows> columns;
  View<Surveyed> surveyed;
  View<Sums<1>> too_dark;
  View<Darkest> darkest;

  [[nodiscard]] FIRN_KERNEL Surveyed at(int x, int y) const {
    constexpr float haze_height_m = 3000;   // between the aerosol's and the air's
    constexpr float least_sun_sine = 0.5F;  // a low sun still lights the slopes that face it
    const Rgb colour = colours[y * camera.width + x];
    if (!is_known(colour.x)) return {.distance_m = unknown};
    const ColumnRows rows = columns[x];
    // Ground that stands above the DEM's skyline is taken to be that skyline's.
    const int pixel = (y >= rows.ground ? larger(y, rows.terrain) : y) * camera.width + x;
    const auto band = [&](Band which) { return bands[static_cast<int>(which) * camera.pixels() + pixel]; };
    const float distance_m = y >= rows.terrain && y < rows.ground ? infinity : band(Band::distance_m);
    if (!(distance_m < infinity)) return {colour, distance_m};
    const Vec3 normal{band(Band::normal_x), band(Band::normal_y), band(Band::normal_z)};
    const float rise = clamped((band(Band::height_m) - camera.position_m.z) / haze_height_m, -1.0F, 3.0F);
    const float thinning = fabsf(rise) < 0.01F ? 1 - rise / 2 : (1 - exp_of(-rise)) / rise;
    return {colour,
            distance_m,
            band(Band::height_m),
            log_of(larger(0.05F, distance_m / 1000 * thinning)) * std::numbers::log2e_v<float>,
            smaller(1.1F, larger(0.0F, dot(normal, sun)) * band(Band::sun_visibility) /
                              larger(least_sun_sine, sun.z)),
            quick_atan(length(horizontal(normal)) / normal.z) / rad_per_deg,
            band(Band::ice),
            band(Band::tree),
            band(Band::water)};
  }

  FIRN_KERNEL void operator()(int block) const {
    constexpr float rayleigh_per_km = 0.02F;
    float dark = 0;
    Darkest least;
    blocks.for_pixels(block, [&](int x, int y) {
      const Surveyed pixel = at(x, y);
      surveyed[y * camera.width + x] = pixel;
      if (!(pixel.distance_m < infinity)) return;
      if (pixel.colour.y < least.green) least = {pixel.colour.y, pixel.log_path};
      const float opacity =
          1 - exp_of(-rayleigh_per_km * exp_of(pixel.log_path * std::numbers::ln2_v<float>));
      // A camera's curve darkens shadows, so the bound is well under the air's own light.
      dark += pixel.colour.z < 0.4F * sky_blue * opacity * sqrtf(opacity) ? 1.0F : 0.0F;
    });
    darkest[block] = least;
    too_dark[block] = {{dark / (block_px * block_px)}};
  }
};

struct NeighbourhoodMarker {
  static constexpr bool has_wide_items = true;

  PixelBlocks blocks;
  View<const Sums<1>> too_dark;
  View<const Darkest> darkest;
  View<Surveyed> surveyed;

  FIRN_KERNEL void operator()(int index) const {
    constexpr float nearer_log_path = 0.25F;
    Surveyed& pixel = surveyed[index];
    if (!(pixel.distance_m < infinity)) return;
    const int x = index % blocks.width;
    const int y = index / blocks.width;
    float least = pixel.colour.y;
    for (int down = -1; down <= 1; ++down) {
      for (int across = -2; across <= 2; across += 2) {
        const Darkest other =
            darkest[blocks.at(x / block_px + (down == 0 ? across : across / 2), y / block_px + down)];
        if (other.log_path > pixel.log_path - nearer_log_path) least = smaller(least, other.green);
      }
    }
    pixel.darkest = least;
    pixel.foreground = blocks.read(too_dark, x, y).of[0];
  }
};

}  // namespace

Buffer<Surveyed> survey_ground(const Backend& backend, const SurveyInputs& in) {
  const CameraModel& camera = in.gbuffer.camera;
  const PixelBlocks blocks{camera.width, camera.height};
  Buffer<Surveyed> surveyed(backend, camera.pixels());
  Buffer<Sums<1>> too_dark(backend, blocks.size());
  Buffer<Darkest> darkest(backend, blocks.size());
  launch(backend, "survey ground", blocks.size(),
         Surveyor{blocks, camera, in.sun, in.sky_blue, in.gbuffer.bands, in.colours, in.columns, surveyed,
                  too_dark, darkest});
  const Buffer<Sums<1>> nearby = smoothed(backend, blocks, too_dark);
  launch(backend, "mark neighbourhoods", camera.pixels(),
         NeighbourhoodMarker{blocks, nearby, darkest, surveyed});
  return surveyed;
}

}  // namespace firn::FIRN_TARGET
