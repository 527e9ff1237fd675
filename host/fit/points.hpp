// Control points: reading them, and the cameras that they imply.
#pragma once

#include "host/fit/evidence.hpp"

namespace firn {

/// With this many, the points alone decide the camera.
inline constexpr std::size_t points_to_solve = 6;

/// A control point as it was written.
struct WrittenPoint {
  Place place;
  std::optional<std::array<double, 2>> map_xy;  ///< instead of a latitude and longitude
  Vec2 at_px;
};

/// From --point and --points.
std::vector<WrittenPoint> read_points(const FitSettings& fit);
/// A table with a header, in which rows before it and blank ones are skipped. Fields are parted by commas,
/// tabs or semicolons; with the last two, commas in numbers are decimal.
std::vector<WrittenPoint> parse_point_table(const std::string& text);

/// Refuses a point that is outside the photo, or has no height.
std::vector<ControlPoint> place_points(const std::vector<WrittenPoint>& written, const FitSettings& fit,
                                       const Landscape& land, Size photo);

/// For each of a range of lenses, the camera that best fits the points.
std::vector<Pose> poses_through_points(const Evidence& evidence, Vec3 eye_m, int lenses);

/// Least squares, with distortion where it clearly helps. With no eye, the position is sought too.
Pose solve_points(const Evidence& evidence, std::optional<Vec3> eye_m);

}  // namespace firn
