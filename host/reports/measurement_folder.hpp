// The files of a measurement.
#pragma once

#include "host/io/json.hpp"
#include "host/measure/measure.hpp"
#include "host/settings/settings.hpp"

namespace firn {

const std::vector<std::string>& measurement_files();

/// `figures` are those of `describe_measurement`, with the verdict and its reason.
void write_measurement(const Path& folder, const Measurement& measurement, const Json& figures,
                       const Photo& photo, const Settings& given, const Landscape& land,
                       const std::vector<std::string>& notes);

/// The lines that are printed.
std::string measurement_summary(const Measurement& measurement, const Json& figures);

}  // namespace firn
