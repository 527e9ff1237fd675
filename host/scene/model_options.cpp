// The constants of the models, which have no flags of their own.
#include <fmt/format.h>

#include "host/io/text.hpp"
#include "host/scene/option.hpp"

namespace firn {
namespace {

using Text = const std::string&;

void add_snow_model(OptionTable& table, SnowModel& snow) {
  table.number("snow.accumulation_per_m", "RATIO", "winter snow for each metre above the base",
               snow.accumulation_per_m, {0, 1});
  table.number("snow.accumulation_base_m", "M", "no snow falls below this", snow.accumulation_base_m,
               {-10'000, 9000});
  table.number("snow.accumulation_cap_m", "M", "the most that falls", snow.accumulation_cap_m, {0, 100});
  table.number("snow.shelter_reach_m", "M", "how far upwind ground gives shelter", snow.shelter_reach_m,
               {1, 3000});
  table.number("snow.shelter_sector_deg", "DEG", "the spread of the wind", snow.shelter_sector_deg, {0, 180});
  table.number("snow.shelter_gain_per_deg", "RATIO", "more snow for each degree of shelter",
               snow.shelter_gain_per_deg, {0, 1});
  table.number("snow.gully_catch_gain", "RATIO", "more drifted snow for each radius of depth in a gully",
               snow.gully_catch_gain, {0, 20});
  table.number("snow.hollow_radius_m", "M", "of the wider relief that catches drifting snow",
               snow.hollow_radius_m, {1, 3000});
  table.number("snow.hollow_gain", "RATIO", "more snow for each radius of depth in it", snow.hollow_gain,
               {0, 20});
  table.number("snow.basin_radius_m", "M", "of the large relief that does so", snow.basin_radius_m,
               {1, 3000});
  table.number("snow.basin_gain", "RATIO", "more snow for each radius of depth in that", snow.basin_gain,
               {0, 20});
  table.number("snow.cornice_reach_m", "M", "how far a cornice reaches to lee of a crest",
               snow.cornice_reach_m, {1, 300});
  table.number("snow.cornice_gain", "RATIO", "how much more snow it catches", snow.cornice_gain, {0, 10});
  table.number("snow.drift_distance_m", "M",
               "how far wind carries snow; 0 scales the snowfall and conserves no mass",
               snow.drift_distance_m, {0, 10'000});
  table.number("snow.wind_factor_min", "RATIO", "the least that wind leaves", snow.wind_factor_min,
               {0.001, 1});
  table.number("snow.wind_factor_max", "RATIO", "the most that wind piles up", snow.wind_factor_max, {1, 10});
  table.number("snow.hold_level_m", "M", "what level ground holds", snow.hold_level_m, {0, 1000});
  table.number("snow.hold_decay_per_deg", "RATIO", "how fast that falls with slope", snow.hold_decay_per_deg,
               {0, 1});
  table.number("snow.hold_limit_deg", "DEG", "steeper ground is a wall in winter; 96 is never",
               snow.hold_limit_deg, {10, no_limit_deg});
  table.number("snow.hold_min_m", "M", "what a wall holds", snow.hold_min_m, {0, 100});
  table.number("snow.gully_gain", "RATIO", "how much more a full gully holds", snow.gully_gain, {0, 100});
  table.number("snow.gully_radius_m", "M", "of the mean that a gully lies below", snow.gully_radius_m,
               {1, 300});
  table.number("snow.gully_depth_m", "M", "of a full gully", snow.gully_depth_m, {0.01, 100});
  table.number("snow.gully_easing_deg", "DEG", "how much less steep a full gully acts", snow.gully_easing_deg,
               {0, 90});
  table.number("snow.pit_fill_m", "M", "what a pit keeps", snow.pit_fill_m, {0, 1000});
  table.number("snow.deposit_cap_m", "M", "what any other cell keeps", snow.deposit_cap_m, {0, 1000});
  table
      .add(
          "snow.horizon_bearings", "N", "for insolation and sky light",
          [&](Text text) { snow.horizon_bearings = static_cast<float>(parse_whole(text, 4, 360)); },
          Option::Kind::number)
      .fallback = fmt::format("{}", snow.horizon_bearings);
}

void add_melt_model(OptionTable& table, MeltModel& melt) {
  table.number("melt.gradient_per_km", "RATIO", "more melt for each km below the snowline, in summer",
               melt.gradient_per_km, {0, 100});
  table.number("melt.spring_gradient_per_km", "RATIO", "the same in spring", melt.spring_gradient_per_km,
               {0, 100});
  table.number("melt.lowland_gain", "RATIO", "still more far below it, where the melt began earlier",
               melt.lowland_gain, {0, 100});
  table.number("melt.spring_sun_share", "SHARE", "of the equinox's low sun in spring's melt",
               melt.spring_sun_share, {0, 1});
  table.number("melt.slope_power", "POWER", "of 1 / cos(slope) in melt: steep snow is thin, and creeps",
               melt.slope_power, {0, 10});
  table.number("melt.glacier_cooling", "SHARE", "of melt that a glacier's cold bed and wind spare",
               melt.glacier_cooling, {0, 1});
  table.number("melt.ice_free_scour", "SHARE",
               "of its height above the firn line that ice-free ground forgoes by summer",
               melt.ice_free_scour, {0, 1});
  table.number("melt.unevenness", "SHARE", "of depth within a cell, which makes snow patchy in pictures",
               melt.unevenness, {0, 1});
  table.number("melt.wall_deg", "DEG", "steeper ground has shed its snow by summer; 96 is never",
               melt.wall_deg, {10, no_limit_deg});
  table.number("melt.spring_wall_deg", "DEG", "the same in spring", melt.spring_wall_deg, {10, no_limit_deg});
  table.number("melt.insolation_power", "POWER", "of insolation in melt", melt.insolation_power, {0, 10});
  table.number("melt.warm_air_share", "SHARE", "of melt that shade does not stop", melt.warm_air_share,
               {0, 1});
  table.number("melt.full_cover_depth_m", "M", "the depth that hides the ground", melt.full_cover_depth_m,
               {0.001, 10});
}

}  // namespace

void add_model_options(OptionTable& table, Scene& scene) {
  table.begin_group(model_group);
  table.number("centre_x", "SHARE", "the principal point, across the width (0.5)", scene.view.centre_x,
               {-2, 3});
  table.number("centre_y", "SHARE", "the principal point, down the height (0.5)", scene.view.centre_y,
               {-2, 3});
  table.number("refraction", "K", "the coefficient by which air bends lines of sight", scene.reach.refraction,
               {-1, 1});
  add_snow_model(table, scene.snow);
  table.number("melt.summer", "SHARE", "0 in spring and 1 from midsummer (from the date, else the snowline)",
               scene.summer, {0, 1});
  add_melt_model(table, scene.melt);
  table.number("ground.meadow_belt_m", "M", "from the treeline up to scree", scene.cover.meadow_belt_m,
               {1, 3000});
  table.number("ground.cliff_slope_deg", "DEG", "steeper ground is bare", scene.cover.cliff_slope_deg,
               {10, 90});
  table.number("ground.talus_reach_m", "M", "how far scree runs out below a cliff", scene.cover.talus_reach_m,
               {0, 3000});
  table.number("ground.moraine_m", "M", "how far debris covers a glacier's lower margins, in pictures",
               scene.cover.moraine_m, {0, 3000});
  table.number("ground.detail_m", "M",
               "the longest relief that pictures invent (2.5 cells of the finest DEM, from 5 to 55)",
               scene.picture.detail_m, {0.01, 1000});
  table.number("ground.ice_max_slope_deg", "DEG", "steeper glacier is rock", scene.cover.ice_max_slope_deg,
               {10, 90});
  table.number("air.aerosol_height_m", "M", "over which haze thins by e", scene.air.aerosol_height_m,
               {200, 8000});
  table.number("air.angstrom_exponent", "POWER", "how much more haze scatters blue",
               scene.air.angstrom_exponent, {0, 4});
  table.number("air.aerosol_asymmetry", "G", "how much haze scatters forwards", scene.air.aerosol_asymmetry,
               {0, 0.95});
  table.number("air.ground_albedo", "SHARE", "of the land that lights the air", scene.air.ground_albedo,
               {0, 1});
  for (int material = 0; material < material_count; ++material) {
    const std::string name = material_names.at(material);
    table.colour("albedo." + name, "the visible albedo of " + name, scene.materials.albedos[material],
                 {0, 1});
  }
  table.number("film.contrast", "POWER", "of the tone curve, about middle grey", scene.picture.film.contrast,
               {0.2, 5});
  table.number("film.saturation", "RATIO", "of all colours", scene.picture.film.saturation, {0, 3});
  table.number("film.vignette", "RATIO", "the sides of the frame get 1 / (1 + this) of the light",
               scene.picture.vignette, {0, 10});
  table.whole("paint.haze_bands", "across the view's range of haze", scene.picture.paint.haze_bands, 1,
              most_haze_bands);
  table.number("paint.relief_gain", "RATIO", "how strongly relief and side light model the form",
               scene.picture.paint.relief_gain, {0, 0.9});
  table.number("paint.line_threshold", "RATIO", "the relief at which rock gets a skeleton line",
               scene.picture.paint.line_threshold, {0, 100});
  table.number("film.white_level", "RATIO", "what the tone curve tends to; over 1 it clips",
               scene.picture.film.white_level, {0.05, 10});
}

}  // namespace firn
