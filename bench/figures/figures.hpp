// Figures on real data, as the manual quotes them. Each prints a table and says whether its targets hold.
#pragma once

#include <optional>

#include "host/settings/inputs.hpp"
#include "host/settings/settings.hpp"

namespace firn::bench {

struct Trial {
  Path data;
  Resources resources;
  bool sample = false;  ///< a small part that times nothing, for the tests

  /// Settings from pairs of key and value, with paths relative to the data.
  [[nodiscard]] Settings settings(const std::vector<std::pair<std::string, std::string>>& pairs) const;
};

/// FIRN_TEST_DATA, if it is set.
std::optional<Path> real_data_folder();

bool cast_accuracy(const Trial& trial);
bool cast_speed(const Trial& trial);
bool snow_accuracy(const Trial& trial);
bool snow_speed(const Trial& trial);
bool snow_peers(const Trial& trial);
bool observed_snow_scores(const Trial& trial);
bool observed_holdout(const Trial& trial);
bool observed_forms(const Trial& trial);
bool landform_gates(const Trial& trial);
bool measure_photos(const Trial& trial);
bool measure_labels(const Trial& trial);
bool measure_renders(const Trial& trial);
bool measure_webcam(const Trial& trial);
bool series_webcam(const Trial& trial);
bool series_aims(const Trial& trial);
bool series_year(const Trial& trial);
bool locate_points(const Trial& trial);
bool pictures_light(const Trial& trial);
bool pictures_near(const Trial& trial);
bool fit_photos(const Trial& trial);
bool fit_ordinary(const Trial& trial);
bool fit_hard_renders(const Trial& trial);
bool fit_deceptions(const Trial& trial);
bool fit_renders(const Trial& trial);
bool fit_archive(const Trial& trial);
bool fit_points(const Trial& trial);
bool fit_steadiness(const Trial& trial);
bool fit_speed(const Trial& trial);
bool possearch_photos(const Trial& trial);
bool possearch_renders(const Trial& trial);

/// For each photo, and for a render of its view: how far the fit of a cropped print is from the whole
/// picture's.
struct PrintGaps {
  std::vector<float> photos_px;
  std::vector<float> renders_px;
};
PrintGaps fit_prints(const Trial& trial);

}  // namespace firn::bench
