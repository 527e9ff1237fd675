#include "cuda/core/kernel.cuh"
#include "cuda/series/snow_history.hpp"

namespace firn::FIRN_TARGET {
namespace {

FIRN_KERNEL void accept_change(CellHistory& cell) {
  const float change_day = (cell.confirmed_day + cell.other_day) / 2;
  if (cell.has_snow) {
    cell.meltout_day = change_day;
    cell.meltout_gap_days = cell.other_day - cell.confirmed_day;
    cell.snow_days += change_day - cell.since_day;
  }
  cell.has_snow = !cell.has_snow;
  cell.since_day = change_day;
  cell.confirmed_day = cell.latest_day;
  cell.other_day = unknown;
}

struct SightingAdder {
  View<CellHistory> histories;
  View<const SurfaceClass> classes;
  float day;

  FIRN_KERNEL void operator()(int index) const {
    if (classes[index] > SurfaceClass::ice) return;
    const bool is_snow = classes[index] == SurfaceClass::snow;
    CellHistory cell = histories[index];
    if (!is_known(cell.first_day)) {
      cell.first_day = cell.since_day = day;
      cell.has_snow = is_snow;
    }
    if (is_snow == cell.has_snow && is_known(cell.other_day) &&
        day - cell.confirmed_day > 2 * lone_sighting_days)
      accept_change(cell);
    cell.longest_gap_days = larger(cell.longest_gap_days, day - cell.latest_day);
    cell.latest_day = day;
    if (is_snow == cell.has_snow) {
      cell.confirmed_day = day;
      cell.other_day = unknown;
    } else {
      cell.other_day = smaller(day, cell.other_day);
      if (day - cell.other_day >= confirming_days) accept_change(cell);
    }
    histories[index] = cell;
  }
};

struct HistoryCloser {
  View<CellHistory> histories;

  FIRN_KERNEL void operator()(int index) const {
    CellHistory cell = histories[index];
    if (cell.other_day - cell.confirmed_day > lone_sighting_days) accept_change(cell);
    if (cell.has_snow) cell.snow_days += cell.latest_day - cell.since_day;
    cell.since_day = cell.latest_day;
    histories[index] = cell;
  }
};

}  // namespace

void add_sightings(const Backend& backend, Buffer<CellHistory>& histories,
                   const Buffer<SurfaceClass>& classes, float day) {
  launch(backend, "add sightings", histories.size(), SightingAdder{histories, classes, day});
}

void close_histories(const Backend& backend, Buffer<CellHistory>& histories) {
  launch(backend, "close histories", histories.size(), HistoryCloser{histories});
}

}  // namespace firn::FIRN_TARGET
