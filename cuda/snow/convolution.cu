#include "cuda/core/kernel.cuh"
#include "cuda/snow/convolution.hpp"

namespace firn::FIRN_TARGET {
namespace {

/// A grid's rows, or its columns.
struct Lines {
  int first;
  int count;
  int line_step;
  int length;
  int step;
  float kept;  ///< from one node to the next

  [[nodiscard]] FIRN_KERNEL int index(int line, int along) const {
    return first + line * line_step + along * step;
  }

  /// What goes on past a node. Across unknown ground the tail would dwindle into slow subnormal numbers.
  [[nodiscard]] FIRN_KERNEL float carry(float carried, float value) const {
    return larger(1e-20F, (carried + value) * kept);
  }
};

/// Convolves lines with kept^|steps|, in one pass each way. Items are bundles of neighbouring lines.
struct LineSpreader {
  static constexpr int bundle = 8;

  Lines lines;
  View<const float> from;
  View<float> to;

  FIRN_KERNEL void operator()(int item) const {
    FIRN_UNROLL
    for (int pass = 0; pass < 2; ++pass) {
      float carried[bundle] = {};
      for (int along = 0; along < lines.length; ++along) {
        FIRN_UNROLL
        for (int lane = 0; lane < bundle; ++lane) {
          const int line = item * bundle + lane;
          if (line >= lines.count) continue;
          const int index = lines.index(line, pass == 0 ? along : lines.length - 1 - along);
          to[index] = carried[lane] + (pass == 0 ? from[index] : to[index]);
          carried[lane] = lines.carry(carried[lane], from[index]);
        }
      }
    }
  }
};

/// For a GPU each line is cut into stretches. Items are lines within stretches.
struct Stretch {
  static constexpr int nodes = 32;

  int line;
  int number;
  int begin;
  int end;

  FIRN_KERNEL Stretch(const Lines& lines, int item)
      : line(item % lines.count),
        number(item / lines.count),
        begin(number * nodes),
        end(smaller(begin + nodes, lines.length)) {}
};

/// What a stretch's own nodes send out of its ends.
struct Outflow {
  float forwards = 0;
  float backwards = 0;
};

struct OutflowFinder {
  Lines lines;
  View<const float> from;
  View<Outflow> outflows;

  FIRN_KERNEL void operator()(int item) const {
    const Stretch stretch(lines, item);
    Outflow out;
    for (int along = stretch.begin; along < stretch.end; ++along) {
      out = {lines.carry(out.forwards, from[lines.index(stretch.line, along)]),
             lines.carry(out.backwards,
                         from[lines.index(stretch.line, stretch.begin + stretch.end - 1 - along)])};
    }
    outflows[item] = out;
  }
};

/// The same two passes over one stretch, which start with what all the other stretches send in.
struct StretchSpreader {
  Lines lines;
  float kept_per_stretch;
  View<const Outflow> outflows;
  View<const float> from;
  View<float> to;

  FIRN_KERNEL void operator()(int item) const {
    const Stretch stretch(lines, item);
    float carried = 0;
    for (int other = stretch.line; other < item; other += lines.count)
      carried = carried * kept_per_stretch + outflows[other].forwards;
    for (int along = stretch.begin; along < stretch.end; ++along) {
      const int index = lines.index(stretch.line, along);
      to[index] = carried + from[index];
      carried = lines.carry(carried, from[index]);
    }
    carried = 0;
    for (int other = outflows.size() - lines.count + stretch.line; other > item; other -= lines.count)
      carried = carried * kept_per_stretch + outflows[other].backwards;
    for (int along = stretch.end - 1; along >= stretch.begin; --along) {
      const int index = lines.index(stretch.line, along);
      to[index] += carried;
      carried = lines.carry(carried, from[index]);
    }
  }
};

void convolve_lines(const Backend& backend, const Lines& lines, const Buffer<float>& from,
                    Buffer<float>& to) {
  if (!backend.gpu_shaped) {
    launch(backend, "spread along lines", divide_up(lines.count, LineSpreader::bundle),
           LineSpreader{lines, from, to});
    return;
  }
  Buffer<Outflow> outflows(backend, lines.count * divide_up(lines.length, Stretch::nodes));
  launch(backend, "find outflows", outflows.size(), OutflowFinder{lines, from, outflows});
  launch(backend, "spread along stretches", outflows.size(),
         StretchSpreader{lines, std::pow(lines.kept, float{Stretch::nodes}), outflows, from, to});
}

}  // namespace

Buffer<float> convolve_exponential(const Backend& backend, const Terrain& terrain, const Buffer<float>& field,
                                   float distance_m) {
  Buffer<float> along_rows(backend, field.size());
  Buffer<float> both_ways(backend, field.size());
  for (const Grid& grid : terrain.grids) {
    const float kept = std::exp(-grid.cell_m / distance_m);
    convolve_lines(backend, {grid.first, grid.rows, grid.columns, grid.columns, 1, kept}, field, along_rows);
    convolve_lines(backend, {grid.first, grid.columns, 1, grid.rows, grid.columns, kept}, along_rows,
                   both_ways);
  }
  return both_ways;
}

}  // namespace firn::FIRN_TARGET
