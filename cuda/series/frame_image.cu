#include "cuda/core/kernel.cuh"
#include "cuda/series/frame_image.hpp"

namespace firn::FIRN_TARGET {
namespace {

struct FrameReducer {
  static constexpr bool has_wide_items = true;

  Size from;
  View<const Pixel> pixels;
  View<const float> decoding;
  Vec2 corner_px;
  Vec2 step_px;
  int width;
  View<Rgb> colours;

  [[nodiscard]] FIRN_KERNEL static float overlap(int pixel, float first, float span) {
    return smaller(first + span, static_cast<float>(pixel + 1)) - larger(first, static_cast<float>(pixel));
  }

  FIRN_KERNEL void operator()(int item) const {
    const int y = item / width;
    const float left = corner_px.x + static_cast<float>(item - y * width) * step_px.x;
    const float top = corner_px.y + static_cast<float>(y) * step_px.y;
    Rgb sum;
    for (int row = floor_to_int(top); static_cast<float>(row) < top + step_px.y; ++row) {
      Rgb line;
      for (int column = floor_to_int(left); static_cast<float>(column) < left + step_px.x; ++column) {
        const Pixel pixel =
            pixels[smaller(row, from.height - 1) * from.width + smaller(column, from.width - 1)];
        line = line + Rgb{decoding[pixel.red], decoding[pixel.green], decoding[pixel.blue]} *
                          overlap(column, left, step_px.x);
      }
      sum = sum + line * overlap(row, top, step_px.y);
    }
    colours[item] = sum * (1 / (step_px.x * step_px.y));
  }
};

/// Catmull and Rom's spline between the middle two, which it is not let overshoot.
FIRN_KERNEL float bounded_spline(float before, float from, float to, float after, float share) {
  const float bend = (1 - share) * (before - 2 * from + to) + share * (from - 2 * to + after);
  return clamped(mix(from, to, share) - 0.5F * share * (1 - share) * bend, smaller(from, to),
                 larger(from, to));
}

FIRN_KERNEL Rgb bounded_spline(Rgb before, Rgb from, Rgb to, Rgb after, float share) {
  return {bounded_spline(before.x, from.x, to.x, after.x, share),
          bounded_spline(before.y, from.y, to.y, after.y, share),
          bounded_spline(before.z, from.z, to.z, after.z, share)};
}

struct FrameTurner {
  static constexpr bool has_wide_items = true;

  View<const Rgb> colours;
  CameraModel from;
  CameraModel to;
  View<const float> usable;
  View<Rgb> turned;

  FIRN_KERNEL void operator()(int pixel) const {
    const Vec2 at_px = from.project(to.ray(to.centre_of(pixel)));
    if (usable[pixel] == 0 || !from.holds(at_px)) {
      turned[pixel] = grey(unknown);
      return;
    }
    const Vec2 node = at_px - Vec2{0.5F, 0.5F};
    const int x = floor_to_int(node.x);
    const int y = floor_to_int(node.y);
    const auto along = [&](int down) {
      const int first = clamped(y + down, 0, from.height - 1) * from.width;
      const auto at = [&](int across) { return colours[first + clamped(x + across, 0, from.width - 1)]; };
      return bounded_spline(at(-1), at(0), at(1), at(2), node.x - floorf(node.x));
    };
    turned[pixel] = bounded_spline(along(-1), along(0), along(1), along(2), node.y - floorf(node.y));
  }
};

}  // namespace

LinearImage reduce_frame(const Backend& backend, const CodedImage& image, Vec2 corner_px, Vec2 step_px,
                         Size size) {
  LinearImage reduced{size, {backend, static_cast<std::size_t>(size.width) * size.height}};
  launch(backend, "reduce frame", reduced.colours.size(),
         FrameReducer{image.size, image.pixels, image.decoding, corner_px, step_px, size.width,
                      reduced.colours});
  return reduced;
}

Buffer<Rgb> turn_frame(const Backend& backend, const Buffer<Rgb>& colours, const CameraModel& from,
                       const CameraModel& to, const Buffer<float>& usable) {
  Buffer<Rgb> turned(backend, to.pixels());
  launch(backend, "turn frame", turned.size(), FrameTurner{colours, from, to, usable, turned});
  return turned;
}

}  // namespace firn::FIRN_TARGET
