// Casts a strip of pixels from the bottom up. A ray starts where the one below it met the ground, unless
// rough ground before that could reach it. From there it crosses the cells on its own track and solves for
// its hit.
#pragma once

#include "cuda/cast/horizon_bounds.cuh"
#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {

/// At parameter t a ray has gone `level` × t over the ground, and is at eye + climb t + lift t² above the
/// datum: the earth's curvature is moved from the ground to the ray.
struct Ray {
  /// A ray along an axis, or straight down, leans by less than the rounding of any other.
  static constexpr float least_step = 1e-9F;

  Vec2 step_m;
  float level;
  float t_per_m;
  float climb;
  float lift;
  float rise;
  int wedge;
};

/// Items are columns within strips of rows.
struct StripCaster {
  static constexpr int most_rows_per_strip = 64;
  static constexpr int cells_between_bounds = 10;
  enum State : std::uint8_t { walking, hit, underground };

  CameraModel camera;
  View<const float> height_m;
  View<const Ring> rings;
  View<const Segment> segments;
  HorizonBounds bounds;
  View<const float> starts_m;
  Vec2 ahead;
  Steps turns;
  Steps rises;
  float near_m;
  float drop_per_m2;
  int rows_per_strip;
  View<float> distance_m;

  [[nodiscard]] FIRN_KERNEL Ray aim(int column, int row) const {
    return aim({static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F});
  }

  [[nodiscard]] FIRN_KERNEL Ray aim(Vec2 at_px) const {
    const Vec3 direction = camera.ray(at_px);
    const float x = copysignf(larger(Ray::least_step, fabsf(direction.x)), direction.x);
    const float y = copysignf(larger(Ray::least_step, fabsf(direction.y)), direction.y);
    const float level = sqrtf(x * x + y * y);
    return {{x, y},
            level,
            1 / level,
            direction.z,
            (x * x + y * y) * drop_per_m2,
            rise_of(direction.z, level),
            turns.holding(turn_of(x * ahead.y - y * ahead.x, x * ahead.x + y * ahead.y))};
  }

  /// The number of rings if it is past them all.
  [[nodiscard]] FIRN_KERNEL int ring_at(float range_m, int guess) const {
    while (guess > 0 && range_m < rings[guess - 1].outer_m) --guess;
    while (guess < rings.size() && range_m >= rings[guess].outer_m) ++guess;
    return guess;
  }

  /// Takes a ray through a few cells of one ring. Unless it is still walking, `t` is then where it stopped.
  FIRN_KERNEL State walk(const Ray& ray, const Ring& ring, float& t) const {
    const Grid& grid = ring.grid;
    const float end = ring.outer_m * ray.t_per_m;
    const Vec2 step = ray.step_m * ring.cells_per_m;
    const Vec2 from = ring.camera_cells + step * t;
    Vec2 cell{floorf(from.x), floorf(from.y)};
    const Vec2 t_per_cell = Vec2{1 / fabsf(ray.step_m.x), 1 / fabsf(ray.step_m.y)} * grid.cell_m;
    Vec2 exit{t + (step.x > 0 ? 1 - (from.x - cell.x) : from.x - cell.x) * t_per_cell.x,
              t + (step.y > 0 ? 1 - (from.y - cell.y) : from.y - cell.y) * t_per_cell.y};
    for (int crossed = 0; crossed < cells_between_bounds; ++crossed) {
      const bool sideways = exit.x < exit.y;
      const float leave = smaller(end, sideways ? exit.x : exit.y);
      if (grid.inset(cell + Vec2{0.5F, 0.5F}) > 0) {
        // Over a bilinear patch the clearance is c + b τ + a τ². An unknown corner fails both tests.
        const int index = grid.index(static_cast<int>(cell.x), static_cast<int>(cell.y));
        const Vec2 within = ring.camera_cells - cell + step * t;
        const float corner_m = height_m[index];
        const float along_x = height_m[index + 1] - corner_m;
        const float along_y = height_m[index + grid.columns] - corner_m;
        const float twist = height_m[index + grid.columns + 1] - corner_m - along_x - along_y;
        const float slope_x = along_x + twist * within.y;
        const float c = camera.position_m.z + t * (ray.climb + t * ray.lift) - corner_m - slope_x * within.x -
                        along_y * within.y;
        const float b =
            ray.climb + 2 * ray.lift * t - slope_x * step.x - (along_y + twist * within.x) * step.y;
        const float a = ray.lift - twist * step.x * step.y;
        if (c <= 0) return underground;
        // It is negative where the ray leaves the cell, or at a minimum before that.
        const float span = leave - t;
        if (c + span * (b + span * a) <= 0 || (b < 0 && 0 < b + (a + a) * span && 4 * a * c <= b * b)) {
          t += smaller(span, (c + c) / (sqrtf(larger(0.0F, b * b - 4 * a * c)) - b));
          return hit;
        }
      }
      t = leave;
      if (t >= end) break;
      cell = cell + (sideways ? Vec2{copysignf(1, step.x), 0} : Vec2{0, copysignf(1, step.y)});
      exit = exit + (sideways ? Vec2{t_per_cell.x, 0} : Vec2{0, t_per_cell.y});
    }
    return walking;
  }

