// What a photo shows at each pixel. It needs the terrain and the sun, and no model of snow.
#pragma once

#include "cuda/measure/photo_classes.hpp"
#include "host/measure/photo_light.hpp"
#include "host/measure/photo_view.hpp"

namespace firn {

struct PhotoReading {
  SkylineCheck skyline;
  PhotoSky sky;
  PhotoLight light;
  ReadPhoto photo;
  std::vector<PixelReading> pixels;  ///< of the working image
};

struct ColourReading {
  SkylineCheck skyline;
  PhotoSky sky;
  ReadingInputs inputs;
  Buffer<PixelReading> readings;
};

/// `colours` are linear, one for each of the cast's pixels, and unknown where they are masked. With no `sun`,
/// any slope may be lit or in shade.
ColourReading read_colours(Plane<Rgb> colours, bool monochrome, const CastView& cast, const SnowGrids& grids,
                           std::optional<SunPosition> sun, bool cover_is_mapped, const Backend& backend,
                           Report& report);

/// The same for a photo's working image.
PhotoReading read_surfaces(const Photo& photo, const PhotoView& seen, const SnowGrids& grids,
                           std::optional<SunPosition> sun, bool cover_is_mapped, const Backend& backend,
                           Report& report);

/// How the cells of a map see the reading. The camera's error is at least the skyline's misfit.
CellView cell_view(const PhotoView& seen, const PhotoReading& reading, double camera_error_deg);

}  // namespace firn
