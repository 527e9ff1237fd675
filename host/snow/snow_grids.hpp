// The grids that snow is computed on. They do not depend on the view.
#pragma once

#include "host/io/recent.hpp"
#include "host/terrain/landscape.hpp"

namespace firn {

/// One grid for each tier, finest first. A tier too large for one gets a nest around the frame's origin.
std::vector<Grid> plan_snow_grids(const Landscape& land);

/// The ground on those grids, and what it is made of.
struct SnowGrids {
  Terrain terrain;
  Buffer<CoverShares> cover;
  CoverModel cover_model;
  std::string digest;  ///< of the grids, their heights and their cover
  LatLon origin;
  double north_deg = 0;
  float mean_height_m = 0;  ///< of the finest grid
  float highest_m = 0;
  /// The mean height of that grid's glaciers, which is near the line where snow just outlasts the summer; or
  /// infinity if it has none.
  float firn_line_m = infinity;

  // What views of it have needed.
  Recent<Buffer<CoverShares>> buried_cover{};
  Recent<Buffer<float>> sun_horizons{};
  Recent<Buffer<float>> ice_insets_m{};
};

SnowGrids load_snow_grids(const Landscape& land, const std::vector<Grid>& grids, CoverModel model,
                          const Backend& backend, Report& report);

/// The planned grids. Those of local files are kept in the cache, from which they are mapped.
SnowGrids site_snow_grids(const Landscape& land, const CoverModel& model, const Backend& backend,
                          const Cache& cache, Report& report);

}  // namespace firn
