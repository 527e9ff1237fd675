// A map of snow that was seen from a satellite or in a photo.
#pragma once

#include "cuda/snow/score.hpp"
#include "host/snow/winter.hpp"

namespace firn {

inline constexpr float observed_bare = 0;
inline constexpr float observed_snow = 100;
inline constexpr float observed_unseen = 255;

/// The scene's observed snow on the known ground of the first grid inside `box_m`, by area. Refuses a file
/// that has nothing to tell there.
Buffer<Sightings> read_observed(const Scene& scene, const Landscape& land, const Groundwork& ground,
                                const Box& box_m, const Context& context);

}  // namespace firn
