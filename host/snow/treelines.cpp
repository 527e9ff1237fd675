#include "host/snow/treelines.hpp"

#include "host/snow/climate.hpp"

namespace firn {
namespace {

struct RangeTreeline {
  LatLon place;
  double height_m;
};

// The upper edge of the forest. These are round figures from general knowledge, and not a survey.
constexpr RangeTreeline range_treelines[]{
    {{46.85, 10.9}, 2200},     // Ötztal
    {{46.05, 7.7}, 2300},      // Valais
    {{45.9, 6.9}, 2100},       // Mont Blanc
    {{46.6, 8.0}, 1950},       // Bernese Oberland
    {{46.5, 9.9}, 2250},       // Engadin
    {{47.45, 11.2}, 1800},     // Northern Limestone Alps
    {{47.5, 13.6}, 1800},      // Dachstein
    {{47.05, 12.7}, 2050},     // Hohe Tauern
    {{46.45, 11.9}, 2150},     // Dolomites
    {{46.35, 13.85}, 1750},    // Julian Alps
    {{44.7, 6.7}, 2300},       // Southern French Alps
    {{42.65, 0.7}, 2250},      // Pyrenees
    {{43.15, -4.85}, 1700},    // Cantabrian Mountains
    {{37.05, -3.3}, 2300},     // Sierra Nevada of Spain
    {{42.45, 13.55}, 1850},    // Apennines
    {{37.75, 15.0}, 2100},     // Etna
    {{49.2, 20.05}, 1550},     // Tatra
    {{45.55, 24.6}, 1800},     // Southern Carpathians
    {{42.0, 23.5}, 2100},      // Rila and Pirin
    {{40.1, 22.35}, 2300},     // Olympus
    {{57.0, -4.3}, 550},       // Scottish Highlands
    {{61.6, 8.4}, 1100},       // Jotunheimen
    {{61.0, 6.0}, 800},        // Western Norway
    {{68.2, 18.7}, 700},       // Lapland
    {{64.8, -18.5}, 300},      // Iceland
    {{43.2, 42.7}, 2450},      // Caucasus
    {{62.0, 59.3}, 650},       // Northern Urals
    {{31.1, -7.9}, 2900},      // High Atlas
    {{42.8, 77.5}, 2850},      // Tian Shan
    {{49.9, 86.8}, 2300},      // Altai
    {{35.6, 75.0}, 3800},      // Karakoram
    {{31.0, 78.8}, 3700},      // Western Himalaya
    {{27.9, 86.8}, 4050},      // Khumbu
    {{29.8, 96.5}, 4400},      // Eastern Tibet
    {{35.36, 138.73}, 2500},   // Fuji
    {{36.3, 137.65}, 2450},    // Japanese Alps
    {{43.6, 142.9}, 1500},     // Hokkaido
    {{55.0, 160.0}, 900},      // Kamchatka
    {{23.5, 120.95}, 3550},    // Taiwan
    {{63.3, -150.5}, 850},     // Alaska Range
    {{61.1, -147.2}, 600},     // Chugach
    {{60.7, -139.0}, 1100},    // Saint Elias
    {{50.3, -123.3}, 1800},    // Coast Mountains
    {{51.6, -116.4}, 2250},    // Canadian Rockies
    {{48.7, -121.4}, 1800},    // North Cascades
    {{47.8, -123.7}, 1700},    // Olympic Mountains
    {{46.85, -121.76}, 1920},  // Rainier
    {{44.5, -121.8}, 2100},    // Oregon Cascades
    {{41.4, -122.2}, 2600},    // Shasta
    {{37.3, -118.9}, 3300},    // Sierra Nevada of California
    {{48.7, -113.7}, 2200},    // Glacier Park
    {{44.1, -115.0}, 2850},    // Central Idaho
    {{43.4, -110.2}, 3100},    // Tetons and Wind River
    {{40.7, -111.0}, 3300},    // Wasatch and Uinta
    {{39.3, -106.3}, 3550},    // Colorado
    {{44.3, -71.3}, 1400},     // White Mountains
    {{19.1, -98.0}, 4000},     // Mexican volcanoes
    {{-0.7, -78.4}, 3900},     // Ecuador
    {{-33.3, -70.3}, 2200},    // Central Chile
    {{-41.2, -71.7}, 1600},    // Northern Patagonia
    {{-50.0, -73.0}, 950},     // Southern Patagonia
    {{-54.7, -68.5}, 600},     // Tierra del Fuego
    {{-2.0, 37.3}, 3500},      // East Africa
    {{-43.6, 170.1}, 1150},    // Southern Alps of New Zealand
    {{-39.3, 175.6}, 1450},    // North Island
    {{-36.45, 148.3}, 1900},   // Snowy Mountains
};

}  // namespace

double typical_treeline_m(LatLon place) {
  constexpr double km_per_deg = 111.2;
  constexpr double reach_km = 500;
  // Each range's departure from the latitude's figure is weighted by the inverse fourth power of its
  // distance.
  double weights = 1 / std::pow(reach_km, 4);
  double departures_m = 0;
  for (const RangeTreeline& range : range_treelines) {
    const double distance_km =
        km_per_deg * std::hypot(place.lat_deg - range.place.lat_deg,
                                std::remainder(place.lon_deg - range.place.lon_deg, 360) *
                                    std::cos(radians(place.lat_deg)));
    const double weight = distance_km < 3 * reach_km ? 1 / std::pow(distance_km + 1, 4) : 0;
    weights += weight;
    departures_m += weight * (range.height_m - treeline_by_latitude_m(range.place.lat_deg));
  }
  return 10 * std::round((treeline_by_latitude_m(place.lat_deg) + departures_m / weights) / 10);
}

}  // namespace firn
