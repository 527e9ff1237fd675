// Horizons of every cell, and what follows from them: cast shadows, insolation and the view of the sky.
#pragma once

#include <vector>

#include "cuda/terrain/terrain.hpp"

namespace firn {

/// How far beyond a grid's edge the coarser grids are searched for higher ground.
inline constexpr float horizon_reach_m = 100'000;

/// A field of the tangent of the horizon's elevation towards a bearing, on the curved earth.
FIRN_STAGE(horizon_tangents, Buffer<float>(const Backend&, const Terrain&, float bearing_rad));

/// Calls `visit` with the number of each bearing in turn, and with that field on the finest grid alone. The
/// field lasts only for the call.
FIRN_STAGE(visit_horizons, void(const Backend&, const Terrain&, const std::vector<float>& bearings_rad,
                                const std::function<void(int, const Buffer<float>&)>& visit));

/// One position of the sun, and its share of a season's direct light.
struct SunSample {
  float bearing_rad;
  float elevation_rad;
  float weight;
  bool in_spring = false;
};

struct SkyExposure {
  Buffer<float> insolation;  ///< direct light on the slope, with cast shadows, relative to flat open ground
  Buffer<float> spring_insolation;  ///< the same from the suns of spring alone
  Buffer<float> sky_view;           ///< light from a uniform sky, likewise
};

/// Horizons are found on `bearings` equal steps; each sun is tested against the nearest of them.
FIRN_STAGE(expose_to_sky,
           SkyExposure(const Backend&, const Terrain&, const std::vector<SunSample>& suns, int bearings));

}  // namespace firn
