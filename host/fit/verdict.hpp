// Whether to believe a fit.
#pragma once

#include "host/fit/evidence.hpp"
#include "host/fit/panorama.hpp"

namespace firn {

/// With less of the skyline explained, a better camera is still sought.
inline constexpr float sure_explained = 0.6F;

/// From the best candidate's margin over its best rival, and the share of the skyline that it explains.
/// `neighbours` show the best one's view through other lenses.
Verdict judge_skyline(const Candidate& best, const std::vector<Candidate>& rivals,
                      const std::vector<Candidate>& neighbours = {});

/// Whether its lead is so long that a better search for rivals could not end it.
bool is_beyond_doubt(const Candidate& best, const std::vector<Candidate>& rivals);

/// Whether a skyline that is too weak to decide alone bears out the camera of a few points.
bool confirms(const Candidate& best, const std::vector<Candidate>& rivals, const Pose& pose);

/// For a camera that only the ground supports, which needs a longer lead.
Verdict judge_ground(const Candidate& best, const std::vector<Candidate>& rivals,
                     const std::vector<Candidate>& neighbours);

/// From the control points' residuals.
Verdict judge_points(const Pose& pose, const Evidence& evidence);

/// Whether ground closer than this makes some of the skyline.
bool shows_near_skyline(const Panorama& panorama, float near_m);

/// Says so if ground close to the camera walls in much of the view.
std::optional<std::string> blocked_view(const Panorama& panorama);

/// Whether a view leads by its shading alone, as a smooth slope laid on smooth sky can, while the other's
/// skyline is the photo's all the way across.
bool is_shaded_by_chance(const Candidate& view, const Candidate& other);

}  // namespace firn
