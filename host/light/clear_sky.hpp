// The sun's direct beam over a period, through a cloudless sky.
#pragma once

#include "cuda/maps/layers.hpp"
#include "host/light/sun.hpp"

namespace firn {

struct Period {
  Instant from;
  Instant to;
};

/// A date with no clock starts at its first midnight, and ends at its last. With no end it is one day.
Period period_between(CivilTime from, std::optional<CivilTime> to, LatLon place, Report& report);

/// On a surface that faces the sun, by the European Solar Radiation Atlas's model as GRASS's r.sun has it
/// (Hofierka and Šúri 2002). `pressure` is a share of that at sea level.
double clear_beam_w_m2(Instant instant, double elevation_deg, double pressure, double linke_turbidity);

/// Every few minutes while the sun is up. `north_deg` is the frame's bearing of true north.
std::vector<SunStep> clear_sky_suns(const Period& period, LatLon place, double north_deg,
                                    double linke_turbidity);

}  // namespace firn
