#include "cuda/cast/ground_shape.cuh"
#include "cuda/core/batch.cuh"
#include "cuda/fit/contrast.cuh"

namespace firn::FIRN_TARGET {
namespace {

/// Items are the pixels of one shot.
struct CueFinder {
  ShapeReader shapes;
  View<const float> distance_m;
  View<const float> lightness;
  View<const float> usable;
  View<Channels> channels;
  View<float> is_ground;

  FIRN_KERNEL void operator()(int pixel) const {
    const float along_m = distance_m[pixel];
    is_ground[pixel] = along_m < infinity ? usable[pixel] : 0;
    if (is_ground[pixel] == 0) return;
    const GroundShape shape = shape_at(shapes, {pixel}, along_m);
    const Vec3 normal = normal_of(shape.gradient);
    channels[pixel] = {
        {quick_log(along_m), normal.x, normal.y, normal.z, shape.height_m, lightness[pixel], 1, 0}};
  }
};

/// Clears the pixels that are not well inside usable ground.
struct RimClearer {
  static constexpr float sigma_px = 1;

  Blur<blur_reach_px(sigma_px)> blur;
  View<const float> row_blurred_ground;
  View<Channels> channels;

  FIRN_KERNEL void operator()(int pixel) const {
    constexpr float least_ground_share = 0.97F;
    if (!(blur.down(row_blurred_ground, pixel) > least_ground_share)) channels[pixel] = {};
  }
};

/// Every channel is summed in product with one channel of the pixel `shift` further on.
struct Product {
  int channel;
  int shift;
};

/// The first are with each channel of the same pixel, and the rest with the photo slid aside.
std::vector<Product> products_for(int width) {
  std::vector<Product> products;
  for (int channel = 0; channel < Channels::count; ++channel) products.push_back({channel, 0});
  for (const int down_px : chance_shifts_down_px) {
    for (const int across_px : chance_shifts_across_px)
      products.push_back({Channels::photo, down_px * width + across_px});
  }
  return products;
}

/// Items are products within rows within images.
struct RowSummer {
  static constexpr bool has_wide_items = true;

  int width;
  int height;
  View<const Product> products;
  View<const Channels> contrast;
  View<Channels> row_sums;

  FIRN_KERNEL void operator()(int item) const {
    const Product product = products[item % products.size()];
    const int row = item / products.size();
    const int image_begin = row / height * height * width;
    const int end = smaller((row + 1) * width, image_begin + height * width - product.shift);
    // Sums of alternate pixels do not wait for each other.
    constexpr int strands = 4;
    Channels sums[strands];
    int pixel = larger(row * width, image_begin - product.shift);
    for (; pixel + strands <= end; pixel += strands) {
      FIRN_UNROLL
      for (int strand = 0; strand < strands; ++strand)
        add_scaled(sums[strand], contrast[pixel + strand],
                   contrast[pixel + strand + product.shift].of[product.channel]);
    }
    Channels sum;
    for (; pixel < end; ++pixel)
      add_scaled(sum, contrast[pixel], contrast[pixel + product.shift].of[product.channel]);
    FIRN_UNROLL
    for (const Channels& strand : sums) add_scaled(sum, strand, 1);
    row_sums[item] = sum;
  }
};

/// Items are products within images within scales.
struct ImageSummer {
  int height;
  int products;
  View<const Channels> row_sums;
  View<Channels> sums;

