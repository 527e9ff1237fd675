// Verifies a camera by rendering it: does the ground below the skyline look as its shape says it should?
#pragma once

#include "host/photo/plate.hpp"

namespace firn {

/// The sun and the season are not known, so the photo's local contrast is regressed on that of the rendered
/// normals, height and distance. The result is the logarithm of the regression's likelihood ratio.
float surface_score(const Backend& backend, const RingedTerrain& rings, const Pose& pose, const Plate& plate);

}  // namespace firn
