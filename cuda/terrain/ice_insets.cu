// A soft minimum of the distances to ground that is not ice: −d ln(mean of e^(−distance / d)).
#include "cuda/snow/convolution.hpp"
#include "cuda/terrain/cover.hpp"
#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {
namespace {

constexpr float inset_softness_m = 150;

struct IceFreeMarker {
  View<const CoverShares> cover;
  View<float> ice_free;

  FIRN_KERNEL void operator()(int node) const { ice_free[node] = 1 - cover[node].ice; }
};

struct InsetFinder {
  int first;
  float per_weight;
  View<float> sums;  ///< become the insets

  FIRN_KERNEL void operator()(int item) const {
    sums[first + item] = -inset_softness_m * quick_log(1e-4F + sums[first + item] * per_weight);
  }
};

}  // namespace

Buffer<float> find_ice_insets(const Backend& backend, const Terrain& terrain,
                              const Buffer<CoverShares>& cover) {
  Buffer<float> ice_free(backend, cover.size());
  launch(backend, "mark ice-free ground", cover.size(), IceFreeMarker{cover, ice_free});
  Buffer<float> insets_m = firn::convolve_exponential(backend, terrain, ice_free, inset_softness_m);
  for (const Grid& grid : terrain.grids) {
    launch(backend, "find ice insets", grid.size(),
           InsetFinder{grid.first, square(std::tanh(grid.cell_m / inset_softness_m / 2)), insets_m});
  }
  return insets_m;
}

}  // namespace firn::FIRN_TARGET
