#include "host/series/read_frame.hpp"

#include <fmt/format.h>

#include "host/io/cache.hpp"
#include "host/io/statistics.hpp"
#include "host/measure/photo_reading.hpp"
#include "host/measure/reading_verdict.hpp"
#include "host/photo/colour.hpp"

namespace firn {
namespace {

std::vector<std::uint32_t> hash_tiles(const Image& image) {
  constexpr int side = FrameSigns::tiles_per_side;
  constexpr int samples = 32;
  std::vector<std::uint32_t> tiles;
  for (int tile = 0; tile < side * side; ++tile) {
    std::vector<Pixel> pixels;
    for (int sample = 0; sample < samples * samples; ++sample) {
      const int x = (tile % side * samples + sample % samples) * image.width / (side * samples);
      const int y = (tile / side * samples + sample / samples) * image.height / (side * samples);
      pixels.push_back(image.pixels[y * image.width + x]);
    }
    const auto [darkest, brightest] = std::ranges::minmax(pixels, {}, &Pixel::green);
    tiles.push_back(darkest.green == brightest.green
                        ? 0
                        : std::stoul(Digest().add_items(pixels).hex().substr(0, 8), nullptr, 16));
  }
  return tiles;
}

bool is_too_dark(const Image& image) {
  constexpr float least_code = 60;  // L* of 25
  std::vector<float> greens;
  for (std::size_t pixel = 0; pixel < image.pixels.size(); pixel += 1 + image.pixels.size() / 10'007)
    greens.push_back(image.pixels[pixel].green);
  return quantile(greens, 0.95F) < least_code;
}

/// A frame of another shape may be cut from the sensor either way.
std::pair<FramePart, FollowedCamera> follow_either_way(const SeriesView& series, const Photo& frame,
                                                       const Backend& backend, Report& report) {
  const auto follow = [&](bool by_height) {
    const FramePart part =
        report.clocked(backend, "reduce", [&] { return searched_part(series, frame, by_height, backend); });
    return std::pair(part, report.clocked(backend, "follow",
                                          [&] { return follow_camera(series.landmarks, part, backend); }));
  };
  const Pose& pose = series.view.pose;
  auto found = follow(false);
  if (std::abs(std::log(1.0 * frame.width * pose.height / frame.height / pose.width)) < 0.01) return found;
  auto other = follow(true);
  return other.second.prominence > found.second.prominence ? other : found;
}

SunGlare glare_of(const SeriesView& series, std::optional<SunPosition> sun) {
  constexpr float radius_rad = 15 * rad_per_deg;
  if (!sun) return {};
  return {series.camera().project(
              direction_at(static_cast<float>(radians(sun->azimuth_deg + series.view.north_deg)),
                           static_cast<float>(radians(sun->elevation_deg)))),
          radius_rad / series.camera().rad_per_px};
}

bool is_glaring(const Plane<Rgb>& colours, SunGlare glare) {
  constexpr float clipped = 0.9F;
  constexpr double least_share = 0.03;
  std::size_t white = 0;
  for (int y = 0; y < colours.height && is_known(glare.at_px.x); ++y) {
    for (int x = 0; x < colours.width; ++x)
      white +=
          colours.nearest(x, y).y > clipped &&
                  length(Vec2{static_cast<float>(x), static_cast<float>(y)} - glare.at_px) < glare.radius_px
              ? 1
              : 0;
  }
  return static_cast<double>(white) > least_share * static_cast<double>(colours.values.size());
}

float framed_share_of(const SeriesView& series, const Plane<Rgb>& colours) {
  const std::vector<int>& ground = series.seen.ground_pixels;
  return static_cast<float>(
             std::ranges::count_if(ground, [&](int pixel) { return is_known(colours.values[pixel].x); })) /
         static_cast<float>(ground.size());
}

/// A frame whose camera is not found is read with the reference's aim, to tell fog from another view.
std::string fault_of(const FrameSigns& signs, const ColourReading& reading) {
  constexpr float fog_veiled_share = 0.6F;
  const bool is_blurred = !(
      ground_sharpness({reading.readings.on_host().get(), static_cast<std::size_t>(reading.readings.size())},
                       reading.inputs.width) >= least_sharpness);
  const char* kind = signs.faces_sun ? "glare" : "fog";
  if (is_blurred && (signs.camera.is_found() || signs.plain_share < 0.1F))
    return fmt::format("{}: the ground is blurred, by weather or by water on the lens", kind);
  const bool is_sky_blue = reading.sky.blueness > 0.5F;
  if (!signs.camera.is_found() && (is_blurred || is_sky_blue || !(signs.veiled_share >= 0.4F)))
    return "camera lost: the frame does not match the reference; it is another camera's, is aimed far away, "
           "or is too veiled to tell";
  if (!signs.camera.is_found())
    return fmt::format("{}: {:.0f}% of the skyline is hidden, unless the frame is another camera's", kind,
                       100 * signs.veiled_share);
  if (signs.veiled_share > fog_veiled_share)
    return fmt::format("{}: {:.0f}% of the skyline is hidden", signs.faces_sun ? kind : "cloud",
                       100 * signs.veiled_share);
  return "";
}

}  // namespace

FrameReading read_frame(const SeriesView& series, const SnowGrids& grids, const Photo& frame,
                        std::optional<SunPosition> sun, const Backend& backend, Report& report) {
  constexpr int fewest_px = 64;
  FrameReading read{{.tiles = hash_tiles(frame.image)}};
  FrameSigns& signs = read.signs;
  if (std::min(frame.width, frame.height) < fewest_px) {
    signs.fault = fmt::format("broken file: it has only {}x{} pixels", frame.width, frame.height);
    return read;
  }
  if (is_too_dark(frame.image)) {
    signs.fault = "night: the frame is too dark to read";
  } else if (sun && sun->elevation_deg < night_below_deg) {
    signs.fault =
        fmt::format("night: the sun is {:.0f}° below the horizon; if the frame shows day, check `time_zone`",
                    -sun->elevation_deg);
  }
  const auto [part, camera] = signs.fault.empty()
                                  ? follow_either_way(series, frame, backend, report)
                                  : std::pair(searched_part(series, frame, false, backend), FollowedCamera());
  signs.camera = camera;
  signs.width_share = part.width_share;
  Plane<Rgb> colours(series.size().width, series.size().height);
  report.clocked(backend, "turn", [&, &from = part] {
    const Buffer<Rgb> turned = turn_frame(
        backend, from.image.colours, signs.camera.is_found() ? signs.camera.aim.of(from.camera) : from.camera,
        series.camera(), series.usable);
    colours.values = turned.read();
    read.picture = {colours.width, colours.height, encode_srgb(backend, turned).read()};
    return true;
  });
  if (!signs.fault.empty()) return read;

  const SunGlare glare = glare_of(series, sun);
  signs.faces_sun = is_glaring(colours, glare);
  signs.framed_share = framed_share_of(series, colours);
  // Frames of one hour on nearby days then share their shadows.
  if (sun) sun->azimuth_deg = std::round(sun->azimuth_deg);
  const ColourReading reading = report.clocked(backend, "read", [&] {
    return read_colours(std::move(colours), is_monochrome(Photo::of(read.picture)), series.seen.cast, grids,
                        sun, series.cover_is_mapped, backend, report);
  });
  signs.misfit_px = reading.skyline.misfit_px;
  if (reading.skyline.checked_share > least_checked_share)
    std::tie(signs.plain_share, signs.veiled_share) =
        std::pair(reading.skyline.plain_share, reading.skyline.veiled_share);
  signs.fault = fault_of(signs, reading);

  if (signs.fault.empty())
    read.record = report.clocked(backend, "record", [&] {
      return record_frame(backend, reading.inputs, reading.readings, series.ground, glare);
    });
  return read;
}

bool shows_same_picture(const FrameSigns& one, const FrameSigns& other) {
  constexpr double least_share = 0.8;
  if (one.tiles.size() != other.tiles.size()) return false;
  int varied = 0;
  int same = 0;
  for (std::size_t tile = 0; tile < one.tiles.size(); ++tile) {
    if (one.tiles[tile] == 0 && other.tiles[tile] == 0) continue;
    ++varied;
    same += one.tiles[tile] == other.tiles[tile] ? 1 : 0;
  }
  return same > least_share * varied;
}

}  // namespace firn
