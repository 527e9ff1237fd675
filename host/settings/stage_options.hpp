// Each stage's part of a scene.
#pragma once

#include "host/settings/scene.hpp"
#include "host/snow/snow_map.hpp"
#include "host/view/summit_view.hpp"

namespace firn {

/// Its subject is the middle of the scene's box, else the scene's subject, else what the camera looks at,
/// else the camera.
SiteOptions site_options(const Scene& scene);

/// With a size, and on the made peak with a position.
CameraOptions camera_options(const Scene& scene);
Size picture_size(const Scene& scene);

SeasonOptions season_options(const Scene& scene);
SunOptions sun_options(const Scene& scene);
RenderOptions render_options(const Scene& scene);
/// Refuses a scene that asks for its wind to be fitted.
void require_given_wind(const Scene& scene);
SnowMapOptions snow_map_options(const Scene& scene);
SummitViewOptions summit_view_options(const Scene& scene, double distance_m);

/// It reads the control points.
FitOptions fit_options(const Scene& scene);

MeasureOptions measure_options(const Scene& scene);

/// The scene's camera at a photo's size. Refuses a scene that was not fitted to such a photo.
CameraOptions photo_camera_options(Scene scene, const Photo& photo);

/// The scene, with the position and time that it lacks taken from EXIF, and with a subject.
Scene placed_scene(Scene scene, const Exif& exif, Report& report);

}  // namespace firn
