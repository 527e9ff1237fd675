// The search of every heading, lens and roll for the photo's skylines.
#pragma once

#include "cuda/fit/shape_search.hpp"
#include "host/fit/evidence.hpp"
#include "host/fit/panorama.hpp"

namespace firn {

struct SearchDetail {
  int samples = 64;  ///< across the image; headings are a third of a sample apart
  std::vector<double> rolls_deg{-6, 0, 6};
};

/// A photo's patterns, which serve any standpoint.
class SkylineSearch {
 public:
  SkylineSearch(const Evidence& evidence, const SearchDetail& detail, int threads);

  /// The best distinct matches, with a rough pitch. `panorama` goes all the way round.
  [[nodiscard]] std::vector<Candidate> seeds(const Backend& backend, const Panorama& panorama,
                                             int count) const;
  /// The same from each of many equal sweeps.
  [[nodiscard]] std::vector<std::vector<Candidate>> seeds(const Backend& backend, const Panoramas& panoramas,
                                                          int count) const;
  [[nodiscard]] double candidates() const;

 private:
  [[nodiscard]] std::vector<Candidate> distinct_seeds(std::span<const Match> matches, Vec3 eye_m,
                                                      int count) const;

  Patterns patterns_;
  std::vector<Candidate> seen_as_;  ///< for each pattern, its camera at heading 0
  std::vector<float> spans_deg_;
};

}  // namespace firn
