#pragma once

#include "cuda/maps/sight.hpp"
#include "host/maps/map_tiles.hpp"
#include "host/terrain/rings.hpp"

namespace firn {

/// From an eye to the ground of a map. With a camera, they cover only what it faces, and at least as finely
/// as its pixels.
SightTable sight_of_map(const Landscape& land, const MapTiles& map, Vec3 eye_m,
                        const std::optional<CameraModel>& camera, Reach reach, const Backend& backend,
                        Report& report);

/// Ground with few cells gets several rays for each.
SightTable sight_over(const RingedTerrain& ground, const Sector& sector, Vec3 eye_m, const Backend& backend);

}  // namespace firn
