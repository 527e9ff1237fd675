// From a scene to a picture.
#pragma once

#include "host/io/json.hpp"
#include "host/paint/lighting.hpp"

namespace firn {

/// Shares of the pixels, and the distances to the ground among them.
struct Sight {
  double ground = 0;
  double unknown_ground = 0;
  float nearest_m = 0;
  float farthest_m = 0;
};

struct Rendering {
  Image image;  ///< before the scene's scale
  View view;
  Sight sight;
  std::optional<Conditions> conditions;  ///< none for a style that needs neither
  Buffer<float> distance_m;              ///< through the middle of each pixel
  Buffer<Rgb> radiance;                  ///< before the film; empty for a painting
  std::vector<NamedBand> gbuffer;        ///< only if the scene asks for it
};

/// Refuses a view that holds no known ground.
Rendering render(const Scene& scene, Site& site, const Context& context);
Rendering render_view(const Scene& scene, Site& site, const View& view, const Context& context);

/// Its camera, light and season in the user's conventions.
Json describe_rendering(const Rendering& result);

/// Whether a picture needs snow and a sun.
bool needs_light(const PictureSettings& picture);
int rays_per_side(const Scene& scene);

/// How many steps of a progress bar `render` takes.
int render_steps(const Scene& scene);

}  // namespace firn
