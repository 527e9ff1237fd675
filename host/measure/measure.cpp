#include "host/measure/measure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "firn/errors.hpp"
#include "host/io/text.hpp"
#include "host/measure/figures.hpp"
#include "host/paint/render.hpp"

namespace firn {
namespace {

const char* class_of(const Appearance& look, bool snowy, float direct) {
  const bool lit = direct * luminance(look.beam) > 0.5F * luminance(look.ambient);
  if (snowy) return lit ? "snow lit" : "snow shaded";
  const auto most = static_cast<int>(std::ranges::max_element(look.ground) - std::begin(look.ground));
  if (most == static_cast<int>(Material::rock) || most == static_cast<int>(Material::scree))
    return lit ? "rock lit" : "rock shaded";
  return material_names.at(most);
}

Pixel agreement_colour(bool in_photo, bool in_model) {
  if (in_photo) return in_model ? Pixel{255, 255, 255} : Pixel{50, 130, 255};
  return in_model ? Pixel{255, 150, 30} : Pixel{20, 20, 20};
}

std::vector<BoxPixels> boxes_of(const Scene& scene, const PhotoView& view, const Photo& photo) {
  std::vector<BoxPixels> boxes;
  for (const NamedBox& box : scene.measure.boxes) {
    boxes.push_back({box.name, pixels_inside(view.plate, photo, box.region)});
    if (std::ranges::max(boxes.back().inside) == 0)
      throw InputError(
          fmt::format("the box '{}' holds no usable pixel; enlarge it, or check --mask", box.name));
  }
  return boxes;
}

/// Reads every pixel of the ground under the calibrated light.
void classify(const PhotoView& view, Measurement& result, const Context& context) {
  const Scene& scene = result.calibration.scene;
  const auto [gbuffer, looks, readings] = view.read(scene, view.ground_pixels, context);
  const std::vector<Appearance> rendered =
      view.explain({scene}, view.fill(scene, context), view.ground_pixels, context).read();
  const std::vector<float> distance_m = view.distance_m.read();
  const std::vector<float> height_m = gbuffer.read(Band::height_m);
  std::vector<float> snow(distance_m.size(), unknown);
  std::vector<float> modelled(distance_m.size());
  std::vector<Sightings> seen(distance_m.size());
  result.haze_path_km = snow;
  result.photo.classes.resize(snow.size());
  for (const int pixel : view.sky_pixels) result.photo.classes[pixel] = "sky";
  result.render.classes = result.photo.classes;
  result.snow_image = result.photo_image;
  for (Pixel& pixel : result.snow_image.pixels) pixel.red = pixel.blue = pixel.green = 70 + pixel.green / 4;
  for (std::size_t sample = 0; sample < looks.size(); ++sample) {
    const int pixel = view.ground_pixels[sample];
    const Appearance& look = looks[sample];
    snow[pixel] = readings[sample].snow;
    modelled[pixel] = look.snow;
    result.photo.classes[pixel] =
        class_of(as_read(look, readings[sample]), snow[pixel] > 0, readings[sample].direct);
    result.render.classes[pixel] =
        class_of(rendered[sample], rendered[sample].snow > 0.5F, rendered[sample].direct);
    result.haze_path_km[pixel] =
        weighted_path_m(view.camera.position_m.z, height_m[pixel], distance_m[pixel],
                        scene.air.aerosol_height_m, drop_per_m2(scene.reach.refraction)) /
        1000;
    if (!is_known(snow[pixel])) continue;
    ++(snow[pixel] > 0 ? seen[pixel].snow : seen[pixel].bare);
    result.snow_image.pixels[pixel] = agreement_colour(snow[pixel] > 0, look.snow > 0.5F);
  }
  const Backend& backend = context.backend;
  const Buffer<Sightings> sightings(backend, seen);
  const std::vector<float>& heights_m = result.calibration.snowline.curve.heights_m;
  result.snow = score_thresholds(backend, {backend, modelled}, sightings, {0.5F}).front();
  result.height_alone = {heights_m, score_thresholds(backend, {backend, height_m}, sightings, heights_m)};
  result.snow_map = map_photo_snow(scene, view, snow, context);
}

void note_doubts(const Measurement& result, Report& report) {
  if (result.monochrome) report.note("the photo is a grey or toned print, so only lightness is measured");
  if (result.likeness.lightness_correlation < 0.4) {
    report.note(
        fmt::format("the render's lightness hardly follows the photo's (correlation {:.2f}), so trust none "
                    "of these figures; "
                    "check the fit's overlay and --time, and --mask any cloud",
                    result.likeness.lightness_correlation));
  }
  if (const std::vector<std::string> open = undetermined(result.calibration); !open.empty())
    report.note("the photo does not determine " + joined(open, ", ") + "; they stay near the scene's values");
}

}  // namespace

Measurement measure_photo(const Scene& scene, const Photo& photo, Site& site, const Context& context) {
  const PhotoView view(scene, photo, site, context);
  Measurement result{.monochrome = view.monochrome,
                     .colour_profile = photo.colour_profile,
                     .photo = {view.plate.lab.values},
                     .boxes = boxes_of(scene, view, photo),
                     .photo_image = image_of(view.plate, context.backend)};
  result.calibration = calibrate(scene, view, context);
  Scene physical = result.calibration.scene;
  physical.picture.style = "physical";
  physical.picture.gbuffer.clear();
  physical.picture.linear.clear();
  result.render_image = render_view(physical, site, view.view, context).image;
  result.render.colours = colours_of(result.render_image);
  classify(view, result, context);
  std::vector<float> ground(result.photo.colours.size());
  for (const int pixel : view.ground_pixels) ground[pixel] = 1;
  result.likeness = compare_colours(result.photo.colours, result.render.colours, ground, view.monochrome);
  note_doubts(result, context.report);
  return result;
}

Settings calibrated_scene(const Settings& given, const Calibration& calibration) {
  Settings settings = given.without_run();
  for (const CalibratedSetting& setting : calibration.settings)
    settings.add(setting.key, fmt::format("{}", fmt::join(setting.values, ",")));
  settings.add("snowline", fmt::format("{}", calibration.scene.snowline_m.value()));
  if (const auto& sun = calibration.scene.sun; calibration.sun_is_fitted)
    settings.add("sun", fmt::format("{},{}", sun->azimuth_deg, sun->elevation_deg));
  return settings;
}

}  // namespace firn
