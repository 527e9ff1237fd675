#include "host/measure/skyline_check.hpp"

#include <numeric>

#include "host/io/statistics.hpp"

namespace firn {
namespace {

// An edge's clarity is its step over that step plus those in the sky above it. These were set by trial, and
// `firn-figures measure-webcam` checks them.
constexpr float plain_clarity = 0.6F;
constexpr float faintest_clarity = 0.37F;
constexpr int sky_rows = 7;

float size_of_step(Rgb step) { return length(step) / std::numbers::sqrt3_v<float>; }
float blueness_of(Rgb colour) { return std::log((colour.z + 0.01F) / (colour.x + 0.01F)); }

/// The steps of lightness down across the DEM's skyline, moved by each number of rows from `first`.
Plane<Rgb> steps_along(const Plane<Rgb>& colours, const SkylineCheck& check, int first) {
  Plane<Rgb> steps(colours.width, check.margin_px - first + 1);
  for (int x = 0; x < steps.width; ++x) {
    if (!is_known(check.sky[x].x)) continue;
    const auto lightness = [&](int offset) {
      const Rgb colour = colours.nearest(x, check.columns[x].terrain + offset) + grey(0.003F);
      return Rgb{std::cbrt(colour.x), std::cbrt(colour.y), std::cbrt(colour.z)} * 116;
    };
    for (int offset = first; offset <= check.margin_px; ++offset) {
      const Rgb step =
          (lightness(offset - 2) + lightness(offset - 1) - lightness(offset) - lightness(offset + 1)) * 0.5F;
      steps.at(x, offset - first) = is_known(step.x) ? step : Rgb{};
    }
  }
  return steps;
}

/// A skyline's step keeps its sign along a stretch, which the texture of a cloud does not. Where snow and
/// rock alternate it changes sign too, so its size also counts.
Plane<float> strengths_of(const Plane<Rgb>& steps) {
  const int reach = std::max(2, steps.width / 55);
  Plane<float> strengths(steps.width, steps.height);
  for (int row = 0; row < steps.height; ++row) {
    for (int x = 0; x < steps.width; ++x) {
      Rgb sum;
      float sizes = 0;
      for (int aside = -reach; aside <= reach; ++aside) {
        const float weight =
            static_cast<float>(reach + 1 - std::abs(aside)) / square(static_cast<float>(reach + 1));
        sum = sum + steps.nearest(x + aside, row) * weight;
        sizes += size_of_step(steps.nearest(x + aside, row)) * weight;
      }
      strengths.at(x, row) = mix(size_of_step(sum), sizes, 0.3F);
    }
  }
  return strengths;
}

void find_sky(const Plane<Rgb>& colours, const Plane<float>& distance_m, SkylineCheck& check) {
  for (int x = 0; x < colours.width; ++x) {
    int row = 0;
    while (row < colours.height && !(distance_m.nearest(x, row) < infinity)) ++row;
    check.columns.push_back(row < colours.height ? ColumnRows{row, row, 0} : ColumnRows{});
    const bool has_room = row > check.margin_px + sky_rows - 2 && row < colours.height - check.margin_px - 3;
    const bool can_check =
        has_room && distance_m.nearest(x, row - 1) == infinity && is_known(colours.nearest(x, row).x);
    Rgb sky = grey(can_check ? 0 : unknown);
    for (int above = 1; above <= sky_rows; ++above)
      sky = sky + colours.nearest(x, row - check.margin_px - above) * (1.0F / sky_rows);
    check.sky.push_back(sky);
  }
}

/// Whether an even sky gives way to something else within twice the margin. It needs no sharp or single edge.
bool ends_nearby(const Plane<Rgb>& colours, int x, int row, int margin) {
  const auto lightness = [&](int y) {
    const Rgb colour = colours.nearest(x, y) + grey(0.003F);
    return Rgb{std::cbrt(colour.x), std::cbrt(colour.y), std::cbrt(colour.z)} * 116;
  };
  const Rgb sky = lightness(row - 2 * margin);
  float above = 0;
  float below = 0;
  for (int step = 1; step <= 2 * margin; ++step) {
    above += size_of_step(lightness(row - 2 * margin - step) - sky);
    below += size_of_step(lightness(row + step) - sky);
  }
  return below > 3 * above + static_cast<float>(8 * margin);
}

/// Cloud goes on down from a hidden skyline while the pixels are like those above it. A narrow gap in the
/// skyline admits only a shallow cloud.
void follow_cloud(const Plane<Rgb>& colours, const std::vector<float>& hidden, SkylineCheck& check) {
  std::vector<float> sums(hidden.size() + 1);
  std::partial_sum(hidden.begin(), hidden.end(), sums.begin() + 1);
  for (int x = 0; x < colours.width; ++x) {
    ColumnRows& rows = check.columns[x];
    if (!is_known(check.sky[x].x)) continue;
    const float sky_blueness = blueness_of(colours.nearest(x, rows.terrain - 3));
    const auto is_cloud = [&](int row) {
      const int reach = std::max(0, row - rows.terrain) + colours.width / 100;
      const int left = std::max(0, x - reach);
      const int right = std::min(colours.width, x + reach + 1);
      const Rgb colour = colours.nearest(x, row);
      return std::min(1.2F * (sums[right] - sums[left]) / static_cast<float>(right - left),
                      0.3F + hidden[x]) *
                 smoothstep(0.35F, 0.6F, colour.y / (check.sky[x].y + 0.001F)) *
                 smoothstep(0.5F, 0.25F, std::abs(blueness_of(colour) - sky_blueness)) >
             0.5F;
    };
    for (rows.clear = rows.ground; rows.clear < colours.height && is_cloud(rows.clear);) ++rows.clear;
  }
}

}  // namespace

SkylineCheck check_skyline(const Plane<Rgb>& colours, const Plane<float>& distance_m) {
  const int width = colours.width;
  const int margin = std::max(3, (std::max(width, colours.height) + 62) / 125);
  SkylineCheck check{.margin_px = margin};
  find_sky(colours, distance_m, check);
  std::vector<int> checked;
  for (int x = 0; x < width; ++x) {
    if (is_known(check.sky[x].x)) checked.push_back(x);
  }
  if (checked.empty()) return check;

  const int first = -margin - 5;
  const Plane<Rgb> steps = steps_along(colours, check, first);
  const Plane<float> strengths = strengths_of(steps);
  const auto clarity = [&](int x, int offset) {
    const auto strength = [&](int above) { return strengths.nearest(x, offset - above - first); };
    return strength(0) / (strength(0) + 1.5F * (strength(3) + strength(5)) + 0.7F);
  };
  const auto best_of = [margin](const auto& score) {
    std::pair<float, int> best{-infinity, 0};
    for (int offset = -margin; offset <= margin; ++offset) best = std::max(best, {score(offset), offset});
    return best;
  };

  std::vector<float> gaps_px;
  for (const int x : checked) {
    if (const auto [most, offset] = best_of([&](int moved) { return clarity(x, moved); });
        most > plain_clarity)
      gaps_px.push_back(static_cast<float>(std::abs(offset)));
  }
  check.misfit_px =
      20 * std::ssize(gaps_px) > width ? quantile(gaps_px, 0.7F) : static_cast<float>(margin) / 3;
  const float spread_px = clamped(1.3F * check.misfit_px + 0.5F, 1.5F, static_cast<float>(margin));

  std::vector<float> hidden(width);
  const float each = 1 / static_cast<float>(checked.size());
  for (const int x : checked) {
    const auto score = [&](int offset) {
      return clarity(x, offset) - 0.12F * square(static_cast<float>(offset) / spread_px);
    };
    const auto own_step = [&](int offset) { return size_of_step(steps.nearest(x, offset - first)); };
    const float seen = best_of(score).first;
    const float largest = best_of(own_step).first + 3;
    check.columns[x].ground +=
        best_of([&](int offset) { return score(offset) + 0.3F * own_step(offset) / largest; }).second;
    hidden[x] = smoothstep(faintest_clarity + 0.2F, faintest_clarity, seen);
    check.plain_share += seen > plain_clarity ? each : 0;
    check.rough_share += ends_nearby(colours, x, check.columns[x].terrain, margin) ? each : 0;
  }
  follow_cloud(colours, hidden, check);
  for (const int x : checked) {
    constexpr float smooth_step = 3;
    const bool is_smooth =
        size_of_step(steps.nearest(x, -first)) + size_of_step(steps.nearest(x, 3 - first)) < 2 * smooth_step;
    check.veiled_share += is_smooth && check.columns[x].clear > check.columns[x].ground ? each : 0;
  }
  check.checked_share = static_cast<float>(checked.size()) / static_cast<float>(width);
  return check;
}

}  // namespace firn
