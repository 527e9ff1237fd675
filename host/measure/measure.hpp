// A fitted photo as an instrument.
#pragma once

#include "host/measure/calibration.hpp"
#include "host/photo/colour.hpp"
#include "host/scene/settings.hpp"

namespace firn {

/// Of one picture's pixels. Each is a class's name, or null where the pixel is not measured.
struct ClassifiedPixels {
  std::vector<Lab> colours;
  std::vector<const char*> classes;
};

struct BoxPixels {
  std::string name;
  std::vector<float> inside;
};

struct Measurement {
  Calibration calibration;
  bool monochrome = false;
  std::string colour_profile;
  ClassifiedPixels photo;
  ClassifiedPixels render;
  std::vector<float> haze_path_km;  ///< for each pixel: the sea-level length that holds as much aerosol
  std::vector<BoxPixels> boxes;
  Confusion snow;  ///< the model's against the photo's
  ScoreCurve height_alone;
  Likeness likeness;
  Image photo_image;
  Image render_image;
  Image snow_image;  ///< white in both, blue in the photo only, orange in the model only
  Raster snow_map;
};

Measurement measure_photo(const Scene& scene, const Photo& photo, Site& site, const Context& context);

/// The given settings, with all that was fitted.
Settings calibrated_scene(const Settings& given, const Calibration& calibration);

}  // namespace firn
