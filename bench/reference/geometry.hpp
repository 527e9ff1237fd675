// The reference's own vectors, camera and surface.
#pragma once

#include <algorithm>
#include <cmath>

#include "bench/reference/reference.hpp"

namespace firn::reference {

inline constexpr double radius_m = 6'371'000;
inline constexpr double nothing = std::numeric_limits<double>::quiet_NaN();

struct Triple {
  double x = 0;
  double y = 0;
  double z = 0;

  Triple() = default;
  Triple(double first, double second, double third) : x(first), y(second), z(third) {}
  Triple(Vec3 other) : x(other.x), y(other.y), z(other.z) {}

  Triple operator+(Triple other) const { return {x + other.x, y + other.y, z + other.z}; }
  Triple operator*(Triple other) const { return {x * other.x, y * other.y, z * other.z}; }
  Triple operator*(double scale) const { return {x * scale, y * scale, z * scale}; }
  [[nodiscard]] double dot(Triple other) const { return x * other.x + y * other.y + z * other.z; }
  [[nodiscard]] Triple normalised() const { return *this * (1 / std::sqrt(dot(*this))); }
};

inline Triple blend(Triple from, Triple to, double share) { return from * (1 - share) + to * share; }

inline double ramp(double from, double to, double value) {
  const double share = std::clamp((value - from) / (to - from), 0.0, 1.0);
  return 3 * share * share - 2 * share * share * share;
}

inline Triple pointing(double bearing_rad, double elevation_rad) {
  return {std::sin(bearing_rad) * std::cos(elevation_rad), std::cos(bearing_rad) * std::cos(elevation_rad),
          std::sin(elevation_rad)};
}

/// The sun's direction for an observer `offset_m` from the camera.
inline Triple local_sun(Triple sun, Triple offset_m) {
  return sun + Triple(-sun.z * offset_m.x, -sun.z * offset_m.y, sun.x * offset_m.x + sun.y * offset_m.y) *
                   (1 / radius_m);
}

Triple cielab(Triple rgb);
Triple exposed(const Film& film, Triple radiance);

/// Turns image points into directions, by rolling, pitching and turning in that order.
class Lens {
 public:
  explicit Lens(const Pose& pose);
  [[nodiscard]] Triple ray(double x_px, double y_px) const;
  [[nodiscard]] Triple ray(int pixel) const {
    const int row = pixel / pose_.width;
    return ray(pixel % pose_.width + 0.5, row + 0.5);
  }
  [[nodiscard]] double pixel_rad() const { return pixel_rad_; }
  /// The line of sight to a place, which the earth's curvature lowers.
  [[nodiscard]] Triple line_to(Triple place_m, double refraction) const;
  /// The point of the image whose ray has that direction, by descent from the middle; NaN well outside it.
  [[nodiscard]] Triple point_towards(Triple direction) const;
  [[nodiscard]] bool holds(Triple point_px) const {
    return point_px.x >= 0 && point_px.y >= 0 && point_px.x < pose_.width && point_px.y < pose_.height;
  }

 private:
  /// To the right, ahead and up, before the camera is turned.
  [[nodiscard]] Triple own_ray(double x_px, double y_px) const;

  struct Turn {
    double cosine;
    double sine;
    explicit Turn(double angle_deg)
        : cosine(std::cos(radians(angle_deg))), sine(std::sin(radians(angle_deg))) {}
  };
  Pose pose_;
  double pixel_rad_;
  Turn roll_;
  Turn pitch_;
  Turn heading_;
};

/// Bilinear interpolation of `node(index)` at a position in cells; NaN outside the grid.
template <class Node>
double interpolate(const Grid& grid, double column, double row, const Node& node) {
  if (!(column >= 0 && row >= 0 && column <= grid.columns - 1 && row <= grid.rows - 1)) return nothing;
  const int left = static_cast<int>(column);
  const int lower = static_cast<int>(row);
  const double u = column - left;
  const double v = row - lower;
  const int index = grid.first + lower * grid.columns + left;
  const int right = u > 0 ? 1 : 0;
  const int above = v > 0 ? grid.columns : 0;
  return (1 - v) * ((1 - u) * node(index) + u * node(index + right)) +
         v * ((1 - u) * node(index + above) + u * node(index + above + right));
}

inline double height_in_cells(const Land& land, const Grid& grid, double column, double row) {
  return interpolate(grid, column, row, [&](int index) { return land.height_m[index]; });
}

inline double height_at(const Land& land, const Grid& grid, double x_m, double y_m) {
  return height_in_cells(land, grid, (x_m - grid.origin_m.x) / grid.cell_m,
                         (y_m - grid.origin_m.y) / grid.cell_m);
}

/// The upward unit normal from the four neighbours `reach` cells away.
Triple normal_at(const Land& land, const Grid& grid, double column, double row, double reach = 1);

inline double slope_deg_at(const Land& land, const Grid& grid, int column, int row) {
  return degrees(std::acos(normal_at(land, grid, column, row).z));
}

inline double accumulation_m(const SnowModel& model, double height_m) {
  return std::clamp<double>(
      (height_m - model.accumulation_base_m) * model.accumulation_per_m + model.accumulation_at_base_m, 0,
      model.accumulation_cap_m);
}

template <class Work>
void for_each_item(int threads, int count, const Work& work) {
  for_ranges(cpu_backend(threads), count, [&](int begin, int end) {
    for (int item = begin; item < end; ++item) work(item);
  });
}

/// Calls `work(grid, column, row, index)` for every node of every grid.
template <class Work>
void for_each_node(const Land& land, const Work& work) {
  for (const Grid& grid : land.grids) {
    for_each_item(land.threads, grid.columns * grid.rows,
                  [&](int item) { work(grid, item % grid.columns, item / grid.columns, grid.first + item); });
  }
}

template <class Colour>
Values paint(int threads, std::size_t pixels, const Colour& colour_of) {
  Values picture(3 * pixels);
  for_each_item(threads, static_cast<int>(pixels), [&](int pixel) {
    const Triple colour = colour_of(pixel);
    float* channel = &picture[3 * static_cast<std::size_t>(pixel)];
    for (const double value : {colour.x, colour.y, colour.z}) *channel++ = static_cast<float>(value);
  });
  return picture;
}

struct Sample {
  const Values& gbuffer;
  std::size_t pixel;

  double operator[](Band band) const {
    return gbuffer[gbuffer.size() / band_count * static_cast<int>(band) + pixel];
  }
  [[nodiscard]] Triple normal() const {
    return {(*this)[Band::normal_x], (*this)[Band::normal_y], (*this)[Band::normal_z]};
  }
};

inline Triple attenuated(Triple depth) {
  return {std::exp(-depth.x), std::exp(-depth.y), std::exp(-depth.z)};
}

}  // namespace firn::reference
