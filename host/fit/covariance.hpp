// How well a fit knows its camera: the misfit and the doubt about the position, carried through least
// squares.
#pragma once

#include "firn/results.hpp"
#include "host/fit/skyline_fit.hpp"

namespace firn {

/// What a camera was fitted to.
struct Observations {
  Residuals errors_px;
  double variance_px2 = 0;       ///< that each would have, if they were independent and told as much
  bool judges_position = false;  ///< their errors are independent, so their pattern shows a wrong position
};

/// Neighbouring gaps are alike, so a skyline counts for only as many as its gaps take to lose their likeness.
Observations skyline_observations(const SkylineFit& skyline, const Candidate& camera,
                                  const Evidence& evidence, int parameters);
Observations point_observations(const Pose& pose, const Evidence& evidence, int parameters);
/// A match of shading is taken to be as good as a few points of the ground, each known to a pixel of the
/// thumbnail.
Observations ground_observations(const Pose& pose, const Evidence& evidence, const RingedTerrain& rings,
                                 const Backend& backend);

/// The standard errors of the eye's position against the DEM, before the photo is seen.
struct PositionError {
  double level_m = 0;
  double height_m = 0;
};
/// A DEM whose cells are this wide is itself misplaced, and rounds off its ridges, by a part of a cell.
PositionError position_error_on(float cell_m, float given_error_m);

int fitted_count(const Freedom& freedom);

/// A position that was held fixed still passes its error on to the angles. `north_deg` is the frame's bearing
/// of true north.
CameraCovariance covariance_of(const Pose& pose, const Freedom& freedom, const Observations& seen,
                               PositionError position, double north_deg);

/// Adds the spread of other cameras of the same view, each by its likelihood.
CameraCovariance with_spread(CameraCovariance covariance, const Candidate& best,
                             const std::vector<Candidate>& others);

}  // namespace firn
