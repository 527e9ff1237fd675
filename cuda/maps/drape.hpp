// A map laid on the ground of a picture.
#pragma once

#include "cuda/cast/camera.hpp"
#include "cuda/light/appearance.hpp"
#include "cuda/maps/cells.hpp"
#include "cuda/maps/patches.hpp"

namespace firn {

/// The part of a map that each pixel's ground covers. `map_px` takes the frame to the map's pixels, and a
/// ray stands for a square of `ray_px`.
FIRN_STAGE(project_pixels,
           Buffer<ImagePatch>(const Backend&, const RingedTerrain&, const CameraModel&,
                              const Buffer<float>& distance_m, const Mapping& map_px, float ray_px));

/// What lights a map's colours. With both empty they stay as they are.
struct DrapeLight {
  Buffer<Appearance> looks{};  ///< the colours are the albedo of ground with this light and haze
  Buffer<Rgb> relief{};        ///< they are multiplied by this shading
};

/// The mean linear colour of the rays that met the map, and their share of each pixel.
struct DrapedLayer {
  Buffer<Rgb> colours;
  Buffer<float> coverage;
};

/// Adds one ray for each pixel, which is `share` of them all. An empty layer starts clear.
FIRN_STAGE(add_to_drape,
           void(const Backend&, const Buffer<Rgba>& colours, const DrapeLight&, float share, DrapedLayer&));

FIRN_STAGE(blend_over, void(const Backend&, const Buffer<Pixel>& over, const Buffer<float>& coverage,
                            Buffer<Pixel>& picture));

}  // namespace firn
