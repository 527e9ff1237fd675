// What a forest and an open crest do to falling snow.
#include "cuda/core/kernel.cuh"
#include "cuda/snow/snow.hpp"

namespace firn::FIRN_TARGET {
namespace {

struct ForestCalmer {
  View<const float> catches;
  View<const CoverShares> cover;
  float calm;
  View<float> calmed;

  FIRN_KERNEL void operator()(int cell) const {
    calmed[cell] = catches[cell] > 0 ? expf((1 - calm * cover[cell].tree) * logf(catches[cell])) : 0;
  }
};

struct Sublimator {
  View<const float> fallen_m;
  View<const float> shelter_deg;
  View<const CoverShares> cover;
  SnowModel model;
  View<float> kept_m;
  View<float> lost_m;

  FIRN_KERNEL void operator()(int cell) const {
    const float exposed = smoothstep(exposed_within_deg, -exposed_within_deg, shelter_deg[cell]);
    lost_m[cell] = fallen_m[cell] * mix(model.exposed_loss * exposed, model.canopy_loss, cover[cell].tree);
    kept_m[cell] = fallen_m[cell] - lost_m[cell];
  }
};

}  // namespace

Buffer<float> calm_forest(const Backend& backend, const Buffer<float>& catches,
                          const Buffer<CoverShares>& cover, const SnowModel& model) {
  Buffer<float> calmed(backend, catches.size());
  launch(backend, "calm the forest", calmed.size(), ForestCalmer{catches, cover, model.canopy_calm, calmed});
  return calmed;
}

Sublimation sublimate(const Backend& backend, const Buffer<float>& fallen_m, const Buffer<float>& shelter_deg,
                      const Buffer<CoverShares>& cover, const SnowModel& model) {
  Sublimation snow{Buffer<float>(backend, fallen_m.size()), Buffer<float>(backend, fallen_m.size())};
  launch(backend, "sublimate", fallen_m.size(),
         Sublimator{fallen_m, shelter_deg, cover, model, snow.kept_m, snow.lost_m});
  return snow;
}

}  // namespace firn::FIRN_TARGET
