// Moves cameras over the ground, to where they fit the photo best.
#pragma once

#include "host/fit/evidence.hpp"

namespace firn {

struct Walk {
  Candidate start;
  RingedTerrain rings;  ///< all the way round the start
};

struct Strides {
  float first_m = 0;
  float least_m = 0;  ///< a walk ends when its stride is shorter
};

/// A compass search that fits the camera anew at each step, and halves its stride when no step helps. The
/// walks advance together, so that each round's sweeps and casts are one batch. `eye_at` puts an eye over a
/// place, with an unknown height where there is no ground.
std::vector<Candidate> walk_to_better_standpoints(const Backend& backend, const std::vector<Walk>& walks,
                                                  const Evidence& evidence, Strides strides,
                                                  const std::function<Vec3(Vec2)>& eye_at);

}  // namespace firn
