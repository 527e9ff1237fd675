// The shared-horizon cast. Conservative bounds, and the pixel below, tell each ray where it may first meet
// ground. They affect only the speed: every ray solves for its own hit.
#include "cuda/cast/cast.hpp"
#include "cuda/cast/strip_caster.cuh"
#include "cuda/core/batch.cuh"

namespace firn::FIRN_TARGET {
namespace {

/// How a cast is divided among threads. Longer threads share more work, and a GPU needs more of them.
struct Grain {
  int fewest_wedges = 1;
  int bins_per_run = 64;
  int rows_per_strip = StripCaster::most_rows_per_strip;
};

Grain grain_for(const Backend& backend, const CameraModel& camera) {
  constexpr int enough_threads = 65'536;
  if (!backend.gpu_shaped) return {};
  return {128, clamped(camera.height / 256, 1, 4), clamped(camera.pixels() / enough_threads, 1, 16)};
}

/// Collects the four launches of each shot, and keeps their tables until they have run.
class Casts {
 public:
  explicit Casts(const Backend& backend) : backend_(backend), upload_(backend) {}

  void add(const RingedTerrain& ground, const CameraModel& camera, const Buffer<float>& distance_m) {
    const StripCaster caster = prepare(ground, camera, distance_m);
    strip_casters_.add(camera.width * divide_up(camera.height, caster.rows_per_strip), caster);
  }

  /// Adds only the launches that fill the caster's tables.
  StripCaster prepare(const RingedTerrain& ground, const CameraModel& camera, Buffer<float> distance_m) {
    const Grain grain = grain_for(backend_, camera);
    const Fan fan = plan_fan(ground, camera, grain.fewest_wedges);
    const std::size_t bound_count = 2 * fan.wedges.size() * fan.segments.size();
    Tables& own = tables_.emplace_back(Tables{upload_.add(fan.rings),
                                              upload_.add(fan.wedges),
                                              upload_.add(fan.segments),
                                              {backend_, bound_count},
                                              {backend_, bound_count / Fan::segments_per_block},
                                              {backend_, 2 * fan.wedges.size() * fan.rises.count}});
    const Buffer<float>& height_m = ground.terrain.height_m;
    const float drop = drop_per_m2(ground.refraction);
    const HorizonBounds bounds{own.segment_bounds, own.block_bounds, own.segments.size()};
    segment_bounders_.add(own.segment_bounds.size() / 2,
                          {height_m, own.rings, own.wedges, own.segments, camera.position_m.z, drop,
                           fan.steepest_shared / std::numbers::sqrt2_v<float>, own.segment_bounds});
    block_bounders_.add(own.block_bounds.size(), {own.segment_bounds, own.block_bounds});
    start_finders_.add(
        2 * own.wedges.size() * divide_up(fan.rises.count, grain.bins_per_run),
        {bounds, own.segments, own.wedges.size(), fan.rises, grain.bins_per_run, own.starts_m});
    return {camera,    height_m,  own.rings, own.segments,  bounds, own.starts_m,
            fan.ahead, fan.turns, fan.rises, ground.near_m, drop,   grain.rows_per_strip,
            distance_m};
  }

  void run() {
    run_in_turn(backend_, upload_, segment_bounders_, block_bounders_, start_finders_, strip_casters_);
  }

 private:
  struct Tables {
    Buffer<Ring> rings;
    Buffer<Wedge> wedges;
    Buffer<Segment> segments;
    Buffer<float> segment_bounds;
    Buffer<float> block_bounds;
    Buffer<float> starts_m;
  };

  Backend backend_;
  Upload upload_;
  std::vector<Tables> tables_;
  Batch<SegmentBounder> segment_bounders_{"bound segments"};
  Batch<BlockBounder> block_bounders_{"bound blocks"};
  Batch<StartFinder> start_finders_{"find starts"};
  Batch<StripCaster> strip_casters_{"cast strips"};
};

}  // namespace

Buffer<float> cast_shots(const Backend& backend, const std::vector<Shot>& shots) {
  std::size_t pixels = 0;
  for (const Shot& shot : shots) pixels += shot.camera.pixels();
  const Buffer<float> distance_m(backend, pixels);
  Casts casts(backend);
  for (int first = 0; const Shot& shot : shots) {
    casts.add(*shot.ground, shot.camera, distance_m.slice(first, shot.camera.pixels()));
    first += shot.camera.pixels();
  }
  casts.run();
  return distance_m;
}

Buffer<float> cast_points(const Backend& backend, const RingedTerrain& ground, const CameraModel& camera,
                          const Buffer<Vec2>& at_px) {
  const Buffer<float> distance_m(backend, at_px.size());
  Casts casts(backend);
  const StripCaster caster = casts.prepare(ground, camera, distance_m);
  casts.run();
  launch(backend, "cast points", at_px.size(), PointCaster{caster, at_px});
  return distance_m;
}

Buffer<float> cast_distances(const Backend& backend, const RingedTerrain& ground, const CameraModel& camera) {
  return firn::cast_shots(backend, {{&ground, camera}});
}

}  // namespace firn::FIRN_TARGET
