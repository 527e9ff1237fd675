// The snow model's scores on five mountains, for any settings.
#pragma once

#include "bench/figures/figures.hpp"
#include "host/snow/depth_fit.hpp"

namespace firn::bench {

using Changes = std::map<std::string, std::string>;

struct SnowScore {
  enum class Kind : std::uint8_t { depth, melt_out, cover, deposits };

  std::string site;
  std::string name;
  Kind kind;
  double score;  ///< r of depth and of melt-out, MCC of cover, and AUC of deposits
  double height_alone = NAN;
  double shelter_alone = NAN;
  /// The model's mean depth over the survey's, with no scale: at the fitted snowline, and at the date's own.
  double depth_ratio = NAN;
  double dated_depth_ratio = NAN;
};

class SnowSites {
 public:
  explicit SnowSites(const Trial& trial);

  /// The baselines are computed only on request.
  [[nodiscard]] std::vector<SnowScore> scores(const Changes& changes, bool with_baselines = false) const;

 private:
  struct Survey {
    SnowScore::Kind kind;
    std::string name;
    std::string date;
    Buffer<float> values{};
    Buffer<Sightings> seen{};
  };
  struct Site {
    std::string name;
    Settings settings;
    Winter winter;
    std::vector<Survey> surveys;
  };

  void add_site(const Trial& trial, const std::string& name, const std::string& folder,
                const Settings& settings, std::vector<Survey> surveys);
  [[nodiscard]] SnowScore score(const Winter& winter, Scene scene, const Survey& survey,
                                bool with_baselines) const;

  Resources resources_;
  std::vector<Site> sites_;
};

}  // namespace firn::bench
