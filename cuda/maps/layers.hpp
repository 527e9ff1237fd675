// What a terrain's shape gives each cell of a map. All are fields on the finest grid alone, which must come
// first in its buffer; the coarser grids only cast shadows.
#pragma once

#include <array>

#include "cuda/maps/cells.hpp"

namespace firn {

/// By Horn's (1981) weights on the eight neighbours. Beside unknown ground it uses those that it has.
FIRN_STAGE(horn_gradients, Buffer<Vec2>(const Backend&, const Terrain&));

/// The light from a uniform sky on each slope, relative to flat open ground (Dozier and Frew 1990).
FIRN_STAGE(sum_sky_view,
           Buffer<float>(const Backend&, const Terrain&, const Buffer<Vec2>& gradients, int bearings));

/// The air's pressures, as shares of that at sea level, between which a beam is interpolated.
inline constexpr std::array beam_pressures{1.0F, 0.7F, 0.4F};
inline constexpr float pressure_height_m = 8434.5F;

/// The sun during one step of time.
struct SunStep {
  float bearing_rad;
  float elevation_rad;
  float hours;
  std::array<float, 3> beam_wh_m2;  ///< on a surface that faces it, under each of the pressures
};

struct Sunshine {
  Buffer<float> direct_wh_m2;
  Buffer<float> hours;
};

/// The suns in each of `sectors` equal sectors are tested against one horizon, at their mean bearing.
FIRN_STAGE(sum_sunshine, Sunshine(const Backend&, const Terrain&, const Buffer<Vec2>& gradients,
                                  const std::vector<SunStep>& suns, int sectors));

/// How a layer's value follows from the fields at a cell.
struct LayerRule {
  enum class Kind : std::uint8_t {
    as_it_is,
    slope_deg,
    aspect_deg,   ///< downhill, clockwise from `north`; unknown on level ground
    hillshade,    ///< the cosine of the incidence of `sun`, or 0
    horizon_deg,  ///< of a field of tangents. It is never below the horizon of the sea
    shadow        ///< 1 where that horizon, or the slope itself, hides `sun`
  };

  Kind kind = Kind::as_it_is;
  Vec3 sun{0, 0, 1};  ///< at `sun_place_m`
  Vec2 sun_place_m{};
  Mapping north{};  ///< its direction at each column and row
};

/// Unknown where the ground is. A rule that does not use `field` or `gradients` takes an empty one.
FIRN_STAGE(read_layer, Buffer<float>(const Backend&, const Terrain&, const Buffer<float>& field,
                                     const Buffer<Vec2>& gradients, const MapCells&, const LayerRule&));

}  // namespace firn
