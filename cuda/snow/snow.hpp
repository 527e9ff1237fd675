// Snow in two steps. `prepare_snow` is costly and depends only on the terrain; `apply_melt` is cheap and
// makes a season.
#pragma once

#include <vector>

#include "cuda/light/horizon.hpp"
#include "cuda/terrain/cover.hpp"

namespace firn {

struct SnowModel {
  float accumulation_per_m = 0.0045F;  ///< metres of snow for each metre above the base
  float accumulation_base_m = 300;
  float accumulation_cap_m = 14;

  float wind_from_deg = 235;  ///< a bearing in the terrain's frame
  float shelter_reach_m = 300;
  float shelter_sector_deg = 30;
  float shelter_gain_per_deg = 0.035F;
  float wind_factor_min = 0.15F;
  float wind_factor_max = 2.5F;

  float hold_level_m = 145;
  float hold_decay_per_deg = 0.14F;
  float hold_min_m = 0.05F;
  float gully_gain = 4;
  float gully_radius_m = 25;
  float gully_depth_m = 4;
  float pit_fill_m = 15;
  float deposit_cap_m = 14;

  float horizon_bearings = 32;

  /// A(z), the winter's snowfall on level ground out of the wind.
  [[nodiscard]] FIRN_SHARED float accumulation_m(float height_m) const {
    return clamped(accumulation_per_m * (height_m - accumulation_base_m), 0.0F, accumulation_cap_m);
  }
};

struct MeltModel {
  float snowline_m = 2000;  ///< of level open ground
  float gradient_per_km = 2;
  float insolation_power = 1;
  float warm_air_share = 0.5F;
  float full_cover_depth_m = 0.3F;
};

/// Cubic metres on one grid. fallen = held + left_grid + lost_in_pits + lost_to_cap.
struct SnowBudget {
  double fallen_m3 = 0;
  double held_m3 = 0;
  double left_grid_m3 = 0;
  double lost_in_pits_m3 = 0;
  double lost_to_cap_m3 = 0;

  [[nodiscard]] double relative_error() const {
    return std::abs(held_m3 + left_grid_m3 + lost_in_pits_m3 + lost_to_cap_m3 - fallen_m3) /
           larger(1.0, fallen_m3);
  }
};

struct RoutedSnow {
  Buffer<float> depth_m;
  std::vector<SnowBudget> budgets;  ///< one for each grid
};

/// The end of winter, before any melt.
struct PreparedSnow {
  RoutedSnow winter;
  SkyExposure exposure;
};

struct SnowPack {
  Buffer<float> depth_m;
  Buffer<float> cover;     ///< the share of the ground under snow
  Buffer<float> firn;      ///< the share that is glacier on which the season's snow survives
  Buffer<float> bare_ice;  ///< the share that is glacier on which it does not
  Buffer<float> visible;   ///< the share under snow that no canopy hides
};

/// Winstral's Sx, in degrees: the steepest angle up to the ground upwind within the reach, averaged over
/// bearings 5° apart across the sector. Positive is sheltered. It is 0 where no ground is known upwind.
FIRN_STAGE(wind_shelter, Buffer<float>(const Backend&, const Terrain&, const SnowModel&));

/// A(z) × clip(1 + gain × Sx).
FIRN_STAGE(snowfall,
           Buffer<float>(const Backend&, const Terrain&, const Buffer<float>& shelter_deg, const SnowModel&));

/// The depth that a cell can hold: max(min, level × e^(−decay × slope°)) × (1 + gain × g), where g is the
/// cell's depth below the local mean as a share of gully_depth_m (the law is OGGM's Snowslide's).
FIRN_STAGE(holding_depth, Buffer<float>(const Backend&, const Terrain&, const SnowModel&));

/// What a cell cannot hold goes to its strictly lower neighbours in proportion to drop ÷ distance, highest
/// cells first. A cell with no lower neighbour is a pit. A cell beside the grid's edge or unknown ground only
/// exports.
FIRN_STAGE(route_snow, RoutedSnow(const Backend&, const Terrain&, const Buffer<float>& fallen_m,
                                  const Buffer<float>& hold_m, const SnowModel&));

PreparedSnow prepare_snow(const Backend& backend, const Terrain& terrain, const SnowModel& model,
                          const std::vector<SunSample>& melt_season);

/// melt = A(z_s) × max(0.05, 1 + k (z_s − z) / 1000) × (w + (1 − w) max(I, 0.05)^p). Water holds no snow.
FIRN_STAGE(apply_melt, SnowPack(const Backend&, const Terrain&, const PreparedSnow&,
                                const Buffer<CoverShares>& cover, const SnowModel&, const MeltModel&));

/// The sun every quarter of an hour on every tenth day between the equinoxes of summer, weighted by Hock's
/// clear-sky 0.75^(p / cos Z) at a height. `north_rad` is the bearing of true north in the terrain's frame.
std::vector<SunSample> melt_season_suns(double latitude_deg, double height_m, double north_rad);

}  // namespace firn
