// The twins of StripCaster and PointCaster, whose comments explain the steps.
#include "cuda/cast/strip_caster.cuh"

#include <algorithm>
#include <bit>
#include <tuple>

#include "cuda/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cuda/simd/strip_caster.cpp"
#include <hwy/foreach_target.h>

#include "cuda/simd/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace firn::on_cpu::HWY_NAMESPACE {

/// Lanes are neighbouring pixels of a row.
struct Rays {
  Floats x, y, climb, level, t_per_m, t_per_x_m, t_per_y_m, lift, rise, length, ground_m, rough_m;
  Ints wedge;
};

HWY_INLINE Ints holding(const Steps& steps, Floats value) {
  const Floats step = (value - all(steps.first)) * all(steps.per_unit);
  return whole(smaller(all(static_cast<float>(steps.count - 1)), larger(all(0.0F), step)));
}

template <class PointOf>
HWY_INLINE void point_each(const CameraModel& camera, const PointOf& point_of_lane, Rays& rays) {
  float axes[3][lanes];
  for (int lane = 0; lane < lanes; ++lane) {
    const Vec3 ray = camera.ray(point_of_lane(lane));
    std::tie(axes[0][lane], axes[1][lane], axes[2][lane]) = std::tie(ray.x, ray.y, ray.z);
  }
  rays.x = load(axes[0][0]);
  rays.y = load(axes[1][0]);
  rays.climb = load(axes[2][0]);
}

HWY_INLINE void point(const StripCaster& caster, int left, int row, Rays& rays) {
  const CameraModel& camera = caster.camera;
  const float y_px = static_cast<float>(row) + 0.5F;
  if (!camera.is_pinhole()) {
    point_each(camera, [&](int lane) { return Vec2{static_cast<float>(left + lane) + 0.5F, y_px}; }, rays);
    return;
  }
  const Floats across = (hn::Iota(floats, 0.5F) + all(static_cast<float>(left)) - all(camera.centre_px.x)) *
                        all(camera.rad_per_px);
  const Vec3 down = camera.down * ((y_px - camera.centre_px.y) * camera.rad_per_px);
  rays.x = all(camera.forward.x) + all(camera.right.x) * across + all(down.x);
  rays.y = all(camera.forward.y) + all(camera.right.y) * across + all(down.y);
  rays.climb = all(camera.forward.z) + all(camera.right.z) * across + all(down.z);
}

/// Completes rays that have their directions.
HWY_INLINE void aim(const StripCaster& caster, Rays& rays) {
  const Floats x = rays.x = CopySignToAbs(larger(all(Ray::least_step), Abs(rays.x)), rays.x);
  const Floats y = rays.y = CopySignToAbs(larger(all(Ray::least_step), Abs(rays.y)), rays.y);
  rays.level = Sqrt(x * x + y * y);
  rays.lift = (x * x + y * y) * all(caster.drop_per_m2);
  rays.rise = rays.climb / (rays.level + Abs(rays.climb));
  const Floats rightward = x * all(caster.ahead.y) - y * all(caster.ahead.x);
  const Floats ahead = x * all(caster.ahead.x) + y * all(caster.ahead.y);
  const Floats share = rightward / (Abs(rightward) + Abs(ahead));
  rays.wedge =
      holding(caster.turns, pick(ahead >= all(0.0F), share, CopySignToAbs(all(2.0F), rightward) - share));
  const Pair starts_m =
      gather_pairs(&caster.starts_m[0],
                   hn::ShiftLeft<1>(holding(caster.rises, rays.rise) * all(caster.turns.count) + rays.wedge));
  rays.ground_m = starts_m.first;
  rays.rough_m = starts_m.second;
  if (!any(rays.ground_m < all(infinity))) return;
  rays.t_per_m = all(1.0F) / rays.level;
  rays.t_per_x_m = all(1.0F) / Abs(x);
  rays.t_per_y_m = all(1.0F) / Abs(y);
  rays.length = Sqrt(rays.level * rays.level + rays.climb * rays.climb);
}

