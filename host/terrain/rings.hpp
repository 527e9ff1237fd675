// The grids that one view is cast on.
#pragma once

#include "cuda/cast/camera.hpp"
#include "host/terrain/landscape.hpp"

namespace firn {

/// The ground between two bearings from an eye.
struct Sector {
  Vec2 apex_m;
  float left_rad;
  float right_rad;
};

Box bounds_of(const Sector& sector, float inner_m, float outer_m);
Sector sector_of(const CameraModel& camera);
/// The narrowest that holds a box.
Sector sector_over(const Box& box_m, Vec2 eye_m);

inline constexpr double most_ring_nodes = 64e6;

/// A ring may use the next one's grid, where that holds its own, only if nothing will change their heights.
enum class RingGrids : std::uint8_t { own, shared };

/// Rings of distance over the camera's sector. A ring's cells are those of the finest file there, doubled for
/// as long as they stay within a pixel's footprint, which keeps the error under half a pixel on slopes that
/// break by up to 60°. Past `most_nodes` in all they are made coarser still, with a note.
RingedTerrain load_rings(const Landscape& land, const CameraModel& camera, const Reach& reach,
                         const Backend& backend, Report& report, double most_nodes = most_ring_nodes,
                         RingGrids grids = RingGrids::own);

/// The same with ground in the place of what `near` leaves out. It is the DEM's, lowered wherever it would
/// hide what lies beyond.
RingedTerrain with_foreground(const RingedTerrain& rings, const Landscape& land, const CameraModel& camera,
                              const Backend& backend);

struct FineRings {
  RingedTerrain ground;  ///< several rings may share one grid
  float cell_rad;        ///< cells are doubled only for as long as they look smaller than this
};

/// For maps, which need the DEM's own cells even where those are smaller than a pixel. It keeps them as far
/// out as a modest memory allows, and spends more only to reach `wanted_rad`.
FineRings load_fine_rings(const Landscape& land, const Sector& sector, const Reach& reach, float wanted_rad,
                          const Backend& backend);

}  // namespace firn
