// What the settings and a photo's EXIF say before any search. Flags win.
#pragma once

#include "host/fit/points.hpp"

namespace firn {

/// The scene's photo, with its mask. EXIF is dropped if the scene says so.
Photo load_photo(const Scene& scene);

/// The scene, with the position and time that it lacks taken from EXIF. Refuses one with no position,
/// unless it has enough points to find one.
Scene placed_scene(Scene scene, const Exif& exif, Report& report);

/// `eye_m` is about where the camera is.
Evidence gather_evidence(const Scene& scene, const Photo& photo, const Landscape& land, Vec2 eye_m,
                         const Context& context);

/// Where the camera stands, and how much near ground its view leaves out.
struct Standpoint {
  Vec3 eye_m;
  float near_m = 0;
};

/// A DEM says little of the ground within two cells of the camera, so unless --near is given that is ignored.
float doubtful_near_m(const Scene& scene, const Landscape& land, Vec2 position_m);

/// After --snap. GPS altitude serves only if it is clearly airborne, or no DEM covers the camera.
Standpoint choose_standpoint(const Scene& scene, const Exif& exif, const Landscape& land, Report& report);

}  // namespace firn
