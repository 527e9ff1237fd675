// The sweep of hull_sweep.cuh for few bearings on a GPU, where a thread for each line would be too few.
// Lines are cut into stretches. One launch builds each stretch's own hull, and a second lets every point
// search the hulls of the stretches behind it.
#pragma once

#include "cuda/light/hull_sweep.cuh"

namespace firn::FIRN_TARGET {

/// Stretch 0 of a line is its lead-in over the coarser grids.
struct StretchHull {
  static constexpr int steps = 32;

  int size = 0;
  float highest_m = -infinity;
  float first_m = 0;  ///< along the line
  float last_m = 0;

  /// Where its stack starts, in that of the whole line.
  [[nodiscard]] static FIRN_KERNEL int first_place(int stretch) {
    return stretch == 0 ? 0 : LineHulls::most_lead_in_points + (stretch - 1) * steps;
  }
};

/// Items are lines within stretches.
struct StretchSweeper {
  LineHulls hulls;
  View<StretchHull> stretches;
  View<float> line_tangents;

  FIRN_KERNEL void lead_in(int line, LineHulls::Hull& hull) const {
    const SweepLines& lines = hulls.lines;
    int entry = 0;
    for (int end = lines.steps; entry < end;) {
      const int middle = (entry + end) / 2;
      const Crossing at = lines.crossing(line, middle);
      const bool early = lines.drift > 0 ? at.minor < 0 : at.next_minor() >= lines.minor_nodes;
      entry = early ? middle + 1 : entry;
      end = early ? end : middle;
    }
    const Crossing at = lines.crossing(line, entry);
    if (entry < lines.steps && lines.is_inside(at)) hulls.lead_in(hull, at);
  }

  FIRN_KERNEL void sweep(int line, int first_step, LineHulls::Hull& hull) const {
    const SweepLines& lines = hulls.lines;
    for (int step = first_step; step < smaller(first_step + StretchHull::steps, lines.steps); ++step) {
      const Crossing at = lines.crossing(line, step);
      if (!lines.has_slot(at)) continue;
      const float ground_m = lines.is_inside(at) ? hulls.height_at_m(at) : unknown;
      line_tangents[lines.slot(at.major, at.minor)] =
          is_known(ground_m) ? hulls.add(hull, at.along_m, ground_m) : unknown;
    }
  }

  FIRN_KERNEL void operator()(int item) const {
    const int line = item % hulls.lines.count;
    const int stretch = item / hulls.lines.count;
    LineHulls::Hull hull{line + StretchHull::first_place(stretch) * hulls.stack_stride, 0, {}, {}, false};
    if (stretch == 0) {
      lead_in(line, hull);
    } else {
      sweep(line, (stretch - 1) * StretchHull::steps, hull);
    }
    StretchHull built{hull.size, -infinity, hull.size > 0 ? hulls.point_of(hull, 0).x : 0, hull.top.x};
    for (int place = 0; place < hull.size; ++place)
      built.highest_m = larger(built.highest_m, hulls.point_of(hull, place).y);
    stretches[item] = built;
  }
};

/// Items are the nodes of the minor axis within steps.
struct StretchJoiner {
  LineHulls hulls;
  View<const StretchHull> stretches;
  View<float> line_tangents;

  /// Seen from a later point, a hull's elevation rises to one peak and then falls.
  [[nodiscard]] FIRN_KERNEL float tangent_over(const LineHulls::Hull& hull, Vec2 point) const {
    int peak = 0;
    for (int end = hull.size - 1; peak < end;) {
      const int middle = (peak + end) / 2;
      const Vec2 farther = hulls.point_of(hull, middle) - point;
      const Vec2 nearer = hulls.point_of(hull, middle + 1) - point;
      const bool rising = nearer.y * farther.x < farther.y * nearer.x;
      peak = rising ? middle + 1 : peak;
      end = rising ? end : middle;
    }
    return LineHulls::tangent_to(hulls.point_of(hull, peak), point);
  }

  FIRN_KERNEL void operator()(int item) const {
    const SweepLines& lines = hulls.lines;
    const int step = item / lines.minor_nodes;
    const int line = item % lines.minor_nodes - lines.crossing(0, step).minor;
    const Crossing at = lines.crossing(line, step);
    if (!lines.is_inside(at)) return;
    const Vec2 point = LineHulls::curved(at.along_m, hulls.height_at_m(at));
    if (!is_known(point.y)) return;
    float& result = line_tangents[lines.slot(at.major, at.minor)];
    float steepest = larger(-infinity, result);
    for (int stretch = step / StretchHull::steps; stretch >= 0; --stretch) {
      const StretchHull behind = stretches[stretch * lines.count + line];
      const Vec2 bound{behind.highest_m > point.y ? behind.last_m : behind.first_m, behind.highest_m};
      if (behind.size == 0 || LineHulls::tangent_to(bound, point) <= steepest) continue;
      const int first = line + StretchHull::first_place(stretch) * hulls.stack_stride;
      steepest = larger(steepest, tangent_over({first, behind.size, {}, {}, true}, point));
    }
    if (steepest > -infinity) result = steepest;
  }
};

}  // namespace firn::FIRN_TARGET
