#include "host/measure/photo_view.hpp"

#include <fmt/format.h>

#include <future>

#include "firn/errors.hpp"
#include "host/photo/colour.hpp"
#include "host/photo/furniture.hpp"

namespace firn {
namespace {

Region spanned_region(const MeasureOptions& options) {
  Region all = options.region;
  for (const NamedBox& box : options.boxes) {
    all = {std::min(all.left, box.region.left), std::min(all.top, box.region.top),
           std::max(all.right, box.region.right), std::max(all.bottom, box.region.bottom)};
  }
  return all;
}

std::vector<float> pixels_inside(const WorkingImage& image, const Photo& photo, const Region& region) {
  std::vector<float> inside;
  inside.reserve(image.usable.values.size());
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const Vec2 at_px = image.to_photo({static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F});
      inside.push_back(region.holds(1.0 * at_px.x / photo.width, 1.0 * at_px.y / photo.height)
                           ? image.usable.nearest(x, y)
                           : 0);
    }
  }
  return inside;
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

PhotoView cast_photo(const Landscape& land, const Photo& photo, PlacedCamera view,
                     const MeasureOptions& options, Canopy canopy, const Backend& backend, Report& report,
                     int longest_side_px) {
  constexpr std::size_t fewest_pixels = 300;
  const std::launch beside = backend.threads > 1 ? std::launch::async : std::launch::deferred;
  auto overview = std::async(beside, [&] { return std::pair(is_monochrome(photo), find_furniture(photo)); });
  const WorkingImage image(photo, spanned_region(options), longest_side_px, backend.threads);
  if (std::min(image.width(), image.height()) < 16)
    throw InputError("the region is under 16 pixels wide or high; widen `region`, or use a larger photo");
  view.pose = image.crop(view.pose);
  const CastView cast = cast_view(land, view, options.start.reach, canopy, backend, report);
  const auto [monochrome, furniture] = overview.get();
  PhotoView seen{image, cast, monochrome};

  Plane<float> distances_m(image.width(), image.height());
  distances_m.values = seen.cast.distance_m.read();

  if (!furniture.note.empty()) report.note(furniture.note);
  seen.usable = pixels_inside(image, photo, clear_part(options.region, furniture.clear));
  const std::vector<float>& usable = seen.usable;
  for (int pixel = 0; pixel < std::ssize(usable); ++pixel) {
    if (usable[pixel] > 0 && clear_of_silhouettes(distances_m, pixel % image.width(), pixel / image.width()))
      (distances_m.values[pixel] < infinity ? seen.ground_pixels : seen.sky_pixels).push_back(pixel);
  }
  if (seen.ground_pixels.size() < fewest_pixels)
    throw InputError(
        "the region shows too little known ground to measure; check `region`, `mask` and the fit's overlay");
  for (const NamedBox& box : options.boxes) {
    seen.boxes.push_back({box.name, pixels_inside(image, photo, box.region)});
    if (std::ranges::max(seen.boxes.back().inside) == 0)
      throw InputError(
          fmt::format("the box '{}' holds no usable pixel; enlarge it, or check `mask`", box.name));
  }
  return seen;
}

}  // namespace firn
