// A photo's pixels, each with what the terrain knows of the ground that it shows.
#pragma once

#include "cuda/cast/gbuffer.hpp"

namespace firn {

/// Where the ground begins in one column of a photo.
struct ColumnRows {
  int terrain = 0;  ///< the first row in which the DEM has ground
  int ground = 0;   ///< the same in the photo, which may differ by a few rows
  int clear = 0;    ///< the first below any cloud that hides the skyline
};

template <class Number, class Colour>
struct SurveyedOf {
  Colour colour{};        ///< linear sRGB
  Number distance_m = 0;  ///< infinite for sky; unknown where the pixel is masked or has no DEM
  Number height_m = 0;
  Number log_path = 0;  ///< log₂ of the kilometres of the camera's own air that hold as much haze
  Number direct = 0;    ///< the sunlight, as a share of that on level ground
  Number slope_deg = 0;
  Number ice = 0;
  Number tree = 0;
  Number water = 0;
  Number foreground = 0;  ///< the share of the pixels nearby that are too dark to be so far away
  Number darkest = 0;     ///< the least green nearby, of ground that is about as far or farther
};
using Surveyed = SurveyedOf<float, Rgb>;

struct SurveyInputs {
  GBuffer gbuffer;
  Vec3 sun;
  Buffer<Rgb> colours;  ///< unknown where the photo is masked
  Buffer<ColumnRows> columns;
  float sky_blue = 0;  ///< the blue of the thickest haze
};

/// Neighbourhoods are averaged over squares of this many pixels on a side.
inline constexpr int block_px = 4;

/// Even clean air adds blue to far ground. What is darker than that stands in front, and is in no DEM.
FIRN_STAGE(survey_ground, Buffer<Surveyed>(const Backend&, const SurveyInputs&));

}  // namespace firn
