// A view of a valley does not need the winter of a whole country.
#pragma once

#include "host/snow/snow_grids.hpp"

namespace firn {

/// Each grid's part round those of the places that no finer grid holds, with a margin for what drifts, slides
/// or casts shadows onto them. The site's heights of reference stay as they are. There is none if it would
/// save little.
std::optional<SnowGrids> cropped_around(const SnowGrids& whole, const std::vector<Vec2>& places_m,
                                        const Backend& backend);

/// A field on cropped grids, as one on the whole. It is `outside` on all that was cut off.
std::vector<float> uncropped(const std::vector<float>& field, const Terrain& cropped, const Terrain& whole,
                             float outside);

}  // namespace firn
