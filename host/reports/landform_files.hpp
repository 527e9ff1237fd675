// A landform for the eye, and for game engines.
#pragma once

#include "host/landform/landform.hpp"
#include "host/settings/inputs.hpp"
#include "host/settings/settings.hpp"

namespace firn {

/// A pitch that puts a low tile's skyline across the middle of the picture, and a steep one's near its top;
/// and the settings that leave a recipe's ice as it was laid.
Settings framing_of(const Landform& made, Vec2 eye_m);

/// `given`, with a camera at eye height on the tile and a season without snow, unless it has its own.
Settings with_eye_view(const Settings& given, const Frame& frame, Vec2 eye_m);

/// The treeline of the country round a tile, if the scene gives none: so low that the tile is above it.
inline float surrounding_treeline_m(const TileOptions& tile) { return tile.base_m - 250; }

/// before-above.png, after-above.png, before-eye.png and after-eye.png.
void write_landform_pictures(const Landform& made, const Settings& view, const Path& folder, const Tags& tags,
                             const Resources& resources);

/// Binary glTF in metres: y is up, −z is north, and the tile's middle is over the origin at its lowest point.
void write_landform_mesh(const Landform& made, const Path& path);

}  // namespace firn
