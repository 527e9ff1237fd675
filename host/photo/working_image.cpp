#include "host/photo/working_image.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "firn/errors.hpp"

namespace firn {
namespace {

/// Calls `add(pixel, share)` for the pixels that an interval covers.
template <class Add>
void for_covered(double from, double to, int pixels, const Add& add) {
  for (int pixel = static_cast<int>(from); pixel < to; ++pixel) {
    add(std::min(pixel, pixels - 1),
        static_cast<float>((std::min(to, pixel + 1.0) - std::max(from, 1.0 * pixel)) / (to - from)));
  }
}

}  // namespace

Rgb linear_of(Lab colour) {
  const auto cube = [](float root) {
    return root > 6.0F / 29 ? root * root * root : (root - 16.0F / 116) / 7.787F;
  };
  const float y = (colour.x + 16) / 116;
  const Vec3 xyz{0.9505F * cube(y + colour.y / 500), cube(y), 1.089F * cube(y - colour.z / 200)};
  return {dot(xyz, {3.2406F, -1.5372F, -0.4986F}), dot(xyz, {-0.9689F, 1.8758F, 0.0415F}),
          dot(xyz, {0.0557F, -0.2040F, 1.0570F})};
}

template <class T>
Plane<T> blurred(const Plane<T>& plane, float sigma_px) {
  const int reach = static_cast<int>(std::ceil(2.5F * sigma_px));
  std::vector<float> weights;
  float total = 0;
  for (int step = -reach; step <= reach; ++step)
    total += weights.emplace_back(std::exp(-square(static_cast<float>(step) / sigma_px) / 2));
  const auto pass = [&](const Plane<T>& from, int across, int down) {
    Plane<T> to(from.width, from.height);
    for (int y = 0; y < from.height; ++y) {
      for (int step = -reach; step <= reach; ++step) {
        const float weight = weights[step + reach] / total;
        const T* line = &from.values[std::clamp(y + step * down, 0, from.height - 1) * from.width];
        T* sum = &to.at(0, y);
        const int shift = step * across;
        const int first = std::clamp(-shift, 0, from.width);
        const int end = std::clamp(from.width - shift, first, from.width);
        for (int x = 0; x < first; ++x) sum[x] = sum[x] + line[0] * weight;
        for (int x = first; x < end; ++x) sum[x] = sum[x] + line[x + shift] * weight;
        for (int x = end; x < from.width; ++x) sum[x] = sum[x] + line[from.width - 1] * weight;
      }
    }
    return to;
  };
  return pass(pass(plane, 1, 0), 0, 1);
}
template Plane<float> blurred(const Plane<float>&, float);
template Plane<Lab> blurred(const Plane<Lab>&, float);

WorkingImage::WorkingImage(const Photo& photo, const Region& region, int longest_side, int threads) {
  const double across = static_cast<double>(photo.image.width) / photo.width;
  corner_px = {std::round(static_cast<float>(region.left * photo.width)),
               std::round(static_cast<float>(region.top * photo.height))};
  const double wide_px = std::round(region.right * photo.width) - corner_px.x;
  const double high_px = std::round(region.bottom * photo.height) - corner_px.y;
  photo_px = static_cast<float>(std::max(1 / across, std::max(wide_px, high_px) / longest_side));
  lab = {static_cast<int>(wide_px / photo_px + 0.001), static_cast<int>(high_px / photo_px + 0.001)};
  usable = {lab.width, lab.height};
  for_ranges(cpu_backend(threads), height(),
             [&](int begin, int end) { fill_rows(photo, {photo_px, photo_px}, begin, end); });
}

WorkingImage::WorkingImage(const Photo& photo, Size size)
    : lab(size.width, size.height),
      usable(size.width, size.height),
      photo_px(static_cast<float>(photo.width) / static_cast<float>(size.width)) {
  fill_rows(photo, {photo_px, static_cast<float>(photo.height) / static_cast<float>(size.height)}, 0,
            height());
}

void WorkingImage::fill_rows(const Photo& photo, Vec2 step_px, int begin, int end) {
  const Image& image = photo.image;
  const double across = static_cast<double>(image.width) / photo.width;
  const double down = static_cast<double>(image.height) / photo.height;
  const std::array<float, 256>& decoded = srgb_decoding();
  const auto first_column = static_cast<std::size_t>(std::min(image.width - 1.0, corner_px.x * across));
  const auto end_column = static_cast<std::size_t>(
      std::min(1.0 * image.width, (corner_px.x + 1.0 * width() * step_px.x) * across + 2));
  for (int y = begin; y < end; ++y) {
    // The photo's rows under this one are summed first.
    std::vector<Rgb> line(image.width);
    std::vector<std::uint8_t> masked(image.width);
    const float top_px = corner_px.y + static_cast<float>(y) * step_px.y;
    for_covered(top_px * down, (top_px + step_px.y) * down, image.height, [&](int row, float share) {
      const std::size_t first = std::size_t{1} * row * image.width;
      for (std::size_t column = first_column; column < end_column; ++column) {
        const Pixel pixel = image.pixels[first + column];
        line[column] =
            line[column] + Rgb{decoded[pixel.red], decoded[pixel.green], decoded[pixel.blue]} * share;
      }
      if (!photo.ignored.empty())
        std::ranges::transform(masked, std::span(photo.ignored).subspan(first), masked.begin(),
                               std::bit_or());
    });
    for (int x = 0; x < width(); ++x) {
      const float left_px = corner_px.x + static_cast<float>(x) * step_px.x;
      Rgb sum;
      usable.at(x, y) = 1;
      for_covered(left_px * across, (left_px + step_px.x) * across, image.width,
                  [&](int column, float share) {
                    sum = sum + line[column] * share;
                    if (masked[column] != 0) usable.at(x, y) = 0;
                  });
      lab.at(x, y) = lab_of(sum);
    }
  }
}

Pose cropped_pose(const Pose& pose, Vec2 corner_px, float step_px, Size size) {
  const auto middle_px = [](int width, int height) {
    return Vec2{static_cast<float>(width), static_cast<float>(height)} * 0.5F;
  };
  Pose cropped = pose;
  cropped.width = size.width;
  cropped.height = size.height;
  cropped.hfov_deg = hfov_of_span(half_span(pose) * step_px * size.width / pose.width, pose.lens.projection);
  cropped.centre_shift_px =
      (middle_px(pose.width, pose.height) + pose.centre_shift_px - corner_px) * (1 / step_px) -
      middle_px(size.width, size.height);
  return cropped;
}

Image image_of(const WorkingImage& working, const Backend& backend) {
  Buffer<Rgb> linear(backend, working.lab.values.size());
  linear.write_with([&](std::span<Rgb> all) {
    std::ranges::transform(working.lab.values, all.begin(), [](Lab colour) { return linear_of(colour); });
  });
  return {working.width(), working.height(), encode_srgb(backend, linear).read()};
}

void require_shape_of(const Photo& photo, Size size) {
  const double height = 1.0 * size.width * photo.height / photo.width;
  if (std::abs(size.height - height) <= 1 + 0.01 * size.height) return;
  throw InputError(fmt::format(
      "the size is {}x{}, but the upright photo is {}x{}; check the photo, or make the size {}x{:.0f}",
      size.width, size.height, photo.width, photo.height, size.width, height));
}

Plane<float> gradient_of(const WorkingImage& working, float sigma_px) {
  const Plane<Lab> lab = blurred(working.lab, sigma_px);
  const Plane<float> usable = blurred(working.usable, sigma_px);
  Plane<float> gradient(lab.width, lab.height);
  for (int y = 0; y < lab.height; ++y) {
    for (int x = 0; x < lab.width; ++x) {
      const Lab across = lab.nearest(x + 1, y) - lab.nearest(x - 1, y);
      const Lab down = lab.nearest(x, y + 1) - lab.nearest(x, y - 1);
      gradient.at(x, y) =
          usable.nearest(x, y) > 0.98F ? std::sqrt(dot(across, across) + dot(down, down)) / 2 : unknown;
    }
  }
  return gradient;
}

}  // namespace firn
