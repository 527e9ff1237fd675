#pragma once

#include "cuda/cast/gbuffer.hpp"
#include "cuda/maps/cells.cuh"
#include "cuda/maps/layers.hpp"

namespace firn::FIRN_TARGET {

/// Items are the nodes of the first grid.
struct HornDifferencer {
  Ground ground;
  View<Vec2> gradients;
};
FIRN_VECTORISED(HornDifferencer);

/// Items are a map's cells.
struct LayerReader {
  Grid grid;
  View<const float> height_m;
  View<const float> field;
  View<const Vec2> gradients;
  MappingView position_m;
  int columns;
  LayerRule::Kind kind;
  Vec3 sun;
  Vec2 sun_place_m;
  MappingView north;
  View<float> values;
};
FIRN_VECTORISED(LayerReader);

#include "cuda/maps/layer_reader.inl"

}  // namespace firn::FIRN_TARGET
