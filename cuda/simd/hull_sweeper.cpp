// The twin of HullSweeper. Lanes are neighbouring lines, whose hulls mostly lose their points together.
#include "cuda/light/hull_sweep.cuh"
#include "cuda/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cuda/simd/hull_sweeper.cpp"
#include <hwy/foreach_target.h>

#include "cuda/simd/many_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace firn::on_cpu::HWY_NAMESPACE {

#include "cuda/terrain/fields.inl"

class LaneHulls {
 public:
  /// The lanes' stacks are interleaved in memory of their own, which stays in the cache.
  explicit LaneHulls(Vec2* stacks) : stacks_(stacks) {}

  /// As `LineHulls::add`, in the lanes whose ground is known.
  HWY_INLINE Real add(Real along_m, Real ground_m) {
    constexpr float drop = (1 - standard_refraction) / (2 * earth_radius_m);
    const Truth wanted = is_known(ground_m);
    const Real2 point{along_m, ground_m - square(along_m) * drop};
    Real2 top = top_;
    Real size = size_;
    Real2 next = second_;
    Truth popping = wanted;
    // The place of each next point does not wait for the comparison before it.
    for (Real left = size_;; left = left - 1) {
      popping = popping && left > 1 &&
                !((next.y - point.y) * (top.x - point.x) > (top.y - point.y) * (next.x - point.x));
      if (!any(popping)) break;
      top = pick(popping, next, top);
      size = pick(popping, left - 1, size);
      const Pair below = gather_pairs(&stacks_->x, hn::ShiftLeft<1>(places(larger(0.0F, left - 3))));
      next = {below.first, below.second};
    }
    push(size, point);
    top_ = pick(wanted, point, top_);
    second_ = pick(wanted, top, second_);
    size_ = pick(wanted, size + 1, size_);
    return pick(wanted && size > 0, (top.y - point.y) / (point.x - top.x) - 2 * drop * point.x,
                Real(unknown));
  }

 private:
  [[nodiscard]] static HWY_INLINE Ints places(Real depth) {
    return whole((depth * static_cast<float>(lanes)).raw) + hn::Iota(ints, 0);
  }

  /// A lane with no point writes above its top, which does no harm.
  HWY_INLINE void push(Real depth, Real2 point) const {
    alignas(64) int at[lanes];
    alignas(64) Vec2 points[lanes];
    hn::Store(places(depth), ints, at);
    hn::StoreInterleaved2(point.x.raw, point.y.raw, floats, &points[0].x);
    for (int lane = 0; lane < lanes; ++lane) stacks_[at[lane]] = points[lane];
  }

  Vec2* stacks_;
  Real size_ = 0;
  Real2 top_;
  Real2 second_;
};

/// As `LineHulls::lead_in`, for all the lines at once, wherever they enter.
HWY_INLINE void lead_in(const LineHulls& hulls, int first_line, LaneHulls& stacks) {
  const SweepLines& lines = hulls.lines;
  if (hulls.level + 1 == hulls.grids.size()) return;
  const auto entry = each_lane<Real3>(Items{first_line}, [&](int line) {
    for (int step = 0; step < lines.steps; ++step) {
      const Crossing at = lines.crossing(line, step);
      // A line moves sideways by at most a node in a step.
      step += firn::larger(0, firn::larger(-at.minor, at.minor - lines.minor_nodes) - 2);
      if (!lines.is_inside(at)) continue;
      const Vec2 cells{static_cast<float>(at.major), static_cast<float>(at.minor) + at.share};
      const Vec2 position_m = lines.grid.to_metres(lines.along_x ? cells : Vec2{cells.y, cells.x});
      return Vec3{position_m.x, position_m.y, at.along_m};
    }
    return Vec3{0, 0, unknown};
  });
  float before_m = horizon_reach_m;
  for (int point = 0; point < LineHulls::most_lead_in_points && before_m > lines.step_m / 2; ++point) {
    const Real2 position_m = horizontal(entry) + lines.bearing * before_m;
    Real there_m = unknown;
    for (int coarser = hulls.level + 1; coarser < hulls.grids.size() && !every(is_known(there_m)); ++coarser)
      there_m =
          pick(is_known(there_m), there_m, read_or_unknown(hulls.grids[coarser], hulls.height_m, position_m));
    stacks.add(entry.z - before_m, pick(is_known(entry.z), there_m, Real(unknown)));
    before_m = (before_m - lines.step_m) / LineHulls::lead_in_growth;
  }
}

