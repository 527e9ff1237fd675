// Control points on the terrain, and the cameras that they imply.
#pragma once

#include "host/fit/evidence.hpp"
#include "host/terrain/locate.hpp"

namespace firn {

/// With this many, the points alone decide the camera.
inline constexpr std::size_t points_to_solve = 6;

/// Refuses a point that is outside the photo, or has no height. If the points' own heights all differ from
/// the DEM's by one offset, as those of a GNSS receiver do, that is reported and removed.
std::vector<PlacedPoint> place_points(const std::vector<ControlPoint>& written, const std::string& points_crs,
                                      const Landscape& land, Size photo, Report& report);

/// For each of a range of lenses, the camera that best fits the points.
std::vector<Pose> poses_through_points(const Evidence& evidence, Vec3 eye_m, int lenses);

/// Least squares, with distortion where it clearly helps. With no eye, the position is sought too.
Pose solve_points(const Evidence& evidence, std::optional<Vec3> eye_m);

/// The point without which the others fit far better, if there is one. A wrong point can pull a camera so
/// far that its own residual is not the largest.
std::optional<std::size_t> find_stray_point(const Pose& pose, const Evidence& evidence, bool seeks_position);

/// How well a person can mark a control point: a pixel or two, and more in a large photo.
inline float marking_error_px(const Pose& pose) { return 2 + 0.004F * static_cast<float>(pose.width); }

/// The rms of the points' heights above the DEM. Features that can be marked are often crests, which it
/// rounds off.
float dem_misfit_m(const std::vector<PlacedPoint>& points, const Landscape& land);

}  // namespace firn
