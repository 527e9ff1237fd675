#include "bench/figures/spoiling.hpp"

#include "cuda/core/random.hpp"
#include "host/io/gdal.hpp"
#include "host/io/statistics.hpp"

namespace firn::bench {
namespace {

Pixel pixel_of(Vec3 levels) {
  const auto level = [](float value) { return static_cast<std::uint8_t>(clamped(value, 0.0F, 255.0F)); };
  return {level(levels.x), level(levels.y), level(levels.z)};
}

}  // namespace

Image weathered(Image image, int seed) {
  const auto draw = [seed](int which) { return random_unit(which, 77, seed); };
  const auto width = static_cast<float>(image.width);
  const float noise = 1 + 5 * draw(0);
  const float cloudiness = draw(1) < 0.5F ? 0 : 0.6F + 0.4F * draw(2);
  const int trees = draw(3) < 0.5F ? 0 : 1 + static_cast<int>(3 * draw(4));
  for (int pixel = 0; pixel < std::ssize(image.pixels); ++pixel) {
    const int row = pixel / image.width;
    const Vec2 at = Vec2{static_cast<float>(pixel % image.width), static_cast<float>(row)} * (1 / width);
    const float down = at.y * width / static_cast<float>(image.height);
    Pixel& out = image.pixels[pixel];
    Vec3 colour{static_cast<float>(out.red), static_cast<float>(out.green), static_cast<float>(out.blue)};
    // Clouds drift over the upper half, where the skyline is, and hide it where they meet it.
    const float billow = value_noise({5 * at.x, 14 * at.y}, seed) +
                         0.4F * value_noise({17 * at.x, 31 * at.y}, seed + 1) +
                         0.15F * value_noise(at * 70, seed + 2);
    colour =
        mix(colour, grey(215), cloudiness * smoothstep(0.45F, 0.75F, billow) * smoothstep(0.6F, 0.45F, down));
    for (int tree = 0; tree < trees; ++tree) {
      const float below_tip = down - 0.35F * draw(10 + tree);
      const float half_width = 0.09F * below_tip * (1 + 0.5F * value_noise({40 * down, 0}, seed + tree));
      if (std::abs(at.x - draw(20 + tree)) < half_width)
        colour = Vec3{22, 34, 24} * (1 + 0.5F * value_noise(at * 150, seed));
    }
    const auto grainy = [&](float value, int channel) {
      const float grain = random_unit(pixel, channel, seed) + random_unit(pixel, channel + 3, seed) - 1;
      return static_cast<std::uint8_t>(clamped(value + 2.45F * noise * grain + 0.5F, 0.0F, 255.0F));
    };
    out = {grainy(colour.x, 0), grainy(colour.y, 1), grainy(colour.z, 2)};
  }
  return image;
}

std::vector<float> add_clouds(Image& image, int seed) {
  std::vector<float> greens(image.pixels.size());
  std::ranges::transform(image.pixels, greens.begin(), &Pixel::green);
  const float level = 0.85F * quantile(greens, 0.98F) + 20;
  std::vector<float> opacities;
  for (Pixel& pixel : image.pixels) {
    const auto [row, column] = std::div(static_cast<int>(opacities.size()), image.width);
    const Vec2 at =
        Vec2{static_cast<float>(column), static_cast<float>(row)} * (1 / static_cast<float>(image.width));
    const float billow = value_noise({4 * at.x, 11 * at.y}, seed) +
                         0.4F * value_noise({15 * at.x, 27 * at.y}, seed + 1) +
                         0.1F * value_noise(at * 60, seed + 2);
    const float opacity =
        opacities.emplace_back(smoothstep(0.45F, 0.8F, billow) * smoothstep(0.48F, 0.35F, at.y));
    for (std::uint8_t* code : {&pixel.red, &pixel.green, &pixel.blue})
      *code = static_cast<std::uint8_t>(std::lround(mix(static_cast<float>(*code), level, opacity)));
  }
  return opacities;
}

Image compressed_as_jpeg(const Image& image, int quality) {
  const Dataset picture = memory_dataset(image.width, image.height, 3, GDT_Byte);
  require_gdal(picture->RasterIO(GF_Write, 0, 0, image.width, image.height,
                                 const_cast<Pixel*>(image.pixels.data()), image.width, image.height, GDT_Byte,
                                 3, nullptr, sizeof(Pixel), 0, 1, nullptr));
  const TemporaryFile file(std::filesystem::temp_directory_path() / "firn.jpg");
  write_file(file.path(), encode_dataset(*picture, "JPEG", {"QUALITY=" + std::to_string(quality)}, {}));
  return read_photo(file.path()).image;
}

Image with_lake(const Image& image, const CameraModel& camera, int seed) {
  const float roughness = square(random_unit(0, 78, seed));
  Image flooded = image;
  for (int pixel = 0; pixel < camera.pixels(); ++pixel) {
    const Vec3 ray = unit(camera.ray(camera.centre_of(pixel)));
    if (ray.z > -0.002F) continue;
    const float ripple = value_noise(horizontal(ray) * (4 / ray.z), seed) * smoothstep(0, 0.05F, -ray.z);
    const Vec2 at_px = camera.project({ray.x, ray.y, -ray.z + 0.08F * roughness * ripple});
    const Pixel above = image.pixels[static_cast<int>(clamped(larger(0.0F, at_px.y), 0.0F,
                                                              static_cast<float>(image.height - 1))) *
                                         image.width +
                                     static_cast<int>(clamped(larger(0.0F, at_px.x), 0.0F,
                                                              static_cast<float>(image.width - 1)))];
    const Vec3 mirrored{static_cast<float>(above.red), static_cast<float>(above.green),
                        static_cast<float>(above.blue)};
    flooded.pixels[pixel] =
        pixel_of(mix(mirrored, Vec3{30, 80, 100} * (1 + 0.5F * ripple), 0.25F + 0.7F * roughness));
  }
  return flooded;
}

Image with_bank(Image image, int seed) {
  const auto draw = [seed](int which) { return random_unit(which, 79, seed); };
  for (int pixel = 0; pixel < std::ssize(image.pixels); ++pixel) {
    const int row = pixel / image.width;
    const Vec2 at{static_cast<float>(pixel % image.width) / static_cast<float>(image.width),
                  static_cast<float>(row) / static_cast<float>(image.height)};
    const float aside = draw(0) < 0.5F ? at.x : 1 - at.x;
    const float top = 0.65F + 0.25F * draw(1) - (0.3F + 0.4F * draw(2)) * smoothstep(0.45F, 0, aside) +
                      0.04F * value_noise({6 * at.x, 0}, seed) +
                      0.008F * value_noise({50 * at.x, 0}, seed + 1);
    if (at.y > top)
      image.pixels[pixel] = pixel_of(Vec3{85, 82, 60} * (1 + 0.5F * value_noise(at * 25, seed) +
                                                         0.4F * value_noise(at * 110, seed + 1)));
  }
  return image;
}

}  // namespace firn::bench
