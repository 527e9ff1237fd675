#pragma once

#include "cuda/cast/gbuffer.hpp"
#include "host/geo/map_projection.hpp"
#include "host/io/image.hpp"

namespace firn {

/// A G-buffer as users get it: the sky's distance is NaN, normals are east, north and up at the camera, and a
/// last band, unknown_ground, is 1 where the ground is in no DEM.
std::vector<NamedBand> named_bands(const GBuffer& gbuffer, double north_deg);

/// The bands x and y: where on a map lies the ground that each pixel sees.
std::vector<NamedBand> map_bands(const CameraModel& camera, const std::vector<float>& distance_m,
                                 const MapProjection& map);

}  // namespace firn
