#include "cuda/weather/veils.cuh"

namespace firn::FIRN_TARGET {
namespace {

struct SketchVeiler {
  VeilReader reader;
  View<Sketch> sketch;

  FIRN_KERNEL void operator()(int pixel) const {
    const LaneVeil veil = veil_at(reader, Items{pixel});
    const float samples = sketch[pixel].samples;
    Appearance& look = sketch[pixel].look;
    look.beam = look.beam * veil.transmittance;
    look.ambient = look.ambient * veil.transmittance;
    look.glow = veiled(look.glow, {veil.glow * samples, veil.transmittance});
    look.opacity = mix(samples, look.opacity, veil.transmittance);
  }
};

}  // namespace

Veils trace_veils(const Backend& backend, const Cloudscape& weather, const Daylight& light,
                  const CameraModel& camera, const Buffer<float>& distance_m) {
  Veils traced{camera, distance_m, {backend, static_cast<std::size_t>(camera.pixels())}};
  launch_lanes(backend, "trace veils", camera.pixels(),
               VeilTracer{{{camera, light.domain.refraction, {}}, light, {}},
                          CloudView(weather.cloud),
                          CloudView(weather.fog),
                          {weather.shadow.grid, weather.shadow.height_m},
                          distance_m,
                          traced.veils});
  return traced;
}

void draw_veils(const Backend& backend, const Veils& veils, const CameraModel& camera,
                const Buffer<float>& distance_m, Buffer<Rgb>& radiance) {
  launch_lanes(backend, "draw veils", radiance.size(), VeilDrawer{{veils, camera, distance_m}, radiance});
}

void veil_sketch(const Backend& backend, const Veils& veils, const CameraModel& camera,
                 const Buffer<float>& distance_m, Buffer<Sketch>& sketch) {
  launch(backend, "veil sketch", sketch.size(), SketchVeiler{{veils, camera, distance_m}, sketch});
}

}  // namespace firn::FIRN_TARGET
