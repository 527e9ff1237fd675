#include "cuda/core/random.hpp"
#include "cuda/erosion/erosion.hpp"
#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {
namespace {

struct Roughener {
  Ground ground;
  NoiseModel model;
  int seed;
  View<float> rough_m;

  FIRN_KERNEL void operator()(int item) const {
    const Node node(ground.grid, item);
    const Vec2 gradient = ground.gradient(node.column, node.row);
    const float creased = smoothstep(0, 6, repeatable_slope_deg(gradient) - model.ridged_above_deg);
    const Vec2 position_m = ground.grid.position_m(node.column, node.row);
    const Vec2 warp_at = position_m * (2 / model.longest_m);
    Vec2 at = (position_m + Vec2{value_noise(warp_at, 32 * seed + 30), value_noise(warp_at, 32 * seed + 31)} *
                                model.warp_m) *
              (1 / model.longest_m);
    float sum = 0;
    float weight = 1;
    float wavelength_m = model.longest_m;
    for (int octave = 0; octave < model.octaves && wavelength_m >= 3 * ground.grid.cell_m; ++octave) {
      at = Vec2{0.8F * at.x - 0.6F * at.y + 0.3F, 0.6F * at.x + 0.8F * at.y} * (octave == 0 ? 1.0F : 2.0F);
      const float noise = value_noise(at, 32 * seed + octave);
      // Turf makes round hummocks between narrow hollows, and rock sharp crests between round ones.
      sum += weight * mix(noise + 0.4F - 1.6F * square(noise), 0.6F - 1.6F * fabsf(noise), creased);
      weight *= model.persistence;
      wavelength_m /= 2;
    }
    rough_m[item] =
        ground.height_m[item] + sum * model.amplitude_m * (0.5F + smaller(1.5F, length(gradient)));
  }
};

}  // namespace

Buffer<float> roughen(const Backend& backend, const Grid& grid, const Buffer<float>& height_m,
                      const NoiseModel& model, int seed) {
  Buffer<float> rough_m(backend, grid.size());
  launch(backend, "roughen", grid.size(), Roughener{{grid, height_m}, model, seed % 10'000'019, rough_m});
  return rough_m;
}

}  // namespace firn::FIRN_TARGET
