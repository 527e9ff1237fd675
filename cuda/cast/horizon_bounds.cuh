// The table that rays of one bearing share: for each wedge and segment, a rise that its ground cannot exceed.
#pragma once

#include "cuda/cast/fan.hpp"
#include "cuda/core/kernel.cuh"

namespace firn::FIRN_TARGET {

inline constexpr float below_every_rise = -2;

/// Items are segments within wedges.
struct SegmentBounder {
  View<const float> height_m;
  View<const Ring> rings;
  View<const Wedge> wedges;
  View<const Segment> segments;
  float camera_height_m;
  float drop_per_m2;
  View<float> bounds;

  /// The exact maximum over a box, which a bilinear patch takes at a corner of its part of the box.
  [[nodiscard]] FIRN_KERNEL float highest_of_patches(const Grid& grid, Vec2 low, Vec2 high) const {
    float highest_m = -infinity;
    const int last_column = smaller(static_cast<int>(high.x), grid.columns - 2);
    const int last_row = smaller(static_cast<int>(high.y), grid.rows - 2);
    for (int row = static_cast<int>(low.y); row <= last_row; ++row) {
      const float bottom = larger(0.0F, low.y - static_cast<float>(row));
      const float top = smaller(1.0F, high.y - static_cast<float>(row));
      for (int column = static_cast<int>(low.x); column <= last_column; ++column) {
        const float left = larger(0.0F, low.x - static_cast<float>(column));
        const float right = smaller(1.0F, high.x - static_cast<float>(column));
        const int index = grid.index(column, row);
        const Vec2 lower_m{height_m[index], height_m[index + 1]};
        const Vec2 upper_m{height_m[index + grid.columns], height_m[index + grid.columns + 1]};
        const Vec2 bottom_m = mix(lower_m, upper_m, bottom);
        const Vec2 top_m = mix(lower_m, upper_m, top);
        highest_m = larger(
            highest_m, larger(larger(mix(bottom_m.x, bottom_m.y, left), mix(bottom_m.x, bottom_m.y, right)),
                              larger(mix(top_m.x, top_m.y, left), mix(top_m.x, top_m.y, right))));
      }
    }
    return highest_m;
  }

  /// Cheaper, and nearly as tight for a box of several cells.
  [[nodiscard]] FIRN_KERNEL float highest_of_nodes(const Grid& grid, Vec2 low, Vec2 high) const {
    float highest_m = -infinity;
    const int last_column = smaller(static_cast<int>(high.x) + 1, grid.columns - 1);
    const int last_row = smaller(static_cast<int>(high.y) + 1, grid.rows - 1);
    for (int row = static_cast<int>(low.y); row <= last_row; ++row) {
      float in_row_m = -infinity;
      for (int column = static_cast<int>(low.x); column <= last_column; ++column) {
        in_row_m = larger(in_row_m, height_m[grid.index(column, row)]);
      }
      highest_m = larger(highest_m, in_row_m);
    }
    return highest_m;
  }

  FIRN_KERNEL void operator()(int item) const {
    const Wedge wedge = wedges[item / segments.size()];
    const Segment segment = segments[item % segments.size()];
    const Ring& ring = rings[segment.ring];
    const float inner = segment.inner_m * ring.cells_per_m;
    const float outer = segment.outer_m * ring.cells_per_m * wedge.arc_clearance;
    const Vec2 least{smaller(wedge.left.x, wedge.right.x), smaller(wedge.left.y, wedge.right.y)};
    const Vec2 most{larger(wedge.left.x, wedge.right.x), larger(wedge.left.y, wedge.right.y)};
    const Vec2 low{larger(0.0F, ring.camera_cells.x + smaller(least.x * inner, least.x * outer)),
                   larger(0.0F, ring.camera_cells.y + smaller(least.y * inner, least.y * outer))};
    const Vec2 high = ring.camera_cells +
                      Vec2{larger(most.x * inner, most.x * outer), larger(most.y * inner, most.y * outer)};
    float highest_m = -infinity;
    if (high.x >= 0 && high.y >= 0 && ring.grid.inset(low) >= 0) {
      constexpr float small_box_cells = 5;  // width plus height
      highest_m = high.x - low.x + high.y - low.y < small_box_cells ? highest_of_patches(ring.grid, low, high)
                                                                    : highest_of_nodes(ring.grid, low, high);
    }
    constexpr float rounding_m = 0.01F;
    const float up_m = highest_m + rounding_m - camera_height_m - square(segment.inner_m) * drop_per_m2;
    bounds[item] = larger(below_every_rise, rise_of(up_m, up_m > 0 ? segment.inner_m : segment.outer_m));
  }
};

/// Items are blocks of segments.
struct BlockBounder {
  View<const float> segment_bounds;
  View<float> block_bounds;

  FIRN_KERNEL void operator()(int block) const {
    float bound = below_every_rise;
    for (int within = 0; within < Fan::segments_per_block; ++within) {
      bound = larger(bound, segment_bounds[block * Fan::segments_per_block + within]);
    }
    block_bounds[block] = bound;
  }
};

struct HorizonBounds {
  View<const float> of_segments;
  View<const float> of_blocks;
  int segments;

  /// The first segment from `segment` on whose ground may reach `rise`; `segments` if there is none.
  [[nodiscard]] FIRN_KERNEL int next_reaching(int wedge, int segment, float rise) const {
    const int first = wedge * segments;
    while (segment < segments) {
      if (of_blocks[(first + segment) / Fan::segments_per_block] < rise) {
        segment = (segment / Fan::segments_per_block + 1) * Fan::segments_per_block;
      } else if (of_segments[first + segment] < rise) {
        ++segment;
      } else {
        break;
      }
    }
    return segment;
  }
};

/// For each bin of rise in each wedge, the segment before which its rays meet no ground. Items are wedges
/// within runs of bins: a run searches the running horizon once, and walks on from there.
struct StartFinder {
  static constexpr int bins_per_run = 16;

  HorizonBounds bounds;
  View<const float> running_horizon;  ///< by blocks
  int wedges;
  Steps rises;
  View<int> starts;

  FIRN_KERNEL void operator()(int item) const {
    const int wedge = item % wedges;
    const int first_bin = item / wedges * bins_per_run;
    const int blocks = bounds.segments / Fan::segments_per_block;
    constexpr float rounding = 1e-6F;
    const float lowest_rise = rises.start_of(first_bin) - rounding;
    int low = 0;
    for (int high = blocks; low < high;) {
      const int middle = (low + high) / 2;
      if (running_horizon[wedge * blocks + middle] < lowest_rise) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    int segment = low * Fan::segments_per_block;
    for (int bin = first_bin; bin < smaller(first_bin + bins_per_run, rises.count); ++bin) {
      segment = bounds.next_reaching(wedge, segment, rises.start_of(bin) - rounding);
      starts[bin * wedges + wedge] = segment;
    }
  }
};

}  // namespace firn::FIRN_TARGET