HWY_INLINE void aim(const StripCaster& caster, int left, int row, Rays& rays) {
  point(caster, left, row, rays);
  aim(caster, rays);
}

/// Those rays on their way through the cells of one ring.
struct Walk {
  Mask here, going, stopped;
  Floats t, end, step_x, step_y, column, row, t_per_column, t_per_row, exit_x, exit_y;
  struct {
    Floats a, b, c, t, leave;
  } last;  ///< of each ray's last cell

  HWY_INLINE void start(const Rays& rays, const Ring& ring, Floats range_m) {
    going = here;
    stopped = hn::FirstN(floats, 0);
    end = all(ring.outer_m) * rays.t_per_m;
    step_x = rays.x * all(ring.cells_per_m);
    step_y = rays.y * all(ring.cells_per_m);
    t = range_m * rays.t_per_m;
    const Floats from_x = all(ring.camera_cells.x) + step_x * t;
    const Floats from_y = all(ring.camera_cells.y) + step_y * t;
    column = Floor(from_x);
    row = Floor(from_y);
    t_per_column = rays.t_per_x_m * all(ring.grid.cell_m);
    t_per_row = rays.t_per_y_m * all(ring.grid.cell_m);
    exit_x = t + pick(step_x > all(0.0F), all(1.0F) - (from_x - column), from_x - column) * t_per_column;
    exit_y = t + pick(step_y > all(0.0F), all(1.0F) - (from_y - row), from_y - row) * t_per_row;
  }

  HWY_INLINE void cross_cell(const Rays& rays, const Ring& ring, const float* heights_m, float eye_m) {
    const Grid& grid = ring.grid;
    const Floats zero = all(0.0F);
    const Floats one = all(1.0F);
    const Mask sideways = exit_x < exit_y;
    const Floats leave = smaller(end, smaller(exit_y, exit_x));
    const Mask inside = And(And(column >= zero, column < all(static_cast<float>(grid.columns - 1))),
                            And(row >= zero, row < all(static_cast<float>(grid.rows - 1))));
    const Ints index =
        IfThenElseZero(RebindMask(ints, inside), whole(row) * all(grid.columns) + whole(column));
    const auto [corner_m, right_m] = gather_pairs(heights_m, index);
    const auto [above_m, across_m] = gather_pairs(heights_m + grid.columns, index);
    const Floats within_x = all(ring.camera_cells.x) - column + step_x * t;
    const Floats within_y = all(ring.camera_cells.y) - row + step_y * t;
    const Floats along_x = right_m - corner_m;
    const Floats along_y = above_m - corner_m;
    const Floats twist = across_m - corner_m - along_x - along_y;
    const Floats slope_x = along_x + twist * within_y;
    const Floats c =
        all(eye_m) + t * (rays.climb + t * rays.lift) - corner_m - slope_x * within_x - along_y * within_y;
    const Floats b =
        rays.climb + (rays.lift + rays.lift) * t - slope_x * step_x - (along_y + twist * within_x) * step_y;
    const Floats a = rays.lift - twist * step_x * step_y;
    const Floats span = leave - t;
    const Mask dips = And(And(b < zero, zero < b + (a + a) * span), all(4.0F) * a * c <= b * b);
    const Mask stops = And(And(going, inside), Or(Or(c <= zero, c + span * (b + span * a) <= zero), dips));
    last = {pick(going, a, last.a), pick(going, b, last.b), pick(going, c, last.c), pick(going, t, last.t),
            pick(going, leave, last.leave)};
    stopped = Or(stopped, stops);
    going = AndNot(Or(stops, leave >= end), going);
    t = leave;
    column = column + IfThenElseZero(sideways, CopySignToAbs(one, step_x));
    row = row + IfThenZeroElse(sideways, CopySignToAbs(one, step_y));
    exit_x = exit_x + IfThenElseZero(sideways, t_per_column);
    exit_y = exit_y + IfThenZeroElse(sideways, t_per_row);
  }

