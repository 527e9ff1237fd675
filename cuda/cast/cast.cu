// The shared-horizon cast. Conservative bounds tell each ray where it may first meet ground; from there it
// crosses the cells on its own track and solves for the hit, so the bounds affect only the speed.
#include "cuda/cast/cast.hpp"
#include "cuda/cast/horizon_bounds.cuh"
#include "cuda/core/algorithms.hpp"
#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {
namespace {

/// At parameter t a ray has gone `level` × t over the ground, and is at start_m + climb t + lift t² above
/// the datum: the earth's curvature is moved from the ground to the ray.
struct Ray {
  Vec2 step_m;
  float level;
  float start_m;
  float climb;
  float lift;

  [[nodiscard]] FIRN_KERNEL float height_m(float t) const { return start_m + t * (climb + t * lift); }
};

enum class Outcome : std::uint8_t { clear, hit, underground };

struct PixelCaster {
  Camera camera;
  View<const float> height_m;
  View<const Ring> rings;
  View<const Segment> segments;
  HorizonBounds bounds;
  View<const int> starts;
  Vec2 ahead;
  Steps turns;
  Steps rises;
  float near_m;
  float drop_per_m2;
  View<float> distance_m;

  /// Follows the ray from t through a few cells of one ring, and leaves t where it stopped.
  FIRN_KERNEL Outcome cross_cells(const Ray& ray, const Ring& ring, float end, float& t) const {
    constexpr int cells_between_bounds = 10;
    const Grid& grid = ring.grid;
    const Vec2 step = ray.step_m * ring.cells_per_m;
    const Vec2 t_per_cell{1 / fabsf(step.x), 1 / fabsf(step.y)};
    const Vec2 start = ring.camera_cells + step * t;
    int column = floor_to_int(start.x);
    int row = floor_to_int(start.y);
    const int column_step = step.x > 0 ? 1 : -1;
    const int row_step = step.y > 0 ? 1 : -1;
    Vec2 within = start - Vec2{static_cast<float>(column), static_cast<float>(row)};
    Vec2 exit{t + (step.x > 0 ? 1 - within.x : within.x) * t_per_cell.x,
              t + (step.y > 0 ? 1 - within.y : within.y) * t_per_cell.y};
    for (int crossed = 0; crossed < cells_between_bounds && t < end; ++crossed) {
      const float leave = smaller(end, smaller(exit.x, exit.y));
      if (static_cast<unsigned>(column) < static_cast<unsigned>(grid.columns - 1) &&
          static_cast<unsigned>(row) < static_cast<unsigned>(grid.rows - 1)) {
        // Over a bilinear patch the clearance is c + b τ + a τ². An unknown corner fails both tests.
        const int index = grid.index(column, row);
        const float corner_m = height_m[index];
        const float along_x = height_m[index + 1] - corner_m;
        const float along_y = height_m[index + grid.columns] - corner_m;
        const float twist = height_m[index + grid.columns + 1] - corner_m - along_x - along_y;
        const float slope_x = along_x + twist * within.y;
        const float c = ray.height_m(t) - corner_m - slope_x * within.x - along_y * within.y;
        const float b =
            ray.climb + 2 * ray.lift * t - slope_x * step.x - (along_y + twist * within.x) * step.y;
        const float a = ray.lift - twist * step.x * step.y;
        if (c <= 0) return Outcome::underground;
        const float closing = sqrtf(b * b - 4 * a * c) - b;  // the first root is 2c / closing
        if (2 * c <= (leave - t) * closing) {
          t += 2 * c / closing;
          return Outcome::hit;
        }
      }
      const bool sideways = exit.x < exit.y;
      column += sideways ? column_step : 0;
      row += sideways ? 0 : row_step;
      exit = {sideways ? exit.x + t_per_cell.x : exit.x, sideways ? exit.y : exit.y + t_per_cell.y};
      t = leave;
      within = ring.camera_cells - Vec2{static_cast<float>(column), static_cast<float>(row)} + step * t;
    }
    return Outcome::clear;
  }

