// Other programs that do a kernel's job, as cases in which they stand in for the reference.
#pragma once

#include <optional>

#include "bench/suite/cases.hpp"

namespace firn::bench {

/// Embree's packets of 16 rays, on the same rings with the earth's curvature. Empty in a build without
/// Embree.
std::optional<Case> embree_case(const Backend& backend, const RingedTerrain& ground, const Pose& pose);

/// r.horizon in eight directions, and r.sun for each hour of one day. Empty if GRASS is not on the PATH.
std::vector<Case> grass_cases(const Backend& backend, const Raster& heights_m);

/// All that are installed.
std::vector<Case> peer_cases(const Backend& backend, const Workload& workload);

}  // namespace firn::bench
