// Finds the camera that took a photo.
#pragma once

#include "host/camera/view.hpp"
#include "host/fit/clues.hpp"
#include "host/fit/verdict.hpp"

namespace firn {

struct Fit {
  Candidate best;
  std::vector<Candidate> rivals;  ///< distinct from it, best first
  Verdict verdict;
  float near_m = 0;
  double candidates = 0;  ///< how many were scored
};

Fit fit_photo(const Scene& scene, const Photo& photo, const Landscape& land, const Evidence& evidence,
              const Context& context);

/// The same from a given standpoint.
Fit fit_from(const Standpoint& standpoint, const Scene& scene, const Landscape& land,
             const Evidence& evidence, const Context& context);

/// The terrain's silhouettes across a fitted view, as finely as the plate shows them.
Panorama silhouettes_in_view(const Pose& pose, const Reach& reach, const Landscape& land, const Plate& plate,
                             const Context& context);

}  // namespace firn
