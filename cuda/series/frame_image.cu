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

constexpr int lattice_px = 8;  // between which the turn is linear to a hundredth of a pixel

struct LatticeTurner {
  CameraModel from;
  CameraModel to;
  int columns;
  View<Vec2> lattice;

  FIRN_KERNEL void operator()(int node) const {
    const int row = node / columns;
    lattice[node] = from.project(to.ray({static_cast<float>((node - row * columns) * lattice_px) + 0.5F,
                                         static_cast<float>(row * lattice_px) + 0.5F}));
  }
};

/// Catmull and Rom's.
struct SplineWeights {
  float of[4];

  FIRN_KERNEL static SplineWeights at(float share) {
    return {{-0.5F * share * square(1 - share), 1 + share * share * (1.5F * share - 2.5F),
             share * (0.5F + share * (2 - 1.5F * share)), -0.5F * share * share * (1 - share)}};
  }
};

struct FrameTurner {
  static constexpr bool has_wide_items = true;

  View<const Rgb> colours;
  Size from;
  int width;
  int columns;
  View<const Vec2> lattice;
  View<const float> usable;
  View<Rgb> turned;

  [[nodiscard]] FIRN_KERNEL Vec2 source_px(int pixel) const {
    const int y = pixel / width;
    const int x = pixel - y * width;
    const int first = y / lattice_px * columns + x / lattice_px;
    const float across = static_cast<float>(x % lattice_px) / lattice_px;
    return mix(mix(lattice[first], lattice[first + 1], across),
               mix(lattice[first + columns], lattice[first + columns + 1], across),
               static_cast<float>(y % lattice_px) / lattice_px);
  }

  FIRN_KERNEL void operator()(int pixel) const {
    const Vec2 node = source_px(pixel) - Vec2{0.5F, 0.5F};
    if (usable[pixel] == 0 ||
        !(node.x >= -0.5F && node.y >= -0.5F && node.x <= static_cast<float>(from.width) - 0.5F &&
          node.y <= static_cast<float>(from.height) - 0.5F)) {
      turned[pixel] = grey(unknown);
      return;
    }
    const int x = floor_to_int(node.x);
    const int y = floor_to_int(node.y);
    const SplineWeights across = SplineWeights::at(node.x - floorf(node.x));
    const SplineWeights down = SplineWeights::at(node.y - floorf(node.y));
    Rgb sum;
    Rgb darkest = grey(infinity);
    FIRN_UNROLL
    for (int row = 0; row < 4; ++row) {
      const int first = clamped(y + row - 1, 0, from.height - 1) * from.width;
      Rgb line;
      FIRN_UNROLL
      for (int column = 0; column < 4; ++column) {
        const Rgb colour = colours[first + clamped(x + column - 1, 0, from.width - 1)];
        line = line + colour * across.of[column];
        if ((row == 1 || row == 2) && (column == 1 || column == 2))
          darkest = {smaller(darkest.x, colour.x), smaller(darkest.y, colour.y),
                     smaller(darkest.z, colour.z)};
      }
      sum = sum + line * down.of[row];
    }
    // Beside snow the spline would dip below the ground's own colour, which the haze is read from.
    turned[pixel] = {larger(darkest.x, sum.x), larger(darkest.y, sum.y), larger(darkest.z, sum.z)};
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
  const int columns = (to.width - 1) / lattice_px + 2;
  Buffer<Vec2> lattice(backend, static_cast<std::size_t>(columns) * ((to.height - 1) / lattice_px + 2));
  launch(backend, "turn lattice", lattice.size(), LatticeTurner{from, to, columns, lattice});
  launch(backend, "turn frame", turned.size(),
         FrameTurner{colours, {from.width, from.height}, to.width, columns, lattice, usable, turned});
  return turned;
}

}  // namespace firn::FIRN_TARGET
