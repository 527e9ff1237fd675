// Places, times, sizes and colours. Lengths are in metres and angles in degrees, as each name says.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "firn/errors.hpp"
#include "firn/vectors.hpp"

namespace firn {

struct Interval {
  double low = 0;
  double high = 0;
};

/// In pixels.
struct Size {
  int width = 0;
  int height = 0;
};

/// How a direction lands in a picture. A fisheye's distance from the centre grows evenly with the angle.
enum class Projection : std::uint8_t { perspective, cylindrical, equirectangular, fisheye };

/// What a lens has beyond its angle, its principal point and k1. The distortion's terms are OpenCV's.
struct LensModel {
  Projection projection = Projection::perspective;
  double k2 = 0;
  double k3 = 0;
  double k4 = 0;  ///< on r⁸, as in OpenCV's fisheye
  double p1 = 0;
  double p2 = 0;
  double pixel_aspect = 1;  ///< the focal length down the picture, over that across it
  double tilt_deg = 0;      ///< how far a panorama's axis leans back

  [[nodiscard]] bool is_panorama() const {
    return projection == Projection::cylindrical || projection == Projection::equirectangular;
  }
  [[nodiscard]] bool has_higher_terms() const { return k2 != 0 || k3 != 0 || k4 != 0 || p1 != 0 || p2 != 0; }
};

/// A part of a picture, as shares of its width and height from the top left corner.
struct Region {
  double left = 0;
  double top = 0;
  double right = 1;
  double bottom = 1;

  [[nodiscard]] bool holds(double x, double y) const {
    return x >= left && x < right && y >= top && y < bottom;
  }
};

/// On WGS 84.
struct LatLon {
  double lat_deg = 0;
  double lon_deg = 0;
};

/// In degrees. West may exceed east, across 180°.
struct GeoBox {
  double west = 0;
  double south = 0;
  double east = 0;
  double north = 0;
};

struct Position {
  LatLon place;
  std::optional<double> altitude_m;  ///< in the DEM's datum; without it, the position is on the ground
};

/// A position that may have a name. A summit moves to the top of the DEM nearby, and a viewpoint is never
/// under the ground.
struct Place {
  enum class Kind : std::uint8_t { typed, summit, viewpoint };

  Position position;
  Kind kind = Kind::typed;
  std::string name;   ///< as it is typed
  std::string title;  ///< as it is printed
  std::string peak;   ///< the name of the file that lists it
};

/// Coordinates, or a known place's name or title in any letter case, which ",ALT" may follow.
FIRN_API Place parse_place(std::string_view text);

/// A time as it was written, with what was left out still missing.
struct CivilTime {
  std::chrono::year_month_day date;
  std::optional<double> clock_s;  ///< since midnight
  std::optional<int> zone_s;      ///< ahead of UTC
};

/// ISO 8601 from 1800 to 2200, with or without the T, the seconds, the clock or the zone; also EXIF's colons.
FIRN_API CivilTime parse_time(std::string_view text);

/// A time of day told by the sun, so that one light suits any place and date.
struct Moment {
  /// Of solar time. With an elevation, it is −12 for the morning and 12 for the evening.
  double hours_after_noon = 0;
  std::optional<double> elevation_deg;  ///< of the sun, as seen
};

/// What a pixel of a photo shows. The values are those of classes.png.
enum class SurfaceClass : std::uint8_t {
  bare = 0,  ///< rock, soil or low plants
  snow = 1,
  ice = 2,
  forest = 3,
  water = 4,
  cloud = 5,  ///< or fog, in front of the ground
  sky = 6,
  not_judged = 255
};

/// Whether to believe a fit or a measurement.
struct Verdict {
  enum class Level : std::uint8_t { confident, ambiguous, failed };

  Level level = Level::failed;
  std::string reason;

  [[nodiscard]] bool confident() const { return level == Level::confident; }
  [[nodiscard]] std::string name() const {
    return confident() ? "confident" : level == Level::ambiguous ? "ambiguous" : "failed";
  }
};

struct SunPosition {
  double azimuth_deg = 0;    ///< clockwise from true north
  double elevation_deg = 0;  ///< as seen, with refraction
};

}  // namespace firn
