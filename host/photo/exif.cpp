#include "host/photo/exif.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cuda/core/maths.hpp"
#include "host/io/files_behind.hpp"
#include "host/io/text.hpp"
#include "host/io/time.hpp"
#include "host/photo/heic.hpp"

namespace firn {
namespace {

/// The value of degrees, minutes and seconds, or of any shorter list, with any part's sign; NaN if there is
/// none.
double value_of(const Tag& tag) {
  double value = tag.numbers.empty() ? unknown : 0;
  for (std::size_t part = 0; part < tag.numbers.size(); ++part)
    value += std::abs(tag.numbers[part]) / std::pow(60, part);
  if (!std::isfinite(value)) return unknown;
  return std::ranges::any_of(tag.numbers, [](double part) { return part < 0; }) ? -value : value;
}

/// The first of these that has a number.
double first_value(TagTable& tags, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const double value = value_of(tags[name]); !std::isnan(value)) return value;
  }
  return unknown;
}

int days_between(const CivilTime& from, const CivilTime& to) {
  return static_cast<int>((std::chrono::sys_days(to.date) - std::chrono::sys_days(from.date)).count());
}

/// A clock that was never set starts at one of these, and a receiver with no fix at the first or at its own
/// epoch.
std::optional<CivilTime> set_time_in(const std::string& text) {
  for (const char* start : {"1970:01:01", "1980:01:01", "1980:01:06", "2000:01:01 00"}) {
    if (replaced(replaced(text, "-", ":"), "T", " ").starts_with(start)) return std::nullopt;
  }
  return time_in(text);
}

