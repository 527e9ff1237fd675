// What a camera wrote into a photo.
#pragma once

#include "host/io/gdal.hpp"
#include "host/light/time.hpp"
#include "host/terrain/frame.hpp"

namespace firn {

struct Exif {
  int orientation = 1;
  std::optional<LatLon> place;
  std::optional<double> altitude_m;  ///< by GPS, in a datum that is not known
  std::optional<CivilTime> time;
  std::optional<double> focal_per_diagonal;  ///< of the frame that the camera saved
  std::optional<double> frame_aspect;        ///< that frame's long side over its short one
  std::optional<double> compass_deg;
  bool compass_is_magnetic = false;
};

/// Tags that are absent, empty or impossible are left out.
Exif read_exif(const Path& path, GDALDataset& opened);

}  // namespace firn
