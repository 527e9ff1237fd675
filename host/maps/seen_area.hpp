// The ground that is seen inside a polygon of a photo.
#pragma once

#include "cuda/maps/sight.hpp"
#include "host/geo/features.hpp"
#include "host/maps/photo_ground.hpp"

namespace firn {

struct SeenArea {
  std::vector<Shape> polygons;  ///< along the sides of small cells, in the frame and with heights
  bool encloses_hidden = false;
};

class AreaFinder {
 public:
  explicit AreaFinder(const PhotoGround& ground) : ground_(&ground) {}

  /// `outline` is what could be traced of the polygon's rings on the ground.
  SeenArea inside(const OGRGeometry& polygon_px, const std::vector<Shape>& outline);

 private:
  [[nodiscard]] Box reach_of(const Box& box_px, const std::vector<Shape>& outline) const;

  const PhotoGround* ground_;
  std::optional<SightTable> sight_;
};

}  // namespace firn
