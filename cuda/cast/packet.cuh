// Rays that cross their cells in step. A GPU thread has one. A CPU thread has several, in loops that have no
// branches, so that the compiler vectorises them and one ray's waits overlap with another's work.
#pragma once

#include <bit>

#include "cuda/cast/fan.hpp"
#include "cuda/core/kernel.cuh"

namespace firn::FIRN_TARGET {

/// `condition ? yes : no` that the host compiler cannot turn into a branch.
template <class T>
FIRN_KERNEL T pick(bool condition, T yes, T no) {
#ifdef __CUDACC__
  return condition ? yes : no;
#else
  const int mask = -static_cast<int>(condition);
  return std::bit_cast<T>((std::bit_cast<int>(yes) & mask) | (std::bit_cast<int>(no) & ~mask));
#endif
}

struct alignas(16) Packet {
  static constexpr int lanes = this_target == Target::cuda ? 1 : 16;
  template <class T>
  using Lanes = T[lanes];

  enum State : std::uint8_t { walking, hit, underground, done };

  // At parameter t a ray has gone `level` × t over the ground, and is at eye_m + climb t + lift t² above the
  // datum: the earth's curvature is moved from the ground to the ray.
  Lanes<float> step_x_m, step_y_m, level, t_per_m, climb, lift, t;
  Lanes<int> state;

  // The ring that each ray is in, and the t at which it leaves.
  Lanes<float> camera_x, camera_y, cells_per_m, end;
  Lanes<int> first, columns, rows;

  // Its cell, and the t at which it next crosses a column and a row.
  Lanes<int> column, row;
  Lanes<float> exit_x, exit_y, t_per_column, t_per_row;

  float eye_m;  ///< last, so that the arrays are aligned

  FIRN_KERNEL void enter(int lane, const Ring& ring) {
    camera_x[lane] = ring.camera_cells.x;
    camera_y[lane] = ring.camera_cells.y;
    cells_per_m[lane] = ring.cells_per_m;
    end[lane] = ring.outer_m * t_per_m[lane];
    first[lane] = ring.grid.first;
    columns[lane] = ring.grid.columns;
    rows[lane] = ring.grid.rows;
  }

  FIRN_KERNEL void find_cells() {
    FIRN_LANES
    for (int lane = 0; lane < lanes; ++lane) {
      const float step_x = step_x_m[lane] * cells_per_m[lane];
      const float step_y = step_y_m[lane] * cells_per_m[lane];
      const float x = camera_x[lane] + step_x * t[lane];
      const float y = camera_y[lane] + step_y * t[lane];
      const float within_x = x - floorf(x);
      const float within_y = y - floorf(y);
      column[lane] = floor_to_int(x);
      row[lane] = floor_to_int(y);
      t_per_column[lane] = 1 / fabsf(step_x);
      t_per_row[lane] = 1 / fabsf(step_y);
      exit_x[lane] = t[lane] + (step_x > 0 ? 1 - within_x : within_x) * t_per_column[lane];
      exit_y[lane] = t[lane] + (step_y > 0 ? 1 - within_y : within_y) * t_per_row[lane];
    }
  }

  /// Moves each walking ray to its hit in its cell, or else into its next cell. Returns whether any can go
  /// on.
  FIRN_KERNEL bool cross_cell(View<const float> height_m) {
    Lanes<int> index;
    Lanes<float> blank;  // unknown outside the grid, where the ray reads the grid's first cell instead
    FIRN_LANES
    for (int lane = 0; lane < lanes; ++lane) {
      const int inset = smaller(smaller(column[lane], columns[lane] - 2 - column[lane]),
                                smaller(row[lane], rows[lane] - 2 - row[lane]));
      index[lane] =
          first[lane] + (inset >= 0 ? row[lane] : 0) * columns[lane] + (inset >= 0 ? column[lane] : 0);
      blank[lane] = inset >= 0 ? 0 : unknown;
    }
    Lanes<float> lower_left_m, lower_right_m, upper_left_m, upper_right_m;
    FIRN_UNROLL
    for (int lane = 0; lane < lanes; ++lane) {
      lower_left_m[lane] = height_m[index[lane]];
      lower_right_m[lane] = height_m[index[lane] + 1];
      upper_left_m[lane] = height_m[index[lane] + columns[lane]];
      upper_right_m[lane] = height_m[index[lane] + columns[lane] + 1];
    }
    Lanes<int> stopped;
    FIRN_LANES
    for (int lane = 0; lane < lanes; ++lane) {
      const float now = t[lane];
      const float step_x = step_x_m[lane] * cells_per_m[lane];
      const float step_y = step_y_m[lane] * cells_per_m[lane];
      const float within_x = camera_x[lane] - static_cast<float>(column[lane]) + step_x * now;
      const float within_y = camera_y[lane] - static_cast<float>(row[lane]) + step_y * now;
      const float to_column = exit_x[lane];
      const float to_row = exit_y[lane];
      const float leave = smaller(end[lane], pick(to_column < to_row, to_column, to_row));

      // Over a bilinear patch the clearance is c + b τ + a τ². An unknown corner fails both tests.
      const float corner_m = lower_left_m[lane] + blank[lane];
      const float along_x = lower_right_m[lane] - corner_m;
      const float along_y = upper_left_m[lane] - corner_m;
      const float twist = upper_right_m[lane] - corner_m - along_x - along_y;
      const float slope_x = along_x + twist * within_y;
      const float c =
          eye_m + now * (climb[lane] + now * lift[lane]) - corner_m - slope_x * within_x - along_y * within_y;
      const float b =
          climb[lane] + 2 * lift[lane] * now - slope_x * step_x - (along_y + twist * within_x) * step_y;
      const float a = lift[lane] - twist * step_x * step_y;
      const float closing = sqrtf(b * b - 4 * a * c) - b;  // the first root is 2c / closing
      const bool meets = 2 * c <= (leave - now) * closing;
      const int outcome = pick<int>(c <= 0, underground, pick<int>(meets, hit, walking));
      const float reached = pick(c <= 0, now, pick(meets, now + 2 * c / closing, leave));

      const int before = pick<int>(now < end[lane], state[lane], done);
      t[lane] = pick(before == walking, reached, now);
      state[lane] = pick(before == walking, outcome, state[lane]);
      stopped[lane] = before | outcome;
      const bool sideways = to_column < to_row;
      column[lane] += pick(sideways, pick(step_x > 0, 1, -1), 0);
      row[lane] += pick(sideways, 0, pick(step_y > 0, 1, -1));
      exit_x[lane] = to_column + pick(sideways, t_per_column[lane], 0.0F);
      exit_y[lane] = to_row + pick(sideways, 0.0F, t_per_row[lane]);
    }
    int going_on = 0;
    for (const int reason : stopped) going_on += reason == walking ? 1 : 0;
    return going_on > 0;
  }
};

}  // namespace firn::FIRN_TARGET
