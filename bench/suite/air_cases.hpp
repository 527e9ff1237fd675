#pragma once

#include "bench/suite/agreement.hpp"

namespace firn::bench {

/// To the sky and to ground that the earth does not hide, off the nodes of any table.
std::vector<Sightline> random_sightlines(const AirDomain& domain, int count);

Values part_of(const std::vector<AirSample>& samples, Rgb AirSample::* part);

}  // namespace firn::bench
