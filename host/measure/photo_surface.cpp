#include "host/measure/photo_surface.hpp"

#include "cuda/core/random.hpp"

namespace firn {
namespace {

std::uint8_t in_255ths(float share) { return static_cast<std::uint8_t>(std::lround(255 * saturate(share))); }

std::vector<int> pixels_of_kinds(const PhotoModel& model, SurfaceClass first, SurfaceClass last) {
  const std::shared_ptr<const float> distance_m = model.photo.cast.distance_m.on_host();
  std::vector<int> pixels;
  for (int pixel = 0; const PixelReading& own : model.readings) {
    if (own.kind >= first && own.kind <= last && distance_m.get()[pixel] < infinity) pixels.push_back(pixel);
    ++pixel;
  }
  return pixels;
}

/// The strength at which invented detail makes up what plain ground lacks of the photo's contrast, between
/// pixels of one kind that are a few apart.
float contrast_of(SurfaceClass kind, PhotoModel model, const LitGround& ground,
                  const Radiometry& radiometry) {
  constexpr float most_pairs = 4000;
  constexpr std::size_t fewest_pairs = 300;
  const int width = model.photo.image.width();
  const std::vector<int> all = pixels_of_kinds(model, kind, kind);
  std::vector<int> pairs;
  for (const int pixel : all) {
    if (random_unit(pixel, 0, 1) * static_cast<float>(all.size()) > most_pairs) continue;
    const int other =
        pixel + (pixel % 2 == 0 ? 1 : width) * (2 << static_cast<int>(4 * random_unit(pixel, 1, 1)));
    if (std::ranges::binary_search(all, other)) pairs.insert(pairs.end(), {pixel, other});
  }
  if (pairs.size() < 2 * fewest_pairs) return 1;
  const auto squares = [&](const auto& lightness) {
    double sum = 0;
    for (std::size_t first = 0; first < pairs.size(); first += 2)
      sum += std::min(900.0F, square(lightness(first) - lightness(first + 1)));
    return sum;
  };
  const auto drawn = [&](bool is_plain) {
    model.detail = {model.detail.longest_m, model.detail.seed, is_plain};
    const std::vector<Lab> colours = model_colours(model.backend, model.terms(ground, {radiometry}, pairs),
                                                   {radiometry.albedos}, radiometry.film, 1)
                                         .read();
    return squares([&](std::size_t index) { return colours[index].x; });
  };
  const double plain = drawn(true);
  const double seen =
      squares([&](std::size_t index) { return model.photo.image.lab.values[pairs[index]].x; });
  // What far ground or haze leaves undetermined stays near 1.
  const auto doubt = static_cast<double>(pairs.size());
  return clamped(static_cast<float>(std::sqrt((std::max(0.0, seen - plain) + doubt) /
                                              (std::max(0.0, drawn(false) - plain) + doubt))),
                 0.4F, 3.0F);
}

}  // namespace

PhotoSurface surface_of_reading(const PhotoView& photo, const std::vector<PixelReading>& readings,
                                const GBuffer& modelled, const Backend& backend) {
  const std::vector<float> bare = modelled.read(Band::bare);
  const std::vector<float> ice = modelled.read(Band::ice);
  std::vector<SurfacePixel> pixels;
  for (std::size_t pixel = 0; const PixelReading& own : readings) {
    pixels.push_back({own.kind, in_255ths(smoothstep(50, 205, static_cast<float>(own.snow_chance))),
                      in_255ths(1 - bare[pixel] - ice[pixel])});
    ++pixel;
  }
  return {photo.cast.camera, photo.cast.rings.refraction, photo.cast.distance_m, {backend, pixels}};
}

PhotoSurface with_plants(const PhotoModel& model, SunAndSnowline under, const Radiometry& radiometry) {
  constexpr float usual_miss = 8;  // in CIELAB
  constexpr float blur_px = 2;
  const std::vector<int> bare = pixels_of_kinds(model, SurfaceClass::bare, SurfaceClass::bare);
  const Buffer<Appearance> looks = model.terms(model.light(under), {radiometry}, bare);
  const auto colours_as = [&](Material material) {
    Materials alike{radiometry.albedos};
    std::fill_n(std::begin(alike.albedos.by_material), ground_materials, Rgb(alike.albedo(material)));
    return model_colours(model.backend, looks, alike, radiometry.film, 1).read();
  };
  const std::vector<Lab> as_rock = colours_as(Material::scree);
  const std::vector<Lab> as_plants = colours_as(Material::meadow);
  Plane<float> evidence(model.photo.image.width(), model.photo.image.height());
  // Lightness counts for little, since the DEM's shading is often wrong.
  const Lab counted = model.photo.monochrome ? Lab{0.4F, 0, 0} : Lab{0.4F, 2, 2};
  for (std::size_t index = 0; index < bare.size(); ++index) {
    const Lab seen = model.photo.image.lab.values[bare[index]];
    evidence.values[bare[index]] = clamped((square(length((seen - as_rock[index]) * counted)) -
                                            square(length((seen - as_plants[index]) * counted))) /
                                               square(usual_miss),
                                           -8.0F, 8.0F);
  }
  evidence = blurred(evidence, blur_px);
  PhotoSurface surface = model.known.photos.front();
  std::vector<SurfacePixel> pixels = surface.pixels.read();
  for (const int pixel : bare) {
    const float log_odds =
        0.25F * log_odds_of(static_cast<float>(pixels[pixel].plants) / 255) + 2 * evidence.values[pixel];
    pixels[pixel].plants = in_255ths(1 / (1 + std::exp(-log_odds)));
  }
  surface.pixels = {model.backend, pixels};
  return surface;
}

PhotoTexture texture_of(const PhotoModel& model, const Calibration& calibration, const Image& photo) {
  const Backend& backend = model.backend;
  const Radiometry& radiometry = calibration.radiometry;
  const LitGround ground = model.light({calibration.sun, calibration.snowline.snowline_m});
  const std::vector<int> judged = pixels_of_kinds(model, SurfaceClass::bare, SurfaceClass::water);
  Buffer<SurfacePixel> pixels(backend, model.known.photos.front().pixels.read());
  take_out_light(backend, model.terms(ground, {radiometry}, judged), {backend, judged},
                 {backend, photo.pixels}, {radiometry.albedos}, radiometry.film, pixels);
  return {pixels.read(),
          {.rock_contrast = contrast_of(SurfaceClass::bare, model, ground, radiometry),
           .ice_contrast = contrast_of(SurfaceClass::ice, model, ground, radiometry),
           .forest_contrast = contrast_of(SurfaceClass::forest, model, ground, radiometry)}};
}

}  // namespace firn
