#include "host/measure/figures.hpp"

#include <fmt/format.h>

#include "host/io/statistics.hpp"

namespace firn {
namespace {

constexpr int fewest_pixels = 20;

using Choice = std::function<bool(const ClassifiedPixels&, std::size_t pixel)>;

Choice of_class(std::string_view start) {
  return [start](const ClassifiedPixels& picture, std::size_t pixel) {
    return picture.classes[pixel] != nullptr && std::string_view(picture.classes[pixel]).starts_with(start);
  };
}

std::vector<float> channel_of(const ClassifiedPixels& picture, float Lab::* channel, const Choice& chosen) {
  std::vector<float> values;
  for (std::size_t pixel = 0; pixel < picture.colours.size(); ++pixel) {
    if (chosen(picture, pixel)) values.push_back(picture.colours[pixel].*channel);
  }
  return values;
}

Json figure(const std::vector<float>& values, float share) {
  return values.empty() ? Json() : Json(rounded(quantile(values, share), 2));
}

Json colour_row(const Measurement& measurement, const std::string& name, const Choice& chosen) {
  Json row{{"name", name}};
  for (const auto& [source, picture] :
       {std::pair{"photo", &measurement.photo}, {"render", &measurement.render}}) {
    for (const auto& [letter, channel] : {std::pair{'L', &Lab::x}, {'a', &Lab::y}, {'b', &Lab::z}}) {
      std::vector<float> values = channel_of(*picture, channel, chosen);
      row[fmt::format("{}_pixels", source)] = values.size();
      if (measurement.monochrome && letter != 'L') values.clear();
      for (const auto& [suffix, share] : {std::pair{"", 0.5F}, {"_q1", 0.25F}, {"_q3", 0.75F}})
        row[fmt::format("{}_{}{}", source, letter, suffix)] = figure(values, share);
    }
  }
  return row;
}

Json class_rows(const Measurement& measurement) {
  Json rows = Json::array();
  for (const char* name :
       {"snow lit", "snow shaded", "rock lit", "rock shaded", "ice", "forest", "meadow", "water", "sky"})
    rows.push_back(colour_row(measurement, name, of_class(name)));
  return rows;
}

/// Median lightness in equal steps of the path, for the classes that haze changes most plainly.
Json haze_rows(const Measurement& measurement) {
  constexpr int steps = 10;
  const std::vector<float>& path_km = measurement.haze_path_km;
  const float shortest_km = quantile(path_km, 0.005F);
  const float step_km = (quantile(path_km, 0.995F) - shortest_km) / steps;
  Json rows = Json::array();
  for (const char* name : {"snow", "rock", "forest"}) {
    const Choice in_class = of_class(name);
    for (int step = 0; step < steps; ++step) {
      const float middle_km = shortest_km + (static_cast<float>(step) + 0.5F) * step_km;
      const Choice chosen = [&](const ClassifiedPixels& picture, std::size_t pixel) {
        return 2 * std::abs(path_km[pixel] - middle_km) <= step_km && in_class(picture, pixel);
      };
      const std::vector<float> seen = channel_of(measurement.photo, &Lab::x, chosen);
      if (seen.size() < fewest_pixels) continue;
      rows.push_back({{"class", name},
                      {"path_km", rounded(middle_km, 3)},
                      {"photo_L", figure(seen, 0.5F)},
                      {"render_L", figure(channel_of(measurement.render, &Lab::x, chosen), 0.5F)}});
    }
  }
  return rows;
}

Json snowline_rows(const Measurement& measurement) {
  constexpr int step_m = 50;
  const ScoreCurve& curve = measurement.calibration.snowline.curve;
  Json rows = Json::array();
  for (std::size_t step = 0; step < curve.scores.size(); ++step) {
    if (std::lround(curve.heights_m[step]) % step_m != 0) continue;
    Json row{{"snowline_m", curve.heights_m[step]}};
    row.update(describe_score(curve.scores[step]));
    row["height_alone_mcc"] = rounded(measurement.height_alone.scores[step].mcc(), 4);
    if (row["mcc"] != 0 || row["height_alone_mcc"] != 0) rows.push_back(row);
  }
  return rows;
}

Json setting_rows(const Calibration& calibration) {
  const PhotoSnowline& snowline = calibration.snowline;
  Json rows = Json::array();
  const auto add = [&](const CalibratedSetting& setting) {
    rows.push_back(
        {{"key", setting.key},
         {"value", setting.values.size() == 1 ? Json(setting.values.front()) : Json(setting.values)},
         {"uncertainty", setting.uncertainty},
         {"determined", setting.determined}});
  };
  add({"snowline", {snowline.snowline_m}, snowline.uncertainty_m, snowline.determined});
  std::ranges::for_each(calibration.settings, add);
  return rows;
}

}  // namespace

std::vector<std::string> undetermined(const Calibration& calibration) {
  std::vector<std::string> keys;
  for (const Json& row : setting_rows(calibration)) {
    if (row["determined"] == false) keys.push_back(row["key"]);
  }
  return keys;
}

Json describe_measurement(const Measurement& measurement) {
  const Calibration& calibration = measurement.calibration;
  const Json settings = setting_rows(calibration);
  Json json;
  for (const Json& row : settings) {
    const std::string key = row["key"];
    if (key == "snowline") json["snowline_m"] = row["value"];
    if (key == "visual_range") json["visual_range_km"] = row["value"];
    if (key == "exposure" || key == "white_balance") json[key] = row["value"];
    if (key.starts_with("albedo.")) json["albedo"][key.substr(key.find('.') + 1)] = row["value"];
  }
  const SunPosition sun = calibration.scene.sun.value();
  json.update(describe_score(measurement.snow));
  json.update(describe_likeness(measurement.likeness));
  json.update(
      {{"height_alone", describe_best(measurement.height_alone)},
       {"photo_snow_share", rounded(measurement.snow.seen_share(), 4)},
       {"sun",
        {{"azimuth", rounded(sun.azimuth_deg, 2)},
         {"elevation", rounded(sun.elevation_deg, 2)},
         {"fitted", calibration.sun_is_fitted}}},
       {"monochrome", measurement.monochrome},
       {"colour_profile", measurement.colour_profile.empty() ? "sRGB, assumed" : measurement.colour_profile},
       {"undetermined", undetermined(calibration)},
       {"settings", settings},
       {"classes", class_rows(measurement)},
       {"boxes", Json::array()},
       {"haze", haze_rows(measurement)},
       {"snowlines", snowline_rows(measurement)}});
  for (const BoxPixels& box : measurement.boxes)
    json["boxes"].push_back(
        colour_row(measurement, box.name,
                   [&](const ClassifiedPixels&, std::size_t pixel) { return box.inside[pixel] > 0; }));
  return json;
}

}  // namespace firn
