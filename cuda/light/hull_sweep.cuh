// Horizons towards one bearing in linear time (after Dozier 1981). Parallel lines cross a grid, one cell
// apart. Walking away from the bearing, a point's horizon is its neighbour on the upper convex hull of the
// points behind it. Subtracting s²/2R' from the heights, s the distance along the line, makes that exact on a
// curved earth. A cell takes the mean of the two lines beside it.
#pragma once

#include "cuda/light/horizon.hpp"
#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {

/// Lines advance one node along the major axis at each step, and `drift` nodes along the minor one.
struct SweepLines {
  Grid grid;
  Vec2 bearing;
  bool along_x;
  bool backwards;
  int steps;
  int minor_nodes;
  float drift;
  float step_m;
  int first_line;
  int count;

  SweepLines(const Grid& swept, float bearing_rad)
      : grid(swept), bearing(bearing_vector(bearing_rad)), along_x(fabsf(bearing.x) > fabsf(bearing.y)) {
    const float major = along_x ? bearing.x : bearing.y;
    backwards = major > 0;
    steps = along_x ? grid.columns : grid.rows;
    minor_nodes = along_x ? grid.rows : grid.columns;
    drift = -(along_x ? bearing.y : bearing.x) / fabsf(major);
    if (fabsf(drift - roundf(drift)) < 1e-5F) drift = roundf(drift);  // axes and diagonals stay on the nodes
    step_m = grid.cell_m / fabsf(major);
    const int whole_drift = floor_to_int(shift(steps - 1));
    first_line = -1 - larger(0, whole_drift);
    count = minor_nodes + 1 + std::abs(whole_drift);
  }

  [[nodiscard]] FIRN_SHARED float shift(int step) const { return static_cast<float>(step) * drift; }
  /// Also the step at which a major coordinate is reached.
  [[nodiscard]] FIRN_SHARED int major_at(int step) const { return backwards ? steps - 1 - step : step; }
  /// Where a line that passes between nodes `minor` and `minor` + 1 keeps its result; `minor` starts at −1.
  [[nodiscard]] FIRN_SHARED int slot(int major, int minor) const {
    return along_x ? (minor + 1) * grid.columns + major : major * (grid.columns + 1) + minor + 1;
  }
};

/// Items are bundles of neighbouring lines, which advance together so that they share what they read. On a
/// GPU a warp does that. The stacks are interleaved, so only the first few rows of their memory are ever
/// touched.
struct HullSweeper {
  static constexpr int bundle = this_target == Target::cuda ? 1 : 16;
  static constexpr float lead_in_growth = 1.03F;
  static constexpr int most_lead_in_points = 384;

  SweepLines lines;
  View<const float> height_m;
  View<const Grid> grids;
  int level;
  View<Vec2> hulls;
  int stack_stride;
  View<float> line_tangents;

  /// A stack whose top two points are also kept here.
  struct Hull {
    int first;
    int size;
    Vec2 top;
    Vec2 second;
    bool entered;
  };

  [[nodiscard]] FIRN_KERNEL Vec2& point_of(const Hull& hull, int place) const {
    return hulls[hull.first + place * stack_stride];
  }

  /// Adds a point and returns the tangent of its horizon.
  FIRN_KERNEL float add(Hull& hull, float along_m, float ground_m) const {
    const float drop = drop_per_m2(standard_refraction);
    const Vec2 point{along_m, ground_m - square(along_m) * drop};
    Vec2 top = hull.top;
    int size = hull.size;
    for (Vec2 next = hull.second; size > 1;) {
      if ((next.y - point.y) * (top.x - point.x) > (top.y - point.y) * (next.x - point.x)) break;
      top = next;
      next = point_of(hull, larger(0, --size - 2));
    }
    point_of(hull, size) = hull.top = point;
    hull.second = top;
    hull.size = size + 1;
    return size > 0 ? (top.y - point.y) / (point.x - top.x) - 2 * drop * along_m : unknown;
  }

