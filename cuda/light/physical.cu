#include "cuda/light/explainer.cuh"
#include "cuda/light/shade.hpp"

namespace firn::FIRN_TARGET {
namespace {

struct PhysicalShader {
  Explainer explainer;
  View<Rgb> radiance;

  FIRN_KERNEL void operator()(int pixel) const {
    radiance[pixel] = explainer.at(pixel).look.radiance(explainer.materials);
  }
};

struct PixelExplainer {
  Explainer explainer;
  View<const int> pixels;
  View<Appearance> looks;

  FIRN_KERNEL void operator()(int item) const { looks[item] = explainer.at(pixels[item]).look; }
};

}  // namespace

Buffer<Rgb> shade_physical(const Backend& backend, const GBuffer& gbuffer, const Daylight& light,
                           const Materials& materials) {
  Buffer<Rgb> radiance(backend, gbuffer.camera.pixels());
  launch(backend, "shade physical", radiance.size(), PhysicalShader{{gbuffer, light, materials}, radiance});
  return radiance;
}

Buffer<Appearance> explain_pixels(const Backend& backend, const GBuffer& gbuffer, const Daylight& light,
                                  const Materials& materials, const Buffer<int>& pixels) {
  Buffer<Appearance> looks(backend, pixels.size());
  launch(backend, "explain pixels", looks.size(), PixelExplainer{{gbuffer, light, materials}, pixels, looks});
  return looks;
}

}  // namespace firn::FIRN_TARGET
