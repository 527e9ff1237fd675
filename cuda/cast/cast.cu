// The shared-horizon cast. Conservative bounds, and the pixel below, tell each ray where it may first meet
// ground. They affect only the speed: every ray solves for its own hit.
#include "cuda/cast/cast.hpp"
#include "cuda/cast/strip_caster.cuh"

namespace firn::FIRN_TARGET {

Buffer<float> cast_distances(const Backend& backend, const RingedTerrain& ground, const Camera& camera) {
  const Fan fan = plan_fan(ground, camera);
  const Buffer<Ring> rings(backend, fan.rings);
  const Buffer<Wedge> wedges(backend, fan.wedges);
  const Buffer<Segment> segments(backend, fan.segments);
  const Buffer<float>& height_m = ground.terrain.height_m;
  const float drop = drop_per_m2(ground.refraction);

  Buffer<float> segment_bounds(backend, 2 * fan.wedges.size() * fan.segments.size());
  launch(backend, "bound segments", segment_bounds.size() / 2,
         SegmentBounder{height_m, rings, wedges, segments, camera.position_m.z, drop,
                        fan.steepest_shared / std::numbers::sqrt2_v<float>, segment_bounds});
  Buffer<float> block_bounds(backend, segment_bounds.size() / Fan::segments_per_block);
  launch(backend, "bound blocks", block_bounds.size(), BlockBounder{segment_bounds, block_bounds});

  const HorizonBounds bounds{segment_bounds, block_bounds, segments.size()};
  Buffer<float> starts_m(backend, 2 * fan.wedges.size() * fan.rises.count);
  launch(backend, "find starts", 2 * wedges.size() * divide_up(fan.rises.count, StartFinder::bins_per_run),
         StartFinder{bounds, segments, wedges.size(), fan.rises, starts_m});

  Buffer<float> distance_m(backend, camera.pixels());
  launch(backend, "cast strips", camera.width * divide_up(camera.height, StripCaster::rows_per_strip),
         StripCaster{camera, height_m, rings, segments, bounds, starts_m, fan.ahead, fan.turns, fan.rises,
                     ground.near_m, drop, distance_m});
  return distance_m;
}

}  // namespace firn::FIRN_TARGET
