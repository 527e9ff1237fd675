// The settings of a winter and of its melt. docs/models.md has the equations.
#pragma once

#include "cuda/core/maths.hpp"

namespace firn {

/// Ground sheds its snow over this many degrees to each side of a limiting steepness.
inline constexpr float shedding_spread_deg = 6;
/// A limit that no ground reaches.
inline constexpr float no_limit_deg = 90 + shedding_spread_deg;

struct SnowModel {
  float accumulation_per_m = 0.0045F;  ///< metres of snow for each metre above the base
  float accumulation_base_m = 300;
  float accumulation_cap_m = 14;

  float wind_from_deg = 235;  ///< a bearing in the terrain's frame
  float shelter_reach_m = 300;
  float shelter_sector_deg = 30;
  float shelter_gain_per_deg = 0.003F;
  float gully_catch_gain = 2;
  float hollow_radius_m = 50;
  float hollow_gain = 0.6F;
  float basin_radius_m = 150;
  float basin_gain = 0.2F;
  float cornice_reach_m = 20;
  float cornice_gain = 0.5F;
  float wind_factor_min = 0.15F;
  float wind_factor_max = 2.5F;
  float drift_distance_m = 100;  ///< 0 scales the snowfall instead of moving it

  float hold_level_m = 55;
  float hold_decay_per_deg = 0.03F;
  float hold_limit_deg = 54;
  float hold_min_m = 0.05F;
  float gully_gain = 4;
  float gully_radius_m = 25;
  float gully_depth_m = 4;
  float gully_easing_deg = 10;
  float pit_fill_m = 15;
  float deposit_cap_m = 14;

  float horizon_bearings = 32;

  /// A(z), the winter's snowfall on level ground out of the wind.
  [[nodiscard]] FIRN_SHARED float accumulation_m(float height_m) const {
    return clamped(accumulation_per_m * (height_m - accumulation_base_m), 0.0F, accumulation_cap_m);
  }
};

/// Of each pair, the first holds in spring and the second in summer.
struct MeltModel {
  float spring_gradient_per_km = 0.6F;
  float gradient_per_km = 1;
  float lowland_gain = 2;
  float spring_sun_share = 1;
  float insolation_power = 1.5F;
  float warm_air_share = 0.25F;
  float slope_power = 3;
  float glacier_cooling = 0.1F;
  float ice_free_scour = 0.4F;
  float spring_wall_deg = 66;
  float wall_deg = 45;
  float full_cover_depth_m = 0.3F;
  float unevenness = 0.08F;  ///< of depth within a cell
};

struct Season {
  float snowline_m = 2000;       ///< of level open ground
  float summer = 1;              ///< 0 when the melt begins, and 1 from midsummer on
  float firn_line_m = infinity;  ///< above which level ground would be glacier; known only if some is mapped
};

/// The laws of the study that firn grew from: hold = level × e^(−decay × slope°), at any steepness.
constexpr void hold_as_snowslide(SnowModel& snow) {
  snow.hold_level_m = 145;
  snow.hold_decay_per_deg = 0.14F;
  snow.hold_limit_deg = no_limit_deg;
}
constexpr void hold_gently(SnowModel& snow) {
  snow.hold_level_m = 23;
  snow.hold_decay_per_deg = 0.067F;
  snow.hold_limit_deg = no_limit_deg;
}

constexpr SnowModel study_snow_model() {
  SnowModel snow{.shelter_gain_per_deg = 0.035F,
                 .gully_catch_gain = 0,
                 .hollow_gain = 0,
                 .basin_gain = 0,
                 .cornice_gain = 0,
                 .drift_distance_m = 0};
  hold_as_snowslide(snow);
  return snow;
}

inline constexpr MeltModel study_melt_model{.spring_gradient_per_km = 2,
                                            .gradient_per_km = 2,
                                            .lowland_gain = 0,
                                            .spring_sun_share = 0,
                                            .insolation_power = 1,
                                            .warm_air_share = 0.5F,
                                            .slope_power = 0,
                                            .glacier_cooling = 0,
                                            .ice_free_scour = 0,
                                            .spring_wall_deg = no_limit_deg,
                                            .wall_deg = no_limit_deg};

}  // namespace firn