std::optional<CivilTime> gps_time(TagTable& tags) {
  if (const auto whole = set_time_in(tags["GPSTimeStamp"].text); whole && whole->clock_s)
    return CivilTime{whole->date, whole->clock_s, whole->zone_s.value_or(0)};
  const std::optional<CivilTime> date = set_time_in(tags["GPSDateStamp"].text);
  const double clock_s = 3600 * value_of(tags["GPSTimeStamp"]);
  if (!date || !(clock_s > 0 && clock_s < 86'401)) return std::nullopt;
  return CivilTime{date->date, std::min(86'399.0, std::round(clock_s)), 0};
}

std::optional<CivilTime> capture_time(TagTable& tags, TagTable& xmp, std::vector<std::string>& doubts) {
  const std::string& local = tags["DateTimeOriginal"].text;
  std::optional<CivilTime> time = set_time_in(local + tags["OffsetTimeOriginal"].text);
  if (time && time->zone_s) return time;
  time = set_time_in(local);
  for (const char* name : {"DateTimeOriginal", "DateCreated"}) {
    const std::optional<CivilTime> other = set_time_in(xmp[name].text);
    if (other && (!time || (other->zone_s && other->date == time->date))) time = other;
    if (time && time->zone_s) return time;
  }
  const std::optional<CivilTime> by_gps = gps_time(tags);
  if (!by_gps || !time) return by_gps ? by_gps : time;
  if (std::abs(days_between(*by_gps, *time)) <= 1) {
    if (!time->clock_s) return by_gps;
    // The stamp is that of the last fix. It is fresh if a zone explains the gap, to the minutes that a clock
    // drifts.
    const double ahead_min = 1440.0 * days_between(*by_gps, *time) + (*time->clock_s - *by_gps->clock_s) / 60;
    const bool is_zone =
        std::abs(std::remainder(ahead_min, 60)) <= 10 || std::abs(std::remainder(ahead_min, 15)) <= 2;
    // A stamp cannot be from the future, so there the clock is wrong.
    return ahead_min < -12 * 60 || (is_zone && ahead_min <= 14 * 60 + 10) ? by_gps : time;
  }
  // An old fix, or a receiver whose count of weeks has run over, is behind. A clock that was reset is far
  // behind.
  const std::optional<CivilTime> later = days_between(*by_gps, *time) > 0 ? time : by_gps;
  doubts.push_back(fmt::format(
      "the photo's clock says {} and its GPS {}, and the later is taken; if that is wrong, give `time`",
      format_time(*time), format_time(*by_gps)));
  return later;
}

/// NaN if its sign cannot be known. `sides` are the letters of the positive and the negative hemisphere.
double signed_angle_deg(TagTable& tags, const std::string& name, std::string_view sides) {
  const double angle_deg = value_of(tags[name]);
  const char side = (lower_case(tags[name + "Ref"].text) + ' ').front();
  if (side == sides[1]) return -std::abs(angle_deg);
  return (side == sides[0]) == (angle_deg >= 0) || angle_deg == 0 ? angle_deg : unknown;
}

std::optional<LatLon> place_in(TagTable& tags, std::vector<std::string>& doubts) {
  const LatLon size{std::abs(value_of(tags["GPSLatitude"])), std::abs(value_of(tags["GPSLongitude"]))};
  if (!(size.lat_deg < 90 && size.lon_deg <= 180 && size.lat_deg + size.lon_deg > 0)) return std::nullopt;
  const LatLon place{signed_angle_deg(tags, "GPSLatitude", "ns"),
                     signed_angle_deg(tags, "GPSLongitude", "ew")};
  if (std::isnan(place.lat_deg + place.lon_deg)) {
    doubts.push_back(
        fmt::format("the photo's geotag of {:.6f},{:.6f} is not used, because its hemisphere is missing or "
                    "contradicts its sign",
                    size.lat_deg, size.lon_deg));
    return std::nullopt;
  }
  if (tags["GPSStatus"].text == "V")
    doubts.emplace_back("the camera had no GPS fix, so its geotag may be an earlier photo's");
  return place;
}

void read_position(TagSources& sources, TagTable& tags, Exif& exif) {
  constexpr double same_place_deg = 0.001;
  for (TagTable* source : {&sources.sidecar, &sources.exif, &sources.xmp}) {
    const std::optional<LatLon> place = place_in(*source, exif.doubts);
    if (place && exif.place &&
        std::hypot(place->lat_deg - exif.place->lat_deg, place->lon_deg - exif.place->lon_deg) >
            same_place_deg)
      exif.doubts.push_back(fmt::format("the photo has a second geotag, {:.6f},{:.6f}, which is not used",
                                        place->lat_deg, place->lon_deg));
    if (!exif.place) exif.place = place;
  }
  for (const char* name : {"GPSAltitude", "AbsoluteAltitude"}) {
    const double tagged_m = value_of(tags[name]);
    const double altitude_m =
        value_of(tags["GPSAltitudeRef"]) == 1 && name[0] == 'G' ? -std::abs(tagged_m) : tagged_m;
    if (exif.place && !exif.altitude_m && altitude_m != 0 && altitude_m > -500 && altitude_m < 50'000)
      exif.altitude_m = altitude_m;
  }
  // A camera with no compass writes 0.
  if (const double compass_deg = value_of(tags["GPSImgDirection"]);
      compass_deg != 0 && std::abs(compass_deg) <= 360) {
    exif.compass_deg = std::fmod(compass_deg + 360, 360);
    exif.compass_is_magnetic = tags["GPSImgDirectionRef"].text == "M";
  }
}

/// The names are DJI's and Autel's, Parrot's, and those of Pix4D's schema, whose pitch counts from straight
/// down.
void read_drone(TagTable& tags, Exif& exif) {
  const double height_m = first_value(tags, {"RelativeAltitude", "AboveGroundAltitude"});
  if (height_m != 0 && std::abs(height_m) < 10'000) exif.above_take_off_m = height_m;
  const std::string maker = split(lower_case(tags["Make"].text), " ").front();
  exif.from_drone =
      exif.above_take_off_m ||
      std::ranges::count(std::array{"dji", "autel", "parrot", "skydio", "yuneec", "sensefly"}, maker) > 0;
  const double yaw_deg = first_value(tags, {"GimbalYawDegree", "CameraYawDegree", "Yaw"});
  const double roll_deg = first_value(tags, {"GimbalRollDegree", "CameraRollDegree", "Roll"});
  const double level_pitch_deg = first_value(tags, {"GimbalPitchDegree", "CameraPitchDegree"});
  const double pitch_deg = std::isnan(level_pitch_deg) ? value_of(tags["Pitch"]) - 90 : level_pitch_deg;
  // A gimbal that reports nothing writes zeros.
  if (!exif.from_drone || (yaw_deg == 0 && !(std::abs(level_pitch_deg) > 0))) return;
  if (std::abs(yaw_deg) <= 360)
    std::tie(exif.compass_deg, exif.compass_is_magnetic) = std::pair(std::fmod(yaw_deg + 360, 360), true);
  if (std::abs(pitch_deg) <= 90) exif.pitch_deg = pitch_deg;
  if (std::abs(roll_deg) <= 45) exif.roll_deg = roll_deg;
}

void read_lens(TagTable& tags, Exif& exif) {
  constexpr double film_diagonal_mm = 43.27;
  const double width_px = value_of(tags["PixelXDimension"]);
  const double height_px = value_of(tags["PixelYDimension"]);
  if (width_px > 0 && height_px > 0)
    exif.frame_aspect = std::max(width_px, height_px) / std::min(width_px, height_px);
  const double unit = value_of(tags["FocalPlaneResolutionUnit"]);
  const double px_per_mm = value_of(tags["FocalPlaneXResolution"]) / (unit == 4 ? 1 : unit == 3 ? 10 : 25.4);
  // An editor that shrinks a photo rewrites its size but not the sensor's resolution.
  const double sensor_px = width_px * height_px > 3e6 ? std::hypot(width_px, height_px) : unknown;
  // A digital zoom uses only the middle of the sensor. Only some makers' equivalent length allows for that.
  const double zoom = value_of(tags["DigitalZoomRatio"]);
  const bool is_zoomed = zoom > 1.1 && zoom < 50;
  for (const double ratio :
       {value_of(tags["FocalLength"]) * (zoom > 1 && zoom < 50 ? zoom : 1) * px_per_mm / sensor_px,
        is_zoomed ? unknown : value_of(tags["FocalLengthIn35mmFilm"]) / film_diagonal_mm}) {
    if (ratio > 0.1 && ratio < 100) exif.focal_per_diagonal = ratio;
  }
}

/// Google's Photo Sphere tags give the picture's place in the whole sphere, which resizing does not change.
void read_panorama(TagTable& tags, Exif& exif) {
  const std::string kind = lower_case(tags["ProjectionType"].text);
  if (kind != "equirectangular" && kind != "cylindrical") return;
  exif.projection = kind == "cylindrical" ? Projection::cylindrical : Projection::equirectangular;
  const double deg_per_px = 360 / value_of(tags["FullPanoWidthPixels"]);
  const double hfov_deg = deg_per_px * value_of(tags["CroppedAreaImageWidthPixels"]);
  if (!(hfov_deg > 1 && hfov_deg < 361)) return;
  exif.panorama_hfov_deg = std::min(360.0, hfov_deg);
  const double middle_deg = deg_per_px * (value_of(tags["CroppedAreaTopPixels"]) +
                                          value_of(tags["CroppedAreaImageHeightPixels"]) / 2);
  if (kind == "equirectangular" && middle_deg > 0 && middle_deg < 180) exif.pitch_deg = 90 - middle_deg;
  const double heading_deg = value_of(tags["PoseHeadingDegrees"]);
  const double left_deg = deg_per_px * value_of(tags["CroppedAreaLeftPixels"]);
  if (heading_deg > 0 && heading_deg <= 360 && left_deg >= 0)
    exif.compass_deg = std::fmod(heading_deg + 180 + left_deg + hfov_deg / 2, 360);
}

}  // namespace

TagSources read_tags(const Path& path, GDALDataset& opened, const Embedded& embedded) {
  TagSources sources{.exif = EQUAL(opened.GetDriverName(), "GTiff") ? tags_in_tiff(path, opened)
                                                                    : tags_in_exif(embedded.exif)};
  // HEIC's container turns its pixels, and its EXIF only repeats that.
  if (container_of(opened) == "HEIF") sources.exif.erase("Orientation");
  CSLConstList packet = opened.GetMetadata("xml:XMP");
  sources.xmp = tags_in_xmp(packet != nullptr && *packet != nullptr ? *packet : embedded.xmp);
  for (const Path& sidecar : xmp_sidecars(path)) {
    if (std::error_code absent; is_regular_file(sidecar, absent))
      sources.sidecar.merge(tags_in_xmp(read_file(sidecar)));
  }
  return sources;
}

Exif interpret_tags(TagSources sources) {
  TagTable xmp = sources.sidecar;
  xmp.insert(sources.xmp.begin(), sources.xmp.end());
  TagTable tags = sources.exif;
  tags.insert(xmp.begin(), xmp.end());
  Exif exif;
  exif.time = capture_time(tags, xmp, exif.doubts);
  // Viewers ignore XMP's orientation, so editors leave it stale.
  if (const double turn = value_of(sources.exif["Orientation"]); turn >= 1 && turn <= 8)
    exif.orientation = static_cast<int>(turn);
  read_position(sources, tags, exif);
  read_drone(tags, exif);
  read_lens(tags, exif);
  read_panorama(tags, exif);
  return exif;
}

}  // namespace firn
