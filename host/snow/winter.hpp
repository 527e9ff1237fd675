// A landscape's snow, on grids that do not depend on the view.
#pragma once

#include "host/scene/scene.hpp"

namespace firn {

/// One grid for each tier, finest first. A tier too large for one gets a nest around the frame's origin.
std::vector<Grid> snow_grids(const Landscape& land);

/// The ground on those grids, and what it is made of.
struct Groundwork {
  Terrain terrain;
  Buffer<CoverShares> cover;
  std::string digest;  ///< of the grids and their heights
  LatLon origin;
  double north_deg = 0;
  float mean_height_m = 0;  ///< of the finest grid
  float highest_m = 0;
  /// The mean height of that grid's glaciers, which is near the line where snow just outlasts the summer; or
  /// infinity if it has none.
  float firn_line_m = infinity;
};

Groundwork lay_ground(const Scene& scene, const Landscape& land, const std::vector<Grid>& grids,
                      const Context& context);

/// From the cache if it is there.
PreparedSnow prepare_winter(const Scene& scene, const Groundwork& ground, const Context& context);

/// Prepared snow as bytes, for the cache and for other ranks.
std::string encode_snow(const PreparedSnow& snow);
PreparedSnow decode_snow(std::string_view bytes, const Terrain& terrain, const Backend& backend);

/// The scene's snowline, or an estimate from its date, with a note.
double choose_snowline_m(const Scene& scene, LatLon place, Report& report);

/// How far the melt has gone follows from the date, or with none from the snowline.
Season season_of(double snowline_m, const Scene& scene, const Groundwork& ground);

SnowPack melt_to(double snowline_m, const Scene& scene, const Groundwork& ground, const PreparedSnow& winter,
                 const Context& context);

}  // namespace firn
