// The shared-horizon cast. Conservative bounds tell each ray where it may first meet ground; from there it
// crosses the cells on its own track and solves for the hit, so the bounds affect only the speed.
#include "cuda/cast/cast.hpp"
#include "cuda/cast/horizon_bounds.cuh"
#include "cuda/cast/packet.cuh"
#include "cuda/core/algorithms.hpp"
#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {
namespace {

/// Items are runs of a packet's pixels along a row.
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

  /// Where each ray is in the table of bounds.
  struct Bookmarks {
    Packet::Lanes<float> rise;
    Packet::Lanes<int> wedge, bin, segment;
  };

  FIRN_KERNEL void aim(int left, int row, Packet& rays, Bookmarks& marks) const {
    FIRN_UNROLL
    for (int lane = 0; lane < Packet::lanes; ++lane) {
      const Vec3 direction = camera.ray({static_cast<float>(smaller(left + lane, camera.width - 1)) + 0.5F,
                                         static_cast<float>(row) + 0.5F});
      rays.step_x_m[lane] = direction.x;
      rays.step_y_m[lane] = direction.y;
      rays.climb[lane] = direction.z;
    }
    rays.eye_m = camera.position_m.z;
    FIRN_LANES
    for (int lane = 0; lane < Packet::lanes; ++lane) {
      // A ray along an axis, or straight down, leans by less than the rounding of any other.
      constexpr float least_step = 1e-9F;
      const float x = copysignf(larger(least_step, fabsf(rays.step_x_m[lane])), rays.step_x_m[lane]);
      const float y = copysignf(larger(least_step, fabsf(rays.step_y_m[lane])), rays.step_y_m[lane]);
      rays.step_x_m[lane] = x;
      rays.step_y_m[lane] = y;
      rays.level[lane] = sqrtf(x * x + y * y);
      rays.t_per_m[lane] = 1 / rays.level[lane];
      rays.lift[lane] = (x * x + y * y) * drop_per_m2;
      rays.t[lane] = 0;
      marks.rise[lane] = rise_of(rays.climb[lane], rays.level[lane]);
      marks.wedge[lane] = turns.holding(turn_of(x * ahead.y - y * ahead.x, x * ahead.x + y * ahead.y));
      marks.bin[lane] = rises.holding(marks.rise[lane]);
    }
    FIRN_UNROLL
    for (int lane = 0; lane < Packet::lanes; ++lane) {
      marks.segment[lane] = starts[marks.bin[lane] * turns.count + marks.wedge[lane]];
      rays.state[lane] = marks.segment[lane] < segments.size() ? Packet::walking : Packet::done;
    }
  }

  /// Takes each walking ray through a few cells, from the start of its segment at the earliest.
  FIRN_KERNEL void walk(Packet& rays, const Bookmarks& marks) const {
    constexpr int cells_between_bounds = 10;
    FIRN_UNROLL
    for (int lane = 0; lane < Packet::lanes; ++lane) {
      const Segment segment = segments[smaller(marks.segment[lane], segments.size() - 1)];
      if (rays.state[lane] == Packet::walking)
        rays.t[lane] = larger(rays.t[lane], segment.inner_m * rays.t_per_m[lane]);
      rays.enter(lane, rings[segment.ring]);
    }
    rays.find_cells();
    for (int crossed = 0; crossed < cells_between_bounds && rays.cross_cell(height_m);) ++crossed;
  }

  /// Moves a ray that is still walking to its next segment that may hold ground.
  FIRN_KERNEL void skip_ahead(int lane, Packet& rays, Bookmarks& marks) const {
    int segment = marks.segment[lane];
    while (segment < segments.size() && segments[segment].outer_m * rays.t_per_m[lane] <= rays.t[lane])
      ++segment;
    marks.segment[lane] = bounds.next_reaching(marks.wedge[lane], segment, marks.rise[lane]);
    if (marks.segment[lane] == segments.size()) rays.state[lane] = Packet::done;
  }

  /// A ray that turns up under the surface has hit a step between two rings, unless it came from the unknown.
  [[nodiscard]] FIRN_KERNEL bool came_over_known_ground(const Packet& rays, int lane, int ring) const {
    const float before_m = rays.t[lane] * rays.level[lane] - 0.02F * rings[ring].grid.cell_m;
    if (before_m < near_m) return false;
    const Ring& there = rings[ring > 0 && before_m < rings[ring - 1].outer_m ? ring - 1 : ring];
    const Vec2 cells = there.camera_cells + Vec2{rays.step_x_m[lane], rays.step_y_m[lane]} *
                                                (before_m * rays.t_per_m[lane] * there.cells_per_m);
    return is_known(spot_at(there.grid, cells).read_or_unknown(height_m));
  }

  FIRN_KERNEL void record(int left, int row, const Packet& rays, const Bookmarks& marks) const {
    Packet::Lanes<float> found_m;
    FIRN_LANES
    for (int lane = 0; lane < Packet::lanes; ++lane) {
      const float climb = rays.climb[lane];
      const bool sinks_below_sea_level =
          square(smaller(climb, -1e-12F)) > larger(1e-20F, 4 * rays.lift[lane] * rays.eye_m);
      const float along_m = rays.t[lane] * sqrtf(square(rays.level[lane]) + square(climb));
      found_m[lane] =
          pick(rays.state[lane] != Packet::done, along_m, pick(sinks_below_sea_level, unknown, infinity));
    }
    FIRN_UNROLL
    for (int lane = 0; lane < Packet::lanes; ++lane) {
      if (left + lane >= camera.width) break;
      const bool lost = rays.state[lane] == Packet::underground &&
                        !came_over_known_ground(rays, lane, segments[marks.segment[lane]].ring);
      distance_m[row * camera.width + left + lane] = lost ? unknown : found_m[lane];
    }
  }

  FIRN_KERNEL static bool any_walking(const Packet& rays) {
    int count = 0;
    for (const int state : rays.state) count += state == Packet::walking ? 1 : 0;
    return count > 0;
  }

  FIRN_KERNEL void operator()(int item) const {
    const int packets_per_row = divide_up(camera.width, Packet::lanes);
    const int row = item / packets_per_row;
    const int left = item % packets_per_row * Packet::lanes;
    Packet rays;
    Bookmarks marks;
    aim(left, row, rays, marks);
    while (any_walking(rays)) {
      walk(rays, marks);
      FIRN_UNROLL
      for (int lane = 0; lane < Packet::lanes; ++lane) {
        if (rays.state[lane] == Packet::walking) skip_ahead(lane, rays, marks);
      }
    }
    record(left, row, rays, marks);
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
  launch(backend, "cast pixels", divide_up(camera.width, Packet::lanes) * camera.height,
         PixelCaster{camera, height_m, rings, segments, bounds, starts, fan.ahead, fan.turns, fan.rises,
                     ground.near_m, drop, distance_m});
  return distance_m;
}

}  // namespace firn::FIRN_TARGET
