#include "host/series/series_map.hpp"

#include <fmt/format.h>

#include "host/terrain/map_writer.hpp"

namespace firn {
namespace {

MapLayout layout_of_series(const Landscape& land, const SeriesView& series, Report& report) {
  constexpr double most_cells = 16e6;
  const Tier& finest = land.tiers().front();
  const auto serves = [](const MapLayout& layout) {
    return 1.0 * layout.columns * layout.rows <= most_cells && layout.geotransform[2] == 0 &&
           layout.geotransform[4] == 0;
  };
  Box seen_m;
  double all_km2 = 0;
  double outside_km2 = 0;
  for (const SeenPlace& place : series.places) {
    seen_m = seen_m.with(Box::around(place.position_m, 1000 * std::sqrt(place.area_km2)));
    all_km2 += place.area_km2;
    outside_km2 += finest.core_m().nearest(place.position_m) > 0 ? place.area_km2 : 0;
  }
  if (outside_km2 > 0.2 * all_km2) {
    report.note(
        fmt::format("{:.0f}% of the ground in view lies outside the finest DEM, so it counts in the figures "
                    "but is not in the maps",
                    100 * outside_km2 / all_km2));
  }
  if (MapLayout whole = layout_of_finest(land); serves(whole)) return whole;
  const Box box_m = seen_m.within(finest.core_m()).empty() ? finest.core_m() : seen_m.within(finest.core_m());
  if (MapLayout part = layout_of_finest(land, box_m); serves(part)) return part;
  float cell_m = finest.cell_m;
  while (nodes_over(box_m, cell_m) > most_cells) cell_m *= 2;
  report.note(fmt::format(
      "the DEM's own grid is too large or is rotated, so the maps are north-up with cells of {:.3g} m",
      cell_m));
  return layout_over(land, box_m, cell_m);
}

template <class Value>
NamedBand band_of_histories(const std::string& name, const SeriesMap& map,
                            std::span<const CellHistory> histories, const Value& value) {
  NamedBand band{name, {}};
  for (const int place : map.places)
    band.values.push_back(place >= 0 && is_known(histories[place].first_day) ? value(histories[place])
                                                                             : unknown);
  return band;
}

}  // namespace

SeriesMap map_series(const Landscape& land, const SnowGrids& grids, const SeriesView& series,
                     Report& report) {
  SeriesMap map{layout_of_series(land, series, report), {}, {}, {}};
  const int columns = map.layout.columns;
  map.nodes = nodes_on_map(land.frame(), grids.terrain, map.layout);
  std::vector<int> place_of_node(grids.terrain.height_m.size(), -1);
  for (int index = 0; const SeenPlace& place : series.places) place_of_node[place.node] = index++;
  Box seen;
  for (const int node : map.nodes) {
    const auto [row, column] = std::div(static_cast<int>(map.places.size()), columns);
    if (map.places.emplace_back(node < 0 ? -1 : place_of_node[node]) >= 0)
      seen = seen.with(Vec2{static_cast<float>(column), static_cast<float>(row)});
  }
  if (!seen.empty())
    map.seen = {floor_to_int(seen.low.x), floor_to_int(seen.low.y), floor_to_int(seen.size().x) + 1,
                floor_to_int(seen.size().y) + 1};
  return map;
}

std::vector<NamedBand> meltout_bands(const SeriesMap& map, std::span<const CellHistory> histories,
                                     std::chrono::sys_days start) {
  namespace chrono = std::chrono;
  const auto year_of = [&](const CellHistory& cell) {
    return chrono::year_month_day(start + chrono::days(floor_to_int(cell.meltout_day))).year();
  };
  return {band_of_histories("meltout_day", map, histories,
                            [&](const CellHistory& cell) {
                              if (!is_known(cell.meltout_day)) return unknown;
                              return cell.meltout_day + 1 +
                                     static_cast<float>(
                                         (start - chrono::sys_days(year_of(cell) / 1 / 1)).count());
                            }),
          band_of_histories("gap_days", map, histories,
                            [](const CellHistory& cell) { return cell.meltout_gap_days; }),
          band_of_histories("year", map, histories, [&](const CellHistory& cell) {
            return is_known(cell.meltout_day) ? static_cast<float>(int{year_of(cell)}) : unknown;
          })};
}

std::vector<NamedBand> duration_bands(const SeriesMap& map, std::span<const CellHistory> histories) {
  return {
      band_of_histories("snow_days", map, histories, [](const CellHistory& cell) { return cell.snow_days; }),
      band_of_histories("observed_days", map, histories,
                        [](const CellHistory& cell) { return cell.latest_day - cell.first_day; }),
      band_of_histories("longest_gap_days", map, histories,
                        [](const CellHistory& cell) { return cell.longest_gap_days; })};
}

}  // namespace firn
