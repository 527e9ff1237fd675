// A part of a photo at a working size, in CIELAB.
#pragma once

#include "cuda/light/shade.hpp"
#include "host/io/image.hpp"
#include "host/photo/photo.hpp"

namespace firn {

template <class T>
struct Plane {
  int width = 0;
  int height = 0;
  std::vector<T> values;

  Plane() = default;
  Plane(int columns, int rows, T value = {})
      : width(columns), height(rows), values(static_cast<std::size_t>(columns) * rows, value) {}

  [[nodiscard]] T& at(int x, int y) { return values[y * width + x]; }
  /// The edge's pixels go on outside it.
  [[nodiscard]] T nearest(int x, int y) const {
    return values[clamped(y, 0, height - 1) * width + clamped(x, 0, width - 1)];
  }
};

Rgb linear_of(Lab colour);

/// Gaussian.
template <class T>
Plane<T> blurred(const Plane<T>& plane, float sigma_px);

/// A camera as it sees a part of its picture, each of whose pixels spans `step_px` of the picture's.
Pose cropped_pose(const Pose& pose, Vec2 corner_px, float step_px, Size size);

struct WorkingImage {
  Plane<Lab> lab;
  Plane<float> usable;  ///< 1, or 0 where the photo is masked
  Vec2 corner_px;       ///< in the photo
  float photo_px = 1;   ///< for each of its own

  /// At most `longest_side` pixels long, and never enlarged.
  WorkingImage(const Photo& photo, const Region& region, int longest_side, int threads = 1);
  /// The whole photo, at a size of about its shape.
  WorkingImage(const Photo& photo, Size size);

  [[nodiscard]] int width() const { return lab.width; }
  [[nodiscard]] int height() const { return lab.height; }
  [[nodiscard]] Vec2 to_photo(Vec2 own_px) const { return corner_px + own_px * photo_px; }
  [[nodiscard]] Vec2 from_photo(Vec2 at_px) const { return (at_px - corner_px) * (1 / photo_px); }
  /// A photo's camera, as it sees this image.
  [[nodiscard]] Pose crop(const Pose& pose) const {
    return cropped_pose(pose, corner_px, photo_px, {width(), height()});
  }

 private:
  void fill_rows(const Photo& photo, Vec2 step_px, int begin, int end);
};

Image image_of(const WorkingImage& working, const Backend& backend);

/// Refuses a picture's size that has not the photo's shape.
void require_shape_of(const Photo& photo, Size size);

/// The size of the Lab gradient after a blur; unknown where the image is masked.
Plane<float> gradient_of(const WorkingImage& working, float sigma_px);

}  // namespace firn
