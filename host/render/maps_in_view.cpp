#include "host/render/maps_in_view.hpp"

#include <fmt/format.h>

#include <numeric>

#include "cuda/cast/cast.hpp"
#include "cuda/core/algorithms.hpp"
#include "host/maps/drape_file.hpp"
#include "host/maps/feature_files.hpp"
#include "host/maps/project_places.hpp"

namespace firn {
namespace {

struct Draping {
  const CastView& cast;
  const Lighting& lighting;
  const PictureOptions& picture;
  const Drape& drape;
  const Backend& backend;
  bool in_daylight = !picture.drape.unlit && needs_light(picture.style);
  bool in_relief = !picture.drape.unlit && picture.style == Style::hillshade;

  [[nodiscard]] DrapeLight light_on(const CameraModel& camera, const Buffer<float>& distance_m) const {
    if (!in_daylight && !in_relief) return {};
    const GBuffer gbuffer = fill_gbuffer(backend, cast.rings, camera, distance_m, lighting.surface);
    if (in_relief) return {.relief = shade_relief(backend, gbuffer)};
    std::vector<int> pixels(camera.pixels());
    std::iota(pixels.begin(), pixels.end(), 0);
    // The map brings its own texture, so none is invented.
    Materials smooth = lighting.materials;
    smooth.detail_m = 0.01F;
    return {.looks = shading_terms(backend, gbuffer, {lighting.daylight}, smooth, {backend, pixels})};
  }

  /// Returns whether any of the map shows there.
  bool lay_on(Strip strip, Image& image) const {
    constexpr int most_taps = 8;
    const std::vector<CameraModel> passes = pass_cameras(cast.view.pose, picture);
    const float share = 1 / static_cast<float>(passes.size());
    DrapedLayer layer;
    for (const CameraModel& whole : passes) {
      const CameraModel camera = strip.of(whole);
      const Buffer<float> distance_m = cast_distances(backend, cast.rings, camera);
      const Buffer<ImagePatch> patches =
          project_pixels(backend, cast.rings, camera, distance_m, drape.map_px, std::sqrt(share));
      add_to_drape(backend, sample_colours(backend, drape.colours, patches, {drape.has_classes, most_taps}),
                   light_on(camera, distance_m), share, layer);
    }
    const auto first = image.pixels.begin() + std::ptrdiff_t{strip.first_row} * image.width;
    Buffer<Pixel> pixels(backend, std::vector(first, first + layer.coverage.size()));
    blend_over(
        backend,
        in_daylight ? develop(backend, layer.colours, lighting.film) : encode_srgb(backend, layer.colours),
        layer.coverage, pixels);
    std::ranges::copy(pixels.read(), first);
    return take_census(backend, layer.coverage).highest > 0;
  }
};

Image with_overlay(const Image& image, const std::string& file, std::size_t number, const PhotoGround& ground,
                   const std::string& crs, Report& report) {
  constexpr std::array<Pixel, 4> colours{{{255, 214, 10}, {255, 84, 140}, {64, 224, 255}, {140, 255, 110}}};
  const FeatureTable places = read_places(file, crs, ground.land, report);
  const std::vector<LocatedRow> rows = project_places(ground, places);
  if (std::ranges::none_of(rows, [](const LocatedRow& row) { return row.in_photo != nullptr; })) {
    report.note(fmt::format("nothing of {} is seen in this view; in {}, {}", file,
                            places.features.front().row,
                            rows.front().message.empty() ? "the ground hides it" : rows.front().message));
  }
  if (const auto bad = std::ranges::find(rows, RowStatus::unreadable, &LocatedRow::status); bad != rows.end())
    report.note(fmt::format("in {}, {} is not drawn: {}", file, places.features[bad - rows.begin()].row,
                            bad->message));
  return draw_places(image, ground.camera, places, rows, colours.at(number % colours.size()), false);
}

}  // namespace

Image with_maps(Image image, const Landscape& land, const CastView& cast, const Lighting& lighting,
                const PictureOptions& picture, const Backend& backend, Report& report) {
  constexpr int strip_pixels = 1 << 19;
  std::optional<Legend> legend;
  if (!picture.drape.file.empty()) {
    Box box_m;
    for (const Grid& grid : cast.rings.terrain.grids) box_m = box_m.with(Box::of(grid));
    const Drape drape = report.clocked(
        backend, "load", [&] { return read_drape(picture.drape, land, box_m, backend, report); });
    const Draping draping{cast, lighting, picture, drape, backend};
    bool shows = false;
    for (const Strip strip : Strip{0, image.height}.split(image.width, strip_pixels))
      shows = report.clocked(backend, "drape", [&] { return draping.lay_on(strip, image); }) || shows;
    if (!shows) report.note(fmt::format("nothing of {} is seen in this view", picture.drape.file));
    image.indexed = false;
    if (picture.drape.has_legend) legend = drape.legend;
  }
  for (std::size_t number = 0; const std::string& file : picture.overlays)
    image = with_overlay(image, file, number++, {land, cast.view, cast.rings, backend}, picture.overlay_crs,
                         report);
  if (legend) return with_legend(image, *legend);
  return image;
}

}  // namespace firn
