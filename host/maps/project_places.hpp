// Places on the map, in a picture.
#pragma once

#include "host/io/image.hpp"
#include "host/maps/located.hpp"
#include "host/maps/photo_ground.hpp"

namespace firn {

/// A point with no height, or with one of 0, stands on the ground. Lines and the outlines of polygons always
/// follow the ground, and only what is seen of them is in the photo.
std::vector<LocatedRow> project_places(const PhotoGround& ground, const FeatureTable& places);

/// `picture` may have another size than the camera. Hidden points are drawn faintly if `shows_hidden`.
Image draw_places(const Image& picture, const CameraModel& camera, const FeatureTable& places,
                  const std::vector<LocatedRow>& rows, Pixel colour, bool shows_hidden);

}  // namespace firn
