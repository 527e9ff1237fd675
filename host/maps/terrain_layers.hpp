// Maps of what follows from the shape of the ground alone.
#pragma once

#include "cuda/cast/camera.hpp"
#include "firn/models.hpp"
#include "host/maps/map_tiles.hpp"
#include "host/terrain/tiled_tiff.hpp"

namespace firn {

enum class Layer : std::uint8_t {
  slope,
  aspect,
  hillshade,
  sky_view,
  horizon,
  shadow,
  insolation,
  sun_hours,
  shelter,
  viewshed
};
inline constexpr std::array layer_names{"slope",  "aspect",     "hillshade", "sky_view", "horizon",
                                        "shadow", "insolation", "sun_hours", "shelter",  "viewshed"};

/// Where a viewshed is seen from.
struct Observer {
  Vec3 eye_m;
  std::optional<CameraModel> camera{};  ///< whose frame limits the view; without one it is all round
};

struct LayerOptions {
  std::vector<Layer> layers;
  int bearings = 8;                 ///< of `horizon`, clockwise from true north
  std::optional<CivilTime> from{};  ///< of `insolation` and `sun_hours`; by default the day of the sun's time
  std::optional<CivilTime> to{};
  float linke_turbidity = 3;
  float target_height_m = 0;  ///< above the ground, of what a viewshed looks for
  SunOptions sun{};           ///< of `shadow`. A given position also lights `hillshade`
  SnowModel wind{};           ///< of `shelter`
  Reach reach{};
  std::optional<Observer> observer{};
  int tile_side = 3072;  ///< in cells
};

/// A band for each layer in their order, and for each bearing of `horizon`.
std::vector<BandName> layer_bands(const LayerOptions& options);

/// Gets each band of each tile once.
using BandSink = std::function<void(const Window&, int band, const Buffer<float>& values)>;

void map_layers(const Landscape& land, const MapTiles& map, const LayerOptions& options, const BandSink& sink,
                const Backend& backend, Report& report);

}  // namespace firn
