// The reference of the stages that read a photo.
#pragma once

#include "bench/reference/reference.hpp"
#include "cuda/measure/photo_classes.hpp"

namespace firn::reference {

std::vector<Surveyed> survey_ground(const SurveyInputs& in, int threads);
std::vector<PixelReading> read_ground(const ReadingInputs& in, int threads);
std::vector<SurfaceClass> classify_photo(const ReadPhoto& photo, int threads);
/// On the finest grid.
std::vector<SeenCell> gather_cells(const Land& land, const Pose& pose, const ReadPhoto& photo,
                                   const CellView& view, double most_points = 8);

}  // namespace firn::reference
