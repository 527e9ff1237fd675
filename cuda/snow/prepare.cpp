#include "cuda/snow/snow.hpp"

namespace firn {

PreparedSnow prepare_snow(const Backend& backend, const Terrain& terrain, const SnowModel& model,
                          const std::vector<SunSample>& melt_season) {
  const Hollows hollows = find_hollows(backend, terrain, model);
  const Buffer<float> catches =
      snow_catch(backend, terrain, wind_shelter(backend, terrain, model), hollows, model);
  const Holding holding = hold_snow(backend, terrain, hollows, model);
  return {route_snow(backend, terrain, snowfall(backend, terrain, catches, model), holding.depth_m, model),
          expose_to_sky(backend, terrain, melt_season, static_cast<int>(model.horizon_bearings)),
          holding.steepness_deg};
}

std::vector<SunSample> melt_season_suns(double latitude_deg, double height_m, double north_rad) {
  constexpr int days = 9;  // the second half of the season repeats the first
  constexpr int times = 96;
  const double latitude = radians(latitude_deg);
  const double pressure = std::exp(-0.0001184 * height_m);
  std::vector<SunSample> suns;
  for (int day = 0; day < days; ++day) {
    const double orbit = radians(90 * (day + 0.5) / days);
    const double declination = std::copysign(std::asin(std::sin(radians(23.44)) * std::sin(orbit)), latitude);
    for (int time = 0; time < times; ++time) {
      const double hour_angle = radians(360 * (time + 0.5) / times);
      const double towards_meridian = std::cos(declination) * std::cos(hour_angle);
      const double up = std::sin(latitude) * std::sin(declination) + std::cos(latitude) * towards_meridian;
      const double north = std::cos(latitude) * std::sin(declination) - std::sin(latitude) * towards_meridian;
      const double east = -std::cos(declination) * std::sin(hour_angle);
      if (up <= 0) continue;
      suns.push_back({static_cast<float>(std::atan2(east, north) + north_rad),
                      static_cast<float>(std::asin(up)), static_cast<float>(std::pow(0.75, pressure / up)),
                      day == 0});
    }
  }
  return suns;
}

}  // namespace firn
