#include "host/reports/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "host/io/text.hpp"

namespace firn {
namespace {

/// From a multiple of a round step to another.
struct PlotAxis {
  double step = 1;
  int first = 0;
  int last = 1;
  double from_px;
  double to_px;

  PlotAxis(const std::vector<Series>& series, float Vec2::* along, double start_px, double end_px)
      : from_px(start_px), to_px(end_px) {
    float low = infinity;
    float high = -infinity;
    for (const Series& line : series) {
      for (const Vec2 point : line.points)
        std::tie(low, high) = std::pair(smaller(low, point.*along), larger(high, point.*along));
    }
    const double rough = std::max(1e-3F, high - low) / 7;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : 2);
    first = static_cast<int>(std::floor(low / step));
    last = std::max(first + 1, static_cast<int>(std::ceil(high / step)));
  }

  [[nodiscard]] double px(double value) const {
    return std::lerp(from_px, to_px, (value / step - first) / (last - first));
  }
};

std::string label(double x_px, double y_px, const std::string& anchor, const std::string& text,
                  const std::string& colour = "currentColor") {
  return fmt::format(R"(<text x="{:.0f}" y="{:.0f}" text-anchor="{}" fill="{}">{}</text>)", x_px, y_px,
                     anchor, colour, html_text(text));
}

}  // namespace

std::string plot_svg(const std::vector<Series>& series, const std::string& x_label,
                     const std::string& y_label) {
  if (std::ranges::all_of(series, [](const Series& line) { return line.points.empty(); })) return "";
  const PlotAxis x(series, &Vec2::x, 45, 480);
  const PlotAxis y(series, &Vec2::y, 290, 30);
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 340" font-size="13" font-family="sans-serif" role="img" aria-label="{}">)",
      html_text(y_label + " against " + x_label));
  std::string lattice;
  for (int tick = x.first; tick <= x.last; ++tick) {
    lattice += fmt::format("M{:.1f} {}V{}", x.px(tick * x.step), y.from_px, y.to_px);
    svg += label(x.px(tick * x.step), y.from_px + 18, "middle", fmt::format("{:g}", tick * x.step));
  }
  for (int tick = y.first; tick <= y.last; ++tick) {
    lattice += fmt::format("M{} {:.1f}H{}", x.from_px, y.px(tick * y.step), x.to_px);
    svg += label(x.from_px - 6, y.px(tick * y.step) + 4, "end", fmt::format("{:g}", tick * y.step));
  }
  svg += fmt::format(R"(<path d="{}" stroke="#888" stroke-opacity="0.3"/>)", lattice) +
         label((x.from_px + x.to_px) / 2, y.from_px + 40, "middle", x_label) +
         label(x.from_px, 18, "start", y_label);
  for (double key_px = y.to_px; const Series& line : series) {
    if (line.points.empty()) continue;
    std::string path = line.name.empty() ? "M" : fmt::format("M{} {}h20M", x.to_px + 12, key_px += 20);
    for (const Vec2 point : line.points)
      path += fmt::format("{}{:.1f} {:.1f} ", line.scattered && path.back() != 'M' ? "h0M" : "",
                          x.px(point.x), y.px(point.y));
    svg +=
        fmt::format(
            R"(<path d="{}h0" fill="none" stroke="{}" stroke-width="2" stroke-linecap="round" stroke-dasharray="{}"/>)",
            path, line.colour, line.dotted ? "1 5" : "none") +
        label(x.to_px + 38, key_px + 4, "start", line.name, line.colour);
  }
  return svg + "</svg>\n";
}

}  // namespace firn
