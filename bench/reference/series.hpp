// The reference of the stages of a series.
#pragma once

#include "bench/reference/reference.hpp"
#include "cuda/series/landmarks.hpp"
#include "cuda/series/looks.hpp"
#include "cuda/series/snow_history.hpp"

namespace firn::reference {

Values reduce_frame(const CodedImage& image, Vec2 corner_px, Vec2 step_px, Size size, int threads);
Values turn_frame(const std::vector<Rgb>& colours, const Pose& from, const Pose& to, int threads);
/// Two values for each pixel of one level.
Values map_edges(const LinearImage& image, int level, int threads);
/// With the landmarks as one group.
Values score_aims(const EdgeMap& map, const std::vector<Pose>& poses, const std::vector<Landmark>& landmarks,
                  int threads);

/// Each pixel's class, odds and brightness in their own steps, and then each block's texture.
Values record_frame(const ReadingInputs& in, const std::vector<PixelReading>& readings, const Values& ground,
                    SunGlare glare);
std::vector<PixelLook> learn_looks(const LookLesson& lesson, int threads);
Values learn_textures(const LookLesson& lesson);
std::vector<PixelReading> revise_frame(const FrameRecord& frame, const GroundLooks& looks,
                                       const NearbyFrames& nearby, float excess_stops, int threads);

/// Of one cell, from all its sightings at once.
CellHistory cell_history(const std::vector<SurfaceClass>& classes, const Values& days);

}  // namespace firn::reference
