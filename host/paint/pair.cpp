#include "host/paint/pair.hpp"

#include "firn/errors.hpp"

namespace firn {

Scene shaped_like(Scene scene, const Photo& photo) {
  if (scene.view.size) require_shape_of(photo, *scene.view.size);
  const int width = std::min(photo.width, default_size(scene).width);
  scene.view.size = scene.view.size.value_or(
      Size{width, std::max(1, static_cast<int>(std::lround(1.0 * width * photo.height / photo.width)))});
  return scene;
}

Pair pair_with(const Photo& photo, const Rendering& rendering, const Region& region, const Backend& backend) {
  const Image& picture = rendering.image;
  const Plate plate(photo, Size{picture.width, picture.height});
  const Image left = image_of(plate, backend);
  const std::vector<float> distance_m = rendering.distance_m.read();
  std::vector<float> counted = plate.usable.values;
  Pair pair{{2 * picture.width, picture.height}};
  for (int y = 0; y < picture.height; ++y) {
    const int first = y * picture.width;
    for (const Image* side : {&left, &picture})
      pair.image.pixels.insert(pair.image.pixels.end(), side->pixels.begin() + first,
                               side->pixels.begin() + first + picture.width);
    for (int x = 0; x < picture.width; ++x) {
      if (!(distance_m[first + x] < infinity) ||
          !region.holds((x + 0.5) / picture.width, (y + 0.5) / picture.height))
        counted[first + x] = 0;
    }
  }
  pair.likeness = compare_colours(plate.lab.values, colours_of(picture), counted, is_monochrome(photo));
  if (pair.likeness.pixels == 0)
    throw InputError("the region holds no ground to compare; check --region and --mask");
  return pair;
}

}  // namespace firn
