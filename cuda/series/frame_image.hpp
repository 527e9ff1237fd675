// A frame of a fixed camera, reduced to a working size and turned into another frame's view.
#pragma once

#include "cuda/cast/camera.hpp"
#include "cuda/core/buffer.hpp"

namespace firn {

struct LinearImage {
  Size size;
  Buffer<Rgb> colours;
};

struct CodedImage {
  Size size;
  Buffer<Pixel> pixels;
  Buffer<float> decoding;  ///< the linear value of each code
};

/// Each pixel is the mean over a rectangle of `step_px`, and the first of those starts at `corner_px`.
FIRN_STAGE(reduce_frame,
           LinearImage(const Backend&, const CodedImage&, Vec2 corner_px, Vec2 step_px, Size size));

/// What `to` would see of a picture that `from` took at the same place. It is bicubic, because the reading of
/// cloud needs sharp edges to stay sharp. A pixel is unknown outside the picture, and where `usable` is 0.
FIRN_STAGE(turn_frame, Buffer<Rgb>(const Backend&, const Buffer<Rgb>& colours, const CameraModel& from,
                                   const CameraModel& to, const Buffer<float>& usable));

}  // namespace firn
