#include "host/measure/photo_reading.hpp"

#include "host/view/lighting.hpp"

namespace firn {
namespace {

Plane<Rgb> usable_colours(const PhotoView& seen) {
  Plane<Rgb> colours(seen.image.width(), seen.image.height());
  for (std::size_t pixel = 0; pixel < colours.values.size(); ++pixel)
    colours.values[pixel] = seen.usable[pixel] == 0 ? grey(unknown) : linear_of(seen.image.lab.values[pixel]);
  return colours;
}

/// Above the DEM's edge there may be ground that it lacks. It is masked, from the first pixel that is too
/// dark or warm for sky.
void mask_ground_beyond_dem(const CameraModel& camera, const Plane<float>& distance_m, const Terrain& terrain,
                            Plane<Rgb>& colours) {
  const std::shared_ptr<const float> heights_m = terrain.height_m.on_host();
  const auto goes_on = [&](int x, int y) {
    const Vec3 ray = unit(camera.ray(camera.centre_of(y * camera.width + x)));
    return std::ranges::any_of(terrain.grids, [&](const Grid& grid) {
      const Vec2 cells = grid.to_cells(
          horizontal(camera.position_m + ray * (1.02F * distance_m.nearest(x, y) + 3 * grid.cell_m)));
      return grid.inset(cells) >= 0 &&
             is_known(heights_m.get()[grid.index(floor_to_int(cells.x), floor_to_int(cells.y))]);
    });
  };
  for (int x = 0; x < colours.width; ++x) {
    int top = 0;
    while (top < colours.height && distance_m.nearest(x, top) == infinity) ++top;
    if (top < colours.height && is_known(distance_m.nearest(x, top)) && goes_on(x, top)) continue;
    const auto is_like_sky = [](Rgb colour) { return !(colour.z < std::max(0.08F, 0.7F * colour.x)); };
    int y = 0;
    while (y < top && is_like_sky(colours.at(x, y))) ++y;
    for (; y < top; ++y) colours.at(x, y) = grey(unknown);
  }
}

}  // namespace

ColourReading read_colours(Plane<Rgb> colours, bool monochrome, const CastView& cast, const SnowGrids& grids,
                           std::optional<SunPosition> sun, bool cover_is_mapped, const Backend& backend,
                           Report& report) {
  for (Rgb& colour : colours.values) {
    if (is_known(colour.x))
      colour = monochrome ? grey(saturate(luminance(colour)))
                          : Rgb{saturate(colour.x), saturate(colour.y), saturate(colour.z)};
  }
  Plane<float> distance_m(colours.width, colours.height);
  distance_m.values = cast.distance_m.read();
  mask_ground_beyond_dem(cast.camera, distance_m, grids.terrain, colours);
  const SkylineCheck skyline = check_skyline(colours, distance_m);
  const PhotoSky sky = describe_sky(colours, distance_m, skyline);

  Surface surface = bare_surface(grids, backend);
  if (sun) {
    const Surface sunlit = sunlit_surface(grids, cast.view, *sun, backend, report);
    surface.sun = sunlit.sun;
    surface.sun_horizon = sunlit.sun_horizon;
  }
  const Buffer<ColumnRows> columns(backend, skyline.columns);
  const Buffer<Surveyed> surveyed =
      survey_ground(backend, {fill_gbuffer(backend, cast.rings, cast.camera, cast.distance_m, surface),
                              surface.sun,
                              {backend, colours.values},
                              columns,
                              std::min(sky.horizon.z, sky.brightest_ground_blue)});
  const LightAndHaze found =
      estimate_light({surveyed.on_host().get(), colours.values.size()}, colours.width, skyline, sky,
                     sun ? std::optional(sun->elevation_deg) : std::nullopt, monochrome);
  const ReadingInputs inputs{colours.width,  colours.height,        surveyed,
                             columns,        {backend, found.haze}, found.light,
                             found.lowest_m, found.highest_m,       cover_is_mapped};
  return {skyline, sky, inputs, read_ground(backend, inputs)};
}

PhotoReading read_surfaces(const Photo& photo, const PhotoView& seen, const SnowGrids& grids,
                           std::optional<SunPosition> sun, bool cover_is_mapped, const Backend& backend,
                           Report& report) {
  const auto [skyline, sky, inputs, readings] = read_colours(usable_colours(seen), seen.monochrome, seen.cast,
                                                             grids, sun, cover_is_mapped, backend, report);
  const Image& image = photo.image;
  const Vec2 scale{static_cast<float>(image.width) / static_cast<float>(photo.width),
                   static_cast<float>(image.height) / static_cast<float>(photo.height)};
  const Vec2 corner_px = seen.image.corner_px;
  return {skyline,
          sky,
          inputs.light,
          {{image.width, image.height},
           {backend, image.pixels},
           {inputs.width, inputs.height},
           readings,
           {corner_px.x * scale.x, corner_px.y * scale.y},
           scale * seen.image.photo_px},
          readings.read()};
}

CellView cell_view(const PhotoView& seen, const PhotoReading& reading, double camera_error_deg) {
  constexpr float least_error_px = 0.5F;
  const CastView& cast = seen.cast;
  const auto given_px = static_cast<float>(radians(camera_error_deg)) / cast.camera.rad_per_px;
  return {cast.camera, cast.rings.refraction, cast.rings.near_m, cast.distance_m,
          std::max({least_error_px, reading.skyline.misfit_px, given_px})};
}

}  // namespace firn
