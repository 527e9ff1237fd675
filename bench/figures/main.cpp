#include <fmt/format.h>

#include <algorithm>

#include "bench/figures/figures.hpp"
#include "firn/errors.hpp"

namespace firn::bench {
namespace {

int run(const std::vector<std::string>& starts) {
  const std::map<std::string, bool (*)(const Trial&)> tables{{"cast-accuracy", cast_accuracy},
                                                             {"cast-speed", cast_speed},
                                                             {"snow-accuracy", snow_accuracy},
                                                             {"snow-speed", snow_speed},
                                                             {"landform-gates", landform_gates},
                                                             {"snow-peers", snow_peers},
                                                             {"observed-snow", observed_snow_scores},
                                                             {"observed-holdout", observed_holdout},
                                                             {"observed-forms", observed_forms},
                                                             {"measure-photos", measure_photos},
                                                             {"measure-labels", measure_labels},
                                                             {"measure-renders", measure_renders},
                                                             {"measure-webcam", measure_webcam},
                                                             {"series-webcam", series_webcam},
                                                             {"series-aims", series_aims},
                                                             {"series-year", series_year},
                                                             {"locate-points", locate_points},
                                                             {"pictures-light", pictures_light},
                                                             {"pictures-near", pictures_near},
                                                             {"fit-photos", fit_photos},
                                                             {"fit-ordinary", fit_ordinary},
                                                             {"fit-hard-renders", fit_hard_renders},
                                                             {"fit-deceptions", fit_deceptions},
                                                             {"fit-renders", fit_renders},
                                                             {"fit-archive", fit_archive},
                                                             {"fit-points", fit_points},
                                                             {"fit-speed", fit_speed},
                                                             {"fit-steadiness", fit_steadiness},
                                                             {"possearch-photos", possearch_photos},
                                                             {"possearch-renders", possearch_renders}};
  const std::optional<Path> data = real_data_folder();
  std::vector<std::string> names;
  for (const auto& table : tables) {
    const auto selects = [&](const std::string& start) { return table.first.starts_with(start); };
    if (std::ranges::any_of(starts, selects)) names.push_back(table.first);
  }
  const auto is_table = [&](const std::string& start) {
    return std::ranges::any_of(names, [&](const std::string& name) { return name.starts_with(start); });
  };
  if (!data || names.empty() || !std::ranges::all_of(starts, is_table)) {
    std::string usage =
        "the usage is FIRN_TEST_DATA=DIR firn-figures TABLE...; the start of a name selects all that share "
        "it. The tables are";
    for (const auto& table : tables) usage += " " + table.first;
    throw InputError(usage);
  }
  Report quiet;
  const Trial trial{*data, {choose_backend("auto"), Cache(), quiet}};
  bool held = true;
  for (const std::string& name : names) {
    fmt::print("\n{}: {} backend, {} threads\n", name, trial.resources.backend.name(),
               trial.resources.backend.threads);
    held = tables.at(name)(trial) && held;
  }
  fmt::print("\n{}\n", held ? "all targets hold" : "a target is missed");
  return held ? 0 : 1;
}

}  // namespace
}  // namespace firn::bench

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    return firn::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "firn-figures: %s\n", error.what());
    return 2;
  }
}