  /// A ray that turns up under the surface has hit a step between two rings, unless it came from the unknown.
  [[nodiscard]] FIRN_KERNEL bool came_over_known_ground(const Ray& ray, int ring, float t) const {
    const float before_m = t * ray.level - 0.02F * rings[ring].grid.cell_m;
    if (before_m < near_m) return false;
    const Ring& there = rings[ring > 0 && before_m < rings[ring - 1].outer_m ? ring - 1 : ring];
    const Vec2 cells = there.camera_cells + ray.step_m * (before_m / ray.level * there.cells_per_m);
    return is_known(spot_at(there.grid, cells).read_or_unknown(height_m));
  }

  [[nodiscard]] FIRN_KERNEL float cast(Vec3 direction) const {
    // A ray along an axis, or straight down, leans by less than the rounding of any other.
    constexpr float least_step = 1e-9F;
    const Vec2 step_m{copysignf(larger(least_step, fabsf(direction.x)), direction.x),
                      copysignf(larger(least_step, fabsf(direction.y)), direction.y)};
    const float level_squared = dot(step_m, step_m);
    const Ray ray{step_m, sqrtf(level_squared), camera.position_m.z, direction.z,
                  level_squared * drop_per_m2};
    const float rise = rise_of(ray.climb, ray.level);
    const int wedge = turns.holding(turn_of(step_m.x * ahead.y - step_m.y * ahead.x, dot(step_m, ahead)));
    int segment = starts[rises.holding(rise) * turns.count + wedge];
    const float t_per_m = 1 / ray.level;
    float t = 0;
    while (segment < segments.size()) {
      const int ring = segments[segment].ring;
      t = larger(t, segments[segment].inner_m * t_per_m);
      const Outcome outcome = cross_cells(ray, rings[ring], rings[ring].outer_m * t_per_m, t);
      if (outcome == Outcome::underground && !came_over_known_ground(ray, ring, t)) return unknown;
      if (outcome != Outcome::clear) return t * sqrtf(level_squared + square(ray.climb));
      while (segment < segments.size() && segments[segment].outer_m * t_per_m <= t) ++segment;
      segment = bounds.next_reaching(wedge, segment, rise);
    }
    const bool sinks_below_sea_level = ray.climb < 0 && square(ray.climb) > 4 * ray.lift * ray.start_m;
    return sinks_below_sea_level ? unknown : infinity;
  }

  FIRN_KERNEL void operator()(int pixel) const {
    distance_m[pixel] = cast(camera.ray(camera.centre_of(pixel)));
  }
};

}  // namespace

Buffer<float> cast_distances(const Backend& backend, const RingedTerrain& ground, const Camera& camera) {
  const Fan fan = plan_fan(ground, camera);
  const Buffer<Ring> rings(backend, fan.rings);
  const Buffer<Wedge> wedges(backend, fan.wedges);
  const Buffer<Segment> segments(backend, fan.segments);
  const Buffer<float>& height_m = ground.terrain.height_m;
  const float drop = drop_per_m2(ground.refraction);

  Buffer<float> segment_bounds(backend, fan.wedges.size() * fan.segments.size());
  launch(backend, "bound segments", segment_bounds.size(),
         SegmentBounder{height_m, rings, wedges, segments, camera.position_m.z, drop, segment_bounds});
  Buffer<float> block_bounds(backend, segment_bounds.size() / Fan::segments_per_block);
  launch(backend, "bound blocks", block_bounds.size(), BlockBounder{segment_bounds, block_bounds});
  const Buffer<float> running_horizon =
      running_maximum(backend, block_bounds, segments.size() / Fan::segments_per_block);

  const HorizonBounds bounds{segment_bounds, block_bounds, segments.size()};
  Buffer<int> starts(backend, fan.wedges.size() * fan.rises.count);
  launch(backend, "find starts", wedges.size() * divide_up(fan.rises.count, StartFinder::bins_per_run),
         StartFinder{bounds, running_horizon, wedges.size(), fan.rises, starts});

  Buffer<float> distance_m(backend, camera.pixels());
  launch(backend, "cast pixels", camera.pixels(),
         PixelCaster{camera, height_m, rings, segments, bounds, starts, fan.ahead, fan.turns, fan.rises,
                     ground.near_m, drop, distance_m});
  return distance_m;
}

}  // namespace firn::FIRN_TARGET
