// A landform for the eye, and for game engines.
#pragma once

#include "host/landform/landform.hpp"

namespace firn {

/// `given`, with a camera at eye height on the tile and a season without snow, unless it has its own.
Settings with_eye_view(const Settings& given, const Frame& frame, Vec2 eye_m);

/// before-above.png, after-above.png, before-eye.png and after-eye.png.
void write_landform_pictures(const Landform& made, const Settings& view, const Path& folder, const Tags& tags,
                             const Context& context);

/// Binary glTF in metres: y is up, −z is north, and the tile's middle is over the origin at its lowest point.
void write_landform_mesh(const Landform& made, const Path& path);

}  // namespace firn
