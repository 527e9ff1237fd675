#include "host/landform/drainage.hpp"

#include <queue>
#include <ranges>

namespace firn {
namespace {

bool is_outlet(const Raster& height_m, int column, int row) {
  const Grid& grid = height_m.grid;
  if (column == 0 || row == 0 || column == grid.columns - 1 || row == grid.rows - 1) return true;
  float sum_m = 0;
  for (int around = 0; around < 9; ++around)
    sum_m += height_m.at(column + around % 3 - 1, row + around / 3 - 1);
  return !is_known(sum_m);
}

}  // namespace

Drainage drain(const Raster& height_m) {
  enum State : std::uint8_t { dry, waiting, flooded };
  const Grid& grid = height_m.grid;
  Drainage flow{
      {}, std::vector(grid.size(), -1), height_m.values, std::vector(grid.size(), square(grid.cell_m))};
  std::vector<State> states(grid.size(), dry);
  using Shore = std::pair<float, int>;
  std::priority_queue<Shore, std::vector<Shore>, std::greater<>> shore;
  for (int node = 0; node < grid.size(); ++node) {
    const bool known = is_known(height_m.values[node]);
    if (known && !is_outlet(height_m, node % grid.columns, node / grid.columns)) continue;
    states[node] = waiting;
    if (known) shore.emplace(height_m.values[node], node);
  }
  while (!shore.empty()) {
    const auto [here_m, node] = shore.top();
    shore.pop();
    states[node] = flooded;
    flow.order.push_back(node);
    const int column = node % grid.columns;
    const int row = node / grid.columns;
    float steepest = 0;
    for (int around = 0; around < 9; ++around) {
      if (!grid.has_node(column + around % 3 - 1, row + around / 3 - 1)) continue;
      const int other = node + around % 3 - 1 + (around / 3 - 1) * grid.columns;
      const float fall = (here_m - height_m.values[other]) * (around % 2 == 0 ? 0.70710678F : 1);
      if (states[other] == flooded && flow.receiver[node] >= 0 && fall > steepest) {
        steepest = fall;
        flow.receiver[node] = other;
      } else if (states[other] == dry) {
        states[other] = waiting;
        flow.receiver[other] = node;
        flow.filled_m[other] = larger(height_m.values[other], flow.filled_m[node]);
        shore.emplace(height_m.values[other], other);
      }
    }
  }
  for (const int node : std::views::reverse(flow.order)) {
    if (flow.receiver[node] >= 0) flow.area_m2[flow.receiver[node]] += flow.area_m2[node];
  }
  return flow;
}

}  // namespace firn
