// The canopy, sublimation and avalanches, and the figures of a field of depths.
#include <array>
#include <numeric>

#include "bench/reference/geometry.hpp"

namespace firn::reference {
namespace {

/// Each cell pushes its snow, and that snow's energy, to the cells below.
void run_out(const Land& land, const Grid& grid, const Values& released_m, const SnowModel& model,
             Values& deposit_m) {
  std::vector<std::pair<float, int>> order;
  for (int cell = 0; cell < grid.size(); ++cell) {
    if (!std::isnan(land.height_m[grid.first + cell]))
      order.emplace_back(-land.height_m[grid.first + cell], cell);
  }
  std::ranges::sort(order);
  std::vector<double> flow_m(grid.size());
  std::vector<double> energy_m2(grid.size());
  for (const auto& [negated_m, cell] : order) {
    const int row = cell / grid.columns;
    std::array<double, 9> drops_m{};
    std::array<double, 9> slopes{};
    const auto run_m = [&](int neighbour) {
      return std::hypot(neighbour % 3 - 1, neighbour / 3 - 1) * grid.cell_m;
    };
    for (int neighbour = 0; neighbour < 9; ++neighbour) {
      const int up = neighbour / 3 - 1;
      drops_m[neighbour] =
          -negated_m - height_in_cells(land, grid, cell % grid.columns + neighbour % 3 - 1, row + up);
      slopes[neighbour] = drops_m[neighbour] <= 0 ? 0 : drops_m[neighbour] / run_m(neighbour);
    }
    const double total = std::accumulate(slopes.begin(), slopes.end(), 0.0);
    const double head_m = energy_m2[cell] > 0 ? energy_m2[cell] / flow_m[cell] : 0;
    const double moving_m =
        head_m > 0 ? flow_m[cell] * std::exp(-grid.cell_m / (model.runout_per_head * head_m)) : 0;
    const double leaving_m = moving_m + released_m[grid.first + cell];
    deposit_m[grid.first + cell] = static_cast<float>(flow_m[cell] - moving_m + (total == 0 ? leaving_m : 0));
    for (int neighbour = 0; neighbour < 9 && total > 0 && leaving_m > 0; ++neighbour) {
      const int below = cell + (neighbour / 3 - 1) * grid.columns + neighbour % 3 - 1;
      const double share_m = leaving_m * slopes[neighbour] / total;
      flow_m[below] += share_m;
      energy_m2[below] +=
          share_m * std::max(0.0, head_m * moving_m / leaving_m + drops_m[neighbour] -
                                      run_m(neighbour) * std::tan(radians(model.energy_line_deg)));
    }
  }
}

}  // namespace

Values calm_forest(Values catches, const std::vector<CoverShares>& cover, const SnowModel& model) {
  for (std::size_t cell = 0; cell < cover.size(); ++cell)
    catches[cell] =
        catches[cell] == 0
            ? 0
            : static_cast<float>(std::pow(catches[cell], 1.0 - model.canopy_calm * cover[cell].tree));
  return catches;
}

Values sublimate(Values fallen_m, const Values& shelter_deg, const std::vector<CoverShares>& cover,
                 const SnowModel& model) {
  for (std::size_t cell = 0; cell < cover.size(); ++cell)
    fallen_m[cell] *=
        static_cast<float>(1.0 - model.canopy_loss * cover[cell].tree -
                           model.exposed_loss * (1.0 - cover[cell].tree) * ramp(10, -10, shelter_deg[cell]));
  return fallen_m;
}

Values run_avalanches(const Land& land, Values snow_m, const std::vector<CoverShares>& cover,
                      const SnowModel& model) {
  Values released_m(cover.size());
  Values weights(cover.size());
  for_each_node(land, [&](const Grid& grid, int column, int row, int index) {
    if (std::isnan(land.height_m[index])) return;
    const double steep = ramp(0, 15, slope_deg_at(land, grid, column, row) - model.release_from_deg);
    released_m[index] =
        static_cast<float>(steep * model.release_share * (1 - cover[index].tree) * snow_m[index]);
    weights[index] = static_cast<float>(1.05 - steep);
  });
  Values deposit_m(cover.size());
  for (const Grid& grid : land.grids) run_out(land, grid, released_m, model, deposit_m);
  deposit_m = share_out(land, deposit_m, weights, model.deposit_spread_m);
  for (std::size_t cell = 0; cell < cover.size(); ++cell) snow_m[cell] += deposit_m[cell] - released_m[cell];
  return snow_m;
}

Values water_equivalent_mm(Values depth_m, double day) {
  for (float& depth : depth_m) {
    const double depth_cm = 100.0 * depth;
    depth = static_cast<float>(10 * depth_cm *
                               std::lerp(0.5975, 0.2237, std::exp(-0.0012 * depth_cm - 0.0038 * day)));
  }
  return depth_m;
}

Values compare_depths(const Values& first, const Values& second) {
  std::vector<Triple> pairs;
  Triple sum(0, 0, 0);
  for (std::size_t cell = 0; cell < first.size(); ++cell) {
    if (!std::isnan(first[cell] + second[cell]))
      sum = sum +
            pairs.emplace_back(first[cell], second[cell], std::pow(double{first[cell]} - second[cell], 2));
  }
  const Triple mean = sum * (1.0 / static_cast<double>(pairs.size()));
  Triple moments(0, 0, 0);
  for (const Triple& pair : pairs)
    moments = moments + Triple(std::pow(pair.x - mean.x, 2), std::pow(pair.y - mean.y, 2),
                               (pair.x - mean.x) * (pair.y - mean.y));
  return {static_cast<float>(moments.z / std::sqrt(moments.x * moments.y)),
          static_cast<float>(mean.x - mean.y), static_cast<float>(std::sqrt(mean.z))};
}

}  // namespace firn::reference