  /// The range, from `range_m` on, at which a ray may next meet ground.
  [[nodiscard]] FIRN_KERNEL float skip_ahead(const Ring& ring, int wedge, float rise, float range_m) const {
    const int next = bounds.next_reaching(wedge, ring.first_segment + ring.segments.holding(range_m), rise);
    return next < segments.size() ? larger(range_m, segments[next].inner_m) : infinity;
  }

  /// A ray that turns up under the surface has hit a step between two rings, unless it came from the unknown.
  [[nodiscard]] FIRN_KERNEL bool came_over_known_ground(Vec2 step_per_m, float range_m, int ring) const {
    const float before_m = range_m - 0.02F * rings[ring].grid.cell_m;
    if (before_m < near_m) return false;
    const Ring& there = rings[ring_at(before_m, ring)];
    const Vec2 cells = there.camera_cells + step_per_m * (before_m * there.cells_per_m);
    return is_known(spot_at(there.grid, cells).read_or_unknown(height_m));
  }

  [[nodiscard]] FIRN_KERNEL float distance_past_all(const Ray& ray) const {
    const bool sinks_below_sea_level =
        square(smaller(ray.climb, -1e-12F)) > larger(1e-20F, 4 * ray.lift * camera.position_m.z);
    return sinks_below_sea_level ? unknown : infinity;
  }

  /// Returns the distance, and leaves in `range_m` how far the ray above may trust this one.
  FIRN_KERNEL float follow(const Ray& ray, float& range_m, int& ring) const {
    while ((ring = ring_at(range_m, ring)) < rings.size()) {
      float t = range_m * ray.t_per_m;
      const State state = walk(ray, rings[ring], t);
      if (state == walking) {
        const float outer_m = rings[ring].outer_m;
        range_m = skip_ahead(rings[ring], ray.wedge, ray.rise,
                             t >= outer_m * ray.t_per_m ? outer_m : t * ray.level);
        continue;
      }
      const bool lost =
          state == underground && !came_over_known_ground(ray.step_m * ray.t_per_m, t * ray.level, ring);
      range_m = state == hit ? t * ray.level : 0;
      return lost ? unknown : t * sqrtf(square(ray.level) + square(ray.climb));
    }
    return distance_past_all(ray);
  }

  FIRN_KERNEL void operator()(int item) const {
    const int column = item % camera.width;
    const int top = item / camera.width * rows_per_strip;
    float shared_m = 0;
    int ring = 0;
    for (int row = smaller(top + rows_per_strip, camera.height) - 1; row >= top; --row) {
      const Ray ray = aim(column, row);
      const int entry = 2 * (rises.holding(ray.rise) * turns.count + ray.wedge);
      const float rough_m = starts_m[entry + 1];
      float range_m = larger(starts_m[entry], smaller(shared_m, rough_m));
      distance_m[row * camera.width + column] = follow(ray, range_m, ring);
      shared_m = smaller(range_m, rough_m);
    }
  }
};
FIRN_TWIN(StripCaster);

/// Items are any points of the image.
struct PointCaster {
  StripCaster caster;
  View<const Vec2> at_px;

  FIRN_KERNEL void operator()(int item) const {
    caster.distance_m[item] = unknown;
    if (!caster.camera.holds(at_px[item])) return;
    const Ray ray = caster.aim(at_px[item]);
    float range_m = caster.starts_m[2 * (caster.rises.holding(ray.rise) * caster.turns.count + ray.wedge)];
    int ring = 0;
    caster.distance_m[item] = caster.follow(ray, range_m, ring);
  }
};
FIRN_TWIN(PointCaster);

}  // namespace firn::FIRN_TARGET
