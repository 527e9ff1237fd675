// The kernels that read a sweep of horizons at the nodes.
#pragma once

#include "cuda/light/hull_sweep.cuh"

namespace firn::FIRN_TARGET {

/// A node with no known ground towards the bearing has its own slope for a horizon.
struct HorizonGatherer {
  Ground ground;
  SweptHorizon horizon;
  View<float> tangents;

  FIRN_KERNEL void operator()(int item) const {
    const Node node(ground.grid, item);
    const float swept = horizon.tangent(node.column, node.row);
    tangents[node.index] =
        is_known(swept) ? swept : dot(ground.gradient(node.column, node.row), horizon.lines.bearing);
  }
};
FIRN_TWIN(HorizonGatherer);

inline constexpr int elevation_bins = 512;
inline constexpr float bins_per_rad = (elevation_bins - 1) / (pi / 2);

/// The weighted sums of the directions to the suns of one bearing that are above one horizon.
struct alignas(16) SunsAbove {
  Vec3 season;
  float first_gap;
  Vec3 spring;
  float second_gap;
};

/// Adds one bearing's sun and sky. With horizon elevation e and the normal n, the sky's share is
/// n_z cos²e + (n · bearing)(π/2 − e − sin e cos e) (Dozier and Frew 1990).
struct ExposureAdder {
  SweptHorizon horizon;
  View<const Vec2> gradients;
  View<const SunsAbove> suns_above;
  int first_bin;
  float bearing_share;
  View<float> insolation;
  View<float> spring_insolation;
  View<float> sky_view;

  FIRN_KERNEL void operator()(int item) const {
    const Node node(horizon.lines.grid, item);
    const Vec2 gradient = gradients[item];
    const float upright = 1 / sqrtf(1 + dot(gradient, gradient));
    const float slope = dot(gradient, horizon.lines.bearing);
    const float tangent = larger(larger(0.0F, slope), horizon.tangent(node.column, node.row));
    const float elevation_rad = quick_atan(tangent);
    const float cosine_squared = 1 / (1 + square(tangent));
    sky_view[node.index] += bearing_share * upright *
                            (cosine_squared - slope * (pi / 2 - elevation_rad - tangent * cosine_squared));
    const SunsAbove suns = suns_above[first_bin + floor_to_int(elevation_rad * bins_per_rad + 0.5F)];
    insolation[node.index] += upright * larger(0.0F, suns.season.z - dot(gradient, horizontal(suns.season)));
    spring_insolation[node.index] +=
        upright * larger(0.0F, suns.spring.z - dot(gradient, horizontal(suns.spring)));
  }
};
FIRN_TWIN(ExposureAdder);

}  // namespace firn::FIRN_TARGET
