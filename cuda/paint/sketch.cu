#include "cuda/light/shading_model.cuh"
#include "cuda/paint/paint.hpp"

namespace firn::FIRN_TARGET {

void add_to_sketch(const Backend& backend, const GBuffer& pass, const Buffer<float>& centre_distance_m,
                   const Daylight& light, const Materials& materials, Buffer<Sketch>& sketch) {
  if (sketch.size() == 0)
    sketch = filled(backend, centre_distance_m.size(), Sketch{.look = {.snow_tone = 0}});
  ShadingModel model(pass, light, materials);
  model.brush = larger(model.brush, 2.5F);
  const Vec3 right = direction_at(pass.camera.heading_rad + pi / 2, 0);
  const Vec3 lamp = right * (dot(right, light.domain.sun) > 0 ? 1 : -1);
  launch_lanes(backend, "sketch", sketch.size(), Sketcher{model, centre_distance_m, lamp, sketch});
}

}  // namespace firn::FIRN_TARGET
