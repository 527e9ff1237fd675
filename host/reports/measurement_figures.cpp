#include "host/reports/measurement_figures.hpp"

#include <fmt/format.h>

#include <future>

#include "host/io/statistics.hpp"
#include "host/reports/calibrated_scene.hpp"
#include "host/reports/describe.hpp"
#include "host/reports/observed_snow.hpp"

namespace firn {
namespace {

constexpr int fewest_pixels = 20;

/// In the order of PixelClass.
constexpr std::array class_names{"snow lit", "snow shaded", "rock lit", "rock shaded", "ice",
                                 "forest",   "meadow",      "water",    "sky"};

struct ClassifiedPixels {
  const std::vector<Lab>& colours;
  const std::vector<PixelClass>& classes;
};

ClassifiedPixels photo_of(const CalibratedPhoto& measurement) {
  return {measurement.photo_colours, measurement.classes.in_photo};
}
ClassifiedPixels render_of(const CalibratedPhoto& measurement) {
  return {measurement.render_colours, measurement.classes.in_render};
}

using PixelFilter = std::function<bool(const ClassifiedPixels&, std::size_t pixel)>;

PixelFilter of_class(std::string_view start) {
  std::array<bool, 256> chosen{};
  for (std::size_t kind = 0; kind < class_names.size(); ++kind)
    chosen[kind] = std::string_view(class_names[kind]).starts_with(start);
  return [chosen](const ClassifiedPixels& picture, std::size_t pixel) {
    return chosen[static_cast<std::uint8_t>(picture.classes[pixel])];
  };
}

std::vector<std::size_t> pixels_of(const ClassifiedPixels& picture, const PixelFilter& chosen) {
  std::vector<std::size_t> pixels;
  for (std::size_t pixel = 0; pixel < picture.colours.size(); ++pixel) {
    if (chosen(picture, pixel)) pixels.push_back(pixel);
  }
  return pixels;
}

std::vector<float> channel_of(const ClassifiedPixels& picture, float Lab::* channel,
                              const std::vector<std::size_t>& pixels) {
  std::vector<float> values;
  for (const std::size_t pixel : pixels) values.push_back(picture.colours[pixel].*channel);
  return values;
}

Json figure(const std::vector<float>& values, float share) {
  return values.empty() ? Json() : Json(rounded(quantile(values, share), 2));
}

Json colour_row(const CalibratedPhoto& measurement, const std::string& name, const PixelFilter& chosen) {
  Json row{{"name", name}};
  for (const auto& [source, picture] :
       {std::pair{"photo", photo_of(measurement)}, {"render", render_of(measurement)}}) {
    const std::vector<std::size_t> pixels = pixels_of(picture, chosen);
    for (const auto& [letter, channel] : {std::pair{'L', &Lab::x}, {'a', &Lab::y}, {'b', &Lab::z}}) {
      std::vector<float> values = channel_of(picture, channel, pixels);
      row[fmt::format("{}_pixels", source)] = values.size();
      if (measurement.monochrome && letter != 'L') values.clear();
      for (const auto& [suffix, share] : {std::pair{"", 0.5F}, {"_q1", 0.25F}, {"_q3", 0.75F}})
        row[fmt::format("{}_{}{}", source, letter, suffix)] = figure(values, share);
    }
  }
  return row;
}

/// Median lightness in equal steps of the path, for the classes that haze changes most plainly.
Json haze_rows(const CalibratedPhoto& measurement) {
  constexpr int steps = 10;
  const std::vector<float>& path_km = measurement.classes.haze_path_km;
  const float shortest_km = quantile(path_km, 0.005F);
  const float step_km = (quantile(path_km, 0.995F) - shortest_km) / steps;
  Json rows = Json::array();
  for (const char* name : {"snow", "rock", "forest"}) {
    const std::vector<std::size_t> in_photo = pixels_of(photo_of(measurement), of_class(name));
    const std::vector<std::size_t> in_render = pixels_of(render_of(measurement), of_class(name));
    for (int step = 0; step < steps; ++step) {
      const float middle_km = shortest_km + (static_cast<float>(step) + 0.5F) * step_km;
      const auto in_step = [&](std::vector<std::size_t> pixels) {
        std::erase_if(pixels, [&](std::size_t pixel) {
          return !(2 * std::abs(path_km[pixel] - middle_km) <= step_km);
        });
        return pixels;
      };
      const std::vector<float> seen = channel_of(photo_of(measurement), &Lab::x, in_step(in_photo));
      if (seen.size() < fewest_pixels) continue;
      rows.push_back(
          {{"class", name},
           {"path_km", rounded(middle_km, 3)},
           {"photo_L", figure(seen, 0.5F)},
           {"render_L", figure(channel_of(render_of(measurement), &Lab::x, in_step(in_render)), 0.5F)}});
    }
  }
  return rows;
}

Json snowline_rows(const CalibratedPhoto& measurement) {
  constexpr int step_m = 50;
  const ScoreCurve& curve = measurement.calibration.snowline.curve;
  Json rows = Json::array();
  for (std::size_t step = 0; step < curve.scores.size(); ++step) {
    if (std::lround(curve.heights_m[step]) % step_m != 0) continue;
    Json row{{"snowline_m", curve.heights_m[step]}};
    row.update(describe_score(curve.scores[step]));
    row["height_alone_mcc"] = rounded(measurement.classes.height_alone.scores[step].mcc(), 4);
    if (row["mcc"] != 0 || row["height_alone_mcc"] != 0) rows.push_back(row);
  }
  return rows;
}

Json setting_rows(const Calibration& calibration) {
  Json rows = Json::array();
  for (const CalibratedSetting& setting : calibrated_settings(calibration)) {
    rows.push_back(
        {{"key", setting.key},
         {"value", setting.values.size() == 1 ? Json(setting.values.front()) : Json(setting.values)},
         {"uncertainty", setting.uncertainty},
         {"determined", setting.determined}});
  }
  return rows;
}

}  // namespace

Image snow_agreement_image(const CalibratedPhoto& measurement) {
  const auto colour = [](bool in_photo, bool in_model) {
    if (in_photo) return in_model ? Pixel{255, 255, 255} : Pixel{50, 130, 255};
    return in_model ? Pixel{255, 150, 30} : Pixel{20, 20, 20};
  };
  const Classes& classes = measurement.classes;
  Image image = measurement.photo_image;
  for (std::size_t index = 0; index < image.pixels.size(); ++index) {
    Pixel& pixel = image.pixels[index];
    pixel.red = pixel.blue = pixel.green = 70 + pixel.green / 4;
    if (is_known(classes.photo_snow[index]))
      pixel = colour(classes.photo_snow[index] > 0, classes.model_snow[index] > 0.5F);
  }
  return image;
}

Image classes_image(const CalibratedPhoto& measurement) {
  Image image = measurement.photo_image;
  std::ranges::transform(measurement.observation.reading.pixels, image.pixels.begin(), class_colour,
                         &PixelReading::kind);
  return image;
}

Json describe_measurement(const CalibratedPhoto& measurement) {
  const Calibration& calibration = measurement.calibration;
  std::vector<std::future<Json>> classes;
  for (const char* name : class_names)
    classes.push_back(
        std::async(std::launch::async, colour_row, std::cref(measurement), name, of_class(name)));
  const Json haze = haze_rows(measurement);
  const Json settings = setting_rows(calibration);
  Json json = describe_observation(measurement);
  for (const Json& row : settings) {
    const std::string key = row["key"];
    if (key == "snowline") json["snowline_m"] = row["determined"] == true ? row["value"] : Json();
    if (key == "visual_range") json["visual_range_km"] = row["value"];
    if (key == "exposure" || key == "white_balance") json[key] = row["value"];
    if (key.starts_with("albedo.")) json["albedo"][key.substr(key.find('.') + 1)] = row["value"];
  }
  const SunPosition sun = calibration.sun;
  json.update(describe_score(measurement.classes.snow));
  json.update(describe_likeness(measurement.likeness));
  json.update(
      {{"height_alone", describe_best(measurement.classes.height_alone)},
       {"photo_snow_share", rounded(measurement.classes.snow.seen_share(), 4)},
       {"sun",
        {{"azimuth", rounded(sun.azimuth_deg, 2)},
         {"elevation", rounded(sun.elevation_deg, 2)},
         {"fitted", calibration.sun_is_fitted},
         {"determined", calibration.sun_is_determined}}},
       {"monochrome", measurement.monochrome},
       {"colour_profile", measurement.colour_profile.empty() ? "sRGB, assumed" : measurement.colour_profile},
       {"undetermined", undetermined(calibration)},
       {"settings", settings},
       {"classes", Json::array()},
       {"boxes", Json::array()},
       {"haze", haze},
       {"snowlines", snowline_rows(measurement)}});
  for (std::future<Json>& row : classes) json["classes"].push_back(row.get());
  for (const BoxPixels& box : measurement.boxes)
    json["boxes"].push_back(
        colour_row(measurement, box.name,
                   [&](const ClassifiedPixels&, std::size_t pixel) { return box.inside[pixel] > 0; }));
  if (!calibration.snowline.determined) json["settings"][0]["value"] = nullptr;
  if (!std::isfinite(measurement.observation.snow.snowline_m.value))
    json["height_alone"]["snowline_m"] = nullptr;
  if (measurement.observation.verdict.level == Verdict::Level::failed) {
    for (const char* key : {"visual_range_km", "exposure", "white_balance", "albedo", "mcc", "iou",
                            "delta_e00", "lightness_correlation", "height_alone", "photo_snow_share"})
      json[key] = nullptr;
    for (Json& row : json["settings"]) row["value"] = row["uncertainty"] = nullptr;
  }
  return json;
}

}  // namespace firn
