// A measurement as a page.
#include <fmt/format.h>

#include "host/io/gdal.hpp"
#include "host/io/text.hpp"
#include "host/reports/measurement_figures.hpp"
#include "host/reports/observed_snow.hpp"
#include "host/reports/plot.hpp"

namespace firn {
namespace {

constexpr const char* style = R"(
body { max-width: 82rem; margin: 1.5rem auto; padding: 0 1rem; background: #16181c; color: #e8eaee; font: 15px/1.4 system-ui, sans-serif }
section { display: grid; grid-template-columns: repeat(auto-fit, minmax(24rem, 1fr)); gap: 1rem }
figure { margin: 0 }
figcaption, footer { color: #a4aab4; font-size: 13px }
img, svg { display: block; width: 100%; height: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 3px 10px; text-align: right; border-bottom: 1px solid #2c3038 }
th:first-child { text-align: left }
small { color: #a4aab4 }
i { display: inline-block; width: .8em; height: .8em; border: 1px solid #555 }
li { color: #ffc45c }
)";

std::string picture(const Image& image, const std::string& name, const std::string& caption) {
  return fmt::format(
      R"(<figure><img src="data:image/png;base64,{0}" alt="{1}"><figcaption>{2}</figcaption></figure>)",
      base64_text(png_bytes(image, {})), name, caption);
}

std::string colour_cells(const Json& row, const std::string& source) {
  const auto at = [&](const std::string& key) { return row[source + "_" + key]; };
  const auto number = [&](const std::string& key) { return at(key).is_null() ? 0 : at(key).get<double>(); };
  std::string html = at("L").is_null()
                         ? "<td></td>"
                         : fmt::format(R"~(<td style="width:2rem;background:lab({} {} {})"></td>)~",
                                       number("L"), number("a"), number("b"));
  html += "<td>" + at("pixels").dump() + "</td>";
  for (const std::string letter : {"L", "a", "b"}) {
    html += at(letter).is_null()
                ? "<td></td>"
                : fmt::format("<td>{:.1f} <small>{:.1f} to {:.1f}</small></td>", number(letter),
                              number(letter + "_q1"), number(letter + "_q3"));
  }
  return html;
}

std::string colour_table(const Json& figures) {
  std::string html =
      "<table><tr><th><th>Photo<th>Pixels<th>L*<th>a*<th>b*<th>Render<th>Pixels<th>L*<th>a*<th>b*</tr>\n";
  for (const char* table : {"classes", "boxes"}) {
    for (const Json& row : figures[table])
      html += "<tr><th>" + html_text(row["name"]) + "</th>" + colour_cells(row, "photo") +
              colour_cells(row, "render") + "</tr>\n";
  }
  return html + "</table>\n";
}

std::string settings_table(const Json& figures) {
  std::string html = "<table><tr><th>Setting<th>Value<th>Uncertainty<th></tr>\n";
  for (const Json& row : figures["settings"]) {
    if (row["value"].is_null()) {
      html += "<tr><th>" + html_text(row["key"]) + "<td><td><td>not determined</tr>\n";
      continue;
    }
    const double doubt = row["uncertainty"];
    const std::string spread = row["key"] == "snowline"   ? fmt::format("{:.0f} m", doubt)
                               : row["key"] == "exposure" ? fmt::format("{:.2f} stops", doubt)
                                                          : fmt::format("{:.0f}%", 100 * doubt);
    html += fmt::format("<tr><th>{}<td>{}<td>± {}<td>{}</tr>\n", html_text(row["key"]), row["value"].dump(),
                        spread, row["determined"] == true ? "" : "not determined");
  }
  return html + "</table>\n";
}

std::vector<Vec2> points_of(const Json& rows, const char* x, const char* y,
                            const char* only_class = nullptr) {
  std::vector<Vec2> points;
  for (const Json& row : rows) {
    if (!row[y].is_null() && (only_class == nullptr || row["class"] == only_class))
      points.push_back({row[x], row[y]});
  }
  return points;
}

std::string class_key() {
  std::string html = "The classes:";
  for (std::size_t code = 0; code < surface_names.size(); ++code) {
    const Pixel colour = class_colour(static_cast<SurfaceClass>(code));
    html += fmt::format(R"( <i style="background:#{:02x}{:02x}{:02x}"></i>&nbsp;{})", colour.red,
                        colour.green, colour.blue, surface_names.at(code));
  }
  return html;
}

std::string zone_table(const Json& figures) {
  std::string html =
      "<table><tr><th>Zone<th>Seen, km²<th>Snow, km²<th>Snow, %<th>Observed snowline, m<th>Glacier, "
      "km²<th>Its snow, %<th>Transient snowline, m</tr>\n";
  for (const Json& row : figures["zones"]) {
    const auto cell = [&](const std::string& name, const std::string& unit, double scale,
                          int decimals) -> std::string {
      if (row[name + unit].is_null()) return "<td><small>not determined</small>";
      return fmt::format("<td>{0:.{2}f} <small>± {1:.{2}f}</small>", scale * row[name + unit].get<double>(),
                         scale * row[name + "_uncertainty" + unit].get<double>(), decimals);
    };
    html +=
        fmt::format("<tr><th>{}<td>{:.2f}{}{}{}<td>{:.2f}{}{}</tr>\n", html_text(row["name"]),
                    row["seen_km2"].get<double>(), cell("snow", "_km2", 1, 2), cell("snow_share", "", 100, 0),
                    cell("observed_snowline", "_m", 1, 0), row["glacier_km2"].get<double>(),
                    cell("glacier_snow_share", "", 100, 0), cell("transient_snowline", "_m", 1, 0));
  }
  return html + "</table>\n";
}

std::string share_plot(const std::vector<SnowBand>& bands, const std::string& label) {
  std::vector<Series> series{
      {"snow", "#cfe3ff", false, {}}, {"its bounds", "#7d8aa0", true, {}}, {"", "#7d8aa0", true, {}}};
  for (const SnowBand& band : bands) {
    for (int line = 0; const double side : {0, 1, -1}) {
      series[line++].points.push_back(
          {static_cast<float>((band.from + band.to) / 2),
           100 * saturate(static_cast<float>(band.snow_share.value + side * band.snow_share.uncertainty))});
    }
  }
  return plot_svg(series, label, "share of the seen ground, %");
}

std::string plots(const Json& figures) {
  std::vector<Series> haze;
  for (const auto& [name, colour] :
       {std::pair{"snow", "#cfe3ff"}, {"rock", "#e0a878"}, {"forest", "#6cc88a"}}) {
    haze.push_back({fmt::format("{}, photo", name), colour, false,
                    points_of(figures["haze"], "path_km", "photo_L", name)});
    haze.push_back({fmt::format("{}, render", name), colour, true,
                    points_of(figures["haze"], "path_km", "render_L", name)});
  }
  const auto scores = [&](const char* key) { return points_of(figures["snowlines"], "snowline_m", key); };
  return plot_svg(haze, "haze path, km of sea-level air", "median L*") +
         plot_svg({{"MCC", "#ffc45c", false, scores("mcc")},
                   {"MCC, height alone", "#ffc45c", true, scores("height_alone_mcc")},
                   {"IoU", "#9cc4ff", false, scores("iou")}},
                  "snowline, m", "score");
}

std::string model_sections(const Measurement& measurement, const Json& figures) {
  const Confusion& score = measurement.classes.snow;
  const Confusion& baseline = measurement.classes.height_alone.best_score();
  return "<h2>The model beside the photo</h2><section>" +
         picture(
             measurement.render_image, "The calibrated render",
             fmt::format("The calibrated render: mean ΔE00 {:.1f} and L* correlation {:.2f} over the ground",
                         measurement.likeness.mean_delta_e, measurement.likeness.lightness_correlation)) +
         picture(snow_agreement_image(measurement), "Snow in the photo and in the model",
                 fmt::format("Snow: white in both, blue in the photo only, orange in the model only, grey "
                             "not judged. MCC {:.2f} and "
                             "IoU {:.2f}; height alone gives {:.2f} and {:.2f}",
                             score.mcc(), score.iou(), baseline.mcc(), baseline.iou())) +
         "</section>\n<h2>Medians and quartiles</h2>" + colour_table(figures) +
         "<h2>Haze and snowline</h2><section>" + plots(figures) + "</section><h2>Settings</h2>" +
         settings_table(figures);
}

}  // namespace

std::string report_html(const Measurement& measurement, const Json& figures, const std::string& title,
                        const std::vector<std::string>& notes, const std::vector<std::string>& credits) {
  std::string html = fmt::format(R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{0}</title><style>{1}</style>
<h1>{0}</h1><p><b>{2}:</b> {3}.<p>Result: {4}.<ul>)",
                                 html_text(title), style, html_text(figures["verdict"]),
                                 html_text(figures["reason"]), snow_summary(measurement.observation.snow));
  for (const std::string& note : notes) html += "<li>" + html_text(note) + "</li>\n";
  html += "</ul><section>" + picture(measurement.photo_image, "The photo", "The photo") +
          picture(classes_image(measurement), "Its classes", class_key()) + "</section>\n";
  if (measurement.observation.verdict.level != Verdict::Level::failed) {
    const SnowFigures& snow = measurement.observation.snow;
    html += "<h2>The snow in the photo</h2>" + zone_table(figures) + "<section>" +
            share_plot(snow.by_height, "height, m") +
            share_plot(snow.by_aspect, "aspect, degrees from north") + "</section>\n" +
            model_sections(measurement, figures);
  }
  return html + "<footer><p>firn " FIRN_VERSION ". " + html_text(joined(credits, "; ")) +
         "</p></footer></html>\n";
}

}  // namespace firn
