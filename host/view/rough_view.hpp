// A view cast again, on ground that has crags near the eye.
#pragma once

#include "host/view/cast_view.hpp"

namespace firn {

/// Only a picture's colours come from it: maps, fits and the G-buffer keep the DEM's own surface. It is
/// `plain` itself if no ground is near enough. `casts` is as for `cast_view`.
CastView roughen_view(const CastView& plain, const Sight& sight, const Landscape& land,
                      const SnowGrids& grids, float longest_m, int seed, const Backend& backend,
                      Report& report, const Recent<CastView>* casts = nullptr);

}  // namespace firn
