#include "cuda/cast/fan.hpp"
#include "cuda/core/kernel.cuh"
#include "cuda/fit/silhouettes.hpp"

namespace firn::FIRN_TARGET {
namespace {

/// A ray's crossings of the grid's columns, or of its rows.
struct Crossings {
  float next_m;
  float spacing_m;
  float aside_cells;  ///< the eye's position along these lines
  float aside_per_m;
  int line;
  int line_step;
  int lines;
  int line_stride;
  int nodes;
  int node_stride;
};

/// Items are bearings.
struct SilhouetteSweeper {
  View<const float> height_m;
  View<const Ring> rings;
  Sweep sweep;
  Vec2 off_centre_m;
  float near_m;
  float drop;
  View<Crest> crests;

  /// `toward` and `aside` hold the eye's position in cells and the ray's cells for each metre, on each axis.
  FIRN_KERNEL static Crossings start(Vec2 toward, Vec2 aside, float from_m, int lines, int line_stride,
                                     int nodes, int node_stride) {
    const float rate = copysignf(larger(1e-12F, fabsf(toward.y)), toward.y);
    const int line = floor_to_int(toward.x + rate * from_m) + (rate > 0 ? 1 : 0);
    return {(static_cast<float>(line) - toward.x) / rate,
            1 / fabsf(rate),
            aside.x,
            aside.y,
            line,
            rate > 0 ? 1 : -1,
            lines,
            line_stride,
            nodes,
            node_stride};
  }

  /// The height at the next crossing, which it then passes.
  FIRN_KERNEL float cross(Crossings& at, int first) const {
    const float along = at.aside_cells + at.aside_per_m * at.next_m;
    const int node = floor_to_int(along);
    float ground_m = unknown;
    if (at.line >= 0 && at.line < at.lines && node >= 0 && node < at.nodes - 1) {
      const int index = first + at.line * at.line_stride + node * at.node_stride;
      ground_m = mix(height_m[index], height_m[index + at.node_stride], along - static_cast<float>(node));
    }
    at.line += at.line_step;
    at.next_m += at.spacing_m;
    return ground_m;
  }

  FIRN_KERNEL void operator()(int bearing) const {
    const int first = bearing * crests_per_bearing;
    for (int rank = 0; rank < crests_per_bearing; ++rank) crests[first + rank] = {};
    const Vec2 ahead = bearing_vector(sweep.bearing_rad(bearing));
    const float outward_m = dot(off_centre_m, ahead);
    float steepest = -infinity;
    float seen_m = unknown;
    float from_m = larger(near_m, 0.01F);
    for (int ring = 0; ring < rings.size(); ++ring) {
      const Ring& here = rings[ring];
      const Grid& grid = here.grid;
      const float clearance_m2 = square(here.outer_m) - dot(off_centre_m, off_centre_m);
      if (clearance_m2 <= 0) continue;
      const float to_m = sqrtf(square(outward_m) + clearance_m2) - outward_m;
      const Vec2 x{here.camera_cells.x, ahead.x * here.cells_per_m};
      const Vec2 y{here.camera_cells.y, ahead.y * here.cells_per_m};
      Crossings columns = start(x, y, from_m, grid.columns, 1, grid.rows, grid.columns);
      Crossings rows = start(y, x, from_m, grid.rows, grid.columns, grid.columns, 1);
      for (;;) {
        const float distance_m = smaller(columns.next_m, rows.next_m);
        if (distance_m >= to_m) break;
        const float ground_m =
            columns.next_m < rows.next_m ? cross(columns, grid.first) : cross(rows, grid.first);
        const float up_m = ground_m - sweep.eye_m.z - square(distance_m) * drop;
        if (!(up_m > steepest * distance_m)) continue;
        if (distance_m > silhouette_jump * seen_m) {
          for (int rank = crests_per_bearing - 1; rank > 1; --rank)
            crests[first + rank] = crests[first + rank - 1];
          crests[first + 1] = {atanf(steepest), seen_m};
        }
        steepest = up_m / distance_m;
        seen_m = distance_m;
      }
      from_m = larger(from_m, to_m);
    }
    const float sea_horizon = -2 * sqrtf(larger(0.0F, drop * sweep.eye_m.z));
    crests[first] = {atanf(larger(steepest, sea_horizon)), steepest > sea_horizon ? seen_m : unknown};
  }
};

}  // namespace

Buffer<Crest> sweep_silhouettes(const Backend& backend, const RingedTerrain& ground, Vec2 centre_m,
                                const Sweep& sweep) {
  const Buffer<Ring> rings(backend, rings_around(ground, sweep.eye_m));
  Buffer<Crest> crests(backend, static_cast<std::size_t>(sweep.bearings) * crests_per_bearing);
  launch(backend, "sweep silhouettes", sweep.bearings,
         SilhouetteSweeper{ground.terrain.height_m, rings, sweep, horizontal(sweep.eye_m) - centre_m,
                           ground.near_m, drop_per_m2(ground.refraction), crests});
  return crests;
}

}  // namespace firn::FIRN_TARGET
