// The two plain styles, and the steps that every style ends with.
#include "cuda/cast/gbuffer_view.cuh"
#include "cuda/light/picture.cuh"

namespace firn::FIRN_TARGET {
namespace {

struct ReliefShader {
  GBufferView<const float> gbuffer;
  Vec3 lamp;
  View<Rgb> picture;

  FIRN_KERNEL void operator()(int pixel) const {
    const float distance_m = gbuffer.at(Band::distance_m, pixel);
    if (!(distance_m < infinity)) {
      picture[pixel] = is_known(distance_m) ? Rgb{0.55F, 0.70F, 0.95F} : Rgb{0.10F, 0.06F, 0.10F};
      return;
    }
    const float lit = 0.02F + 0.7F * square(larger(0.0F, dot(gbuffer.normal(pixel), lamp)));
    picture[pixel] = mix(grey(lit), Rgb{0.65F, 1, 1.3F} * (lit + 0.05F), gbuffer.at(Band::ice, pixel));
  }
};

struct PassAdder {
  View<const Rgb> pass;
  float share;
  View<Rgb> picture;

  FIRN_KERNEL void operator()(int pixel) const { picture[pixel] = picture[pixel] + pass[pixel] * share; }
};

struct DeepDeveloper {
  View<const Rgb> picture;
  Film film;
  View<Rgb> levels;

  FIRN_KERNEL void operator()(int pixel) const {
    const Rgb colour = film_response(film, picture[pixel]);
    levels[pixel] = (Rgb{srgb_code(colour.x), srgb_code(colour.y), srgb_code(colour.z)} - grey(0.5F)) * 257;
  }
};

}  // namespace

Buffer<Rgb> shade_relief(const Backend& backend, const GBuffer& gbuffer) {
  Buffer<Rgb> picture(backend, gbuffer.camera.pixels());
  const Vec3 lamp = direction_at(gbuffer.camera.heading_rad - 110 * rad_per_deg, 45 * rad_per_deg);
  launch(backend, "shade relief", picture.size(),
         ReliefShader{{gbuffer.bands, picture.size()}, lamp, picture});
  return picture;
}

Buffer<Rgb> shade_depth(const Backend& backend, const Buffer<float>& distance_m, float nearest_m,
                        float farthest_m) {
  Buffer<Rgb> picture(backend, distance_m.size());
  launch_lanes(backend, "shade depth", picture.size(),
               DepthShader{distance_m, nearest_m, 1 / larger(1e-3F, logf(farthest_m / nearest_m)), picture});
  return picture;
}

void add_pass(const Backend& backend, const Buffer<Rgb>& pass, float share, Buffer<Rgb>& picture) {
  if (picture.size() == 0 && share == 1) {
    picture = pass;
    return;
  }
  if (picture.size() == 0) picture = filled(backend, pass.size(), Rgb{});
  launch(backend, "add pass", pass.size(), PassAdder{pass, share, picture});
}

Buffer<Pixel> develop(const Backend& backend, const Buffer<Rgb>& picture, const Film& film) {
  Buffer<Pixel> pixels(backend, picture.size());
  launch_lanes(backend, "develop", picture.size(), Developer{picture, film, false, pixels});
  return pixels;
}

Buffer<Pixel> develop_dithered(const Backend& backend, const Buffer<Rgb>& picture, const Film& film,
                               int width, int first_row) {
  Buffer<Pixel> pixels(backend, picture.size());
  launch_lanes(backend, "develop", picture.size(), Developer{picture, film, false, pixels, width, first_row});
  return pixels;
}

Buffer<Rgb> develop_deep(const Backend& backend, const Buffer<Rgb>& picture, const Film& film) {
  Buffer<Rgb> levels(backend, picture.size());
  launch(backend, "develop deep", picture.size(), DeepDeveloper{picture, film, levels});
  return levels;
}

Buffer<Pixel> encode_srgb(const Backend& backend, const Buffer<Rgb>& picture) {
  Buffer<Pixel> pixels(backend, picture.size());
  launch_lanes(backend, "encode sRGB", picture.size(), Developer{picture, {}, true, pixels});
  return pixels;
}

Buffer<Lab> model_colours(const Backend& backend, const Buffer<Appearance>& looks, const Materials& materials,
                          const Film& film, float exposure) {
  Buffer<Lab> colours(backend, looks.size());
  launch_lanes(backend, "model colours", looks.size(),
               ColourModeller{looks, materials, film, exposure, colours});
  return colours;
}

}  // namespace firn::FIRN_TARGET
