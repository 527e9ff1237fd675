#include "cuda/light/film.hpp"
#include "cuda/maps/drape.hpp"
#include "cuda/maps/ringed_ground.cuh"

namespace firn::FIRN_TARGET {
namespace {

/// A neighbouring ray meets the ground's tangent plane at t (Δ − d (n·Δ) / (n·d)) from this one's hit, where
/// Δ is the difference of their directions d (Igehy 1999).
struct PixelProjector {
  RingedGround ground;
  CameraModel camera;
  View<const float> distance_m;
  MappingView map_px;
  float ray_px;
  View<ImagePatch> patches;

  FIRN_KERNEL void operator()(int pixel) const {
    constexpr float least_facing = 0.01F;
    patches[pixel] = {};
    if (!(distance_m[pixel] < infinity)) return;
    const Vec2 at_px = camera.centre_of(pixel);
    const Vec3 ray = unit(camera.ray(at_px));
    const Vec2 offset_m = horizontal(ray) * distance_m[pixel];
    const Vec2 position_m = horizontal(camera.position_m) + offset_m;
    if (!(map_px.grid.inset(map_px.grid.to_cells(position_m)) >= 0)) return;
    const Ring& ring = ground.rings[ground.ring_at(length(offset_m))];
    const Vec3 normal =
        normal_of(gradient_in(ring, ground.height_m, offset_m, height_in(ring, ground.height_m, offset_m)));
    const float facing = smaller(-least_facing, dot(normal, ray));
    const MappedPoint on_map = mapped(map_px, position_m);
    const auto side_px = [&](Vec2 step_px) {
      const Vec3 turn = unit(camera.ray(at_px + step_px)) - ray;
      const Vec3 side_m = (turn - ray * (dot(normal, turn) / facing)) * (distance_m[pixel] * ray_px);
      return on_map.per_x * side_m.x + on_map.per_y * side_m.y;
    };
    patches[pixel] = {on_map.value, side_px({1, 0}), side_px({0, 1})};
  }
};

struct DrapeAdder {
  View<const Rgba> colours;
  View<const Appearance> looks;
  View<const Rgb> relief;
  float share;
  View<Rgb> means;
  View<float> coverage;

  FIRN_KERNEL void operator()(int pixel) const {
    constexpr float brightest_relief = 0.72F;
    const Rgba code = colours[pixel];
    if (code.alpha == 0) return;
    Rgb colour = linear_of_codes(code.red, code.green, code.blue);
    if (looks.size() > 0) colour = radiance_of(looks[pixel], colour, looks[pixel].direct);
    if (relief.size() > 0) colour = colour * sqrtf(relief[pixel].y / brightest_relief);
    const float weight = share * static_cast<float>(code.alpha) / 255;
    coverage[pixel] += weight;
    means[pixel] = mix(means[pixel], colour, weight / coverage[pixel]);
  }
};

struct PixelBlender {
  View<const Pixel> over;
  View<const float> coverage;
  View<Pixel> picture;

  FIRN_KERNEL void operator()(int pixel) const {
    const auto blended = [&](std::uint8_t under, std::uint8_t top) {
      return static_cast<std::uint8_t>(mix<float>(under, top, saturate(coverage[pixel])) + 0.499F);
    };
    const Pixel base = picture[pixel];
    picture[pixel] = {blended(base.red, over[pixel].red), blended(base.green, over[pixel].green),
                      blended(base.blue, over[pixel].blue)};
  }
};

}  // namespace

Buffer<ImagePatch> project_pixels(const Backend& backend, const RingedTerrain& ground,
                                  const CameraModel& camera, const Buffer<float>& distance_m,
                                  const Mapping& map_px, float ray_px) {
  const Buffer<Ring> rings(backend, rings_around(ground, camera.position_m));
  Buffer<ImagePatch> patches(backend, camera.pixels());
  launch(backend, "project pixels", camera.pixels(),
         PixelProjector{{rings, ground.terrain.height_m}, camera, distance_m, map_px, ray_px, patches});
  return patches;
}

void add_to_drape(const Backend& backend, const Buffer<Rgba>& colours, const DrapeLight& light, float share,
                  DrapedLayer& layer) {
  if (layer.coverage.size() == 0)
    layer = {filled(backend, colours.size(), Rgb{}), filled(backend, colours.size(), 0.0F)};
  launch(backend, "add to drape", colours.size(),
         DrapeAdder{colours, light.looks, light.relief, share, layer.colours, layer.coverage});
}

void blend_over(const Backend& backend, const Buffer<Pixel>& over, const Buffer<float>& coverage,
                Buffer<Pixel>& picture) {
  launch(backend, "blend over", picture.size(), PixelBlender{over, coverage, picture});
}

}  // namespace firn::FIRN_TARGET
