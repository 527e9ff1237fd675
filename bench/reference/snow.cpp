#include <array>
#include <numeric>

#include "bench/reference/geometry.hpp"

namespace firn::reference {
namespace {

double accumulation_m(const SnowModel& model, double height_m) {
  return std::clamp<double>((height_m - model.accumulation_base_m) * model.accumulation_per_m, 0,
                            model.accumulation_cap_m);
}

SnowBudget route_grid(const Land& land, const Grid& grid, const Values& fallen_m, const Values& hold_m,
                      const SnowModel& model, Values& depth_m) {
  std::vector<std::pair<float, int>> order;
  for (int cell = 0; cell < grid.columns * grid.rows; ++cell) {
    if (!std::isnan(land.height_m[grid.first + cell]))
      order.emplace_back(-land.height_m[grid.first + cell], cell);
  }
  std::ranges::sort(order);
  std::vector<double> load_m(fallen_m.begin() + grid.first, fallen_m.begin() + grid.first + grid.size());
  const double area_m2 = double{grid.cell_m} * grid.cell_m;
  SnowBudget budget{.fallen_m3 = std::accumulate(load_m.begin(), load_m.end(), 0.0) * area_m2};
  for (const auto& [negated_m, cell] : order) {
    std::array<double, 9> weights{};
    for (int neighbour = 0; neighbour < 9; ++neighbour) {
      const int across = neighbour % 3 - 1;
      const int up = neighbour / 3 - 1;
      const int row = cell / grid.columns;
      const double drop_m = -negated_m - height_in_cells(land, grid, cell % grid.columns + across, row + up);
      weights[neighbour] = drop_m <= 0 ? 0 : drop_m / std::sqrt(across * across + up * up);
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    double held_m = std::min<double>(load_m[cell], model.pit_fill_m);
    if (total == 0) {
      budget.lost_in_pits_m3 += (load_m[cell] - held_m) * area_m2;
    } else {
      const double excess_m = std::max(0.0, load_m[cell] - hold_m[grid.first + cell]);
      held_m = std::min<double>(load_m[cell] - excess_m, model.deposit_cap_m);
      budget.lost_to_cap_m3 += (load_m[cell] - excess_m - held_m) * area_m2;
      if (std::isnan(total)) budget.left_grid_m3 += excess_m * area_m2;
      for (int neighbour = 0; neighbour < 9 && total > 0; ++neighbour) {
        load_m[cell + (neighbour / 3 - 1) * grid.columns + neighbour % 3 - 1] +=
            excess_m * weights[neighbour] / total;
      }
    }
    depth_m[grid.first + cell] = static_cast<float>(held_m);
    budget.held_m3 += held_m * area_m2;
  }
  return budget;
}

}  // namespace

std::vector<CoverShares> complete_cover(const Land& land, const std::vector<CoverShares>& mapped,
                                        const CoverModel& model) {
  std::vector<CoverShares> cover(mapped.size());
  for_each_node(land, [&](const Grid& grid, int column, int row, int index) {
    const double height_m = land.height_m[index];
    if (std::isnan(height_m)) return;
    const double slope_deg = slope_deg_at(land, grid, column, row);
    Triple tree_bare_water(mapped[index].tree, mapped[index].bare, mapped[index].water);
    if (std::isnan(tree_bare_water.x)) {
      const double excess_m = height_m + 8 * (slope_deg - 25) - model.treeline_m;
      const double bare = std::max(ramp(-6, 6, slope_deg - model.cliff_slope_deg),
                                   ramp(-0.25, 1.75, excess_m / model.meadow_belt_m));
      const bool sea = std::abs(height_m) < 0.5 && slope_deg < 0.5;
      tree_bare_water = sea ? Triple(0, 0, 1) : Triple((1 - bare) * ramp(200, -200, excess_m), bare, 0);
    }
    const double outlined = mapped[index].ice;
    const double ice = outlined * ramp(2, -2, slope_deg - model.ice_max_slope_deg);
    const Triple rest = tree_bare_water * (1 - outlined);
    cover[index] = {static_cast<float>(ice), static_cast<float>(rest.x),
                    static_cast<float>(rest.y + outlined - ice), static_cast<float>(rest.z)};
  });
  return cover;
}

Values wind_shelter(const Land& land, const SnowModel& model) {
  std::vector<Triple> upwind;
  const int side = static_cast<int>(model.shelter_sector_deg / 10);
  for (int step = -side; step <= side; ++step)
    upwind.push_back(pointing(radians(model.wind_from_deg + 5.0 * step), 0));
  Values shelter_deg(land.height_m.size());
  for_each_node(land, [&](const Grid& grid, int column, int row, int index) {
    const double reach = std::clamp<double>(model.shelter_reach_m / grid.cell_m, 1, grid.columns + grid.rows);
    const int probes = std::min(30, static_cast<int>(std::round(reach)));
    double sum_deg = 0;
    int seen = 0;
    for (const Triple& towards : upwind) {
      double steepest = -std::numeric_limits<double>::infinity();
      for (int probe = 1; probe <= probes; ++probe) {
        const double cells = reach * probe / probes;
        const double there_m =
            height_in_cells(land, grid, column + towards.x * cells, row + towards.y * cells);
        steepest = std::max(steepest, (there_m - land.height_m[index]) / (cells * grid.cell_m));
      }
      if (std::isinf(steepest)) continue;
      sum_deg += degrees(std::atan(steepest));
      ++seen;
    }
    shelter_deg[index] = static_cast<float>(sum_deg / std::max(1, seen));
  });
  return shelter_deg;
}

Values snowfall(const Land& land, const Values& shelter_deg, const SnowModel& model) {
  Values fallen_m(land.height_m.size());
  for_each_item(land.threads, static_cast<int>(fallen_m.size()), [&](int cell) {
    if (std::isnan(land.height_m[cell])) return;
    const double factor = 1.0 + double{model.shelter_gain_per_deg} * shelter_deg[cell];
    fallen_m[cell] =
        static_cast<float>(accumulation_m(model, land.height_m[cell]) *
                           std::clamp<double>(factor, model.wind_factor_min, model.wind_factor_max));
  });
  return fallen_m;
}

Values holding_depth(const Land& land, const SnowModel& model) {
  Values hold_m(land.height_m.size());
  for_each_node(land, [&](const Grid& grid, int column, int row, int index) {
    const int radius = std::max(1, static_cast<int>(std::round(model.gully_radius_m / grid.cell_m)));
    const int stride = (radius + 3) / 4;
    const int reach = radius - radius % stride;
    double sum_m = 0;
    int count = 0;
    for (int up = -reach; up <= reach; up += stride) {
      for (int across = -reach; across <= reach; across += stride) {
        const double there_m = height_in_cells(land, grid, column + across, row + up);
        if (std::isnan(there_m + height_in_cells(land, grid, column - across, row - up))) continue;
        sum_m += there_m;
        ++count;
      }
    }
    const double hollow_m = std::isnan(land.height_m[index]) ? 0 : sum_m / count - land.height_m[index];
    const double gully =
        hollow_m * model.gully_radius_m / (reach * double{grid.cell_m}) / model.gully_depth_m;
    const double on_slope_m =
        model.hold_level_m * std::exp(-model.hold_decay_per_deg * slope_deg_at(land, grid, column, row));
    hold_m[index] = static_cast<float>(std::max<double>(model.hold_min_m, on_slope_m) *
                                       (1 + model.gully_gain * std::clamp(gully, 0.0, 1.0)));
  });
  return hold_m;
}

Routed route_snow(const Land& land, const Values& fallen_m, const Values& hold_m, const SnowModel& model) {
  Routed routed{Values(fallen_m.size()), {}};
  for (const Grid& grid : land.grids)
    routed.budgets.push_back(route_grid(land, grid, fallen_m, hold_m, model, routed.depth_m));
  return routed;
}

Prepared prepare_snow(const Land& land, const SnowModel& model, const std::vector<SunSample>& suns) {
  return {
      route_snow(land, snowfall(land, wind_shelter(land, model), model), holding_depth(land, model), model),
      expose_to_sky(land, suns, static_cast<int>(model.horizon_bearings))};
}

Season apply_melt(const Land& land, const Values& winter_m, const Values& insolation,
                  const std::vector<CoverShares>& cover, const SnowModel& model, const MeltModel& melt) {
  Season season{Values(winter_m.size()), Values(winter_m.size())};
  for_each_item(land.threads, static_cast<int>(winter_m.size()), [&](int cell) {
    const double below_km = (double{melt.snowline_m} - land.height_m[cell]) / 1000;
    const double sun = std::pow(std::max(0.05, double{insolation[cell]}), melt.insolation_power);
    const double melt_m = accumulation_m(model, melt.snowline_m) *
                          std::max(0.05, 1 + melt.gradient_per_km * below_km) *
                          (melt.warm_air_share + (1 - melt.warm_air_share) * sun);
    const double depth_m = std::max(0.0, winter_m[cell] - melt_m) * (1 - cover[cell].water);
    season.depth_m[cell] = static_cast<float>(depth_m);
    season.cover[cell] = static_cast<float>(std::min(1.0, depth_m / melt.full_cover_depth_m));
  });
  return season;
}

}  // namespace firn::reference
