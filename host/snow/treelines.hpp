#pragma once

#include "host/geo/frame.hpp"

namespace firn {

/// From the nearest of the well-known ranges, and from the latitude alone where none is within some 500 km.
double typical_treeline_m(LatLon place);

}  // namespace firn
