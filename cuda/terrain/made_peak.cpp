// A smooth intended form is doubled in resolution again and again. At each size it gets noise of that size,
// and streams cut into it, so that valleys branch into gullies with ribs between them.
#include "cuda/terrain/made_peak.hpp"

#include <algorithm>
#include <array>

#include "cuda/core/random.hpp"

namespace firn {
namespace {

Grid centred_grid(int cells, float cell_m) {
  const float half_m = static_cast<float>(cells) * cell_m / 2;
  return {cells + 1, cells + 1, {-half_m, -half_m}, cell_m};
}

template <class Function>
Raster tabulate(const Backend& cpu, const Grid& grid, const Function& value_at) {
  Raster raster{grid, std::vector<float>(grid.size())};
  for_ranges(cpu, grid.rows, [&](int begin, int end) {
    for (int row = begin; row < end; ++row) {
      for (int column = 0; column < grid.columns; ++column) raster.at(column, row) = value_at(column, row);
    }
  });
  return raster;
}

float near_edge(const Raster& raster, int column, int row) {
  return raster.at(std::clamp(column, 0, raster.grid.columns - 1), std::clamp(row, 0, raster.grid.rows - 1));
}

float slope_at(const Raster& raster, int column, int row) {
  return length(Vec2{near_edge(raster, column + 1, row) - near_edge(raster, column - 1, row),
                     near_edge(raster, column, row + 1) - near_edge(raster, column, row - 1)}) /
         (2 * raster.grid.cell_m);
}

Vec2 warped(Vec2 position_m, float wavelength_m, float amount_m, int seed) {
  const Vec2 at = position_m * (1 / wavelength_m) + Vec2{0.37F, 0.61F};
  return position_m + Vec2{value_noise(at, seed), value_noise(at, seed + 1)} * amount_m;
}

/// Crests where the noise crosses zero, in [0, 1].
float ridges(Vec2 position_m, float wavelength_m, int seed) {
  const Vec2 at = warped(position_m, wavelength_m / 2, wavelength_m / 4, seed + 1) * (1 / wavelength_m);
  return square(1 - std::abs(value_noise({0.8F * at.x - 0.6F * at.y, 0.6F * at.x + 0.8F * at.y}, seed)));
}

float intended_height_m(Vec2 position_m) {
  const float range_m = length(position_m);
  const float uplift = 0.12F + 0.88F * smoothstep(75'000, 12'000, range_m);
  const float hills = 0.62F * ridges(position_m, 9000, 3) + 0.38F * ridges(position_m, 3700, 11);
  const float country_m =
      120 + uplift * (480 + 2100 * hills * (0.35F + 0.65F * smoothstep(3000, 11'000, range_m)));

  // Arêtes run out from the summit; the faces between them are concave, as cirques leave them.
  struct Arete {
    float bearing_deg, length_m, shoulder_at, shoulder_m;
  };
  constexpr std::array<Arete, 6> aretes{{{18, 7000, 0.30F, 260},
                                         {88, 8500, 0.24F, 430},
                                         {152, 7000, 0.42F, 200},
                                         {222, 6500, 0.50F, 170},
                                         {283, 8000, 0.33F, 380},
                                         {335, 6000, 0.5F, 150}}};
  const Vec2 bent_m = warped(position_m, 1900, std::min(420.0F, 0.22F * range_m), 21);
  float peak_m = 0;
  for (const Arete& arete : aretes) {
    const Vec2 along = bearing_vector(arete.bearing_deg * rad_per_deg);
    const float share = saturate(dot(bent_m, along) / arete.length_m);
    const float aside_m = length(bent_m - along * (share * arete.length_m));
    const float crest_m = 2050 * (1 - share) + 950 * std::exp(-6 * share) + 150 +
                          arete.shoulder_m * std::exp(-std::abs(share - arete.shoulder_at) * 16);
    peak_m = std::max(peak_m, crest_m * std::exp(-aside_m / (600 + 0.62F * crest_m)));
  }
  return country_m + peak_m;
}

/// One implicit step of the stream-power law (Braun and Willett 2013) on steepest-descent paths: a cell
/// moves towards its receiver by a share that grows with the root of the cells that drain through it.
void cut_streams(const Backend& cpu, Raster& ground, float strength, int seed) {
  const Grid& grid = ground.grid;
  std::vector<int> receiver(grid.size(), -1);
  tabulate(cpu, grid, [&](int column, int row) {
    float steepest = 0;
    for (int up = -1; up <= 1; ++up) {
      for (int across = -1; across <= 1; ++across) {
        if (!grid.has_node(column + across, row + up)) continue;
        // Chance keeps the streams off the grid's eight directions.
        const float fall = (ground.at(column, row) - ground.at(column + across, row + up)) *
                           (across != 0 && up != 0 ? 0.707F : 1) *
                           (0.6F + random_unit(3 * column + across, 3 * row + up, seed));
        if (fall <= steepest) continue;
        steepest = fall;
        receiver[grid.index(column, row)] = grid.index(column + across, row + up);
      }
    }
    return steepest;
  });
  std::vector<int> donors(grid.size());
  for (const int cell : receiver) {
    if (cell >= 0) ++donors[cell];
  }
  std::vector<int> downstream;
  std::vector<float> drained(grid.size(), 1);
  for (int source = 0; source < grid.size(); ++source) {
    for (int cell = source; donors[cell] == 0 && receiver[cell] >= 0; cell = receiver[cell]) {
      donors[cell] = -1;
      downstream.push_back(cell);
      drained[receiver[cell]] += drained[cell];
      --donors[receiver[cell]];
    }
  }
  std::ranges::reverse(downstream);
  for (const int cell : downstream) {
    const float pull = strength * (std::sqrt(std::min(drained[cell], 400.0F)) - 1);
    ground.values[cell] = mix(ground.values[cell], ground.values[receiver[cell]], pull / (1 + pull));
  }
}

/// Mixes each node with the mean of its neighbours `reach` cells away; hollows and crests by their own
/// shares.
Raster soften(const Backend& cpu, const Raster& ground, int reach, float hollows, float crests) {
  return tabulate(cpu, ground.grid, [&](int column, int row) {
    float sum = 0;
    for (int up = -1; up <= 1; ++up) {
      for (int across = -1; across <= 1; ++across)
        sum += near_edge(ground, column + across * reach, row + up * reach);
    }
    const float here = ground.at(column, row);
    return mix(here, sum / 9, sum / 9 > here ? hollows : crests);
  });
}

Raster carve(const Backend& cpu, const Raster& smooth, int seed) {
  const Grid& grid = smooth.grid;
  Raster ground = tabulate(cpu, grid, [&](int column, int row) {
    const float rugged = std::min(0.9F, 0.1F + slope_at(smooth, column, row)) *
                         (0.4F + 0.6F * smoothstep(1500, 2500, smooth.at(column, row)));
    const float noise = ridges(grid.position_m(column, row), 7 * grid.cell_m, seed) - 0.35F;
    return smooth.at(column, row) + 1.5F * grid.cell_m * rugged * noise;
  });
  const int passes = grid.cell_m > 100 ? 7 : grid.cell_m > 50 ? 4 : 2;
  for (int pass = 0; pass < passes; ++pass) {
    cut_streams(cpu, ground, 0.06F, seed + pass);
    ground = soften(cpu, ground, 1, 0.5F, 0.03F);
  }
  return ground;
}

Raster refine(const Backend& cpu, const Raster& coarse, int cells, int seed) {
  const Grid grid = centred_grid(cells, coarse.grid.cell_m / 2);
  const int skipped = (coarse.grid.columns - 1 - cells / 2) / 2;
  // A midpoint of the cubic through four nodes, which leaves no creases.
  const auto between = [](int fine, const auto& node) {
    const int at = fine / 2;
    return fine % 2 == 0 ? node(at) : (9 * (node(at) + node(at + 1)) - node(at - 1) - node(at + 2)) / 16;
  };
  return carve(cpu,
               tabulate(cpu, grid,
                        [&](int column, int row) {
                          return between(row, [&](int y) {
                            return between(
                                column, [&](int x) { return near_edge(coarse, x + skipped, y + skipped); });
                          });
                        }),
               seed);
}

}  // namespace

MadePeak make_peak(int threads) {
  const Backend cpu = cpu_backend(threads);
  const Grid far_grid = centred_grid(768, 256);
  MadePeak peak;
  peak.far_m = carve(
      cpu,
      tabulate(cpu, far_grid,
               [&](int column, int row) { return intended_height_m(far_grid.position_m(column, row)); }),
      100);
  const Raster valleys = refine(cpu, refine(cpu, peak.far_m, 160, 200), 320, 300);
  const Raster rock = refine(cpu, refine(cpu, valleys, 640, 400), 1280, 500);

  // Ice fills the high hollows to a smooth surface, and runs lower down the deepest of them.
  Raster ice_surface = valleys;
  for (const int reach : {4, 3, 2, 1}) ice_surface = soften(cpu, ice_surface, reach, 1, 1);
  const Raster thickness_m = tabulate(cpu, rock.grid, [&](int column, int row) {
    const Vec2 position_m = rock.grid.position_m(column, row);
    const float surface_m = ice_surface.sample(position_m);
    const float steep = smoothstep(0.55F, 0.85F, slope_at(ice_surface, column / 4, row / 4));
    const float starved = smoothstep(2500, 1350, surface_m) + smoothstep(4500, 8000, length(position_m));
    return std::max(0.0F, surface_m - 5 - 130 * steep - 110 * starved - rock.at(column, row));
  });
  peak.near_m = tabulate(cpu, rock.grid, [&](int column, int row) {
    return rock.at(column, row) + thickness_m.at(column, row);
  });
  peak.ice = tabulate(cpu, rock.grid,
                      [&](int column, int row) { return thickness_m.at(column, row) > 1 ? 1.0F : 0.0F; });
  return peak;
}

}  // namespace firn
