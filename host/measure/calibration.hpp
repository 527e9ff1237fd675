// The settings under which a render looks like its photo. The photo's snow, the snowline and the radiometry
// each depend on the others, so they are found in turn, several times.
#pragma once

#include "host/measure/photo_snow.hpp"
#include "host/measure/radiometry.hpp"

namespace firn {

struct Calibration {
  Scene scene;  ///< with its sun and its snowline set
  std::vector<CalibratedSetting> settings;
  PhotoSnowline snowline;
  bool sun_is_fitted = false;
};

Calibration calibrate(const Scene& scene, const PhotoView& photo, const Context& context);

}  // namespace firn
