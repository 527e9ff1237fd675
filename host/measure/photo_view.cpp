#include "host/measure/photo_view.hpp"

#include "cuda/cast/cast.hpp"
#include "firn/errors.hpp"
#include "host/photo/colour.hpp"

namespace firn {
namespace {

constexpr int plate_side_px = 640;

Region spanned_region(const Scene& scene) {
  Region all = scene.fit.region;
  for (const NamedBox& box : scene.measure.boxes) {
    all = {std::min(all.left, box.region.left), std::min(all.top, box.region.top),
           std::max(all.right, box.region.right), std::max(all.bottom, box.region.bottom)};
  }
  return all;
}

View cropped(View view, const Plate& plate) {
  if (std::min(plate.width(), plate.height()) < 16)
    throw InputError("the region is under 16 pixels wide or high; widen --region, or use a larger photo");
  view.pose = plate.crop(view.pose);
  return view;
}

bool clear_of_silhouettes(const Plane<float>& distance_m, int x, int y) {
  constexpr int sky_margin_px = 3;
  constexpr float greatest_jump = 1.2F;
  const float here_m = distance_m.nearest(x, y);
  for (int down = -1; down <= 1; ++down) {
    for (int across = -1; across <= 1; ++across) {
      const float beside_m = distance_m.nearest(x + across, y + down);
      const bool farther_is_sky =
          distance_m.nearest(x + sky_margin_px * across, y + sky_margin_px * down) == infinity;
      if (farther_is_sky != (here_m == infinity) ||
          !(beside_m <= greatest_jump * here_m && here_m <= greatest_jump * beside_m))
        return false;
    }
  }
  return true;
}

}  // namespace

View photo_camera(const Scene& scene, const Photo& photo, const Landscape& land, Report& report) {
  const ViewSettings& asked = scene.view;
  if (!asked.hfov_deg || !(asked.heading_deg || asked.look_at) || asked.panorama)
    throw InputError(
        "the scene has no camera for the photo; run firn fit, and give the scene.toml that it writes");
  if (asked.size) require_shape_of(photo, *asked.size);
  Scene sized = scene;
  sized.view.size = {photo.width, photo.height};
  return aim_camera(sized, land, report);
}

std::vector<float> pixels_inside(const Plate& plate, const Photo& photo, const Region& region) {
  std::vector<float> inside;
  for (int y = 0; y < plate.height(); ++y) {
    for (int x = 0; x < plate.width(); ++x) {
      const Vec2 at_px = plate.to_photo({static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F});
      inside.push_back(region.holds(1.0 * at_px.x / photo.width, 1.0 * at_px.y / photo.height)
                           ? plate.usable.nearest(x, y)
                           : 0);
    }
  }
  return inside;
}

PhotoView::PhotoView(const Scene& scene, const Photo& photo, Site& owner, const Context& context)
    : site(owner),
      plate(photo, spanned_region(scene), plate_side_px),
      view(cropped(photo_camera(scene, photo, site.land(), context.report), plate)),
      camera(view.pose),
      rings(view_rings(scene, site, camera, context)),
      distance_m(context.timed("cast", [&] { return cast_distances(context.backend, rings, camera); })),
      monochrome(is_monochrome(photo)) {
  Plane<float> distances_m(camera.width, camera.height);
  distances_m.values = distance_m.read();
  const std::vector<float> usable = pixels_inside(plate, photo, scene.fit.region);
  for (int pixel = 0; pixel < camera.pixels(); ++pixel) {
    if (usable[pixel] > 0 && clear_of_silhouettes(distances_m, pixel % camera.width, pixel / camera.width))
      (distances_m.values[pixel] < infinity ? ground_pixels : sky_pixels).push_back(pixel);
  }
  constexpr std::size_t fewest_pixels = 300;
  if (ground_pixels.size() < fewest_pixels)
    throw InputError(
        "the region shows too little known ground to measure; check --region, --mask and the fit's overlay");
}

GBuffer PhotoView::fill(const Scene& scene, const Context& context) const {
  const Surface surface =
      lit_surface(scene, site, view, {scene.time, scene.sun.value(), scene.snowline_m.value()}, context);
  return fill_gbuffer(context.backend, rings, camera, distance_m, surface);
}

Buffer<Appearance> PhotoView::explain(const std::vector<Scene>& scenes, const GBuffer& gbuffer,
                                      const std::vector<int>& pixels, const Context& context) const {
  const Scene& scene = scenes.front();
  const std::vector<Daylight> lights =
      scene_daylights(scenes, site.ground(scene, context), view, scene.sun.value(), context.backend);
  return explain_pixels(context.backend, gbuffer, lights,
                        scene_materials(scene, site.land(), scene.snowline_m.value()),
                        {context.backend, pixels});
}

ReadPixels PhotoView::read(Scene scene, const std::vector<int>& pixels, const Context& context) const {
  scene.picture.detail_m = 1e-3;
  scene.cover.moraine_m = 0;
  const GBuffer gbuffer = fill(scene, context);
  const Buffer<Appearance> looks = explain({scene}, gbuffer, pixels, context);
  std::vector<Lab> seen;
  for (const int pixel : pixels) seen.push_back(plate.lab.values[pixel]);
  return {gbuffer, looks.read(),
          read_snow(context.backend, looks, {context.backend, seen},
                    {scene.materials, scene.picture.film, monochrome})
              .read()};
}

}  // namespace firn
