#include "bench/reference/geometry.hpp"
#include "bench/reference/noise.hpp"

namespace firn::reference {

std::vector<CoverShares> complete_cover(const Land& land, const std::vector<CoverShares>& mapped,
                                        const CoverModel& model) {
  std::vector<CoverShares> cover(mapped.size());
  for_each_node(land, [&](const Grid& grid, int column, int row, int index) {
    const double height_m = land.height_m[index];
    if (std::isnan(height_m)) return;
    const double slope_deg = slope_deg_at(land, grid, column, row);
    Triple tree_bare_water(mapped[index].tree, mapped[index].bare, mapped[index].water);
    if (const double trees = tree_bare_water.x; std::isnan(trees + tree_bare_water.y)) {
      const double excess_m = height_m + 8 * (slope_deg - 25) - model.treeline_m;
      const Triple normal = normal_at(land, grid, column, row);
      const double reach = std::max(1.0, model.talus_reach_m / 2.0 / grid.cell_m);
      const Triple step = normal * (-reach / std::max(1e-9, std::hypot(normal.x, normal.y)));
      const double cliff_m = height_in_cells(land, grid, column + 2 * step.x, row + 2 * step.y) -
                             height_in_cells(land, grid, column + step.x, row + step.y);
      const double talus =
          ramp(-4, 6, degrees(std::atan2(cliff_m, reach * grid.cell_m)) - model.cliff_slope_deg) *
          ramp(12, 22, slope_deg);
      const double bare = std::max({ramp(-6, 6, slope_deg - model.cliff_slope_deg), talus,
                                    ramp(-0.25, 1.75, excess_m / model.meadow_belt_m)});
      const bool sea = std::abs(height_m) < 0.5 && slope_deg < 0.5;
      tree_bare_water = sea ? Triple(0, 0, 1) : Triple((1 - bare) * ramp(200, -200, excess_m), bare, 0);
      if (!sea && !std::isnan(trees)) tree_bare_water = Triple(trees, bare * (1 - trees), 0);
    }
    const double outlined = mapped[index].ice;
    const double ice = outlined * ramp(2, -2, slope_deg - model.ice_max_slope_deg);
    const Triple rest = tree_bare_water * (1 - outlined);
    cover[index] = {static_cast<float>(ice), static_cast<float>(rest.x),
                    static_cast<float>(rest.y + outlined - ice), static_cast<float>(rest.z)};
  });
  return cover;
}

std::vector<CoverShares> bury_margins(const Land& land, const std::vector<CoverShares>& cover,
                                      double firn_line_m, const CoverModel& model) {
  std::vector<CoverShares> buried = cover;
  for_each_node(land, [&](const Grid& grid, int column, int row, int index) {
    if (cover[index].ice == 0) return;
    double missing = 0;
    for (int bearing_deg = 0; bearing_deg < 360; bearing_deg += 30) {
      const Triple step = pointing(radians(bearing_deg), 0) * (double{model.moraine_m} / grid.cell_m);
      const double ice =
          interpolate(grid, column + step.x, row + step.y, [&](int node) { return cover[node].ice; });
      missing += std::isnan(ice) ? 0 : (1 - ice) / 12;
    }
    const auto debris = static_cast<float>(cover[index].ice * ramp(0, 0.38, missing) *
                                           ramp(-100, 350, firn_line_m - land.height_m[index]));
    buried[index].ice -= debris;
    buried[index].bare += debris;
  });
  return buried;
}

Values find_ice_insets(const Land& land, const std::vector<CoverShares>& cover) {
  // The weight is a product, so it is summed along the rows and then along the columns.
  std::vector<double> sums;
  for (const CoverShares& shares : cover) sums.push_back(1 - shares.ice);
  for (const bool along_rows : {true, false}) {
    const std::vector<double> before = sums;
    for_each_node(land, [&](const Grid& grid, int column, int row, int index) {
      const double decay = std::exp(-grid.cell_m / 150.0);
      double sum = before[index];
      double weight = decay;
      for (int step = 1; weight > 1e-9; ++step, weight *= decay) {
        for (const int offset : {-step, step}) {
          const auto [x, y] = along_rows ? std::pair(column + offset, row) : std::pair(column, row + offset);
          if (grid.has_node(x, y)) sum += weight * before[grid.index(x, y)];
        }
      }
      sums[index] = sum * (1 - decay) / (1 + decay);
    });
  }
  Values insets_m;
  for (const double sum : sums) insets_m.push_back(static_cast<float>(-150 * std::log(sum + 1e-4)));
  return insets_m;
}

Values raise_canopy(const Land& land, const std::vector<CoverShares>& cover, Vec3 eye_m, double canopy_m) {
  Values raised_m = land.height_m;
  for_each_node(land, [&](const Grid& grid, int column, int row, int index) {
    const double x_m = grid.origin_m.x + column * double{grid.cell_m};
    const double y_m = grid.origin_m.y + row * double{grid.cell_m};
    double trees = nothing;
    for (const Grid& other : land.grids) {
      if (std::isnan(trees))
        trees =
            interpolate(other, (x_m - other.origin_m.x) / other.cell_m,
                        (y_m - other.origin_m.y) / other.cell_m, [&](int node) { return cover[node].tree; });
    }
    const double crown =
        1 + std::min(0.12, 2.0 / grid.cell_m) * (2 * random_unit(column, row, 0) - 1) +
        0.2 * std::clamp(2 - grid.cell_m / 45.0, 0.0, 1.0) * lattice_noise(x_m / 90, y_m / 90, 0);
    const double clearing =
        ramp(0, 30 * canopy_m, std::hypot(x_m - eye_m.x, y_m - eye_m.y) - 2 * grid.cell_m);
    if (!std::isnan(trees)) raised_m[index] += static_cast<float>(canopy_m * trees * crown * clearing);
  });
  return raised_m;
}

}  // namespace firn::reference
