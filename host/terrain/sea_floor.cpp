#include "host/terrain/sea_floor.hpp"

#include <algorithm>
#include <set>

namespace firn {
namespace {

constexpr float deepest_sea_m = -11'000;

/// The sea itself is down to 106 m below the ellipsoid, and most dry basins are shallower than that.
constexpr float deepest_usual_land_m = -110;

/// Round the land that is deeper: the Jordan rift, Afar, Qattara, Karagiye, Turpan and Patagonia's San
/// Julián.
constexpr std::array<GeoBox, 6> deep_basins{{{35, 30, 36, 33.2},
                                             {39.8, 11, 43, 15},
                                             {26, 28.5, 29.2, 30.6},
                                             {51.3, 42.8, 52.3, 43.9},
                                             {88.3, 42.3, 90.2, 43},
                                             {-69, -50, -67.8, -49}}};

/// A no-data code repeats one value, and spikes are few.
bool has_much_below(const Patch& heights_m, float level_m) {
  constexpr std::size_t least_values = 4;
  if (std::ranges::count_if(heights_m.values, [=](float height_m) { return height_m < level_m; }) == 0)
    return false;
  std::set<float> values;
  std::size_t count = 0;
  for (const float height_m : heights_m.values) {
    if (!(height_m < level_m && height_m > deepest_sea_m) || height_m == -9999) continue;
    ++count;
    if (values.size() < least_values) values.insert(height_m);
  }
  return count > heights_m.values.size() / 200 && values.size() == least_values;
}

}  // namespace

bool goes_below_sea_level(const Patch& heights_m) {
  constexpr float lowest_tide_m = -5;
  return has_much_below(heights_m, lowest_tide_m);
}

bool holds_sea_floor(const Patch& heights_m, const MapFile& file) {
  if (!has_much_below(heights_m, deepest_usual_land_m)) return false;
  const Window all = file.whole();
  const LatLon middle = file.place_of(all.columns / 2.0, all.rows / 2.0);
  const auto is_near = [&](const GeoBox& basin) {
    const LatLon nearest{std::clamp(middle.lat_deg, basin.south, basin.north),
                         std::clamp(middle.lon_deg, basin.west, basin.east)};
    return distance_m(middle, nearest) <= file.radius_m();
  };
  constexpr float below_the_dead_sea_m = -800;
  return std::ranges::none_of(deep_basins, is_near) || has_much_below(heights_m, below_the_dead_sea_m);
}

void flood_sea_floor(Patch& heights_m) {
  for (float& height_m : heights_m.values) {
    if (height_m < 0 && height_m > deepest_sea_m && height_m != -9999) height_m = 0;
  }
}

}  // namespace firn