/// All the lanes must be inside the grid.
HWY_INLINE Real heights_at_m(const LineHulls& hulls, const Crossing& at) {
  const Grid& grid = hulls.lines.grid;
  const int next = at.next_minor() - at.minor;
  if (!hulls.lines.along_x) {
    const float* first = &hulls.height_m[grid.index(at.minor, at.major)];
    return mix(load(first[0]), load(first[next]), all(at.share));
  }
  const float* first = &hulls.height_m[grid.index(at.major, at.minor)];
  const Ints rows = hn::Iota(ints, 0) * all(grid.columns);
  return mix(gather_pairs(first, rows).first,
             gather_pairs(first + std::ptrdiff_t{next} * grid.columns, rows).first, all(at.share));
}

/// Each step is in other cache lines, in an order that the processor does not foresee.
HWY_INLINE void ask_ahead(const HullSweeper& sweeper, int first_line, int step) {
  constexpr int steps_ahead = 16;
  const SweepLines& lines = sweeper.hulls.lines;
  const Crossing at = lines.crossing(first_line, firn::smaller(step + steps_ahead, lines.steps - 1));
  const auto ask = [&](int lane) {
    const int minor = firn::clamped(at.minor + lane, 0, lines.minor_nodes - 1);
    hwy::Prefetch(&sweeper.hulls.height_m[lines.along_x ? lines.grid.index(at.major, minor)
                                                        : lines.grid.index(minor, at.major)]);
    hwy::Prefetch(&sweeper.line_tangents[lines.slot(at.major, minor)]);
  };
  ask(0);
  ask(lanes);
  if (lines.along_x) ask(step % lanes);
}

HWY_INLINE void sweep_lines(const HullSweeper& sweeper, int first_line, Vec2* room) {
  const LineHulls& hulls = sweeper.hulls;
  const SweepLines& lines = hulls.lines;
  LaneHulls stacks(room);
  lead_in(hulls, first_line, stacks);
  for (int step = 0; step < lines.steps; ++step) {
    const Crossing at = lines.crossing(first_line, step);
    if (at.minor + lanes < 0 || at.minor >= lines.minor_nodes) continue;
    ask_ahead(sweeper, first_line, step);
    const bool inside = at.minor >= 0 && at.minor + lanes < lines.minor_nodes;
    const Real ground_m = inside ? heights_at_m(hulls, at) : each_lane<Real>(Items{at.minor}, [&](int minor) {
      const Crossing own{at.major, minor, at.share, at.along_m};
      return lines.is_inside(own) ? hulls.height_at_m(own) : unknown;
    });
    const Real tangents = stacks.add(at.along_m, ground_m);
    if (inside && !lines.along_x) {
      store(tangents.raw, sweeper.line_tangents[lines.slot(at.major, at.minor)]);
      continue;
    }
    const Spilled each(tangents.raw);
    for (int lane = firn::larger(0, -1 - at.minor); lane < firn::smaller(lanes, lines.minor_nodes - at.minor);
         ++lane)
      sweeper.line_tangents[lines.slot(at.major, at.minor + lane)] = each.at[lane];
  }
}

HWY_FLATTEN void sweep_hulls(const HullSweeper& given, int begin, int end) {
  const HullSweeper sweeper = given;
  std::vector<Vec2> room(std::size_t{lanes} *
                         (sweeper.hulls.lines.steps + LineHulls::most_lead_in_points + 1));
  for (int line = begin * HullSweeper::bundle; line < end * HullSweeper::bundle; line += lanes)
    sweep_lines(sweeper, line, room.data());
}

}  // namespace firn::on_cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firn::on_cpu {
HWY_EXPORT(sweep_hulls);
FIRN_TWIN(HullSweeper) { HWY_DYNAMIC_DISPATCH(sweep_hulls)(kernel, begin, end); }
}  // namespace firn::on_cpu
#endif
