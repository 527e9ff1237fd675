// Crags, reflections and weather. Rays go in short, even steps.
#pragma once

#include "bench/reference/geometry.hpp"
#include "cuda/terrain/crags.hpp"
#include "cuda/weather/weather.hpp"

namespace firn::reference {

/// On the land's first grid.
Values raise_crags(const Land& land, const std::vector<CoverShares>& cover, const Crags& crags,
                   const Grid& rough);

/// For each pixel that sees ground, the pixel that a level mirror there would show; or unknown.
Values mirrored_pixels(const Pose& pose, const Values& distance_m, int threads);

/// The depth inside the cloud and the optical depth to the sun, of each voxel.
Values form_clouds(const CloudLayer& layer, Vec3 sun, int threads);

Values find_shadow_tops(const Land& land, const Grid& grid, Vec3 sun, Vec2 eye_m);

/// A layer, as the kernels have formed it.
struct CloudField {
  CloudLayer layer;
  Triple sun;
  std::vector<CloudVoxel> voxels;
  Values wisps;
};

/// The G-buffer's visibility of the sun, under a layer.
Values cloud_shadows(const CloudField& clouds, const Values& gbuffer, const Pose& pose, int threads);

/// The transmittance of a layer before each pixel.
Values cloud_transmittance(const CloudField& clouds, const Pose& pose, const Values& distance_m,
                           double refraction, int threads);

}  // namespace firn::reference