  [[nodiscard]] HWY_INLINE Mask underground() const { return And(stopped, last.c <= all(0.0F)); }

  [[nodiscard]] HWY_INLINE Floats reached() const {
    const auto& [a, b, c, entered, leave] = last;
    const Floats root = (c + c) / (Sqrt(larger(all(0.0F), b * b - all(4.0F) * a * c)) - b);
    return pick(stopped, entered + IfThenZeroElse(underground(), smaller(leave - entered, root)), leave);
  }
};

class Strips {
 public:
  explicit Strips(const StripCaster& caster)
      : caster_(caster), farthest_m_(caster.rings[caster.rings.size() - 1].outer_m) {}

  /// All the rays are aimed first, because each walk must wait for the one before it.
  void cast(int left, int top) {
    const int rows = firn::smaller(caster_.rows_per_strip, caster_.camera.height - top);
    Rays rays[StripCaster::most_rows_per_strip];
    aim(caster_, left, top, rays[0]);
    aim(caster_, left, top + rows - 1, rays[rows - 1]);
    if (is_sky_between(rays[0], rays[rows - 1])) {
      for (int row = top; row < top + rows; ++row)
        store(all(infinity), caster_.distance_m[row * caster_.camera.width + left]);
      return;
    }
    for (int row = 1; row < rows - 1; ++row) aim(caster_, left, top + row, rays[row]);
    Floats shared_m = all(0.0F);
    for (int row = rows - 1; row >= 0; --row) {
      const Progress end =
          follow(rays[row], larger(rays[row].ground_m, smaller(shared_m, rays[row].rough_m)));
      store(end.found_m, caster_.distance_m[(top + row) * caster_.camera.width + left]);
      shared_m = smaller(end.range_m, rays[row].rough_m);
    }
  }

  /// All the points must be inside the image.
  void cast_points(const Vec2* at_px, int first) {
    Rays rays{};
    point_each(caster_.camera, [&](int lane) { return at_px[lane]; }, rays);
    aim(caster_, rays);
    store(follow(rays, rays.ground_m).found_m, caster_.distance_m[first]);
  }

 private:
  struct Progress {
    Floats range_m;
    Floats found_m;
    Mask open;
  };

  /// A pinhole's column is a great circle. Above the level its lowest ray is at one end, and its bearings lie
  /// between the ends'.
  [[nodiscard]] HWY_INLINE bool is_sky_between(const Rays& top, const Rays& bottom) const {
    const Floats lowest = smaller(top.rise, bottom.rise);
    if (!caster_.camera.is_pinhole() ||
        any(Or(lowest <= all(0.0F), smaller(top.ground_m, bottom.ground_m) < all(infinity))))
      return false;
    const int bin = GetLane(hn::MinOfLanes(ints, holding(caster_.rises, lowest)));
    const int last = GetLane(hn::MaxOfLanes(ints, hn::Max(top.wedge, bottom.wedge)));
    for (int wedge = GetLane(hn::MinOfLanes(ints, hn::Min(top.wedge, bottom.wedge))); wedge <= last;
         ++wedge) {
      if (caster_.starts_m[2 * (bin * caster_.turns.count + wedge)] < infinity) return false;
    }
    return !any(top.x * bottom.x + top.y * bottom.y <= all(0.0F));  // or it passes the zenith
  }

  void mark_lost(const Rays& rays, Mask underground, Progress& progress) const {
    Spilled found_m(progress.found_m);
    for (unsigned left = bits_of(underground); left != 0; left &= left - 1) {
      const int lane = std::countr_zero(left);
      const Vec2 step_per_m{ExtractLane(rays.x * rays.t_per_m, lane),
                            ExtractLane(rays.y * rays.t_per_m, lane)};
      if (!caster_.came_over_known_ground(step_per_m, ExtractLane(progress.range_m, lane), ring_))
        found_m.at[lane] = unknown;
    }
    progress.found_m = found_m.joined();
    progress.range_m = IfThenZeroElse(underground, progress.range_m);
  }

