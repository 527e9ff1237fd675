// What a photo shows of the snow.
#pragma once

#include "cuda/cast/camera.hpp"
#include "cuda/light/appearance.hpp"
#include "cuda/light/film.hpp"
#include "cuda/terrain/terrain.hpp"

namespace firn {

struct Reading {
  float snow;    ///< 1 or 0; unknown in the sky, under forest, on water, and where haze hides the difference
  float direct;  ///< the incidence of sunlight that suits the colour best
};

struct Palette {
  Materials materials;
  Film film;
  bool monochrome = false;
};

/// Each pixel is given the likeliest of several albedos and lights, seen through its own haze. The light may
/// differ from the DEM's at a cost, so that a misplaced shadow is told from a change of ground by its colour.
FIRN_STAGE(read_snow, Buffer<Reading>(const Backend&, const Buffer<Appearance>&, const Buffer<Lab>& seen,
                                      const Palette&));

/// For each node of one grid, the value of the pixel that sees it; unknown if none does.
FIRN_STAGE(drape_image,
           Buffer<float>(const Backend&, const Terrain&, int level, const Camera&, float refraction,
                         const Buffer<float>& distance_m, const Buffer<float>& image));

}  // namespace firn