  /// Starts the hull with the coarser grids' ground before the line enters this one, in shrinking steps.
  FIRN_KERNEL void lead_in(Hull& hull, Vec2 entry_cells, float entry_m) const {
    hull.entered = true;
    if (level + 1 == grids.size()) return;
    const Vec2 entry_position_m = lines.grid.to_metres(entry_cells);
    float before_m = horizon_reach_m;
    for (int point = 0; point < most_lead_in_points && before_m > lines.step_m / 2; ++point) {
      float ground_m = unknown;
      for (int coarser = level + 1; coarser < grids.size() && !is_known(ground_m); ++coarser) {
        ground_m = Ground{grids[coarser], height_m}.at(entry_position_m + lines.bearing * before_m);
      }
      if (is_known(ground_m)) add(hull, entry_m - before_m, ground_m);
      before_m = (before_m - lines.step_m) / lead_in_growth;
    }
  }

  FIRN_KERNEL void operator()(int item) const {
    const int minor_stride = lines.along_x ? lines.grid.columns : 1;
    const int major_stride = lines.along_x ? 1 : lines.grid.columns;
    Hull bundled[bundle];
    FIRN_UNROLL
    for (int lane = 0; lane < bundle; ++lane) bundled[lane] = {item * bundle + lane, 0, {}, {}, false};
    for (int step = 0; step < lines.steps; ++step) {
      const float whole_shift = floorf(lines.shift(step));
      const int first_minor = lines.first_line + item * bundle + static_cast<int>(whole_shift);
      if (first_minor + bundle < 0 || first_minor >= lines.minor_nodes) continue;
      const int major = lines.major_at(step);
      const int base = lines.grid.first + major * major_stride;
      const float share = lines.shift(step) - whole_shift;
      const float along_m = static_cast<float>(step) * lines.step_m;
      FIRN_UNROLL
      for (int lane = 0; lane < bundle; ++lane) {
        const int minor = first_minor + lane;
        const int next_minor = share > 0 ? minor + 1 : minor;
        if (minor < -1 || minor >= lines.minor_nodes) continue;
        float tangent = unknown;
        if (minor >= 0 && next_minor < lines.minor_nodes) {
          const Vec2 cells{static_cast<float>(major), static_cast<float>(minor) + share};
          if (!bundled[lane].entered)
            lead_in(bundled[lane], lines.along_x ? cells : Vec2{cells.y, cells.x}, along_m);
          const float ground_m =
              mix(height_m[base + minor * minor_stride], height_m[base + next_minor * minor_stride], share);
          if (is_known(ground_m)) tangent = add(bundled[lane], along_m, ground_m);
        }
        line_tangents[lines.slot(major, minor)] = tangent;
      }
    }
  }
};

/// The result of a sweep, read at the nodes.
struct SweptHorizon {
  SweepLines lines;
  View<const float> line_tangents;

  /// Unknown where no known ground lies towards the bearing.
  [[nodiscard]] FIRN_KERNEL float tangent(int column, int row) const {
    const int major = lines.along_x ? column : row;
    const int minor = lines.along_x ? row : column;
    const float shift = lines.shift(lines.major_at(major));
    const float above = line_tangents[lines.slot(major, minor)];
    const float below = line_tangents[lines.slot(major, minor - 1)];
    const float between = mix(above, below, shift - floorf(shift));
    if (is_known(between)) return between;
    return is_known(above) ? above : below;
  }
};

/// Owns the memory that the sweeps over one grid share. A result lasts until the next sweep.
class HorizonSweep {
 public:
  HorizonSweep(const Backend& backend, const Terrain& terrain, int level)
      : backend_(backend), terrain_(terrain), level_(level) {
    const Grid& grid = terrain.grids[level];
    most_lines_ = 16 * (divide_up(grid.columns + grid.rows + 1, 16) | 1);  // an odd number of cache lines
    hulls_ = {backend,
              most_lines_ * std::size_t(larger(grid.columns, grid.rows) + HullSweeper::most_lead_in_points),
              Density::sparse};
    line_tangents_ = Buffer<float>(backend, grid.size() + most_lines_);
  }

  SweptHorizon towards(float bearing_rad) {
    const SweepLines lines(terrain_.grids[level_], bearing_rad);
    launch(backend_, "sweep hulls", divide_up(lines.count, HullSweeper::bundle),
           HullSweeper{lines, terrain_.height_m, terrain_.grid_table, level_, hulls_, most_lines_,
                       line_tangents_});
    return {lines, line_tangents_};
  }

 private:
  Backend backend_;
  Terrain terrain_;
  int level_;
  int most_lines_;
  Buffer<Vec2> hulls_;
  Buffer<float> line_tangents_;
};

}  // namespace firn::FIRN_TARGET