  HWY_INLINE void finish(const Rays& rays, const Ring& ring, const Walk& walk, Progress& progress) const {
    const Floats t = walk.reached();
    progress = {pick(walk.here, t * rays.level, progress.range_m),
                pick(walk.stopped, t * rays.length, progress.found_m), AndNot(walk.stopped, progress.open)};
    if (any(walk.underground())) mark_lost(rays, walk.underground(), progress);
    const Mask walking = AndNot(walk.stopped, walk.here);
    if (!any(walking)) return;
    Spilled range_m(pick(And(walking, t >= walk.end), all(ring.outer_m), progress.range_m));
    for (unsigned left = bits_of(walking); left != 0; left &= left - 1) {
      const int lane = std::countr_zero(left);
      range_m.at[lane] = caster_.skip_ahead(ring, ExtractLane(rays.wedge, lane), ExtractLane(rays.rise, lane),
                                            range_m.at[lane]);
    }
    progress.range_m = range_m.joined();
    progress.open = And(progress.open, progress.range_m < all(farthest_m_));
  }

  /// Lanes that are in another ring wait for their turn.
  HWY_INLINE Progress follow(const Rays& rays, Floats from_m) {
    const float eye_m = caster_.camera.position_m.z;
    const Floats sinking = smaller(rays.climb, all(-1e-12F));
    const Mask sinks = sinking * sinking > larger(all(1e-20F), all(4.0F) * rays.lift * all(eye_m));
    Progress progress{from_m, pick(sinks, all(unknown), all(infinity)), from_m < all(farthest_m_)};
    while (any(progress.open)) {
      const Ring& ring = caster_.rings[ring_];
      const Floats inner_m = all(ring_ > 0 ? caster_.rings[ring_ - 1].outer_m : 0.0F);
      Walk walk{And(progress.open, And(progress.range_m < all(ring.outer_m), progress.range_m >= inner_m))};
      if (!any(walk.here)) {
        ring_ =
            caster_.ring_at(ExtractLane(progress.range_m, std::countr_zero(bits_of(progress.open))), ring_);
        continue;
      }
      walk.start(rays, ring, progress.range_m);
      for (int crossed = 0; crossed < StripCaster::cells_between_bounds && any(walk.going); ++crossed)
        walk.cross_cell(rays, ring, &caster_.height_m[ring.grid.first], eye_m);
      finish(rays, ring, walk, progress);
    }
    return progress;
  }

  const StripCaster caster_;
  float farthest_m_;
  int ring_ = 0;
};

HWY_FLATTEN void cast_strips(const StripCaster& caster, int begin, int end) {
  Strips strips(caster);
  const int width = caster.camera.width;
  for_vectors_in_rows(caster, width, begin, end, [&](int item) HWY_ATTR {
    strips.cast(item % width, item / width * caster.rows_per_strip);
  });
}

HWY_FLATTEN void cast_some_points(const PointCaster& points, int begin, int end) {
  Strips strips(points.caster);
  for_vectors_in_rows(points, end, begin, end, [&](int item) HWY_ATTR {
    const Vec2* at_px = &points.at_px[item];
    if (std::all_of(at_px, at_px + lanes, [&](Vec2 own_px) { return points.caster.camera.holds(own_px); })) {
      strips.cast_points(at_px, item);
    } else {
      for (int lane = 0; lane < lanes; ++lane) points(item + lane);
    }
  });
}

}  // namespace firn::on_cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firn::on_cpu {
HWY_EXPORT(cast_strips);
FIRN_TWIN(StripCaster) { HWY_DYNAMIC_DISPATCH(cast_strips)(kernel, begin, end); }
HWY_EXPORT(cast_some_points);
FIRN_TWIN(PointCaster) { HWY_DYNAMIC_DISPATCH(cast_some_points)(kernel, begin, end); }
}  // namespace firn::on_cpu
#endif
