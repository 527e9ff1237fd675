// The table that rays of one bearing share: for each wedge and segment, a rise that its ground cannot exceed.
#pragma once

#include "cuda/cast/fan.hpp"
#include "cuda/core/kernel.cuh"

namespace firn::FIRN_TARGET {

inline constexpr float below_every_rise = -2;

/// The nodes of a grid that a segment of a wedge lies over.
struct NodeBox {
  int first;  ///< the index of its lower left node
  int columns;
  int rows;
  int row_length;
  float step_m;  ///< the most that neighbouring nodes of smooth ground differ by
  bool clipped;  ///< by the grid's edge
};

struct Relief {
  float highest_m = -infinity;
  bool rough = false;  ///< between two neighbouring nodes it is too steep, or unknown
};

/// Items are segments within wedges within blocks, so that neighbours read the same ground. The table is
/// written twice: for all ground, then for rough ground alone.
struct SegmentBounder {
  View<const float> height_m;
  View<const Ring> rings;
  View<const Wedge> wedges;
  View<const Segment> segments;
  float camera_height_m;
  float drop_per_m2;
  float steepest_along_axes;
  View<float> bounds;

  [[nodiscard]] FIRN_KERNEL NodeBox box_of(const Wedge& wedge, const Segment& segment) const {
    const Ring& ring = rings[segment.ring];
    const Grid& grid = ring.grid;
    const float inner = segment.inner_m * ring.cells_per_m;
    const float outer = segment.outer_m * ring.cells_per_m * wedge.arc_clearance;
    const Vec2 least{smaller(wedge.left.x, wedge.right.x), smaller(wedge.left.y, wedge.right.y)};
    const Vec2 most{larger(wedge.left.x, wedge.right.x), larger(wedge.left.y, wedge.right.y)};
    const Vec2 low = ring.camera_cells + Vec2{smaller(least.x * inner, least.x * outer),
                                              smaller(least.y * inner, least.y * outer)};
    const Vec2 high = ring.camera_cells +
                      Vec2{larger(most.x * inner, most.x * outer), larger(most.y * inner, most.y * outer)};
    const int left = larger(0, floor_to_int(low.x));
    const int bottom = larger(0, floor_to_int(low.y));
    const int columns = smaller(floor_to_int(high.x) + 2, grid.columns) - left;
    const int rows = smaller(floor_to_int(high.y) + 2, grid.rows) - bottom;
    if (columns < 2 || rows < 2) return {};
    return {grid.index(left, bottom),
            columns,
            rows,
            grid.columns,
            steepest_along_axes * grid.cell_m,
            smaller(grid.inset(low), grid.inset(high)) < 0};
  }

  [[nodiscard]] FIRN_KERNEL Relief relief_of(const NodeBox& box) const {
    Relief relief;
    for (int row = 0; row < box.rows; ++row) {
      for (int column = 0; column < box.columns; ++column) {
        const int index = box.first + row * box.row_length + column;
        const float here_m = height_m[index];
        relief.highest_m = larger(relief.highest_m, here_m);
        if (column + 1 < box.columns) relief.rough |= !(fabsf(here_m - height_m[index + 1]) <= box.step_m);
        if (row > 0) relief.rough |= !(fabsf(here_m - height_m[index - box.row_length]) <= box.step_m);
      }
    }
    return relief;
  }

  FIRN_KERNEL void record(int wedge, int along, Relief relief, bool clipped) const {
    constexpr float rounding_m = 0.01F;
    const Segment segment = segments[along];
    const float up_m =
        relief.highest_m + rounding_m - camera_height_m - square(segment.inner_m) * drop_per_m2;
    const float rise = larger(below_every_rise, rise_of(up_m, up_m > 0 ? segment.inner_m : segment.outer_m));
    bounds[wedge * segments.size() + along] = rise;
    bounds[(wedges.size() + wedge) * segments.size() + along] =
        relief.rough || clipped ? rise : below_every_rise;
  }

  FIRN_KERNEL void operator()(int item) const {
    const int run = item / Fan::segments_per_block;
    const int wedge = run % wedges.size();
    const int along = run / wedges.size() * Fan::segments_per_block + item % Fan::segments_per_block;
    const NodeBox box = box_of(wedges[wedge], segments[along]);
    record(wedge, along, relief_of(box), box.clipped);
  }
};
FIRN_TWIN(SegmentBounder);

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

/// For each bin of rise in each wedge, the range before which its rays meet no ground, and beside it the same
/// for rough ground. Items are wedges of both tables within runs of bins: a higher bin starts no sooner.
struct StartFinder {
  HorizonBounds bounds;
  View<const Segment> segments;
  int wedges;
  Steps rises;
  int bins_per_run;
  View<float> starts_m;

  FIRN_KERNEL void operator()(int item) const {
    constexpr float rounding = 1e-6F;
    const int slot = item % (2 * wedges);
    const int first_bin = item / (2 * wedges) * bins_per_run;
    int segment = 0;
    for (int bin = first_bin; bin < smaller(first_bin + bins_per_run, rises.count); ++bin) {
      segment = bounds.next_reaching(slot % 2 * wedges + slot / 2, segment, rises.start_of(bin) - rounding);
      starts_m[bin * 2 * wedges + slot] = segment < segments.size() ? segments[segment].inner_m : infinity;
    }
  }
};

}  // namespace firn::FIRN_TARGET
