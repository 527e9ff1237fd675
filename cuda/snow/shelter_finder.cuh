#pragma once

#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {

/// A point upwind. Its offset, and so its bilinear weights, are the same for every cell.
struct Probe {
  int offset;
  int next_column;  ///< 0 where the probe lies on a column, so that an unknown neighbour does not hide it
  int next_row;
  Vec2 share;
  float per_m;
};

struct ShelterFinder {
  Grid grid;
  View<const float> padded_m;
  int margin;
  int padded_columns;
  View<const Probe> probes;
  int probes_per_bearing;
  View<float> shelter_deg;

  [[nodiscard]] FIRN_KERNEL int padded_index(const Node& node) const {
    return (node.row + margin) * padded_columns + node.column + margin;
  }

  FIRN_KERNEL void operator()(int item) const {
    const Node node(grid, item);
    const int here = padded_index(node);
    float sum_rad = 0;
    float bearings = 0;
    for (int first = 0; first < probes.size(); first += probes_per_bearing) {
      float steepest = -infinity;
      for (int along = 0; along < probes_per_bearing; ++along) {
        const Probe probe = probes[first + along];
        const int lower = here + probe.offset;
        const int upper = lower + probe.next_row;
        const float there_m =
            mix(mix(padded_m[lower], padded_m[lower + probe.next_column], probe.share.x),
                mix(padded_m[upper], padded_m[upper + probe.next_column], probe.share.x), probe.share.y);
        steepest = larger(steepest, (there_m - padded_m[here]) * probe.per_m);
      }
      if (steepest == -infinity) continue;
      sum_rad += quick_atan(steepest);
      ++bearings;
    }
    shelter_deg[node.index] = sum_rad / (larger(1.0F, bearings) * rad_per_deg);
  }
};
FIRN_TWIN(ShelterFinder);

}  // namespace firn::FIRN_TARGET
