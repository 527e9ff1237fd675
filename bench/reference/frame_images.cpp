#include <complex>

#include "bench/reference/geometry.hpp"
#include "bench/reference/series.hpp"

namespace firn::reference {
namespace {

double catmull_rom(double offset) {
  const double size = std::abs(offset);
  return size < 1 ? 1.5 * std::pow(size, 3) - 2.5 * size * size + 1
                  : -0.5 * std::pow(size, 3) + 2.5 * size * size - 4 * size + 2;
}

}  // namespace

Values reduce_frame(const CodedImage& image, Vec2 corner_px, Vec2 step_px, Size size, int threads) {
  const std::vector<Pixel> pixels = image.pixels.read();
  const Values decoded = image.decoding.read();
  return paint(threads, std::size_t{1} * size.width * size.height, [&](int item) {
    const auto [down, across] = std::div(item, size.width);
    const double left = corner_px.x + across * double{step_px.x};
    const double top = corner_px.y + down * double{step_px.y};
    Triple sum;
    for (int y = static_cast<int>(top); y < top + step_px.y; ++y) {
      for (int x = static_cast<int>(left); x < left + step_px.x; ++x) {
        const Pixel pixel =
            pixels[std::min(y, image.size.height - 1) * image.size.width + std::min(x, image.size.width - 1)];
        const double area =
            (std::clamp<double>(left + step_px.x, x, x + 1) - std::clamp<double>(left, x, x + 1)) *
            (std::clamp<double>(top + step_px.y, y, y + 1) - std::clamp<double>(top, y, y + 1));
        sum = sum + Triple(decoded[pixel.red], decoded[pixel.green], decoded[pixel.blue]) *
                        (area / step_px.x / step_px.y);
      }
    }
    return sum;
  });
}

Values turn_frame(const std::vector<Rgb>& colours, const Pose& from, const Pose& to, int threads) {
  const Lens source(from);
  const Lens target(to);
  return paint(threads, std::size_t{1} * to.width * to.height, [&](int pixel) {
    const Triple at_px = source.point_towards(target.ray(pixel));
    if (!source.holds(at_px)) return Triple(nothing, nothing, nothing);
    Triple sum;
    Triple least(1e9, 1e9, 1e9);
    for (auto y = static_cast<int>(std::floor(at_px.y - 1.5)); y + 0.5 <= at_px.y + 2; ++y) {
      for (auto x = static_cast<int>(std::floor(at_px.x - 1.5)); x + 0.5 <= at_px.x + 2; ++x) {
        const Triple colour =
            colours[std::clamp(y, 0, from.height - 1) * from.width + std::clamp(x, 0, from.width - 1)];
        sum = sum + colour * (catmull_rom(x + 0.5 - at_px.x) * catmull_rom(y + 0.5 - at_px.y));
        if (std::max(std::abs(x + 0.5 - at_px.x), std::abs(y + 0.5 - at_px.y)) <= 1)
          least = {std::min(least.x, colour.x), std::min(least.y, colour.y), std::min(least.z, colour.z)};
      }
    }
    return Triple(std::max(least.x, sum.x), std::max(least.y, sum.y), std::max(least.z, sum.z));
  });
}

Values map_edges(const LinearImage& image, int level, int threads) {
  const std::vector<Rgb> colours = image.colours.read();
  const int side = 1 << level;
  const int width = image.size.width / side;
  const int height = image.size.height / side;
  const Values roots = paint(threads, std::size_t{1} * width * height, [&](int pixel) {
    Triple mean;
    for (int part = 0; part < side * side; ++part) {
      const Rgb colour = colours[(pixel / width * side + part / side) * image.size.width +
                                 pixel % width * side + part % side];
      mean =
          mean + Triple(std::sqrt(colour.x), std::sqrt(colour.y), std::sqrt(colour.z)) * (1.0 / side / side);
    }
    return mean;
  });
  Values edges(std::size_t{2} * width * height);
  for_each_item(threads, width * height, [&](int pixel) {
    const auto [y, x] = std::div(pixel, width);
    if (x % (width - 1) == 0 || y % (height - 1) == 0) return;
    // Squaring a complex slope doubles its angle.
    std::complex<double> squares;
    for (int channel = 0; channel < 3; ++channel) {
      std::complex<double> slope;
      for (int down = -1; down <= 1; ++down) {
        for (int across = -1; across <= 1; ++across)
          slope += std::complex<double>(across * (2 - down * down), down * (2 - across * across)) *
                   (roots[3 * (pixel + down * width + across) + channel] / 8.0);
      }
      squares += slope * slope / 3.0;
    }
    const double size = std::sqrt(std::abs(squares));
    const std::complex<double> edge = std::polar(size / (size + EdgeMap::half_edge), std::arg(squares));
    edges[2 * pixel] = static_cast<float>(edge.real());
    edges[2 * pixel + 1] = static_cast<float>(edge.imag());
  });
  return edges;
}

Values score_aims(const EdgeMap& map, const std::vector<Pose>& poses, const std::vector<Landmark>& landmarks,
                  int threads) {
  const std::vector<Vec2> edges = map.edges.read();
  Values scores(poses.size());
  for_each_item(threads, static_cast<int>(poses.size()), [&](int aim) {
    const Lens lens(poses[aim]);
    double sum = 0;
    for (const Landmark& landmark : landmarks) {
      const Triple at_px = lens.point_towards(landmark.ray) * map.scale;
      const double product =
          interpolate({map.size.width, map.size.height}, at_px.x - 0.5, at_px.y - 0.5, [&](int pixel) {
            return double{edges[pixel].x} * landmark.edge.x + double{edges[pixel].y} * landmark.edge.y;
          });
      sum += std::isnan(product) ? 0 : product;
    }
    scores[aim] = static_cast<float>(sum);
  });
  return scores;
}

}  // namespace firn::reference
