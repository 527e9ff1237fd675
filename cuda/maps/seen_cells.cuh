#pragma once

#include "cuda/maps/sight.cuh"

namespace firn::FIRN_TARGET {

/// What one test says of a square of a viewshed's cells: 0 or unknown if all of them are, or else one of
/// these.
struct SightBlock {
  static constexpr int side = 8;
  static constexpr float undecided = 1;
  static constexpr float undecided_without_gaps = 2;  ///< all the ground on the way to it is known
};

/// Items are a map's cells.
struct ViewshedFinder {
  SightView sight;
  MappingView position_m;
  int columns;
  float cell_m;
  float target_m;
  bool has_frame;
  CameraModel frame;
  View<const float> blocks;
  View<float> visible;
};
FIRN_VECTORISED(ViewshedFinder);

/// Items are a map's cells.
struct CellProjector {
  SightView sight;
  MappingView position_m;
  int columns;
  float cell_m;
  CameraModel camera;
  float widest_m;
  View<ImagePatch> patches;
  View<float> distance_m;
  View<float> footprint_m;
  View<float> incidence_deg;
};
FIRN_VECTORISED(CellProjector);

#include "cuda/maps/seen_cells.inl"

}  // namespace firn::FIRN_TARGET
