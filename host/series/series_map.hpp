// The map of a series, and the maps of melt-out and of days under snow that lie on it.
#pragma once

#include "cuda/series/snow_history.hpp"
#include "host/geo/map_file.hpp"
#include "host/series/series_view.hpp"
#include "host/terrain/map_layout.hpp"

namespace firn {

/// Its lists have an item for each cell, top row first, which is −1 where there is none.
struct SeriesMap {
  MapLayout layout;
  std::vector<int> nodes;   ///< of the snow's grids
  std::vector<int> places;  ///< of the view
  Window seen;              ///< round the cells that have a place
};

/// On the finest DEM's own grid. A very large DEM is mapped only where it is seen.
SeriesMap map_series(const Landscape& land, const SnowGrids& grids, const SeriesView& series, Report& report);

/// `meltout_day`, which is 1 on 1 January, `gap_days` and `year`. The histories' days are counted from
/// `start`.
std::vector<NamedBand> meltout_bands(const SeriesMap& map, std::span<const CellHistory> histories,
                                     std::chrono::sys_days start);
/// `snow_days`, `observed_days` and `longest_gap_days`.
std::vector<NamedBand> duration_bands(const SeriesMap& map, std::span<const CellHistory> histories);

}  // namespace firn