  FIRN_KERNEL void operator()(int item) const {
    const int first = item / products * height * products + item % products;
    Channels sum;
    for (int row = 0; row < height; ++row) add_scaled(sum, row_sums[first + row * products], 1);
    sums[item] = sum;
  }
};

/// The sum of squares that the cues explain, bᵀ A⁻¹ b, by eliminating one cue at a time. A is in the first
/// of `sums`, and b in `with_photo`.
double explained_squares(std::span<const Channels> sums, const Channels& with_photo) {
  const double pixels = sums[Channels::weight].of[Channels::weight];
  std::array<std::array<double, cue_count + 1>, cue_count> rows{};
  for (int cue = 0; cue < cue_count; ++cue) {
    std::copy_n(sums[cue].of, cue_count, rows[cue].begin());
    rows[cue][cue] += pixels * least_cue_contrast[cue] * least_cue_contrast[cue];
    rows[cue].back() = with_photo.of[cue];
  }
  double explained = 0;
  for (int cue = 0; cue < cue_count; ++cue) {
    const auto& pivot = rows[cue];
    if (!(pivot[cue] > 0)) continue;
    explained += pivot.back() * pivot.back() / pivot[cue];
    for (int later = cue + 1; later < cue_count; ++later) {
      const double share = rows[later][cue] / pivot[cue];
      for (int column = cue; column <= cue_count; ++column) rows[later][column] -= share * pivot[column];
    }
  }
  return explained;
}

/// From one image's sums, in the order of `products_for`.
double regression_evidence(std::span<const Channels> sums) {
  constexpr double most_explained = 0.9;
  const double squares = sums[Channels::photo].of[Channels::photo];
  if (!(squares > 0)) return 0;
  // Where snow is burnt out, a few pixels hold all the contrast, and only they are evidence: Kish's effective
  // number, scaled so that ordinary texture counts in full.
  const auto compared =
      smaller<double>(sums[Channels::weight].of[Channels::weight],
                      8 * squares * squares / sums[Channels::photo_squared].of[Channels::photo_squared]);
  const auto evidence = [&](const Channels& with_photo) {
    return -compared / 2 *
           std::log1p(-smaller(most_explained, explained_squares(sums, with_photo) / squares));
  };
  const std::span<const Channels> slid = sums.subspan(Channels::count);
  double by_chance = 0;
  for (const Channels& with_photo : slid)
    by_chance += evidence(with_photo) / static_cast<double>(slid.size());
  return larger(0.0, evidence(sums[Channels::photo]) - 2 * by_chance);
}

/// Also sends what `upload` holds.
Buffer<Channels> comparable_channels(const Backend& backend, const std::vector<Shot>& shots,
                                     const Buffer<float>& distance_m, const Thumbnail& photo,
                                     Upload& upload) {
  const Buffer<float> lightness = upload.add(photo.lightness);
  const Buffer<float> usable = upload.add(photo.usable);
  const int pixels = lightness.size();
  Buffer<Channels> channels(backend, distance_m.size());
  const Buffer<float> is_ground(backend, distance_m.size());
  std::vector<Buffer<Ring>> rings;
  Batch<CueFinder> finders("find cues");
  for (int first = 0; const auto& [ground, camera] : shots) {
    rings.push_back(upload.add(rings_around(*ground, camera.position_m)));
    Buffer<Channels> own_channels = channels.slice(first, pixels);
    Buffer<float> own_ground = is_ground.slice(first, pixels);
    finders.add(pixels, {{camera, ground->terrain.height_m, rings.back(), drop_per_m2(ground->refraction)},
                         distance_m.slice(first, pixels),
                         lightness,
                         usable,
                         own_channels,
                         own_ground});
    first += pixels;
  }
  run_in_turn(backend, upload, finders);
  const decltype(RimClearer::blur) blur(shots.front().camera, RimClearer::sigma_px);
  const Buffer<float> row_blurred = blur_rows(backend, blur, is_ground);
  launch(backend, "clear rims", channels.size(), RimClearer{blur, row_blurred, channels});
  return channels;
}

}  // namespace

std::vector<float> score_shading(const Backend& backend, const std::vector<Shot>& shots,
                                 const Buffer<float>& distance_m, const Thumbnail& photo) {
  if (shots.empty()) return {};
  const CameraModel& image = shots.front().camera;
  Upload upload(backend);
  const Buffer<Product> products = upload.add(products_for(image.width));
  const Buffer<Channels> channels = comparable_channels(backend, shots, distance_m, photo, upload);
  const int sums_each_scale = static_cast<int>(shots.size()) * products.size();
  Buffer<Channels> sums(backend, contrast_scales.size() * sums_each_scale);
  const Buffer<Channels> row_sums(backend, sums.size() * image.height);
  const auto sum_rows = [&]<int scale>(std::integral_constant<int, scale>) {
    constexpr float sigma_px = std::get<scale>(contrast_scales).sigma_px;
    const Buffer<Channels> contrast =
        local_contrast(backend, Blur<blur_reach_px(sigma_px)>(image, sigma_px), channels);
    const int count = sums_each_scale * image.height;
    Buffer<Channels> own_rows = row_sums.slice(scale * count, count);
    launch(backend, "sum rows", count, RowSummer{image.width, image.height, products, contrast, own_rows});
  };
  static_assert(contrast_scales.size() == 2);
  sum_rows(std::integral_constant<int, 0>());
  sum_rows(std::integral_constant<int, 1>());
  launch(backend, "sum images", sums.size(), ImageSummer{image.height, products.size(), row_sums, sums});

  const std::vector<Channels> all = sums.read();
  std::span<const Channels> rest = all;
  std::vector<float> scores(shots.size());
  for (const ContrastScale& scale : contrast_scales) {
    for (float& score : scores) {
      score +=
          static_cast<float>(regression_evidence(rest.first(products.size()))) / scale.pixels_per_observation;
      rest = rest.subspan(products.size());
    }
  }
  return scores;
}

}  // namespace firn::FIRN_TARGET
